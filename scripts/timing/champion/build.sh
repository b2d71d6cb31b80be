#!/bin/sh
# Usage: build.sh OUTPUT.wasm. Needs a rustc with the wasm32-unknown-unknown target; name it in RUSTC if need be.
set -eu
output=${1:?usage: build.sh OUTPUT.wasm}
case $output in /*) ;; *) output=$PWD/$output ;; esac
cd "$(dirname "$0")"
rustc=${RUSTC:-rustc}
"$rustc" lib.rs -o "$output" --crate-name champion --crate-type cdylib --edition 2024 \
    --target wasm32-unknown-unknown -D warnings \
    -C opt-level=3 -C lto -C codegen-units=1 -C panic=abort -C strip=debuginfo \
    --remap-path-prefix "$(pwd -P)=champion" --remap-path-prefix "$("$rustc" --print sysroot)=rust"
