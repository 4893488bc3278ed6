// SPDX-License-Identifier: Apache-2.0
// The candidates of goodFeaturesToTrack: the strongest local maxima of a response image, with keys
// (response bits, raster index) that sort into OpenCV's order.
#include "detectors/maxima.cl"
#include "lib/group.cl"
#include "shared/corner.h"
#include "shared/list.h"
#include "shared/peaks.h"
#include "shared/turn.h"

// Empties the list, and clears the first words of the state.
__kernel void clearPeaks(__global ListHeader* list, __global uint* state, int words, TURN_PARAMETER)
{
    SIGN_TURN();
    if (get_global_id(0) == 0)
        list->count = 0;
    if (get_global_id(0) < words)
        state[get_global_id(0)] = 0;
}

INLINE uint responseBits(Image response, int2 start, int c)
{
    return as_uint(ROW(float, response, start.y)[start.x + c]);
}

INLINE uint maskBits(Image mask, int2 start)
{
    if (!mask.data)
        return ~0u;
    uint bits = 0;
    TILE_LOOP
    for (int c = 0; c < COLS; ++c)
        bits |= (uint)(ROW(uchar, mask, start.y)[min(start.x + c, mask.cols - 1)] != 0) << c;
    return bits;
}

// Marks the peaks, and finds their histogram and the best response.
__kernel void markPeaks(IMAGE_PARAMETER(response), IMAGE_PARAMETER(mask), int spans,
                        __global ushort* marks, __global PeakState* state, TURN_PARAMETER)
{
    SIGN_TURN();
    __local int histogram[BINS];
    __local uint groupBest;
    const int me = get_local_id(0), size = get_local_size(0);
    for (int bin = me; bin < BINS; bin += size)
        histogram[bin] = 0;
    if (me == 0)
        groupBest = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const Image response = IMAGE(response);
    float best = 0;
    for (int span = get_global_id(0); span < spans; span += get_global_size(0)) {
        const int2 start = spanStart(span, response.cols);
        Window window;
        loadWindow(&window, response, start.x, start.y - 1);
        const uint allowed = maskBits(IMAGE(mask), start);
        TILE_LOOP
        for (int c = 0; c < COLS; ++c) {
            const float value = allowed >> c & 1 ? windowAt(&window, 1, c) : 0;
            best = value > best ? value : best;
        }
        const bool isInnerRow = start.y > 0 && start.y < response.rows - 1;
        uint bits = maximaIn(&window) & allowed &
                    columnBits(start.x, 1, isInnerRow ? response.cols - 1 : 0);
        marks[span] = bits;
        while (bits)
            atomic_inc(&histogram[responseBits(response, start, takeBit(&bits)) >> BIN_SHIFT]);
    }
    atomic_max(&groupBest, as_uint(best));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = me; bin < BINS; bin += size)
        if (histogram[bin])
            atomic_add(&state->histogram[bin], histogram[bin]);
    if (me == 0)
        atomic_max(&state->best, groupBest);
}

// Lists, in any order, the peaks above the quality level from as many of the top bins as fit. The
// note is 0 if that is all of them, and otherwise a capacity that would do.
__kernel void gatherPeaks(IMAGE_PARAMETER(response), int spans, __global const ushort* marks,
                          __global const PeakState* state, float quality, __global ListHeader* list,
                          int capacity, TURN_PARAMETER)
{
    const bool inTurn = TAKE_TURN();
    __local int shared[MAX_GROUP];
    __local int lowestBin;
    const int me = get_local_id(0), size = get_local_size(0), each = BINS / size;
    const float threshold = as_float(state->best) * quality;
    const int thresholdBin = (as_uint(threshold) >> BIN_SHIFT) % BINS;
    if (me == 0)
        lowestBin = 0;

    const int top = BINS - 1 - me * each, bottom = max(top - each + 1, thresholdBin);
    int own = 0;
    for (int bin = top; bin >= bottom; --bin)
        own += state->histogram[bin];
    const int above = sumBefore(own, shared);
    if (above <= capacity && above + own > capacity) {
        int bin = top;
        for (int sum = above + state->histogram[bin]; sum <= capacity;)
            sum += state->histogram[--bin];
        lowestBin = bin + 1;
    }
    if (get_group_id(0) == 0 && me == size - 1)
        list->note = above + own > capacity ? above + own : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const Image response = IMAGE(response);
    for (int span = get_global_id(0); span < spans && inTurn; span += get_global_size(0)) {
        const int2 start = spanStart(span, response.cols);
        for (uint bits = marks[span]; bits;) {
            const int c = takeBit(&bits);
            const uint value = responseBits(response, start, c);
            const Corner peak = {upsample(value, (uint)(start.y * response.cols + start.x + c)),
                                 start.x + c, start.y};
            if (as_float(value) > threshold && (int)(value >> BIN_SHIFT) >= lowestBin)
                ENTRIES(Corner, list)[atomic_inc(&list->count)] = peak;
        }
    }
}
