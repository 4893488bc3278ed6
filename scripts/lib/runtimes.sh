# SPDX-License-Identifier: Apache-2.0
# Other OpenCL runtimes and compilers, unpacked in the cache. None is installed in the system.
# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

unpack_debian() {
    install_packages mmdebstrap debian-archive-keyring
    step "Fetching $1 from Debian $2"
    mkdir result
    # Without root it works as another user, who may not enter the cache.
    (cd / && mmdebstrap --quiet --variant=extract "${@:3}" "$2") | tar -x -C result --exclude=./dev
}

# fetch_debian NAME SUITE MMDEBSTRAP-OPTIONS...: unpacks packages and all that they need into
# $cache/debian-NAME.
fetch_debian() { fetch_once "$cache/debian-$1" unpack_debian "$@"; }

# fetch_backports NAME MMDEBSTRAP-OPTIONS...: the same from Debian 13, preferring its backports.
fetch_backports() {
    # shellcheck disable=SC2016 # mmdebstrap gives its hook the folder.
    fetch_debian "$1" trixie "${@:2}" --aptopt='APT::Default-Release "trixie-backports"' \
        --setup-hook='sed -i "1{p;s/ trixie / trixie-backports /}" "$1/etc/apt/sources.list"'
}

# fetch_conda NAME PACKAGES...: makes the environment $cache/conda-NAME, in place, as it cannot be moved.
fetch_conda() (
    folder=$cache/conda-$1
    lock_folder "$folder"
    [[ ! -e $folder/complete ]] || exit 0
    has micromamba || fail "fetching $1 needs micromamba"
    step "Fetching $1 from conda-forge"
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${@:2}"
    touch "$folder/complete"
)

# Sets `launcher`, the words to put before a command so that it alone sees the /usr of
# $cache/debian-$1 laid over the system's. Mesa has paths under /usr compiled in.
launch_in_debian() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    launcher=(unshare --map-root-user --mount sh -c
        '(cd "$0" && mount -t overlay -o lowerdir=usr:/usr overlay /usr) && exec "$@"'
        "$cache/debian-$1")
}

# Fetches the runtime $1, and sets `launcher` to the words that make its device a command's only one.
use_runtime() {
    local mesa=--include=mesa-opencl-icd,mesa-drm-shim,ocl-icd-libopencl1 folder=$cache/conda-$1
    case $1 in
    mesa25) fetch_debian mesa25 trixie "$mesa" ;;
    mesa26) fetch_backports mesa26 "$mesa" ;;
    zink) fetch_backports zink "$mesa,mesa-vulkan-drivers" ;;
    pocl7) fetch_conda pocl7 pocl-cpu=7 ;;
    intel) fetch_conda intel intel-opencl-rt ;;
    *) fail "--runtime=$1 is not mesa25, mesa26, zink, pocl7 or intel" ;;
    esac
    if [[ $1 == mesa* || $1 == zink ]]; then
        launch_in_debian "$1"
        launcher+=(env RUSTICL_ENABLE=llvmpipe "OCL_ICD_VENDORS=$cache/debian-$1/etc/OpenCL/vendors/rusticl.icd")
        # Without a GPU, Zink must take the software driver's place, and be told to use lavapipe.
        [[ $1 != zink ]] || launcher+=(GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1
            VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json)
    else
        # They need a newer C++ library than the system's, and Intel's a newer TBB.
        local libraries=$folder/lib/libstdc++.so.6
        [[ $1 == intel ]] && libraries+=:$folder/lib/libtbb.so.12
        launcher=(env "LD_PRELOAD=$libraries" "OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors")
    fi
    launcher+=(OPENCV_OPENCL_DEVICE=:CPU:)
}
