# SPDX-License-Identifier: Apache-2.0
# A minimal OpenCV with this module inside it, kept in the cache and shared by every clone.
# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

download_distro_source() {
    has apt-get || fail "there is no apt to fetch OpenCV's source; pass --opencv=FOLDER"
    install_packages dpkg-dev
    step "Fetching the distribution's source of OpenCV"
    private_apt deb-src source --download-only opencv
    quietly dpkg-source --no-copy --extract opencv_*.dsc result
}

# Sets opencv_source, opencv_build and opencv_prefix for $1, which is distro, newest, a version or
# a folder. With own_build set, that is the build's folder; each flavour has folders of its own.
get_opencv_source() {
    local name=$1
    if [[ $1 == distro ]]; then
        opencv_source=$cache/opencv-$name
        fetch_once "$opencv_source" download_distro_source
    elif [[ $1 =~ ^(newest|[0-9]+(\.[0-9]+)+)$ ]]; then
        name=release-$1
        opencv_source=$cache/opencv-$name
        install_packages python3-pip
        cmake "-DPYTHON=$python" "-DVERSION=${1#newest}" "-DFOLDER=$opencv_source" \
            -P "$root/cmake/fetch_opencv.cmake"
    elif [[ -d $1/modules/core ]]; then
        opencv_source=$(cd "$1" && pwd -P)
        name=local-$(cksum <<<"$opencv_source" | cut -d ' ' -f 1)
    else
        fail "--opencv=$1 is not distro, newest, a version or a folder of OpenCV's source"
    fi
    opencv_build=${own_build:-$cache/build-$name${flavour:+-$flavour}}
    opencv_prefix=$cache/install-$name${flavour:+-$flavour}

    # Held until the script ends: another clone would point the same build at its own sources.
    mkdir -p "$cache"
    exec 9>"$opencv_build.lock"
    if has flock && ! flock -n 9; then
        echo "Waiting for another run that uses $opencv_build"
        flock 9
    fi
}

# configure_opencv WHICH [CMAKE ARGUMENTS...]
configure_opencv() {
    install_compiler
    install_packages libjpeg-dev libpng-dev libtiff-dev zlib1g-dev python3-dev python3-numpy
    get_opencv_source "$1"
    shift

    local feature arguments=(
        -GNinja -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
        "-DCMAKE_INSTALL_PREFIX=$opencv_prefix" "-DOPENCV_EXTRA_MODULES_PATH=$root/modules"
        # The Python binding of features2d does not compile without flann.
        "-DBUILD_LIST=oclfeat,ts,imgcodecs,video,flann,python3"
        -DBUILD_TESTS=ON -DBUILD_PERF_TESTS=ON -DBUILD_EXAMPLES=OFF -DBUILD_opencv_apps=OFF -DBUILD_JAVA=OFF
        -DWITH_OPENCL=ON -DCPU_DISPATCH= -DENABLE_PRECOMPILED_HEADERS=OFF -DOCLFEAT_SANITIZE=
        # OpenCV looks at the interpreter only once unless what it found is dropped.
        -U 'PYTHON*' "-DPYTHON3_EXECUTABLE=$python" "-DPYTHON_DEFAULT_EXECUTABLE=$python"
        -DOPENCV_PYTHON3_INSTALL_PATH=python)
    for feature in 1394 ADE AVIF EIGEN FFMPEG FLATBUFFERS GSTREAMER GTK HARFBUZZ IPP ITT JASPER \
        JPEGXL KLEIDICV LAPACK OBSENSOR OPENCLAMDBLAS OPENCLAMDFFT OPENEXR OPENJPEG PROTOBUF QUIRC \
        UNIFONT V4L VA VA_INTEL VTK WEBP; do
        arguments+=("-DWITH_$feature=OFF")
    done
    case ${flavour:-} in
    '') ;;
    static) arguments+=(-DBUILD_SHARED_LIBS=OFF) ;;
    world) arguments+=(-DBUILD_opencv_world=ON) ;;
    no-opencl) arguments+=(-DWITH_OPENCL=OFF) ;;
    *) fail "--build=$flavour is not static, world or no-opencl" ;;
    esac
    # These builds serve a few tests, so they are made to be quick.
    [[ -z ${flavour:-} ]] || arguments+=('-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG'
        "-DBUILD_LIST=oclfeat,ts,imgcodecs,video,world" -DBUILD_EXAMPLES=ON)
    # Debian strips the OpenCL headers that OpenCV bundles.
    [[ -d $opencv_source/3rdparty/include/opencl ]] || arguments+=(-DOPENCL_INCLUDE_DIR=/usr/include)

    step "Configuring OpenCV in $opencv_build"
    quietly cmake -S "$opencv_source" -B "$opencv_build" "${arguments[@]}" "$@" \
        "${extra_cmake_args[@]}"
}

build_opencv_targets() {
    step "Building $* (the first run also builds OpenCV)"
    cmake --build "$opencv_build" --target "$@"
}
