# SPDX-License-Identifier: Apache-2.0
# Every source compiles for Windows with mingw-w64. The library and its tests are linked; nothing is run.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev
windows=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 '-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG'
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
    -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}"=ONLY")

own_build=$work/mingw-inside configure_opencv distro "${windows[@]}" -DBUILD_LIST=oclfeat,ts,imgcodecs,video,calib3d \
    "-DOPENCL_INCLUDE_DIR=$(opencl_headers)" -DBUILD_ZLIB=OFF -DWITH_{JPEG,PNG,TIFF}=OFF
step "The library and its tests"
cmake --build "$work/mingw-inside" --target opencv_{test,perf}_oclfeat

step "The samples and the benchmark"
# CLI11 in a prefix of its own, since the rest of /usr/include would mislead the cross-compiler.
mkdir -p "$work"/cli11/{include,share/cmake}
cp -r /usr/include/CLI "$work/cli11/include"
cp -r /usr/share/cmake/CLI11 "$work/cli11/share/cmake"
configure_standalone "$work/mingw" "${windows[@]}" "-DOpenCV_DIR=$work/mingw-inside" \
    "-DCLI11_DIR=$work/cli11/share/cmake/CLI11" "-DOCLFEAT_OPENCL_INCLUDE_DIR=$(opencl_headers)" \
    -DOCLFEAT_BENCHMARK_NPP=OFF
compile_objects "$work/mingw" 'samples/(common/)?CMakeFiles|benchmarks'
