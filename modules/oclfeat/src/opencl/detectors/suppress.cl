// SPDX-License-Identifier: Apache-2.0
// Lists a score image's maxima in an order that does not depend on timing: one kernel marks and
// counts them, and the next sums the counts and writes each maximum to its place.
//
// Both kernels give each group the same `spansPerGroup` spans.
#include "detectors/maxima.cl"
#include "lib/group.cl"
#include "shared/completion.h"
#include "shared/list.h"
#include "shared/maxima.h"

PARAMETER(CANDIDATES); // A span is COLS entries of `candidates`, not COLS pixels.

INLINE int2 candidateAt(Image candidates, int index)
{
    return vload2(0, ROW(int, candidates, index));
}

INLINE uint markCandidates(Image scores, Image candidates, int span, __local uint* count)
{
    uint bits = 0;
    for (int c = 0; c < min(COLS, candidates.rows - span * COLS); ++c) {
        const int2 at = candidateAt(candidates, span * COLS + c);
        if (!isInside(at.x, scores.cols) || !isInside(at.y, scores.rows)) {
            atomic_or(count, OUTSIDE_FLAG);
            continue;
        }
        Src around[9];
        UNROLL
        for (int n = 0; n < 9; ++n) {
            const int x = at.x + n % 3 - 1, y = at.y + n / 3 - 1;
            around[n] =
                isInside(x, scores.cols) && isInside(y, scores.rows) ? ROW(Src, scores, y)[x] : 0;
        }
        bits |= (uint)isMaximum(around) << c;
    }
    return bits;
}

__kernel void markMaxima(IMAGE_PARAMETER(scores), IMAGE_PARAMETER(candidates), int spans,
                         int spansPerGroup, __global ushort* marks, __global ListHeader* counts,
                         COMPLETION_PARAMETER)
{
    __local uint count;
    if (get_local_id(0) == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const Image scores = IMAGE(scores);
    const int first = get_group_id(0) * spansPerGroup, end = min(first + spansPerGroup, spans);
    uint found = 0;
    for (int span = first + get_local_id(0); span < end; span += get_local_size(0)) {
#if CANDIDATES
        const uint bits = markCandidates(scores, IMAGE(candidates), span, &count);
#else
        const uint bits = maximaAt(scores, spanStart(span, scores.cols));
#endif
        marks[span] = bits;
        found += popcount(bits);
    }
    if (found)
        atomic_add(&count, found);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        ENTRIES(uint, counts)[get_group_id(0)] = count;
    SIGNAL_COMPLETION_IN(counts);
}

#define LISTED_TOGETHER 1024

__kernel void listMaxima(IMAGE_PARAMETER(scores), IMAGE_PARAMETER(candidates), int spans,
                         int spansPerGroup, __global const ushort* marks,
                         __global const ListHeader* counts, __global ListHeader* list,
                         IMAGE_PARAMETER(entries), int withScores, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local int shared[MAX_GROUP];
    __local uint earlier, listed[LISTED_TOGETHER];
    const int me = get_local_id(0), size = get_local_size(0), group = get_group_id(0);
    if (me == 0)
        earlier = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0, flags = 0;
    for (int other = me; other <= group; other += size) {
        const uint count = ENTRIES(uint, counts)[other];
        sum += other < group ? count & ~OUTSIDE_FLAG : 0;
        flags |= count & OUTSIDE_FLAG;
    }
    if (sum)
        atomic_add(&earlier, sum);
    if (flags)
        atomic_or(&earlier, flags);

    const int each = DIV_UP(spansPerGroup, size);
    const int first = group * spansPerGroup + me * each;
    const int end = inputsComplete ? min(first + each, min((group + 1) * spansPerGroup, spans)) : 0;
    int found = 0;
    for (int span = first; span < end; ++span)
        found += popcount((uint)marks[span]);
    int place = sumBefore(found, shared);
    const int total = shared[size - 1], before = earlier & ~OUTSIDE_FLAG;

    // Entries go through local memory so that neighbouring work-items' writes coalesce.
    const Image scores = IMAGE(scores), entries = IMAGE(entries);
    const int capacity = entries.rows;
    int span = first - 1;
    uint bits = 0;
    for (int done = 0; done < total; done += LISTED_TOGETHER) {
        for (; found > 0 && place < done + LISTED_TOGETHER; --found, ++place) {
            while (!bits)
                bits = marks[++span];
            listed[place - done] = (span - group * spansPerGroup) * COLS + takeBit(&bits);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = me; i < min(min(total, capacity - before) - done, LISTED_TOGETHER);
             i += size) {
            const int own = group * spansPerGroup + listed[i] / COLS, c = listed[i] % COLS;
            const int2 at = CANDIDATES ? candidateAt(IMAGE(candidates), own * COLS + c)
                                       : spanStart(own, scores.cols) + (int2)(c, 0);
            const uint score = withScores ? (uint)ROW(Src, scores, at.y)[at.x] : 0;
            const ScoredPixel entry = scoredPixel(at.x, at.y, score);
            vstore2((uint2)(entry.xAndLow, entry.yAndHigh), 0,
                    ROW(uint, entries, before + done + i));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (group == (int)get_num_groups(0) - 1 && me == size - 1) {
        list->count = min(before + total, capacity);
        list->needed = before + total;
        list->hasStrays = (earlier & OUTSIDE_FLAG) != 0;
    }
    SIGNAL_COMPLETION_IN(list);
}
