#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs every kernel under Oclgrind, which checks each memory access and barrier. With --short it runs
# one form of each.
set -euo pipefail

if [[ ! -x ${1:-} || $# -gt 2 || ${2:---short} != --short ]]; then
    echo "usage: $0 PATH/TO/opencv_test_oclfeat [--short]" >&2
    exit 2
fi
binary=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A cached binary or a recycled buffer would hide what the simulator looks for.
export OPENCV_OPENCL_DEVICE=:CPU: OPENCV_OPENCL_CACHE_ENABLE=0 OPENCV_OPENCL_BUFFERPOOL_LIMIT=0
# Oclgrind takes host memory that a buffer uses in place for uninitialised.
export OPENCV_OPENCL_ENABLE_MEM_USE_HOST_PTR=0
# Unoptimised, a kernel makes every access that its source does. Optimising or inlining also emits
# instructions that Oclgrind lacks or gets wrong.
export OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline='
unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX OCLFEAT_TEST_SOAK

# A pattern that matches nothing, as after a renaming, would leave its tests out in silence.
each_pattern_ran() {
    local pattern patterns
    IFS=: read -ra patterns <<<"${1%%-*}"
    for pattern in "${patterns[@]}"; do
        grep -q "^\[ *OK \] ${pattern//\*/.*} (" "$2" || { echo "No test matches $pattern." >&2 && return 1; }
    done
}

# simulate NAME FILTER [OCLGRIND OPTIONS]: succeeds if tests ran on the simulator, passed, and drew
# no report. Oclgrind's exit status says nothing of its reports, so its log decides.
simulate() {
    local name=$1 filter=$2
    shift 2
    oclgrind --data-races --num-threads 1 --max-errors 20 \
        --log "$work/$name.log" "$@" "$binary" --gtest_also_run_disabled_tests \
        --gtest_color=no --gtest_filter="$filter" >"$work/$name.out" 2>&1 &&
        grep -q '^OpenCL device: Oclgrind' "$work/$name.out" &&
        each_pattern_ran "$filter" "$work/$name.out" &&
        [[ ! -s $work/$name.log ]]
}

expect_clean() {
    if simulate "$@"; then
        echo "Oclgrind, $1: $(grep '^\[  PASSED  \]' "$work/$1.out") No reports."
    else
        grep -Ev '^\[ *(RUN|OK) *\]' "$work/$1.out" >&2
        cat "$work/$1.log" >&2
        echo "Oclgrind, $1: FAILED" >&2
        return 1
    fi
}

if simulate planted '*Planted*' || ! grep -q 'Invalid write of size 1' "$work/planted.log"; then
    cat "$work/planted.out" >&2
    echo "Oclgrind did not report the planted overrun, so a clean log would prove nothing." >&2
    exit 1
fi
echo "Oclgrind, planted overrun: reported, as it must be."

# Each family's smallest tile for a GPU, and each function that returns a list, with NVIDIA's row.
if [[ ${2:-} == --short ]]; then
    OPENCV_OCLFEAT_SHAPES=nvidia expect_clean short '*SafeShape*_group_16x4:*SafeLists*/0'
    exit
fi

passes=()
expect_clean shapes '*SafeShape*:*SafeLists*' &
passes+=($!)
OPENCV_OCLFEAT_SHAPES=gpu expect_clean small-device '*SafeVariant*:*SafeLists*:*SafeLongLists*' \
    --max-wgsize 64 --local-mem-size 16384 &
passes+=($!)
# This check triples the time, so it takes the smallest tile of each style. For why it leaves
# three tests out, see TrackerReadsWhatItWrote.
expect_clean uninitialised \
    '*SafeShape*_4x2_group_16x4:*SafeShape*_32x8_*:*SafeLists*-*TrackerStaysInBounds*:*HostMask*' \
    --uninitialized --max-wgsize 64 &
passes+=($!)

status=0
for pass in "${passes[@]}"; do
    wait "$pass" || status=1
done
exit "$status"
