# SPDX-License-Identifier: Apache-2.0
# The host code under AddressSanitizer and UBSan, on a quick subset of the tests.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh --sanitize
