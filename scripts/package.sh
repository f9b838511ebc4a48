#!/usr/bin/env bash
# Usage: scripts/package.sh [scons options]
# Installs what is missing, and makes a Debian package for this system: build/clstat_VERSION_ARCHITECTURE.deb.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

if asks_for_help "$@"; then
    print_usage
    exit
fi

install_packages "${BUILD_PACKAGES[@]}" dpkg-dev

build "Building the package" deb "$@"
