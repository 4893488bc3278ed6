// SPDX-License-Identifier: Apache-2.0
// Linear filters in one pass. A work-item makes ROWS x COLS elements; it goes down its input rows
// once and adds each to the output rows whose window holds it.
//
// TAPS_X, TAPS_Y  the kernel's size
// TERMS           0: dense weights, row by row. Otherwise a sum of that many separable kernels,
//                 each given as its TAPS_X and then its TAPS_Y weights.
// MIRRORED        every row of weights is symmetric, which halves the multiplications
// TO_GREY         the source's channels are mixed into one
// ROW_STRIDE      input rows from one output row to the next
// BY_VALUE        the weights are an argument, not a buffer
#define DST_CN (TO_GREY ? 1 : SRC_CN)
#define STORE_LENGTH COLS
#include "filters/lines.cl"
#include "lib/store.cl"

#define TERM_TAPS (TAPS_X + TAPS_Y)

#if BY_VALUE
typedef struct {
    float at[TERMS ? TERMS * TERM_TAPS : TAPS_X * TAPS_Y];
} WeightList;
#define WEIGHTS_PARAMETER const WeightList list
#define WEIGHTS list.at
typedef const float* Weights;
#else
#define WEIGHTS_PARAMETER __constant float* list
#define WEIGHTS list
typedef __constant float* Weights;
#endif

// One long sum of floats drifts; a sum of row sums does not.
#define SUMS_ROWS_APART (TAPS_X * TAPS_Y > 400)

INLINE float addRow(float sum, const float* line, Weights weights)
{
    UNROLL
    for (int j = 0; j < (MIRRORED ? TAPS_X / 2 + 1 : TAPS_X); ++j) {
        float value = line[j * DST_CN];
        if (MIRRORED && j < TAPS_X / 2)
            value += line[(TAPS_X - 1 - j) * DST_CN];
        sum = MULADD(value, weights[j], sum);
    }
    return sum;
}

// Adds input row i to the output rows that it reaches.
INLINE void addLine(float sums[ROWS][COLS], const float* line, int i, Weights weights)
{
#if TERMS
    float across[TERMS][COLS];
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        UNROLL
        for (int t = 0; t < TERMS; ++t)
            across[t][c] = addRow(-0.0f, line + c, weights + t * TERM_TAPS);
    }
#endif
    TILE_LOOP
    for (int o = FIRST_REACHED(i / ROW_STRIDE, TAPS_Y / ROW_STRIDE);
         o < END_REACHED(i / ROW_STRIDE); ++o) {
        const int tap = i - o * ROW_STRIDE;
        if (!isInside(tap, TAPS_Y))
            continue;
        TILE_LOOP
        for (int c = 0; c < COLS; ++c) {
#if TERMS
            UNROLL
            for (int t = 0; t < TERMS; ++t)
                sums[o][c] =
                    MULADD(across[t][c], weights[t * TERM_TAPS + TAPS_X + tap], sums[o][c]);
#elif SUMS_ROWS_APART
            sums[o][c] += addRow(-0.0f, line + c, weights + tap * TAPS_X);
#else
            sums[o][c] = addRow(sums[o][c], line + c, weights + tap * TAPS_X);
#endif
        }
    }
}

__kernel void filter(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), WEIGHTS_PARAMETER, float scale,
                     float delta, int absolute)
{
    const Image src = IMAGE(src), dst = IMAGE(dst);
#if STAGED
    __local float4 stage[STAGE_SIZE];
    stageTile(stage, src);
#endif
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x >= dst.cols * DST_CN || y >= dst.rows)
        return;

    float sums[ROWS][COLS];
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            sums[o][c] = -0.0f;
    }

    float line[LINE_LENGTH];
#if STAGED
    ROW_LOOP
    for (int i = 0; i < INPUT_ROWS; ++i) {
        readStagedLine(line, stage, i);
        addLine(sums, line, i, WEIGHTS);
    }
#else
    ROW_LOOP
    for (int top = 0; top < INPUT_ROWS; top += WINDOW_ROWS) {
        Window window;
        loadFor(&window, src, x, y, top);
        TILE_LOOP
        for (int r = 0; r < WINDOW_ROWS; ++r) {
            readLine(line, &window, r);
            addLine(sums, line, top + r, WEIGHTS);
        }
    }
#endif

    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        Dst results[COLS];
        TILE_LOOP
        for (int c = 0; c < COLS; ++c) {
            const float result = MULADD(sums[o][c], scale, delta);
            results[c] = toDst(TO_GREY && absolute ? fabs(result) : result);
        }
        storeRow(dst, x, y + o, results);
    }
}
