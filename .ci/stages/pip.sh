# SPDX-License-Identifier: Apache-2.0
# The Python package from source, on the distribution's OpenCV, beside PyPI's cv2 4 and 5.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

test_package "$root" opencv-python==4.14.0.94 opencv-python==5.1.0.95
