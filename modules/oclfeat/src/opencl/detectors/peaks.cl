// SPDX-License-Identifier: Apache-2.0
// The candidates of goodFeaturesToTrack: the strongest local maxima of a response image, with a
// peakKey, which sorts into OpenCV's order. markPeaks finds them, and gatherPeaks or spacePeaks
// lists them.
#include "detectors/maxima.cl"
#include "lib/clear.cl"
#include "lib/group.cl"
#include "lists/region.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"
#include "shared/peaks.h"

// A span's mark has a bit for each peak, and above those the high bits of their best response.
#define SPAN_BITS 0xffffu

// Returns the peaks of a mark, unless all of their responses are below `least`.
INLINE uint peaksIn(uint mark, uint least)
{
    return (mark | SPAN_BITS) >= least ? mark & SPAN_BITS : 0;
}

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
                        __global uint* marks, __global PeakState* state, __global ListHeader* list,
                        COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(maskData);
    clearWords((__global uint*)list, 2);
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
        uint strongest = 0;
        for (uint left = bits; left;) {
            const uint value = responseBits(response, pixelOf(start, takeBit(&left)));
            atomic_inc(&histogram[value >> BIN_SHIFT]);
            strongest = max(strongest, value);
        }
        marks[span] = strongest & ~SPAN_BITS | bits;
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

