# SPDX-License-Identifier: Apache-2.0
# The README's demo, and the stand-alone build with the tests of the samples, the benchmark and the scripts.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

rm -rf "$work/demo"
OPENCV_OCLFEAT_STRICT=1 scripts/demo.sh "--out=$work/demo"

cmake --build build
choose_opencl_device
ctest --test-dir build --output-on-failure --no-tests=error
