// SPDX-License-Identifier: Apache-2.0
// Lists the candidates of ORB's levels in any order, and counts them by score; see shared/orb.h. A
// group takes a part of a level, using GridDetector's atlas.
#include "detectors/grid/atlas.cl"
#include "shared/completion.h"
#include "shared/list.h"
#include "shared/orb.h"

__kernel void clearCounts(__global int* counts, int words, __global ListHeader* shortlist,
                          COMPLETION_PARAMETER)
{
    if (get_global_id(0) == 0)
        shortlist->count = shortlist->needed = shortlist->sequence = shortlist->hasStrays = 0;
    if (get_global_id(0) < words)
        counts[get_global_id(0)] = 0;
    SIGNAL_COMPLETION();
}

// Copies the maxima that are in the part and not masked to the start of atlas->work.likely.
INLINE void keepAllowed(__local Atlas* atlas, int maxima, Image mask, __global uchar* masks,
                        __local int* kept)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < maxima; i += get_local_size(0)) {
        int2 pixel;
        __local const Patch* patch = locate(atlas, atlas->maxima[i], &pixel);
        const Image allowed = GRID_LEVEL_IMAGE(&patch->level, mask, masks);
        if (isInPart(patch, pixel) && (!mask.data || ROW(uchar, allowed, pixel.y)[pixel.x]))
            atlas->work.likely[atomic_inc(kept)] = atlas->maxima[i];
    }
}

// `masks` has the same layout as `pyramid`. Each level's candidates go into `pixels` and `scores`,
// from that level's entry in `firstSlots` on.
__kernel void findCandidates(IMAGE_PARAMETER(frame), __global uchar* pyramid, IMAGE_PARAMETER(mask),
                             __global uchar* masks, __global const int* tables, GridParts parts,
                             int threshold, __global const int* firstSlots,
                             __global OrbCounts* counts, __global int* pixels,
                             __global uchar* scores, COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(maskData);
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Atlas atlas;
    __local int likely, maxima, kept, firstSlot;
    const int me = get_local_id(0), size = get_local_size(0), part = get_group_id(0);
    const int level = ((__global const GridPatch*)(tables + parts.patchTable))[part].level;
    findPatches(&atlas, tables, parts, part);
    if (me == size - 1)
        likely = maxima = kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    loadAtlas(&atlas, IMAGE(frame), pyramid);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (inputsComplete)
        listLikely(&atlas, threshold, &likely);
    barrier(CLK_LOCAL_MEM_FENCE);
    scoreLikely(&atlas, threshold, likely);
    barrier(CLK_LOCAL_MEM_FENCE);
    listMaxima(&atlas, likely, &maxima);
    barrier(CLK_LOCAL_MEM_FENCE);
    keepAllowed(&atlas, maxima, IMAGE(mask), masks, &kept);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0 && kept > 0)
        firstSlot = firstSlots[level] + atomic_add(&counts[level].candidates, kept);
    barrier(CLK_LOCAL_MEM_FENCE);

    NO_UNROLL
    for (int i = me; i < kept; i += size) {
        const int place = atlas.work.likely[i];
        const uchar score = ((__local const uchar*)atlas.scores)[place];
        int2 pixel;
        const int cols = locate(&atlas, place, &pixel)->level.across.pixels;
        pixels[firstSlot + i] = pixel.y * cols + pixel.x;
        scores[firstSlot + i] = score;
        atomic_inc(&counts[level].byScore[score]);
    }
    SIGNAL_COMPLETION();
}