// Returns the bits of the least response that is above the quality level and in as many of the top
// bins as fit the capacity. Every work-item must call it. Afterwards the last work-item's element
// of `sums` holds the capacity that all peaks need.
INLINE uint leastResponse(__global const PeakState* state, float quality, int capacity,
                          __local int* sums, __local int* lowestBin)
{
    const int me = get_local_id(0), each = BINS / get_local_size(0);
    const uint threshold = as_uint(as_float(state->best) * quality) & INT_MAX;
    if (me == 0)
        *lowestBin = 0;

    const int top = BINS - 1 - me * each,
              bottom = max(top - each + 1, (int)(threshold >> BIN_SHIFT));
    int own = 0;
    for (int bin = top; bin >= bottom; --bin)
        own += state->histogram[bin];
    const int above = sumBefore(own, sums);
    if (above <= capacity && above + own > capacity) {
        int bin = top;
        for (int sum = above + state->histogram[bin]; sum <= capacity;)
            sum += state->histogram[--bin];
        *lowestBin = bin + 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return max(threshold + 1, (uint)*lowestBin << BIN_SHIFT);
}

INLINE void append(__global ListHeader* list, Image response, int2 at, uint value)
{
    const Corner peak = {peakKey(value, at.y * response.cols + at.x), at.x, at.y};
    ENTRIES(Corner, list)[atomic_inc(&list->count)] = peak;
}

// Lists, in any order, the peaks that reach leastResponse. The list must start empty. It also
// clears `map` for space_out.cl.
__kernel void gatherPeaks(IMAGE_PARAMETER(response), int spans, __global const uint* marks,
                          __global const PeakState* state, float quality, __global ListHeader* list,
                          int capacity, __global uint* map, int mapWords, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    clearWords(map, mapWords);
    __local int sums[MAX_GROUP], lowestBin;
    const uint least = leastResponse(state, quality, capacity, sums, &lowestBin);
    if (get_global_id(0) == 0)
        list->needed = sums[get_local_size(0) - 1];

    const Image response = IMAGE(response);
    for (int span = get_global_id(0); span < spans && inputsComplete; span += get_global_size(0)) {
        const int2 start = spanStart(span, response.cols);
        for (uint bits = peaksIn(marks[span], least); bits;) {
            const int2 at = pixelOf(start, takeBit(&bits));
            const uint value = responseBits(response, at);
            if (value >= least)
                append(list, response, at, value);
        }
    }
    SIGNAL_COMPLETION();
}

// Fills a cleared region with the peaks in a box of whole spans, as lost if they are below `least`.
// Returns their number, or -1 if they do not fit. Every work-item must call it.
INLINE int loadRegion(__local Region* region, Image response, __global const uint* marks, int4 box,
                      uint least)
{
    const int2 size = (box.zw - box.xy) / (int2)(COLS, ROWS) + 1;
    const int perRow = DIV_UP(response.cols, COLS), spans = size.x * size.y;
    marks += box.y / ROWS * perRow + box.x / COLS;
    NO_UNROLL
    for (int first = get_local_id(0); first < spans; first += 4 * MAX_GROUP) {
        ulong bits = 0;
        UNROLL
        for (int n = 0; n < 4; ++n) { // Four loads in flight.
            const int span = min(first + n * MAX_GROUP, spans - 1),
                      row = smallQuotient(span, size.x);
            const ulong found = peaksIn(marks[row * (perRow - size.x) + span], least);
            bits |= first + n * MAX_GROUP < spans ? found << 16 * n : 0;
        }
        int slot = bits ? atomic_add(&region->count, (int)popcount(bits)) : 0;
        for (; bits && slot < MOST_PEAKS; ++slot) {
            const int bit = 63 - clz(bits);
            bits ^= 1UL << bit;
            const int span = first + bit / 16 * MAX_GROUP, row = smallQuotient(span, size.x);
            region->peaks[slot] =
                openPeakAt(pixelOf((int2)((span - row * size.x) * COLS, row * ROWS), bit % 16));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int count = region->count <= MOST_PEAKS ? region->count : -1;
    NO_UNROLL
    for (int i = get_local_id(0); i < count; i += MAX_GROUP) {
        const uint value = responseBits(response, box.xy + positionOf(region->peaks[i]));
        region->peaks[i] = value >= least ? (ulong)value << 32 | region->peaks[i] : LOST;
    }
    return count;
}

// Like gatherPeaks, but lists only those that the distance rule takes, or sets `needed` to
// UNDECIDED. `square` is the largest squared distance that is too close, and `reach` its whole
// root.
//
// A group decides a tile within a region that has a halo around it. If some peaks stay open, it
// tries again for their bounding box with a wider halo, until the region is too large or too full.
__kernel void spacePeaks(IMAGE_PARAMETER(response), __global const uint* marks,
                         __global const PeakState* state, float quality, __global ListHeader* list,
                         int capacity, int tileSide, int square, int reach, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Region region;
    __local int lowestBin;
    const int me = get_local_id(0);
    const uint least = leastResponse(state, quality, capacity, region.sums, &lowestBin);
    if (get_global_id(0) == 0)
        atomic_max(&list->needed, region.sums[MAX_GROUP - 1]);

    const Image response = IMAGE(response);
    const int2 last = (int2)(response.cols, response.rows) - 1, span = (int2)(COLS, ROWS);
    const int across = last.x / tileSide + 1;
    const int tiles = inputsComplete ? across * (last.y / tileSide + 1) : 0;
    const int firstHalo = 4 * reach;
    int tile = get_group_id(0), halo = firstHalo;
    int4 own = 0;
    while (tile < tiles) {
        const int2 start = (int2)(tile % across, tile / across) * tileSide;
        own = halo == firstHalo ? (int4)(start, start + tileSide - 1) : own;
        const int4 box =
            (int4)(max(own.xy - halo, (int2)(0)) & -span, min(own.zw + halo, last) | span - 1);
        const int2 size = box.zw - box.xy + 1;
        const int4 safe = (int4)(box.xy == 0 ? (int2)(0) : (int2)(reach),
                                 box.zw >= last ? size : size - 1 - reach);
        const float cellsPerPixel = 1.0f / max(reach, DIV_UP(max(size.x, size.y), CELLS_ACROSS));
        own -= box.xyxy;

        clearRegion(&region);
        barrier(CLK_LOCAL_MEM_FENCE);
        const int loaded = loadRegion(&region, response, marks, box, least);
        const int count = decideRegion(&region, loaded, own, safe, cellsPerPixel, square);
        const int4 rest = openBox(&region, count, own);
        NO_UNROLL
        for (int i = me; i < count; i += MAX_GROUP) {
            const Peak peak = region.peaks[i];
            if (peak & WON && isInBox(positionOf(peak), own) && !isInBox(positionOf(peak), rest))
                append(list, response, box.xy + positionOf(peak), peak >> 32);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const bool isDone = rest.z < 0, givesUp = loaded < 0 || (!isDone && halo > 3 * firstHalo);
        if (givesUp && me == 0)
            atomic_max(&list->needed, UNDECIDED);
        own = rest + box.xyxy;
        halo = isDone ? firstHalo : halo + halo / 2;
        tile = givesUp ? tiles : isDone ? tile + get_num_groups(0) : tile;
    }
    SIGNAL_COMPLETION();
}
