# SPDX-License-Identifier: Apache-2.0
# cv2.oclfeat and its tests.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/python.sh --test
