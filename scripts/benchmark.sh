#!/usr/bin/env bash
# Usage: scripts/benchmark.sh [options of tests/benchmark/compare.py]
# Installs what is missing, builds the benchmark, and prints our times beside the read limit and the peers.
# The peers on a CPU come from PyPI, at their current releases. If python3 has PyTorch, or PYTHON names an interpreter,
# its libraries are the peers; CUB takes part if there is nvcc too. With --page, it rewrites the performance pages.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

if asks_for_help "$@"; then
    print_usage
    ! command -v python3 >/dev/null || python3 -B "$root/tests/benchmark/compare.py" --help
    exit
fi

install_packages "${BUILD_PACKAGES[@]}" libbenchmark-dev
install_opencl_device

has_module() {
    "$python" -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('$1'))"
}

python=${PYTHON:-python3}
if [[ -z ${PYTHON:-} ]] && ! has_module torch; then
    install_packages python3-venv
    python=$root/build/peers/bin/python
    [[ -x $python ]] || python3 -m venv "$root/build/peers"
    step "Installing the peers" '' 0 \
        "$python" -m pip install --upgrade --requirement "$root/tests/benchmark/requirements.txt"
fi

build "Building the benchmark" benchmark clstat
if command -v nvcc >/dev/null && has_module torch; then
    build "Building CUB" benchmark cub || echo "CUB did not build, and is left out." >&2
fi

exec "$python" -B "$root/tests/benchmark/compare.py" "$root/build/bin/clstat_benchmark" "$@"
