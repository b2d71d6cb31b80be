#!/bin/sh
# Builds main.wasm from every .c and .cpp file here. It needs wasi-sdk, on the PATH or in $WASI_SDK_PATH, or on
# Debian 12: clang lld wasi-libc libclang-rt-14-dev-wasm32, and for C++ libc++-14-dev-wasm32 libc++abi-14-dev-wasm32
set -e
cd "$(dirname "$0")"
clang=${WASI_SDK_PATH:+$WASI_SDK_PATH/bin/}clang

# Older toolchains keep their C library only under the target's old name.
has_libc() { [ -f "$("$clang" --target="$1" -print-file-name=libc.a)" ]; }
target=wasm32-wasip1
if ! has_libc $target && has_libc wasm32-wasi; then target=wasm32-wasi; fi

for source in ./*.c; do
  if [ -f "$source" ]; then set -- "$@" "$source"; fi
done
for source in ./*.cpp; do
  if [ -f "$source" ]; then set -- "$@" "$source" -fno-exceptions -lc++ -lc++abi; fi
done
"$clang" --target=$target -O2 -Wall -mexec-model=reactor -Wl,--strip-debug -o main.wasm "$@"
