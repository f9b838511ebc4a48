#!/usr/bin/env bash
# Usage: scripts/bundle.sh arm64-v8a|armv7a [scons options]
# Installs Debian's cross compiler, builds clstat, the tests and the benchmarks for a Linux board, and packs them.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

case ${1:-} in
    arm64-v8a) debian=arm64 compiler=g++-aarch64-linux-gnu ;;
    armv7a) debian=armhf compiler=g++-arm-linux-gnueabihf ;;
    *) print_usage >&2 && exit 2 ;;
esac
arch=$1
shift

cd "$root"
install_packages scons "$compiler"
scripts/sysroot.sh "$debian" "build/$arch/sysroot" \
    opencl-clhpp-headers libboost-test-dev libbenchmark-dev libcli11-dev libpng-dev libjpeg-dev

build "Building for $arch" bundle "arch=$arch" "build_dir=build/$arch" "sysroot=build/$arch/sysroot" \
    opencl_loader=1 webp=0 tiff=0 fits=0 hdf5=0 cbf=0 archive=0 video=0 "$@"
