# SPDX-License-Identifier: Apache-2.0
# The library and the tests under AddressSanitizer and UBSan, and shared objects under ThreadSanitizer.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh --sanitize
scripts/test.sh --races
