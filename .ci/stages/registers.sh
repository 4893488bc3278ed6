# SPDX-License-Identifier: Apache-2.0
# The headline kernels fit the registers of Intel's, AMD's, Arm's and Qualcomm's GPUs.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/registers.sh
