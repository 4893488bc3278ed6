# SPDX-License-Identifier: Apache-2.0
# The accuracy tests on OpenCL and on the CPU, and a build of the performance tests.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh
scripts/test.sh --tests=cpu

get_opencv_source distro
build_opencv_targets opencv_perf_oclfeat
