#!/bin/sh
# Builds main.wasm. It needs Node.js. --debug keeps the function names, for faults and --profile.
set -e
cd "$(dirname "$0")"
[ -d node_modules/assemblyscript ] || npm install
npx asc main.ts -O3 --debug -o main.wasm
