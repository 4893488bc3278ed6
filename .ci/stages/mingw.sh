# SPDX-License-Identifier: Apache-2.0
# Every source compiles for Windows with mingw-w64, and the tests that need no device pass under Wine.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/lib/test_sets.sh
source "$root/scripts/lib/test_sets.sh"

install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64
compiler=x86_64-w64-mingw32-g++-posix
windows=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 '-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG'
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix "-DCMAKE_CXX_COMPILER=$compiler"
    -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}"=ONLY")

# Only the library is optimised as a user's would be.
hooks=$cache/mingw-hooks
mkdir -p "$hooks"
echo 'target_compile_options(opencv_oclfeat PRIVATE -O3)' >"$hooks/POST_CREATE_MODULE_LIBRARY_opencv_oclfeat.cmake"
own_build=$cache/build-distro-mingw configure_opencv distro "${windows[@]}" \
    "-DOPENCV_CMAKE_HOOKS_DIR=$hooks" -DBUILD_LIST=oclfeat,ts,imgcodecs,video,calib3d \
    "-DOPENCL_INCLUDE_DIR=$(opencl_headers)" -DBUILD_ZLIB=OFF -DWITH_{JPEG,PNG,TIFF}=OFF
build_opencv_targets opencv_{test,perf}_oclfeat

step "Starting Wine"
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH OPENCV_OPENCL_DEVICE=disabled
WINEPATH="$(dirname "$($compiler -print-libgcc-file-name)");/usr/x86_64-w64-mingw32/lib"
unset OCLFEAT_TEST_DATA # This OpenCV reads no PNG or JPEG.
export WINEDLLOVERRIDES=winedbg.exe=d # A crash would wait in its debugger.
mkdir -p "$WINEPREFIX"
# Its services would otherwise start with each program, and hold that one's output open.
wineserver --persistent 9>&-
trap 'wineserver --kill' EXIT
wineboot --init &>"$work/wineboot.log" 9>&-
tests() { wine "$opencv_build/bin/opencv_test_oclfeat.exe" "$@" | tr -d '\r'; }

step "Every test that needs no device"
choose_tests all
run_tests tests
choose_tests cpu
for disabled in AVX512-SKX AVX2 SSE4.1; do
    step "The CPU path without $disabled"
    OPENCV_CPU_DISABLE=$disabled run_tests tests
done

step "The samples and the benchmark"
# CLI11 in a prefix of its own, since the rest of /usr/include would mislead the cross-compiler.
mkdir -p "$work"/cli11/{include,share/cmake}
cp -r /usr/include/CLI "$work/cli11/include"
cp -r /usr/share/cmake/CLI11 "$work/cli11/share/cmake"
configure_standalone "$work/mingw" "${windows[@]}" "-DOpenCV_DIR=$opencv_build" \
    "-DCLI11_DIR=$work/cli11/share/cmake/CLI11" "-DOCLFEAT_OPENCL_INCLUDE_DIR=$(opencl_headers)" \
    -DOCLFEAT_BENCHMARK_NPP=OFF
compile_objects "$work/mingw" 'samples/(common/)?CMakeFiles|benchmarks'
