#!/usr/bin/env bash
# Usage: scripts/mali.sh list | estimate WORKLOAD... | compile FILE [OPTION...] | check [--full] | update
# Compiles the kernels with Mesa's Mali compiler, which it fetches from Debian, and estimates what they cost on a Mali.
# It needs no GPU. docs/internals/mali.md has the method.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

if asks_for_help "$@" || (($# == 0)); then
    print_usage
    command -v python3 >/dev/null || exit 0
else
    install_packages python3 g++ clang-14 lld-14 opencl-c-headers debian-archive-keyring
    if [[ $1 != compile && " $*" != *" --benchmark"* ]]; then
        install_packages "${BUILD_PACKAGES[@]}" libbenchmark-dev
        build "Building the benchmark" benchmark
    fi
fi

PYTHONPATH=$root/scripts exec python3 -B -m mali "$@"
