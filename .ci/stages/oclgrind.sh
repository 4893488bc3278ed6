# SPDX-License-Identifier: Apache-2.0
# The kernels' memory accesses and races, under Oclgrind.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh --oclgrind
