# SPDX-License-Identifier: Apache-2.0
# The last commit, taken by a user's project through FetchContent and built with clang.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

build_consumer "$work/fetch-content" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=clang++ \
    "-DOCLFEAT_URL=file://$root" "-DOCLFEAT_TAG=$(git rev-parse HEAD)" "${extra_cmake_args[@]}"
choose_opencl_device
"$work/fetch-content/consumer" opencl
