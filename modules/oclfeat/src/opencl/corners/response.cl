// SPDX-License-Identifier: Apache-2.0
// Corner responses in one pass: gradients, their products, the window sums and the measure.
//
// BLOCK_X, BLOCK_Y    the summed window
// RADIUS              of the derivative kernel; 0 if the two sources are the gradients
// SMOOTH_n, DERIVE_n  its taps, n pixels from the centre
// EXACT_SUMS          all sums are exact, because the two below are set where floats would not be
// INTEGER_SUMS        the window is summed in integers
// INTEGER_ROWS        so is each of its rows
// REPLICATE           the border is BORDER_REPLICATE
// STAGED              the group shares its gradients through lib/stage.cl
#define LINE_LEFT (BLOCK_X / 2)
#define LINE_RIGHT ((BLOCK_X - 1) / 2)
#define INPUT_ROWS (ROWS + BLOCK_Y - 1)
#define ROW_STRIDE 1
#define PART_ROWS (WINDOW_ROWS - 2 * RADIUS) // Rows of gradients that a window holds.
#define WINDOW_LEFT ((STAGED ? 0 : LINE_LEFT) + RADIUS)
#define WINDOW_RIGHT ((STAGED ? 0 : LINE_RIGHT) + RADIUS)
#define WINDOW_BODY (STAGED ? 4 : COLS)
#define DST_DEPTH DEPTH_32F
#define DST_CN 1
#define STORE_LENGTH COLS
#include "corners/measure.cl"
#include "lib/store.cl"
#include "lib/window.cl"
#if STAGED
#include "lib/stage.cl"
#endif

#define GRADIENT_COLS (COLS + BLOCK_X - 1)

// An exact sum can be had from its neighbour's, which suits registers but not vectors.
#define SLIDES (EXACT_SUMS && IN_REGISTERS)

#if INTEGER_ROWS
typedef int Value;
#define ZERO 0
#define VALUE_AT windowAt
#define ADD_PRODUCT(sum, a, b) ((sum) + (a) * (b))
#else
typedef float Value;
#define ZERO (-0.0f) // The one that adding to costs nothing.
#define VALUE_AT windowFloat
#define ADD_PRODUCT(sum, a, b) MULADD(a, b, sum)
#endif

#if INTEGER_SUMS
typedef int Sum;
#else
typedef float Sum;
#endif

// Compilers drop a multiplication by a constant 1, but not a fused one.
#define ADD_TIMES(sum, value, times)                                                               \
    ((times) == 1 ? (sum) + (value) : ADD_PRODUCT(sum, value, (Value)(times)))

typedef struct {
    Value x[GRADIENT_COLS], y[GRADIENT_COLS];
} Gradients;

typedef struct {
    Value xx[COLS], xy[COLS], yy[COLS];
} RowSums;

typedef struct {
    Sum xx[COLS], xy[COLS], yy[COLS];
} Tensors;

#if RADIUS > 0
#include "corners/gradients.cl"
#endif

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
        Value xx = ZERO, xy = ZERO, yy = ZERO;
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

INLINE Sum addRepeated(Sum sum, Sum value, int times)
{
    return REPLICATE ? sum + value * times : sum + value;
}

INLINE void addTensors(Tensors* sums, const RowSums* across, int times)
{
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        sums->xx[c] = addRepeated(sums->xx[c], across->xx[c], times);
        sums->xy[c] = addRepeated(sums->xy[c], across->xy[c], times);
        sums->yy[c] = addRepeated(sums->yy[c], across->yy[c], times);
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

// `second` is dy if `src` is dx, and unused otherwise.
__kernel void response(IMAGE_PARAMETER(src), IMAGE_PARAMETER(second), IMAGE_PARAMETER(dst),
                       float scale, float k)
{
    const Image src = IMAGE(src), dst = IMAGE(dst);
#if STAGED
    __local float4 dx[STAGE_SIZE], dy[STAGE_SIZE];
    stageGradients(dx, dy, src);
#endif
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x >= dst.cols || y >= dst.rows)
        return;
    const int left = src.x + x - LINE_LEFT, top = src.y + y - BLOCK_Y / 2;

#if RADIUS > 0 && !STAGED
    Value colFactors[GRADIENT_COLS];
    const bool isAtEdge = findEdge(colFactors, src, left, top, INPUT_ROWS);
#endif

    Tensors sums[ROWS];
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            sums[o].xx[c] = sums[o].xy[c] = sums[o].yy[c] = ZERO;
    }

    const int together = STAGED ? 1 : PART_ROWS;
    ROW_LOOP
    for (int first = 0; first < INPUT_ROWS; first += together) {
#if !STAGED
        Window window;
        loadWindow(&window, src, src.x + x, top + first - RADIUS);
#endif
#if RADIUS == 0
        const Image second = IMAGE(second);
        Window secondWindow;
        loadWindow(&secondWindow, second, second.x + x, second.y + y - BLOCK_Y / 2 + first);
#endif
        TILE_LOOP
        for (int r = 0; r < together; ++r) {
            const int i = first + r;
            if (i >= INPUT_ROWS)
                continue;
            Gradients g;
#if STAGED
            readStagedGradients(&g, dx, dy, i);
#elif RADIUS > 0
            takeGradients(&g, &window, r);
            if (isAtEdge)
                extendGradients(&g, src, colFactors, left, top + i);
#else
            TILE_LOOP
            for (int c = 0; c < GRADIENT_COLS; ++c) {
                g.x[c] = windowFloat(&window, r, c - WINDOW_LEFT);
                g.y[c] = windowFloat(&secondWindow, r, c - WINDOW_LEFT);
            }
#endif
            RowSums across;
            sumAcross(&across, &g);
            TILE_LOOP
            for (int o = FIRST_REACHED(i, BLOCK_Y); o < END_REACHED(i); ++o) {
                const int tap = i - o;
                if (!isInside(tap, BLOCK_Y))
                    continue;
                // A replicated edge row also counts for the window's rows beyond it.
                const int times =
                    1 + (top + i == 0) * tap + (top + i == src.rows - 1) * (BLOCK_Y - 1 - tap);
                addTensors(&sums[o], &across, times);
                if (UNROLL_ROWS && tap == BLOCK_Y - 1) // Early, to free the row's registers.
                    storeMeasures(dst, x, y + o, &sums[o], scale, k);
            }
        }
    }

    TILE_LOOP
    for (int o = 0; o < (UNROLL_ROWS ? 0 : ROWS); ++o)
        storeMeasures(dst, x, y + o, &sums[o], scale, k);
}
