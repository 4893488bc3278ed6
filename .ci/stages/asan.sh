# SPDX-License-Identifier: Apache-2.0
# The library under AddressSanitizer and UBSan. The test program and the compiled kernels are those
# of the stage `tests`, so only the library is built again.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/lib/test_sets.sh
source "$root/scripts/lib/test_sets.sh"

configure_opencv distro
build_opencv_targets opencv_test_oclfeat
tests=$opencv_build/bin/opencv_test_oclfeat

step "Building the library with the sanitizers"
configure_standalone "$work/asan" "-DOpenCV_DIR=$opencv_build" -DOCLFEAT_SANITIZE=address,undefined \
    -DOCLFEAT_BUILD_SAMPLES=OFF -DOCLFEAT_BUILD_BENCHMARKS=OFF
cmake --build "$work/asan" --target oclfeat
# Under the name that the test program asks for, it takes the place of the plain one.
name=$(readelf --dynamic "$tests" | grep -oE 'libopencv_oclfeat\.so[.0-9]*')
ln -sf libopencv_oclfeat.so "$work/asan/lib/$name"
# AddressSanitizer must be loaded first, and needs the C++ library by then to intercept throws.
launcher=(env "LD_LIBRARY_PATH=$work/asan/lib" "LD_PRELOAD=$(c++ -print-file-name=libasan.so):libstdc++.so.6")
loaded=$("${launcher[@]}" LD_TRACE_LOADED_OBJECTS=1 "$tests")
[[ $loaded == *"$work/asan/lib/$name"* ]] || fail "the tests would not load the instrumented library"

step "Running the tests"
choose_opencl_device
export OCLFEAT_TEST_REQUIRE_DEVICE=1 OPENCV_OPENCL_CACHE_ENABLE=0
set_sanitizer_options
choose_tests sanitized
run_tests "${launcher[@]}" "$tests" --test_tag_skip=long,mem_2gb
