// SPDX-License-Identifier: Apache-2.0
// Linear filters in one pass. A work-item makes ROWS x COLS elements; it goes down its input rows
// once and adds each to the output rows whose window holds it.
#include "shared/completion.h"

PARAMETER(DST_DEPTH);
PARAMETER(TAPS_X); // The kernel's width.
PARAMETER(TAPS_Y); // The kernel's height.
// 0 for dense weights, row by row. Otherwise the kernel is a sum of this many separable ones, each
// given as its TAPS_X and then its TAPS_Y weights.
PARAMETER(TERMS);
PARAMETER(MIRRORED);    // Every row of weights is symmetric, which halves the multiplications.
PARAMETER(TO_GREY);     // The source's channels are mixed into one.
PARAMETER(FLOORS);      // Results are rounded down.
PARAMETER(SKIPS_ZEROS); // Some weight is 0, and a pixel may be NaN or infinite.
PARAMETER(ROW_STRIDE);  // Input rows from one output row to the next.
PARAMETER(SHARES_SUMS); // The stage holds horizontal sums. Needs TERMS, and no SKIPS_ZEROS.
PARAMETER(SUM_BITS);    // The width of integer sums, which are never staged; 0 for floats.
PARAMETER(BY_VALUE);    // The weights are an argument, not a buffer.
PARAMETER(SLICE_ROWS);  // Rows of dense weights in a turn of a staged tile's loop; may be 0.

#define DST_CN (TO_GREY ? 1 : SRC_CN)
#define STORE_LENGTH COLS
#include "filters/lines.cl"
#include "lib/store.cl"

// One long sum of floats drifts; a sum of row sums does not.
#define SUMS_ROWS_APART (TAPS_X * TAPS_Y > 400)

// Adds to `sum` the contribution of an input row to column c, through row `tap` of the kernel.
INLINE Sum addTap(Sum sum, const Sum* line, const Across* across, int c, int tap, Taps taps)
{
    if (TERMS == 0)
        return SUMS_ROWS_APART ? sum + addRow(ZERO, line + c, taps, tap * TAPS_X)
                               : addRow(sum, line + c, taps, tap * TAPS_X);
    UNROLL
    for (int t = 0; t < TERMS; ++t)
        sum = addProduct(sum, across->terms[t][c], taps, t * TERM_TAPS + TAPS_X + tap);
    return sum;
}

// Adds input row i to the output rows that it reaches.
INLINE void addDown(Sum sums[ROWS][COLS], const Sum* line, const Across* across, int i, Taps taps)
{
    TILE_LOOP
    for (int o = FIRST_REACHED(i / ROW_STRIDE, TAPS_Y / ROW_STRIDE);
         o < END_REACHED(i / ROW_STRIDE); ++o) {
        const int tap = i - o * ROW_STRIDE;
        if (!isInside(tap, TAPS_Y))
            continue;
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            sums[o][c] = addTap(sums[o][c], line, across, c, tap, taps);
    }
}

// Adds `count` rows of the kernel, from row `top` on. Unlike a loop over input rows, one over such
// slices has no test in its body.
INLINE void addSlice(Sum sums[ROWS][COLS], const Lines* lines, int top, int count, Taps taps)
{
    UNROLL
    for (int i = 0; i < ROWS + count - 1; ++i) {
        Sum line[LINE_LENGTH];
        Across across;
        readLine(line, &across, lines, top, i, taps);
        UNROLL
        for (int o = 0; o < ROWS; ++o) {
            UNROLL
            for (int c = 0; c < COLS; ++c)
                if (isInside(i - o, count))
                    sums[o][c] = addTap(sums[o][c], line, &across, c, top + i - o, taps);
        }
    }
}

INLINE void clearSums(Sum sums[ROWS][COLS])
{
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            sums[o][c] = ZERO;
    }
}

typedef struct {
    float scale, delta;
    int wholeDelta; // Added to integer sums before they are rounded to floats.
    int absolute;
} Gain;

INLINE void storeResults(Image dst, int x, int y, const Sum* sums, Gain gain)
{
    Dst results[COLS];
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        const float result =
            MULADD((float)(SUM_BITS ? sums[c] + gain.wholeDelta : sums[c]), gain.scale, gain.delta);
        results[c] = toDst(TO_GREY && gain.absolute ? fabs(result)
                           : FLOORS                 ? floor(result)
                                                    : result);
    }
    storeRow(dst, x, y, results);
}

// Computes and stores the tile's results, and returns whether any sum was NaN.
INLINE bool filterTile(Lines* lines, Image src, Image dst, int x, int y, Taps taps, Gain gain)
{
    Sum sums[ROWS][COLS];
    clearSums(sums);
#if SLICE_ROWS && STAGED && !UNROLL_ROWS
    NO_UNROLL
    for (int top = 0; top + SLICE_ROWS <= TAPS_Y; top += SLICE_ROWS)
        addSlice(sums, lines, top, SLICE_ROWS, taps);
    addSlice(sums, lines, TAPS_Y - TAPS_Y % SLICE_ROWS, TAPS_Y % SLICE_ROWS, taps);
#else
    FOR_EACH_WINDOW (first, LINES_TOGETHER) {
        fetchLines(lines, src, x, y, first);
        TILE_LOOP
        LONG_LOOP (r, LINES_TOGETHER) {
            Sum line[LINE_LENGTH];
            Across across;
            readLine(line, &across, lines, first, r, taps);
            addDown(sums, line, &across, first + r, taps);
        }
    }
#endif
    int hasNan = 0;
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            hasNan |= sums[o][c] != sums[o][c];
        storeResults(dst, x, y + o, sums[o], gain);
    }
    return hasNan;
}

// dst = scale * (src correlated with the weights) + delta
__kernel void filter(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), WEIGHTS_PARAMETER, float scale,
                     float delta, int wholeDelta, int absolute, COMPLETION_PARAMETER)
{
    const Image src = PLANE(src), dst = PLANE(dst);
    const Taps all = {WEIGHTS, false}, nonZero = {WEIGHTS, true};
    const Gain gain = {scale, delta, wholeDelta, absolute};
    __local float4 stage[STAGE_PLANES * STAGE_SIZE];
    Lines lines;
    openLines(&lines, src, all, stage);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x < dst.cols * DST_CN && y < dst.rows) {
        const bool hasNan = filterTile(&lines, src, dst, x, y, all, gain);
        if (SKIPS_ZEROS && hasNan) {
            FORGET_LOADS();
            filterTile(&lines, src, dst, x, y, nonZero, gain);
        }
    }
    SIGNAL_COMPLETION();
}
