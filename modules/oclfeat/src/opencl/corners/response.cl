// SPDX-License-Identifier: Apache-2.0
// Corner responses in one pass: gradients, their products, the window sums and the measure.
#define DST_DEPTH DEPTH_32F
#define DST_CN 1
#define STORE_LENGTH COLS
#include "corners/measure.cl"
#include "lib/clear.cl"
#include "lib/store.cl"
#include "shared/completion.h"

PARAMETER(BLOCK_X);      // The width of the summed window.
PARAMETER(BLOCK_Y);      // The height of the summed window.
PARAMETER(RADIUS);       // The derivative kernel's radius; 0 if the sources are the gradients.
PARAMETER(EXACT_SUMS);   // All sums are exact.
PARAMETER(INTEGER_SUMS); // The window is summed in integers, because floats would not be exact.
PARAMETER(INTEGER_ROWS); // Each row of the window is summed in integers too.
PARAMETER(REPLICATE);    // The border is BORDER_REPLICATE.

#define INPUT_ROWS (ROWS + BLOCK_Y - 1)
#define GRADIENT_COLS (COLS + BLOCK_X - 1)

// An exact sum can be updated from its neighbour's, which suits registers but not vectors.
#define SLIDES (EXACT_SUMS && IN_REGISTERS)

// A tall tile stores each row as soon as it is complete, to free its registers. A short one
// need not, which keeps its loop short (SHORT_LOOPS).
#define STORES_EARLY (UNROLL_ROWS && ROWS > 2)

#if INTEGER_ROWS
typedef int Value;
#define ZERO 0
#define VALUE_AT windowAt
#define ADD_PRODUCT(sum, a, b) ((sum) + (a) * (b))
#else
typedef float Value;
#define ZERO (-0.0f) // Adding to -0, unlike +0, changes nothing and so costs nothing.
#define VALUE_AT windowFloat
// For 8-bit sources, sums that are not exact round in the same steps as on the CPU.
#define ADD_PRODUCT(sum, a, b)                                                                     \
    (SRC_DEPTH == DEPTH_8U && !EXACT_SUMS ? (sum) + (a) * (b) : MULADD(a, b, sum))
#endif

#if INTEGER_SUMS
typedef int Sum;
#else
typedef float Sum;
#endif

typedef struct {
    Value x[GRADIENT_COLS], y[GRADIENT_COLS];
} Gradients;

typedef struct {
    Value xx[COLS], xy[COLS], yy[COLS];
} RowSums;

typedef struct {
    Sum xx[COLS], xy[COLS], yy[COLS];
} Tensors;

#include "corners/gradient_rows.cl"

// Floats from 2^23 to 2^24 have their integer value in their low bits, so a row's sum that starts
// there needs no conversion. Sobel's squares are at most 1020^2 and its other products 765^2.
#define IS_OFFSET (INTEGER_SUMS && SOBEL_OF_BYTES && BLOCK_X <= 7)
#define SQUARES_START (IS_OFFSET ? 0x1p23f : ZERO)
#define PRODUCTS_START (IS_OFFSET ? 0x1.8p23f : ZERO)

INLINE void sumAcross(RowSums* across, const Gradients* g)
{
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        if (SLIDES && c > 0) {
            const int in = c + BLOCK_X - 1, out = c - 1;
            across->xx[c] = ADD_PRODUCT(ADD_PRODUCT(across->xx[out], -g->x[out], g->x[out]),
                                        g->x[in], g->x[in]);
            across->xy[c] = ADD_PRODUCT(ADD_PRODUCT(across->xy[out], -g->x[out], g->y[out]),
                                        g->x[in], g->y[in]);
            across->yy[c] = ADD_PRODUCT(ADD_PRODUCT(across->yy[out], -g->y[out], g->y[out]),
                                        g->y[in], g->y[in]);
            continue;
        }
        Value xx = SQUARES_START, xy = PRODUCTS_START, yy = SQUARES_START;
        UNROLL
        for (int j = 0; j < BLOCK_X; ++j) {
            xx = ADD_PRODUCT(xx, g->x[c + j], g->x[c + j]);
            xy = ADD_PRODUCT(xy, g->x[c + j], g->y[c + j]);
            yy = ADD_PRODUCT(yy, g->y[c + j], g->y[c + j]);
        }
        across->xx[c] = xx;
        across->xy[c] = xy;
        across->yy[c] = yy;
    }
}

