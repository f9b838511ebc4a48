#!/usr/bin/env bash
# Usage: scripts/wheel.sh [scons options]
# Installs what is missing, and makes a manylinux wheel with the Python package and the clstat command in build/wheels.
# It is for the interpreter that PYTHON names, or else for python3.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/dependencies.sh"

if asks_for_help "$@"; then
    print_usage
    exit
fi

cd "$root"
built=build
for option in "$@"; do
    [[ $option != build_dir=* ]] || built=${option#*=}
done
built=$(realpath --canonicalize-missing "$built")

install_packages "${BUILD_PACKAGES[@]}" python3-dev python3-venv
PYTHON=${PYTHON:-python3}
suffix=$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_config_var("EXT_SUFFIX"))')
tools=$root/build/wheel-tools${suffix%.so}
[[ -x $tools/bin/python ]] || "$PYTHON" -m venv "$tools"
install_python_tools "$tools" packaging/wheel-requirements.txt
build "Building the package and the command" python clstat python_executable="$tools/bin/python" "$@"

work=$(mktemp --directory)
trap 'rm -r "$work"' EXIT
strip -o "$work/clstat" "$built/bin/clstat"
export CLSTAT_PYTHON_MODULE=$built/python/clstat/_native$suffix CLSTAT_COMMAND=$work/clstat PATH=$tools/bin:$PATH
step "Packing the wheel" '' 0 python -m pip wheel --no-deps --wheel-dir "$work" .
step "Adding the libraries that it needs" '' 0 auditwheel repair --wheel-dir "$work/repaired" "$work"/clstat-*.whl
mkdir -p "$built/wheels"
mv "$work"/repaired/*.whl "$work"
wheel=$(basename "$work"/clstat-*manylinux*.whl)
mv "$work/$wheel" "$built/wheels"
echo "$built/wheels/$wheel"
