# SPDX-License-Identifier: Apache-2.0
# Everything builds against OpenCV 5, without the 20 minutes that building OpenCV 5 takes.
# scripts/test.sh --opencv=5.1.0 spends them, and runs the tests there.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

step "The library, the samples and the benchmark, on conda-forge's OpenCV 5"
configure_with_conda opencv5 libopencv=5.0 -DCMAKE_BUILD_TYPE=None -DOCLFEAT_BENCHMARK_NPP=OFF
cmake --build "$work/opencv5"
write_picture "$work/opencv5/picture.pgm"
step "The benchmark's rows run on the CPU"
"$work"/opencv5/bin/oclfeat_benchmark "$work/opencv5/picture.pgm" --check-only --sizes=160x120

# That OpenCV has neither OpenCL nor the test framework, so the rest is compiled in a source tree.
step "The tests, and the library's sources that depend on OpenCL, inside OpenCV 5"
own_build=$work/opencv5-inside configure_opencv 5.1.0 -DCMAKE_BUILD_TYPE=None
with_opencl=$(cd modules/oclfeat && grep -rl --include='*.cpp' HAVE_OPENCL src | paste -sd '|')
compile_objects "$work/opencv5-inside" "modules/oclfeat/CMakeFiles/opencv_(test|perf)_oclfeat"
compile_objects "$work/opencv5-inside" "modules/oclfeat/CMakeFiles/opencv_oclfeat.dir/($with_opencl)"
