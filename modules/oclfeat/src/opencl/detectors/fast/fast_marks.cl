// SPDX-License-Identifier: Apache-2.0
// fastScore and suppress.cl's markMaxima in one launch, for a narrow image. A group takes a band of
// whole rows, and keeps their scores and those of the two rows around them in local memory.
#include "detectors/fast/score_rows.cl"
#include "detectors/ties.cl"
#include "lib/group.cl"
#include "shared/completion.h"
#include "shared/list.h"
#include "shared/maxima.h"

typedef JOIN(TYPE_OF(SRC_DEPTH), 4) Quad;

// Scores `rows` rows from `top` on into `band`, whose `step` is in pixels.
INLINE void scoreBand(__local Quad* band, int step, Image src, int top, int rows, int threshold,
                      int bias)
{
    const int tilesAcross = step / COLS;
    NO_UNROLL
    for (int tile = get_local_id(0); tile < tilesAcross * (rows / ROWS);
         tile += get_local_size(0)) {
        const int down = smallQuotient(tile, tilesAcross);
        const int x = (tile - down * tilesAcross) * COLS, y = down * ROWS;
        Window window;
        loadRings(&window, src, x, top + y);
        UNROLL
        LONG_LOOP (o, ROWS) {
            Src scores[COLS];
            scoreTileRow(scores, &window, src, x, top + y, o, threshold, bias);
            UNROLL
            for (int c = 0; c < COLS; c += 4)
                band[(uint)((y + o) * step + x + c) / 4] =
                    (Quad)(scores[c], scores[c + 1], scores[c + 2], scores[c + 3]);
        }
    }
}

// Returns a span's mark, and stores the scores of its maxima in `kept`. No corner lies at the
// image's edge, so all of its neighbours are in the band.
INLINE uint markSpan(__local const Quad* span, int step, __global Src* kept)
{
    uint corners = 0, bits = 0;
    UNROLL
    for (int q = 0; q < SPAN / 4; ++q) {
        const Quad scores = span[q];
        UNROLL
        for (int n = 0; n < 4; ++n)
            corners |= (uint)(ONE_OF_FOUR(scores, n) != 0) << 4 * q + n;
    }
    while (corners) {
        const int c = takeBit(&corners);
        Src around[9];
        UNROLL
        for (int n = 0; n < 9; ++n)
            around[n] = ((__local const Src*)span)[(n / 3 - 1) * step + c + n % 3 - 1];
        if (isMaximum(around)) {
            bits |= 1u << c;
            kept[c] = around[4];
        }
    }
    return bits;
}

// Only the marked pixels of `scores` are written. `bandRows` + 2 is a multiple of ROWS.
__kernel void markCorners(IMAGE_PARAMETER(src), IMAGE_PARAMETER(scores), int threshold, int bias,
                          int bandRows, __global ushort* marks, __global ListHeader* counts,
                          COMPLETION_PARAMETER)
{
    __local Quad band[BAND_BYTES / sizeof(Quad)];
    __local uint count;
    const Image src = IMAGE(src);
    const int spansAcross = DIV_UP(src.cols, SPAN), step = spansAcross * SPAN;
    const int top = get_group_id(0) * bandRows;
    if (get_local_id(0) == 0)
        count = 0;
    scoreBand(band, step, src, top - 1, bandRows + 2, threshold, bias);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint found = 0;
    NO_UNROLL
    for (int span = get_local_id(0); span < min(bandRows, src.rows - top) * spansAcross;
         span += get_local_size(0)) {
        const int y = smallQuotient(span, spansAcross), x = (span - y * spansAcross) * SPAN;
        const uint bits = markSpan(band + (spansAcross + span) * (SPAN / 4), step,
                                   ROW(Src, IMAGE(scores), top + y) + x);
        marks[top * spansAcross + span] = bits;
        found += popcount(bits);
    }
    if (found)
        atomic_add(&count, found);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        ENTRIES(uint, counts)[get_group_id(0)] = count;
    SIGNAL_COMPLETION_IN(counts);
}
