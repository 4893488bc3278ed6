// SPDX-License-Identifier: Apache-2.0
// Lists the candidates of ORB's levels in any order, and counts them by score; see shared/orb.h. A
// group takes a part of a level on GridDetector's canvas.
#include "detectors/grid/canvas.cl"
#include "shared/list.h"
#include "shared/orb.h"
#include "shared/turn.h"

__kernel void clearCounts(__global int* counts, int words, __global ListHeader* shortlist,
                          TURN_PARAMETER)
{
    if (get_global_id(0) == 0)
        shortlist->count = shortlist->note = shortlist->ticket = shortlist->unused = 0;
    if (get_global_id(0) < words)
        counts[get_global_id(0)] = 0;
    END_TURN();
}

// Moves the maxima that count to the front of the canvas's working list.
INLINE void keepAllowed(__local Canvas* canvas, int maxima, Image mask, __global uchar* masks,
                        __local int* kept)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < maxima; i += get_local_size(0)) {
        int2 pixel;
        __local const Patch* patch = locate(canvas, canvas->maxima[i], &pixel);
        const Image allowed = GRID_LEVEL_IMAGE(&patch->level, mask, masks);
        if (isInPart(patch, pixel) && (!mask.data || ROW(uchar, allowed, pixel.y)[pixel.x]))
            canvas->work.likely[atomic_inc(kept)] = canvas->maxima[i];
    }
}

// `masks` is laid out as the pyramid is. Each level's candidates go into `pixels` and `scores` from
// its first slot on.
__kernel void findCandidates(IMAGE_PARAMETER(frame), __global uchar* pyramid, IMAGE_PARAMETER(mask),
                             __global uchar* masks, __global const int* tables, GridParts parts,
                             int threshold, __global const int* firstSlots,
                             __global OrbCounts* counts, __global int* pixels,
                             __global uchar* scores, TURN_PARAMETER)
{
    const bool inTurn = IS_IN_TURN();
    __local Canvas canvas;
    __local int likely, maxima, kept, firstSlot;
    const int me = get_local_id(0), size = get_local_size(0), part = get_group_id(0);
    const int level = ((__global const GridPatch*)(tables + parts.patchTable))[part].level;
    findPatches(&canvas, tables, parts, part);
    if (me == size - 1)
        likely = maxima = kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    loadCanvas(&canvas, IMAGE(frame), pyramid);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (inTurn)
        listLikely(&canvas, threshold, &likely);
    barrier(CLK_LOCAL_MEM_FENCE);
    scoreLikely(&canvas, threshold, likely);
    barrier(CLK_LOCAL_MEM_FENCE);
    listMaxima(&canvas, likely, &maxima);
    barrier(CLK_LOCAL_MEM_FENCE);
    keepAllowed(&canvas, maxima, IMAGE(mask), masks, &kept);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0 && kept > 0)
        firstSlot = firstSlots[level] + atomic_add(&counts[level].candidates, kept);
    barrier(CLK_LOCAL_MEM_FENCE);

    NO_UNROLL
    for (int i = me; i < kept; i += size) {
        const int place = canvas.work.likely[i];
        const uchar score = ((__local const uchar*)canvas.scores)[place];
        int2 pixel;
        const int cols = locate(&canvas, place, &pixel)->level.across.pixels;
        pixels[firstSlot + i] = pixel.y * cols + pixel.x;
        scores[firstSlot + i] = score;
        atomic_inc(&counts[level].byScore[score]);
    }
    END_TURN();
}
