# SPDX-License-Identifier: Apache-2.0
# A sample on the CPU fallback, built against conda-forge's OpenCV, which has no OpenCL.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

has micromamba || fail "this stage needs micromamba"
prefix=$cache/conda-opencv
if [[ ! -d $prefix/lib/cmake/opencv4 ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        'libopencv=4.13=headless*'
fi
if grep '^#define HAVE_OPENCL$' "$prefix/include/opencv4/opencv2/cvconfig.h"; then
    fail "this OpenCV has OpenCL"
fi

# The prefix's C++ library is newer than the system compiler's, and OpenCV needs it.
configure_standalone "$work/no-opencl" "-DOpenCV_DIR=$prefix/lib/cmake/opencv4" \
    "-DCMAKE_CXX_STANDARD_LIBRARIES=$prefix/lib/libstdc++.so.6" -DOCLFEAT_BUILD_BENCHMARKS=OFF
cmake --build "$work/no-opencl" --target example_oclfeat_features

cd "$work/no-opencl"
write_picture picture.pgm
bin/example_oclfeat_features picture.pgm --out=pictures | tee report.txt
grep -q '^Device: CPU' report.txt || fail "the sample does not say that it ran on the CPU"
