#!/usr/bin/env bash
# Usage: scripts/run.sh [clstat arguments]
# Installs what is missing, builds clstat and runs it; without arguments, its demo.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

install_packages "${BUILD_PACKAGES[@]}"
# Not every release has all of these, so they are tried only before the first build.
[[ -x $root/build/bin/clstat ]] || install_packages --if-available "${HDF5_PLUGINS[@]}"
install_opencl_device

build "Building clstat" clstat

exec "$root/build/bin/clstat" "${@:-demo}"
