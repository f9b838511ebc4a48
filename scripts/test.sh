#!/usr/bin/env bash
# Usage: scripts/test.sh [--full] [STEP...]
# Installs what is missing, then builds, lints and tests. --help lists the steps.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

# The exec below replaces this shell, so only a failed installation gets here.
trap 'echo "0 passed, 1 failed"' EXIT

install_packages "${BUILD_PACKAGES[@]}" libboost-test-dev libbenchmark-dev pocl-opencl-icd clinfo python3-venv
# Not every release has these. Clang's tools are pinned because their verdicts change between versions.
install_packages --if-available clang-format-14 clang-tidy-14 mesa-opencl-icd oclgrind
install_python_tools "$root/build/venv" "$root/scripts/requirements.txt"

exec "$root/build/venv/bin/python" "$root/scripts/run_checks.py" "$@"
