# SPDX-License-Identifier: Apache-2.0
# A sample on the CPU fallback, built against conda-forge's OpenCV, which has no OpenCL.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_with_conda no-opencl 'libopencv=4.13=headless*' -DOCLFEAT_BUILD_BENCHMARKS=OFF
if grep '^#define HAVE_OPENCL$' "$prefix/include/opencv4/opencv2/cvconfig.h"; then
    fail "this OpenCV has OpenCL"
fi
cmake --build "$work/no-opencl" --target example_oclfeat_features

cd "$work/no-opencl"
write_picture picture.pgm
rm -rf pictures
bin/example_oclfeat_features picture.pgm --out=pictures | tee report.txt
grep -q '^Device: CPU' report.txt || fail "the sample does not say that it ran on the CPU"
grep -q WITH_OPENCL=ON report.txt || fail "the sample does not say which OpenCV would do"
