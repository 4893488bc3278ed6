# SPDX-License-Identifier: Apache-2.0
# The Python binding and its tests.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/python.sh --test
