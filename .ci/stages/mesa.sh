# SPDX-License-Identifier: Apache-2.0
# A few tests of each function on Mesa's compiler, with the kernels that its GPUs get.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh --runtime=mesa25 --shapes=mesa --tests=quick
