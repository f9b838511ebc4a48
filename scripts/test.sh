#!/usr/bin/env bash
# Usage: scripts/test.sh [--quick | --full] [-k WORD] [STEP...]
# Installs what is missing, then builds, lints and tests. --help lists the steps, once there is a python3.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

# The steps need only Python's own library to list themselves, so help and wrong arguments install nothing.
if command -v python3 >/dev/null; then
    python3 -B "$root/scripts/run_checks.py" --list-packages /dev/null "$@"
elif asks_for_help "$@"; then
    print_usage
fi
! asks_for_help "$@" || exit 0

# The exec below replaces this shell, so only a failed installation gets here.
trap 'echo "0 passed, 1 failed, 0 skipped"' EXIT

install_packages "${BUILD_PACKAGES[@]}" libboost-test-dev libbenchmark-dev pocl-opencl-icd clinfo python3-venv
install_packages --if-available "${HDF5_PLUGINS[@]}"
install_python_tools "$root/build/venv" "$root/scripts/requirements.txt"
checks=("$root/build/venv/bin/python" -B "$root/scripts/run_checks.py" "$@")

# Wrong arguments are left to the second call.
: >"$root/build/packages.txt"
"${checks[@]}" --list-packages "$root/build/packages.txt" &>/dev/null || true
mapfile -t packages <"$root/build/packages.txt"
install_packages --if-available "${packages[@]}"

exec "${checks[@]}"
