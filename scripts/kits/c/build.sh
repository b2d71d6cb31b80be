#!/bin/sh
# Builds main.wasm. It needs wasi-sdk's clang, or on Debian 12: clang lld wasi-libc libclang-rt-14-dev-wasm32
set -e
cd "$(dirname "$0")"
clang --target=wasm32-wasi -O2 -Wall -mexec-model=reactor -Wl,--strip-debug -o main.wasm ./*.c
