// SPDX-License-Identifier: Apache-2.0
// Finds the best corners of each part of a GridDetector frame, straight from the pyramid: no score
// image ever leaves local memory. A group takes a part.
//
// It looks for corners at the threshold and, only if none is left, at the fallback threshold. A
// part whose cell is already full of tracked points is skipped.
#include "detectors/grid/atlas.cl"
#include "detectors/grid/tracks.cl"
#include "pyramid/first_level.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"
#include "shared/point_tree.h"

PARAMETER(BY_MEASURE); // Corners are ranked by a corner measure, not by their FAST score.
PARAMETER(BY_TREE);    // The tracked points are in a tree, not in bins.

#if BY_MEASURE
#include "detectors/grid/response_at.cl"
#else
#define responseAt(image, at, blockSize, scale, k) 0
#endif

typedef struct {
    Image frame, mask;
    __global uchar* pyramid;
    __global const int* tables;
    __global int* tracks; // The tracked points' bins or tree; null if there are none.
} Inputs;

// The counters of one pass, at one threshold.
typedef struct {
    int likely, maxima, kept;
} Pass;

INLINE float2 positionOf(__local const Patch* patch, int2 pixel, Inputs inputs)
{
    return (float2)(as_float(inputs.tables[patch->level.across.positions + pixel.x]),
                    as_float(inputs.tables[patch->level.down.positions + pixel.y]));
}

INLINE bool isMasked(float2 position, Image mask)
{
    const int2 rounded = min(convert_int2_rte(position), (int2)(mask.cols, mask.rows) - 1);
    return !ROW(uchar, mask, rounded.y)[rounded.x];
}

INLINE bool isNearTrack(float2 at, __global int* tracks, GridRules rules)
{
    return BY_TREE ? isNearInTree((__global const Box*)tracks, at.x, at.y, rules.trackRadius)
                   : isNearBinned(tracks, rules.bins, at, rules.trackRadius);
}

// Returns a maximum's key, or 0 if it is outside the part, masked, or near a tracked point.
INLINE ulong keyOf(__local const Atlas* atlas, uint place, Inputs inputs, GridRules rules)
{
    int2 pixel;
    __local const Patch* patch = locate(atlas, place, &pixel);
    if (!isInPart(patch, pixel))
        return 0;
    if (inputs.mask.data && isMasked(positionOf(patch, pixel, inputs), inputs.mask))
        return 0;
    if (inputs.tracks && isNearTrack(positionOf(patch, pixel, inputs), inputs.tracks, rules))
        return 0;
    const float response =
        BY_MEASURE ? responseAt(GRID_LEVEL_IMAGE(&patch->level, inputs.frame, inputs.pyramid),
                                pixel, rules.blockSize, rules.responseScale, rules.k)
                   : ((__local const Src*)atlas->scores)[place];
    const uint index = patch->level.firstIndex + pixel.y * patch->level.across.pixels + pixel.x;
    return keypointKey(strengthOf(as_uint(response)), index);
}

INLINE void makeKeys(__local Atlas* atlas, int maxima, Inputs inputs, GridRules rules,
                     __local int* kept)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < maxima; i += get_local_size(0)) {
        const ulong key = keyOf(atlas, atlas->maxima[i], inputs, rules);
        atlas->work.keys[i] = key;
        if (key)
            atomic_inc(kept);
    }
}

// Writes the `count` best maxima to `slots`, best first.
INLINE void writeBest(__local const Atlas* atlas, int maxima, Inputs inputs, int count,
                      __global Corner* slots)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < maxima; i += get_local_size(0)) {
        const ulong key = atlas->work.keys[i];
        const int rank = key ? rankAmong(key, atlas->work.keys, maxima) : count;
        if (rank >= count)
            continue;
        int2 pixel;
        __local const Patch* patch = locate(atlas, atlas->maxima[i], &pixel);
        const float2 position = positionOf(patch, pixel, inputs);
        const Corner corner = {key, position.x, position.y};
        slots[rank] = corner;
    }
}

// Any groups beyond one per part come first, and copy the frame into level 0 of the pyramid.
//
// Each part has its slots in `found`. If a part is a whole cell, `results` and `combined` may be
// null: unused slots then become gaps, and `found` is a list. Otherwise `combined` is emptied.
__kernel void selectInParts(IMAGE_PARAMETER(frame), IMAGE_PARAMETER(mask), __global uchar* pyramid,
                            __global const int* tables, __global int* tracks,
                            __global const int* occupied, GridRules rules,
                            __global ListHeader* found, __global PartResult* results,
                            __global ListHeader* combined, COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(maskData);
    NULL_IF_ABSENT(tracks);
    NULL_IF_ABSENT(occupied);
    NULL_IF_ABSENT(results);
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Atlas atlas;
    __local Pass passes[2];
    const Inputs inputs = {IMAGE(frame), IMAGE(mask), pyramid, tables, tracks};
    const int me = get_local_id(0), size = get_local_size(0);
    const int copiers = get_num_groups(0) - rules.parts.count, part = get_group_id(0) - copiers;
    const bool hasPart = part >= 0;
    if (!hasPart)
        copyToFirstLevel(inputs.frame, pyramid, get_global_id(0), copiers);
    const int own = max(part, 0);
    const int room = inputsComplete && hasPart ? roomIn(occupied ? own / rules.parts.perCell : 0,
                                                        occupied, rules, progress)
                                               : 0;
    findPatches(&atlas, tables, rules.parts, own);
    for (int n = 0; n < 2 && me == size - 1; ++n)
        passes[n].likely = passes[n].maxima = passes[n].kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (room > 0)
        loadAtlas(&atlas, inputs.frame, pyramid);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int mostPasses = room > 0 && rules.fallbackThreshold < rules.threshold ? 2 : 1;
    int last = -1;
    do {
        __local Pass* pass = &passes[++last];
        const int threshold = last == 0 ? rules.threshold : rules.fallbackThreshold;
        if (room > 0)
            listLikely(&atlas, threshold, &pass->likely);
        barrier(CLK_LOCAL_MEM_FENCE);
        scoreLikely(&atlas, threshold, pass->likely);
        barrier(CLK_LOCAL_MEM_FENCE);
        listMaxima(&atlas, pass->likely, &pass->maxima);
        barrier(CLK_LOCAL_MEM_FENCE);
        makeKeys(&atlas, pass->maxima, inputs, rules, &pass->kept);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (passes[last].kept == 0 && last + 1 < mostPasses);

    const int count = min(passes[last].kept, max(room, 0)), firstSlot = own * rules.parts.slots;
    writeBest(&atlas, passes[last].maxima, inputs, min(count, rules.parts.slots),
              ENTRIES(Corner, found) + firstSlot);
    NO_UNROLL
    for (int slot = count + me; hasPart && !results && slot < rules.parts.slots; slot += size)
        ENTRIES(Corner, found)[firstSlot + slot] = gapAt(firstSlot + slot);
    if (me == 0 && hasPart && results) {
        const PartResult result = {count, count > 0 && last == 0};
        results[part] = result;
    }
    if (me == 0 && part == 0) {
        const ListHeader header = {results ? 0 : rules.parts.count * rules.parts.slots, 0};
        *(results ? combined : found) = header;
    }
    SIGNAL_COMPLETION();
}
