// SPDX-License-Identifier: Apache-2.0
// The candidates of goodFeaturesToTrack: the strongest local maxima of a response image, with a
// peakKey, which sorts into OpenCV's order.
#include "detectors/maxima.cl"
#include "lib/clear.cl"
#include "lib/group.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"
#include "shared/peaks.h"

INLINE int2 pixelOf(int2 start, int bit)
{
    return start + (int2)((uint)bit % COLS, (uint)bit / COLS);
}

INLINE uint responseBits(Image response, int2 pixel)
{
    return as_uint(ROW(float, response, pixel.y)[pixel.x]);
}

INLINE float greater(float best, float value)
{
    return value > best ? value : best;
}

// Returns a bit for each pixel of the span that the mask allows. Their responses raise `best`.
INLINE uint allowedBits(Image response, Image mask, int2 start, float* best)
{
    uint bits = 0;
    UNROLL_BY_FOUR
    for (int bit = 0; bit < ROWS * COLS; ++bit) {
        const int2 at = min(pixelOf(start, bit), (int2)(mask.cols, mask.rows) - 1);
        const bool isAllowed = ROW(uchar, mask, at.y)[at.x] != 0;
        const float value = as_float(responseBits(response, at));
        *best = greater(*best, isAllowed ? value : 0);
        bits |= (uint)isAllowed << bit;
    }
    return bits;
}

// Returns a bit for each pixel of the span that is not on the image's edge.
INLINE uint innerBits(Image image, int2 start)
{
    const uint cols = (1u << clamp(image.cols - 1 - start.x, 0, COLS)) - 1 & ~(uint)(start.x == 0);
    uint bits = 0;
    UNROLL
    for (int r = 0; r < ROWS; ++r)
        bits |= start.y + r > 0 && start.y + r < image.rows - 1 ? cols << r * COLS : 0;
    return bits;
}

// Marks the peaks, and finds their histogram and the best response. `state` must start as zeros. It
// also empties `list`.
__kernel void markPeaks(IMAGE_PARAMETER(response), IMAGE_PARAMETER(mask), int spans,
                        __global ushort* marks, __global PeakState* state,
                        __global ListHeader* list, COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(maskData);
    clearWords((__global uint*)&list->count, 1);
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
        uint bits = maximaIn(&window) & innerBits(response, start);
        if (maskData) {
            bits &= allowedBits(response, IMAGE(mask), start, &best);
        } else {
            TILE_LOOP
            for (int bit = 0; bit < ROWS * COLS; ++bit)
                best = greater(best, windowAt(&window, 1 + bit / COLS, bit % COLS));
        }
        marks[span] = bits;
        while (bits)
            atomic_inc(
                &histogram[responseBits(response, pixelOf(start, takeBit(&bits))) >> BIN_SHIFT]);
    }
    atomic_max(&groupBest, as_uint(best));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = me; bin < BINS; bin += size)
        if (histogram[bin])
            atomic_add(&state->histogram[bin], histogram[bin]);
    if (me == 0)
        atomic_max(&state->best, groupBest);
    SIGNAL_COMPLETION();
}

// Lists, in any order, the peaks above the quality level from as many of the top bins as fit. The
// list must start empty. It also clears `map` for space_out.cl.
__kernel void gatherPeaks(IMAGE_PARAMETER(response), int spans, __global const ushort* marks,
                          __global const PeakState* state, float quality, __global ListHeader* list,
                          int capacity, __global uint* map, int mapWords, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    clearWords(map, mapWords);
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
        list->needed = above + own;
    barrier(CLK_LOCAL_MEM_FENCE);

    const Image response = IMAGE(response);
    for (int span = get_global_id(0); span < spans && inputsComplete; span += get_global_size(0)) {
        const int2 start = spanStart(span, response.cols);
        for (uint bits = marks[span]; bits;) {
            const int2 at = pixelOf(start, takeBit(&bits));
            const uint value = responseBits(response, at);
            const Corner peak = {peakKey(value, at.y * response.cols + at.x), at.x, at.y};
            if (as_float(value) > threshold && (int)(value >> BIN_SHIFT) >= lowestBin)
                ENTRIES(Corner, list)[atomic_inc(&list->count)] = peak;
        }
    }
    SIGNAL_COMPLETION();
}
