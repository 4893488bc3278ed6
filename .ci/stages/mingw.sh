# SPDX-License-Identifier: Apache-2.0
# Every source compiles for Windows with mingw-w64. Nothing is linked or run.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev
windows=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 '-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG'
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
    -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY)

# compile BUILD PATTERN: makes the objects whose paths match.
compile() { ninja -C "$1" -t targets all | grep -oE "^$2.*\.obj" | xargs ninja -C "$1"; }

own_build=$work/mingw-inside configure_opencv distro "${windows[@]}" -DBUILD_LIST=oclfeat,ts,imgcodecs,video,calib3d \
    "-DOPENCL_INCLUDE_DIR=$(opencl_headers)" -DBUILD_ZLIB=OFF -DWITH_{JPEG,PNG,TIFF}=OFF
step "The library and its tests"
compile "$work/mingw-inside" modules/oclfeat/

step "The samples and the benchmark"
configure_standalone "$work/mingw" "${windows[@]}" "-DOpenCV_DIR=$work/mingw-inside" \
    "-DOCLFEAT_OPENCL_INCLUDE_DIR=$(opencl_headers)" -DOCLFEAT_BENCHMARK_NPP=OFF
compile "$work/mingw" '(samples/CMakeFiles|benchmarks|CMakeFiles/oclfeat_answers)'