INLINE Sum addRepeated(Sum sum, Value row, float start, int times)
{
    const Sum value = IS_OFFSET ? as_int(row) - as_int(start) : (Sum)row;
    return REPLICATE ? sum + value * times : sum + value;
}

INLINE void addTensors(Tensors* sums, const RowSums* across, int times)
{
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        sums->xx[c] = addRepeated(sums->xx[c], across->xx[c], SQUARES_START, times);
        sums->xy[c] = addRepeated(sums->xy[c], across->xy[c], PRODUCTS_START, times);
        sums->yy[c] = addRepeated(sums->yy[c], across->yy[c], SQUARES_START, times);
    }
}

INLINE void storeMeasures(Image dst, int x, int y, const Tensors* sums, float scale, float k)
{
    float results[COLS];
    TILE_LOOP
    for (int c = 0; c < COLS; ++c)
        results[c] = measure(sums->xx[c], sums->xy[c], sums->yy[c], scale, k);
    storeRow(dst, x, y, results);
}

INLINE void clearSums(Tensors* sums)
{
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            sums[o].xx[c] = sums[o].xy[c] = sums[o].yy[c] = ZERO;
    }
}

// Adds input row i, which is the source's row `row`, to the output rows that it reaches.
INLINE void addDown(Tensors* sums, const RowSums* across, int i, int row, Image src)
{
    TILE_LOOP
    for (int o = FIRST_REACHED(i, BLOCK_Y); o < END_REACHED(i); ++o) {
        const int tap = i - o;
        // A replicated edge row also counts for the window's rows beyond it.
        const int times = 1 + (row == 0) * tap + (row == src.rows - 1) * (BLOCK_Y - 1 - tap);
        if (isInside(tap, BLOCK_Y))
            addTensors(&sums[o], across, times);
    }
}

// Prefetches for the tiles further down, whose groups start a little later. Neighbours in a row
// take different rows, since they share a cache line.
INLINE void prefetchBelow(Image src, int x, int y)
{
    const int row = src.y + y + 256 + get_local_id(0) % ROWS;
    if (HAS_PREFETCH && row < src.rows && src.x + x < src.cols)
        prefetchToCache(ROW(Src, src, row) + src.x + x);
}

// dst = measure(the window sums of dx dx, dx dy and dy dy)
// `second` is dy if `src` is dx, and unused otherwise.
__kernel void response(IMAGE_PARAMETER(src), IMAGE_PARAMETER(second), IMAGE_PARAMETER(dst),
                       float scale, float k, __global uint* cleared, int clearedWords,
                       COMPLETION_PARAMETER)
{
    clearWords(cleared, clearedWords);
    const Image src = PLANE(src), dst = PLANE(dst);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    prefetchBelow(src, x, y);
    __local float4 stage[2 * STAGE_SIZE];
    GradientRows rows;
    openGradients(&rows, src, x, y, stage);
    if (x < dst.cols && y < dst.rows) {
        Tensors sums[ROWS];
        clearSums(sums);
        FOR_EACH_WINDOW (first, ROWS_TOGETHER) {
            fetchGradients(&rows, src, PLANE(second), x, y, first);
            TILE_LOOP
            LONG_LOOP (r, ROWS_TOGETHER) {
                const int i = first + r, complete = i - (BLOCK_Y - 1);
                if (i >= INPUT_ROWS)
                    continue;
                Gradients g;
                RowSums across;
                gradientRow(&g, &rows, src, first, r);
                sumAcross(&across, &g);
                addDown(sums, &across, i, topRow(src, y) + i, src);
                if (STORES_EARLY && complete >= 0)
                    storeMeasures(dst, x, y + complete, &sums[complete], scale, k);
            }
        }
        TILE_LOOP
        LONG_LOOP (o, STORES_EARLY ? 0 : ROWS)
            storeMeasures(dst, x, y + o, &sums[o], scale, k);
    }
    SIGNAL_COMPLETION();
}
