#!/bin/sh
# Builds main.wasm. Once, first: rustup target add wasm32-unknown-unknown
# Always build for release: a debug build burns 10 to 30 times the fuel.
set -e
cd "$(dirname "$0")"
cargo build --release --target wasm32-unknown-unknown --target-dir target
cp target/wasm32-unknown-unknown/release/strategy.wasm main.wasm
