// SPDX-License-Identifier: Apache-2.0
// Sorts the gathered peaks' keys, which are distinct, from the greatest down. A key's place is the
// number of greater ones: first in runs of one group each, then in merges of FAN_IN runs.
#include "detectors/peak_state.cl"
#include "lib/group.cl"

// Searches that go step by step together, so that their loads overlap.
#define TOGETHER 16

__kernel void sortRuns(__global ulong* keys, __global const PeakState* state)
{
    __local ulong run[MAX_GROUP];
    const int me = get_local_id(0), first = get_global_id(0) - me;
    const int length = min((int)get_local_size(0), state->gathered - first);
    if (me < length)
        run[me] = keys[first + me];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (me < length)
        keys[first + rankAmong(run[me], run, length)] = run[me];
}

// `runLength` is a power of two.
__kernel void mergeRuns(__global const ulong* from, __global ulong* to,
                        __global const PeakState* state, int runLength)
{
    const int index = get_global_id(0), count = state->gathered;
    if (index >= count)
        return;
    const ulong key = from[index];
    const int runs = DIV_UP(count, runLength), firstRun = index / runLength / FAN_IN * FAN_IN;
    int place = firstRun * runLength;
    for (int run = firstRun; run < min(firstRun + FAN_IN, runs); run += TOGETHER) {
        int greater[TOGETHER] = {0};
        for (int step = runLength; step > 0; step /= 2) {
            UNROLL
            for (int n = 0; n < TOGETHER; ++n) {
                const int start = min(run + n, runs) * runLength;
                const bool exists = greater[n] + step <= min(runLength, count - start);
                const ulong other = from[exists ? start + greater[n] + step - 1 : index];
                greater[n] += other > key ? step : 0;
            }
        }
        UNROLL
        for (int n = 0; n < TOGETHER; ++n)
            place += greater[n];
    }
    to[place] = key;
}
