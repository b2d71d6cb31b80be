#!/bin/sh
# Usage: build.sh OUTPUT.wasm. Needs a rustc with the wasm32-unknown-unknown target; name it in RUSTC if need be.
set -eu
output=${1:?usage: build.sh OUTPUT.wasm}
case $output in /*) ;; *) output=$PWD/$output ;; esac
cd "$(dirname "$0")"
rustc=${RUSTC:-rustc}
# The linker writes the file's name into the module, so it is always built under the same one.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
"$rustc" lib.rs -o "$scratch/champion.wasm" --crate-name champion --crate-type cdylib --edition 2024 \
    --target wasm32-unknown-unknown -D warnings \
    -C opt-level=3 -C lto -C codegen-units=1 -C panic=abort -C strip=debuginfo \
    --remap-path-prefix "$(pwd -P)=champion" --remap-path-prefix "$("$rustc" --print sysroot)=rust"
cat "$scratch/champion.wasm" >"$output"
