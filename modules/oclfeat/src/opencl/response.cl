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
#define WINDOW_LEFT (BLOCK_X / 2 + RADIUS)
#define WINDOW_RIGHT ((BLOCK_X - 1) / 2 + RADIUS)
#define WINDOW_BODY COLS
#define DST_DEPTH DEPTH_32F
#define DST_CN 1
#define STORE_LENGTH COLS
#include "lib/measure.cl"
#include "lib/store.cl"
#include "lib/window.cl"

#define GRADIENT_COLS (COLS + BLOCK_X - 1)
#define GRADIENT_ROWS (ROWS + BLOCK_Y - 1)
#define ROWS_PER_WINDOW (WINDOW_ROWS - 2 * RADIUS)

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

// Both pair the values around the centre, so a mirrored image gives exactly the mirrored result.
INLINE Value smooth(const Value* centre)
{
    const int taps[] = {SMOOTH_0, SMOOTH_1, SMOOTH_2, SMOOTH_3};
    Value sum = ZERO;
    UNROLL
    for (int n = RADIUS; n >= 0; --n)
        if (taps[n])
            sum = ADD_TIMES(sum, n ? centre[n] + centre[-n] : centre[0], taps[n]);
    return sum;
}

INLINE Value derive(const Value* centre)
{
    const int taps[] = {0, DERIVE_1, DERIVE_2, DERIVE_3};
    Value sum = ZERO;
    UNROLL
    for (int n = RADIUS; n > 0; --n)
        sum = ADD_TIMES(sum, centre[n] - centre[-n], taps[n]);
    return sum;
}

INLINE void takeGradients(Gradients* g, const Window* window, int r)
{
    Value smoothed[GRADIENT_COLS + 2 * RADIUS], derived[GRADIENT_COLS + 2 * RADIUS];
    TILE_LOOP
    for (int c = 0; c < GRADIENT_COLS + 2 * RADIUS; ++c) {
        Value column[2 * RADIUS + 1];
        UNROLL
        for (int n = 0; n <= 2 * RADIUS; ++n)
            column[n] = VALUE_AT(window, r + n, c - WINDOW_LEFT);
        smoothed[c] = smooth(column + RADIUS);
        derived[c] = derive(column + RADIUS);
    }
    TILE_LOOP
    for (int c = 0; c < GRADIENT_COLS; ++c) {
        g->x[c] = derive(smoothed + c + RADIUS);
        g->y[c] = smooth(derived + c + RADIUS);
    }
}

// The border extends the gradient products, but takeGradients saw an extended image. This is what
// turns the second into the first along one axis: a reflection has changed a derivative's sign,
// and a constant or replicated border has no gradient of its own.
INLINE int borderFactor(int position, int length, int border)
{
    int factor = 1;
    for (; border != BORDER_WRAP && !isInside(position, length); factor = -factor) {
        if (border <= BORDER_REPLICATE)
            return 0;
        position = reflect(position, length, border);
    }
    return factor;
}

// `left` is the column of the first gradient, and `row` their row.
INLINE void extendGradients(Gradients* g, Image src, const Value* colFactors, int left, int row)
{
    const Value rowFactor = borderFactor(row, src.rows, src.border);
    TILE_LOOP
    for (int c = 0; c < GRADIENT_COLS; ++c) {
        const Value factor = colFactors[c] * rowFactor;
        g->x[c] *= factor;
        g->y[c] *= factor * factor;
    }
#if REPLICATE
    TILE_LOOP
    for (int c = BLOCK_X / 2 - 1; c >= 0; --c) {
        g->x[c] = left + c < 0 ? g->x[c + 1] : g->x[c];
        g->y[c] = left + c < 0 ? g->y[c + 1] : g->y[c];
    }
    TILE_LOOP
    for (int c = BLOCK_X / 2 + 1; c < GRADIENT_COLS; ++c) {
        g->x[c] = left + c >= src.cols ? g->x[c - 1] : g->x[c];
        g->y[c] = left + c >= src.cols ? g->y[c - 1] : g->y[c];
    }
#endif
}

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
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x >= dst.cols || y >= dst.rows)
        return;
    const int left = src.x + x - BLOCK_X / 2, top = src.y + y - BLOCK_Y / 2;

#if RADIUS > 0
    const bool isAtEdge =
        left < 0 || left + GRADIENT_COLS > src.cols || top < 0 || top + GRADIENT_ROWS > src.rows;
    Value colFactors[GRADIENT_COLS];
    if (isAtEdge) {
        TILE_LOOP
        for (int c = 0; c < GRADIENT_COLS; ++c)
            colFactors[c] = borderFactor(left + c, src.cols, src.border);
    }
#endif

    Tensors sums[ROWS];
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        TILE_LOOP
        for (int c = 0; c < COLS; ++c)
            sums[o].xx[c] = sums[o].xy[c] = sums[o].yy[c] = ZERO;
    }

    ROW_LOOP
    for (int first = 0; first < GRADIENT_ROWS; first += ROWS_PER_WINDOW) {
        Window window;
        loadWindow(&window, src, src.x + x, top + first - RADIUS);
#if RADIUS == 0
        const Image second = IMAGE(second);
        Window secondWindow;
        loadWindow(&secondWindow, second, second.x + x, second.y + y - BLOCK_Y / 2 + first);
#endif
        TILE_LOOP
        for (int r = 0; r < ROWS_PER_WINDOW; ++r) {
            const int i = first + r;
            if (i >= GRADIENT_ROWS)
                continue;
            Gradients g;
#if RADIUS > 0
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
