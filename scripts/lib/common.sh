# SPDX-License-Identifier: Apache-2.0
# What every script shares: the project's folders, messages, and the distribution's packages.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034 # The scripts that read this file use it.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/oclfeat
read -ra extra_cmake_args <<<"${OCLFEAT_CMAKE_ARGS:-}"

# The distribution's interpreter, because that is the one its NumPy and headers are for.
python=/usr/bin/python3
[[ -x $python ]] || python=$(command -v python3 || echo "$python")

step() { printf '\n==> %s\n' "$*"; }

fail() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Prints the calling script's opening comment.
usage() { sed -n '3,/^[^#]/s/^# \{0,1\}//p' "$0"; }

has() { command -v "$1" >/dev/null; }

# Runs a command and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    fail "this failed: $*"
}

# Waits until no other run fetches into the folder $1, and keeps them out until this shell ends.
lock_folder() {
    mkdir -p "$cache"
    exec 8>"$1.lock"
    if has flock; then flock 8; fi
}

# fetch_once FOLDER COMMAND...: unless FOLDER of the cache exists, runs the command in an empty
# folder. If it succeeds, the folder `result` that it made there becomes FOLDER.
fetch_once() (
    lock_folder "$1"
    [[ ! -d $1 ]] || exit 0
    part=$1.part
    rm -rf "$part"
    trap 'rm -rf "$part"' EXIT
    mkdir "$part"
    cd "$part" || exit
    "${@:2}"
    mv result "$1"
)

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        fail "this needs root or sudo: $*"
    fi
}

# Installs those of the named packages that are missing. Without apt they are the user's to provide.
install_packages() {
    if ! has apt-get; then
        echo "There is no apt here; assuming the equivalents of: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    # One unreachable third-party source fails the update without mattering to these packages.
    as_root apt-get -q update || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -q -y --no-install-recommends install "${missing[@]}"
}

# private_apt TYPE ARGUMENTS...: runs apt-get on a throw-away copy of the system's sources in which
# every entry has the TYPE deb or deb-src. It needs no root and changes nothing in the system.
private_apt() (
    type=$1
    shift
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    mkdir -p "$state"/{sources,lists/partial,cache/archives/partial}
    list='' parts=''
    eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    shopt -s nullglob
    count=0
    for file in "$list" "$parts"*.list "$parts"*.sources; do
        [[ -r $file ]] || continue
        count=$((count + 1))
        sed -E -e '/^\s*deb-src\s/d' -e "s/^\s*deb\s/$type /" -e "s/^Types:.*/Types: $type/I" \
            "$file" >"$state/sources/$count.${file##*.}"
    done
    options=(-q -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources"
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache"
        -o "APT::Sandbox::User=$(id -un)")
    # The system's update hooks would act on the system.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$state/apt.conf"
    apt-get -c "$state/apt.conf" "${options[@]}" update || true
    apt-get -c "$state/apt.conf" "${options[@]}" "$@"
)

install_compiler() { install_packages g++ cmake ninja-build ccache opencl-c-headers; }

# What the stand-alone build needs for the library, the samples and the benchmark.
install_standalone() {
    install_compiler
    install_packages libcli11-dev libopencv-dev
}

# Installs the named packages in $tools, an environment that also sees the distribution's.
install_python_tools() {
    tools=$cache/python-tools
    (
        lock_folder "$tools"
        [[ -x $tools/bin/pip ]] || "$python" -m venv --system-site-packages "$tools"
        "$tools/bin/pip" install --quiet "$@"
    )
}

has_opencl_device() { [[ $(clinfo --raw --prop CL_DEVICE_TYPE 2>/dev/null) == *"CL_DEVICE_TYPE_${1:-}"* ]]; }

# Installs the ICD loader, and PoCL, which runs OpenCL on the CPU, if there is no device.
install_opencl() {
    install_packages ocl-icd-libopencl1 clinfo
    has_opencl_device || install_packages pocl-opencl-icd
}

# OpenCV takes only a GPU unless it is told otherwise. The user's own choice stands.
choose_opencl_device() {
    if [[ -z ${OPENCV_OPENCL_DEVICE:-} ]] && ! has_opencl_device GPU && has_opencl_device CPU; then
        export OPENCV_OPENCL_DEVICE=:CPU:
    fi
}

# Configures the stand-alone build in the folder $1, with further CMake arguments.
configure_standalone() {
    local build=$1
    shift
    # A folder that exists keeps its generator and its compiler.
    [[ -e $build/CMakeCache.txt ]] || set -- -GNinja "$@"
    if has ccache; then set -- -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@"; fi
    quietly cmake -S "$root" -B "$build" "$@" "${extra_cmake_args[@]}"
}

# Prints a folder with the OpenCL headers alone, since the rest of /usr/include would mislead a
# cross-compiler.
opencl_headers() {
    mkdir -p "$cache/opencl-headers"
    ln -sfn /usr/include/CL "$cache/opencl-headers/CL"
    echo "$cache/opencl-headers"
}

# Writes a grey picture of noise, which every sample can read, to the file $1.
write_picture() {
    "$python" -c 'import random, sys; random.seed(1)
sys.stdout.buffer.write(b"P5 160 120 255 " + random.randbytes(160 * 120))' >"$1"
}
