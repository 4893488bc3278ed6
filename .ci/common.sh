# SPDX-License-Identifier: Apache-2.0
# What the stages share. They run in the repository's root and build in $work.
# shellcheck shell=bash
set -euo pipefail
export OCLFEAT_CMAKE_ARGS=${OCLFEAT_CMAKE_ARGS:--DOCLFEAT_WARNINGS_AS_ERRORS=ON}
# shellcheck source=scripts/lib/opencv.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/opencv.sh"
# shellcheck source=scripts/lib/runtimes.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/runtimes.sh"

cd "$root"
work=$root/build-ci
mkdir -p "$work"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# The tests use real images and published answers where a folder of them lies beside the clone.
if [[ -d ../shared/data ]]; then export OCLFEAT_TEST_DATA=${OCLFEAT_TEST_DATA:-$root/../shared/data}; fi

# Builds .ci/consumer in the folder $1, with further CMake arguments.
build_consumer() {
    local build=$1
    shift
    rm -rf "$build"
    quietly cmake -S "$root/.ci/consumer" -B "$build" -GNinja "$@"
    cmake --build "$build"
}

# Prints a folder with the OpenCL headers alone, since the rest of /usr/include would mislead a
# cross-compiler.
opencl_headers() {
    mkdir -p "$work/opencl-headers"
    ln -sfn /usr/include/CL "$work/opencl-headers/CL"
    echo "$work/opencl-headers"
}
