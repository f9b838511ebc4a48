# shellcheck shell=bash
# Installs what the scripts that source it are missing, and says so on standard error.

BUILD_PACKAGES=(g++ scons ocl-icd-opencl-dev opencl-clhpp-headers libcli11-dev libpng-dev libjpeg-dev libtiff-dev
    libpugixml-dev libjson-c-dev libwebp-dev libcfitsio-dev zlib1g-dev libavformat-dev libavcodec-dev libswscale-dev
    libhdf5-dev libcbf-dev libarchive-dev)
# HDF5's filters are plugins, which only the files that use them need.
# shellcheck disable=SC2034
HDF5_PLUGINS=(bitshuffle hdf5-filter-plugin hdf5-plugin-lzf hdf5-filter-plugin-blosc-serial)

# The comment at the top of the running script.
print_usage() {
    sed -n '1d; s/^# //p; t; q' "$0"
}

# asks_for_help ARGUMENT...
asks_for_help() {
    [[ " $* " == *" --help "* || " $* " == *" -h "* ]]
}

missing_packages() {
    local package
    for package in "$@"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            echo "$package"
    done
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
    if ((EUID == 0)); then
        "${command[@]}" >&2
    elif command -v sudo >/dev/null; then
        sudo "${command[@]}" >&2
    else
        echo "There is no sudo here. As root, run: apt-get $*" >&2
        return 1
    fi
}

# install_packages [--if-available] PACKAGE...
install_packages() {
    local is_optional=false missing
    if [[ $1 == --if-available ]]; then
        is_optional=true
        shift
    fi
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; assuming that the equivalents of these are installed: $*" >&2
        return
    fi
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0

    echo "Installing with apt: ${missing[*]}" >&2
    if [[ -z ${has_updated_apt:-} ]]; then
        apt_as_root update || echo "Could not update apt's lists; trying those at hand." >&2
        has_updated_apt=true
    fi
    if $is_optional; then
        local package
        for package in "${missing[@]}"; do
            apt_as_root install --yes --no-install-recommends "$package" || echo "Going on without $package." >&2
        done
    else
        apt_as_root install --yes --no-install-recommends "${missing[@]}"
    fi
}

# Leaves a machine that has a device alone; gives any other PoCL, which runs on the CPU.
install_opencl_device() {
    install_packages clinfo
    if [[ $(clinfo --list 2>/dev/null) != *"Device #"* ]]; then
        echo "No OpenCL device was found, so PoCL will run the kernels on the CPU." >&2
        install_packages pocl-opencl-icd
    fi
}

# install_python_tools FOLDER REQUIREMENTS
install_python_tools() {
    if cmp --silent "$2" "$1/requirements.txt" && [[ -x $1/bin/python ]]; then
        return
    fi
    echo "Installing with pip into $1: $(grep -v '^#' "$2" | xargs)" >&2
    "$1/bin/python" -m pip --version &>/dev/null || python3 -m venv --clear "$1" >&2
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$2" >&2
    cp "$2" "$1/requirements.txt"
}
