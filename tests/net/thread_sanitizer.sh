#!/bin/sh
# Builds the server's threads under ThreadSanitizer, in the folder given, and works their hand-offs.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${1:-$root/build-tsan}

cmake -S "$root" -B "$build" -DSLOSH_SANITIZE=thread -DSLOSH_CLIENT=OFF -DSLOSH_CUDA=OFF
cmake --build "$build" --parallel --target slosh-stand-in slosh-load
# Older runtimes cannot map their shadow memory when a new kernel spreads addresses widely.
TSAN_OPTIONS=halt_on_error=1 setarch -R \
    ctest --test-dir "$build" --output-on-failure --no-tests=error -R '^net_hand_offs$'
