# SPDX-License-Identifier: Apache-2.0
# The accuracy, detector and tracker tests on each runtime, with a CPU's kernels and with a GPU's.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

status=0
for pair in mesa25:cpu mesa25:mesa pocl7:cpu pocl7:gpu intel:cpu intel:intel; do
    scripts/test.sh "--runtime=${pair%:*}" "--shapes=${pair#*:}" --tests=answers || status=1
done
scripts/test.sh --runtime=zink --shapes=mesa --tests=quick || status=1

step "A sample finds Mesa's device by itself"
configure_standalone build
cmake --build build --target example_oclfeat_seam_carving
write_picture "$work/picture.pgm"
use_runtime mesa25
"${launcher[@]}" env -u OPENCV_OPENCL_DEVICE build/bin/example_oclfeat_seam_carving \
    "$work/picture.pgm" "$work/carved.png" --width=159 | grep 'Device: OpenCL, llvmpipe'
exit $status
