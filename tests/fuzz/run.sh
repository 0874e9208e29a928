#!/usr/bin/env bash
# Fuzzes the decoders under AddressSanitizer and UBSan, in build-fuzz/. Needs clang.
#
#   tests/fuzz/run.sh                      a short run of each from a fixed seed
#   tests/fuzz/run.sh SECONDS [TARGET...]  a timed run of each, which keeps what it finds
set -euo pipefail
cd "$(dirname "$0")/../.."

build='build-fuzz'
targets=(frame container recording client_message server_message)
[ $# -lt 2 ] || targets=("${@:2}")
if [ $# -eq 0 ]; then
    corpus=$build/short
    rm -rf "$corpus"
    flags=(-seed=1 -runs=3000)
else
    corpus=$build/corpus
    flags=("-max_total_time=$1")
fi

cmake -B "$build" --log-level=WARNING -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DSLOSH_SERVER=OFF -DSLOSH_CLIENT=OFF -DSLOSH_SANITIZE=address,undefined,fuzzer-no-link
cmake --build "$build" --parallel 2 --target "${targets[@]/#/fuzz_}" >/dev/null
python3 tests/fuzz/seeds.py "$corpus"

for target in "${targets[@]}"; do
    log=$build/$target.log
    if ! "$build/tests/fuzz/fuzz_$target" "${flags[@]}" "-artifact_prefix=$build/$target-" \
        "$corpus/$target" 2>"$log"; then
        tail -n 60 "$log"
        exit 1
    fi
    echo "$target: $(tail -n 1 "$log")"
done
