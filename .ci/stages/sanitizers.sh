# SPDX-License-Identifier: Apache-2.0
# The host code under AddressSanitizer and UBSan, on a quick subset of the tests, and shared objects
# under ThreadSanitizer.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh --sanitize
scripts/test.sh --races
