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

# Shows how far a step has come: in place on a terminal, and otherwise as a line each half minute.
show_progress() {
    local title=$1 pattern=$2 total=$3 log=$4 ticks=0 share=""
    while sleep 1; do
        ticks=$((ticks + 1))
        ((total == 0)) || share=" $(($(grep --count -- "$pattern" "$log" || true) * 99 / total))%,"
        if [[ -t 2 ]]; then
            printf '\r%s ...%s %d s\e[K' "$title" "$share" "$ticks"
        elif ((ticks % 30 == 0)); then
            echo "$title ...$share $ticks s"
        fi
    done
}

# step TITLE PATTERN TOTAL COMMAND...
# Runs a command, which is done when TOTAL lines of its output match PATTERN. Only if it fails are the others shown.
step() {
    local log status=0 start=$SECONDS erase="" ticker
    log=$(mktemp)
    if [[ -t 2 ]]; then
        erase=$'\r\e[K'
    else
        echo "$1 ..." >&2
    fi
    show_progress "$1" "$2" "$3" "$log" >&2 &
    ticker=$!
    # A job in the background does not hear Ctrl-C.
    trap 'kill "$ticker"; rm "$log"; exit 130' INT TERM
    "${@:4}" &>"$log" || status=$?
    trap - INT TERM
    kill "$ticker"
    wait "$ticker" 2>/dev/null || true
    if ((status == 0)); then
        echo "$erase$1: done in $((SECONDS - start)) s" >&2
    else
        echo "$erase$1: failed, with this output:" >&2
        grep --invert-match --text -- "${2:-^$}" "$log" >&2 || true
    fi
    rm "$log"
    return "$status"
}

# build TITLE SCONS_ARGUMENT...
build() {
    local command=(scons --directory="$(dirname "${BASH_SOURCE[0]}")/.." "${@:2}") compiles='\.os\? -c '
    if ! "${command[@]}" --question &>/dev/null; then
        step "$1" "$compiles" "$("${command[@]}" --dry-run 2>/dev/null | grep --count -- "$compiles")" "${command[@]}"
    fi
}

# apt_as_root TITLE ARGUMENT...
apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive LC_ALL=C apt-get --quiet "${@:2}") packages=0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get ${*:2}" >&2
            return 1
        fi
        # It asks for a password now, while no progress is being written over the question.
        sudo true || return
        command=(sudo "${command[@]}")
    fi
    [[ $2 != install ]] || packages=$(apt-get --simulate "${@:2}" 2>/dev/null | grep --count '^Inst' || true)
    step "$1" '^\(Get:\|Unpacking\|Setting up\)' $((3 * packages)) "${command[@]}"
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

    if [[ -z ${has_updated_apt:-} ]]; then
        apt_as_root "Updating apt's lists" update || echo "Trying the lists at hand." >&2
        has_updated_apt=true
    fi
    if $is_optional; then
        local package
        for package in "${missing[@]}"; do
            apt_as_root "Installing $package" install --yes --no-install-recommends "$package" ||
                echo "Going on without $package." >&2
        done
    else
        echo "Missing packages: ${missing[*]}" >&2
        apt_as_root "Installing them with apt" install --yes --no-install-recommends "${missing[@]}"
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
    "$1/bin/python" -m pip --version &>/dev/null || python3 -m venv --clear "$1" >&2
    step "Installing $(basename "$2") with pip" '' 0 "$1/bin/python" -m pip install --requirement "$2"
    cp "$2" "$1/requirements.txt"
}
