# SPDX-License-Identifier: Apache-2.0
# A short run under Oclgrind, and then the blocks for NVIDIA in the programs that it built.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

configure_opencv distro
build_opencv_targets opencv_test_oclfeat
programs=$work/programs
rm -rf "$programs"
mkdir "$programs"

step "Each function under Oclgrind"
OPENCV_OCLFEAT_DUMP_DIR=$programs modules/oclfeat/test/oclgrind.sh "$opencv_build/bin/opencv_test_oclfeat" --short
scripts/ptx.sh "$programs"
