# SPDX-License-Identifier: Apache-2.0
# A sample on the CPU fallback, built against conda-forge's OpenCV, which has no OpenCL.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

# shellcheck source=scripts/lib/runtimes.sh
source "$root/scripts/lib/runtimes.sh"

fetch_conda opencv 'libopencv=4.13=headless*'
prefix=$cache/conda-opencv
if grep '^#define HAVE_OPENCL$' "$prefix/include/opencv4/opencv2/cvconfig.h"; then
    fail "this OpenCV has OpenCL"
fi

# The prefix's C++ library is newer than the system compiler's, and OpenCV needs it.
configure_standalone "$work/no-opencl" "-DOpenCV_DIR=$prefix/lib/cmake/opencv4" \
    "-DCMAKE_CXX_STANDARD_LIBRARIES=$prefix/lib/libstdc++.so.6" -DOCLFEAT_BUILD_BENCHMARKS=OFF
cmake --build "$work/no-opencl" --target example_oclfeat_features

cd "$work/no-opencl"
write_picture picture.pgm
rm -rf pictures
bin/example_oclfeat_features picture.pgm --out=pictures | tee report.txt
grep -q '^Device: CPU' report.txt || fail "the sample does not say that it ran on the CPU"
