// SPDX-License-Identifier: Apache-2.0
// The counterpart of response.cl for a large block of integers, whose sums are exact in any order.
//
// A group goes down a strip of the image. Each work-item keeps the sums of four columns over the
// block's height, by adding the row that enters and subtracting the one that leaves. The group
// shares these column sums, ROWS rows at a time, to form the horizontal sums.
#define DST_DEPTH DEPTH_32F
#define DST_CN 1
#define STORE_LENGTH 4
#define WINDOW_LEFT RADIUS
#define WINDOW_RIGHT RADIUS
#define WINDOW_BODY 4
#define WINDOW_ROWS (ROWS + 2 * RADIUS)
#include "corners/measure.cl"
#include "lib/clear.cl"
#include "lib/store.cl"
#include "lib/window.cl"
#include "shared/completion.h"

PARAMETER(BLOCK);  // The side of the summed window.
PARAMETER(RADIUS); // The radius of the derivative kernel.
PARAMETER(GROUP);  // Work-items in a group.

// Work-items at each end of a group that only provide sums.
#define HALO_ITEMS DIV_UP(BLOCK / 2, 4)

#define INTEGER_ROWS 1
typedef int Value;
#define ZERO 0
#define VALUE_AT windowAt
#define ADD_PRODUCT(sum, a, b) ((sum) + (a) * (b))
#define REPLICATE 0

typedef struct {
    Value x[4], y[4];
} Gradients;

#include "corners/gradients.cl"

typedef struct {
    int4 xx, xy, yy;
} Tensors;

// The pixels needed for ROWS rows of gradients.
typedef struct {
    Window window;
    int top, isAtEdge;
} Slab;

INLINE void loadSlab(Slab* slab, Image src, int left, int top)
{
    loadWindow(&slab->window, src, left, top - RADIUS);
    slab->top = top;
    slab->isAtEdge = top < 0 || top + ROWS > src.rows;
}

// Adds `sign` times the products of row r. Columns outside the image get meaningless sums.
INLINE void addRow(Tensors* sums, const Slab* slab, Image src, int r, int sign)
{
    Gradients g;
    takeGradients(&g, &slab->window, r);
    if (slab->isAtEdge) {
        Value ones[4];
        ones[0] = ones[1] = ones[2] = ones[3] = 1;
        extendGradients(&g, src, ones, 0, slab->top + r);
    }
    const int4 x = (int4)(g.x[0], g.x[1], g.x[2], g.x[3]);
    const int4 y = (int4)(g.y[0], g.y[1], g.y[2], g.y[3]);
    sums->xx += sign * x * x;
    sums->xy += sign * x * y;
    sums->yy += sign * y * y;
}

// Gives each column just outside the image the sums of the column that the border maps it to.
// `first` is the group's first column.
INLINE void extendSums(__local int* sums, Image src, int first)
{
    const int me = get_local_id(0), halo = 4 * HALO_ITEMS;
    const int outside = me < halo ? me - halo : src.cols + me - halo;
    if (me >= 2 * halo || !isInside(outside - first, 4 * GROUP))
        return;
    const int inside = borderIndex(outside, src.cols, src.border);
    UNROLL
    for (int n = 0; n < 3 * ROWS; ++n, sums += 4 * GROUP)
        sums[outside - first] = inside < 0 ? 0 : sums[clamp(inside - first, 0, 4 * GROUP - 1)];
}

// Returns the block sums around the four columns of `own`, which points into the group's sums.
INLINE float4 sumAcross(__local const int4* own)
{
    int columns[4 * (2 * HALO_ITEMS + 1)];
    UNROLL
    for (int n = 0; n <= 2 * HALO_ITEMS; ++n) {
        const int4 four = own[n - HALO_ITEMS];
        UNROLL
        for (int c = 0; c < 4; ++c)
            columns[4 * n + c] = ONE_OF_FOUR(four, c);
    }
    const int* block = columns + 4 * HALO_ITEMS - BLOCK / 2;
    int first = 0;
    UNROLL
    for (int c = 0; c < BLOCK; ++c)
        first += block[c];
    const int second = first - block[0] + block[BLOCK];
    const int third = second - block[1] + block[BLOCK + 1];
    return convert_float4((int4)(first, second, third, third - block[2] + block[BLOCK + 2]));
}

// A strip has `stripRows` rows, a multiple of ROWS. The border must be zeros or a reflection.
__kernel void slidingResponse(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), int stripsAcross,
                              int stripRows, float scale, float k, __global uint* cleared,
                              int clearedWords, COMPLETION_PARAMETER)
{
    clearWords(cleared, clearedWords);
    __local int4 shared[ROWS][3][GROUP];
    const Image src = PLANE(src), dst = PLANE(dst);
    const int me = get_local_id(0), strip = get_group_id(0);
    const int x = (strip % stripsAcross * (GROUP - 2 * HALO_ITEMS) + me - HALO_ITEMS) * 4;
    const int firstY = strip / stripsAcross * stripRows, endY = min(firstY + stripRows, dst.rows);
    const bool stores = isInside(me - HALO_ITEMS, GROUP - 2 * HALO_ITEMS) && x < dst.cols;
    const int left = src.x + x, top = src.y - BLOCK / 2; // `top` is where row 0's block starts.
    const bool isNeeded = left + 4 > 0 && left < src.cols && x < dst.cols + 4 * HALO_ITEMS;

    Tensors sums;
    sums.xx = sums.xy = sums.yy = 0;
    NO_UNROLL
    for (int first = 0; first < BLOCK - 1 && isNeeded; first += ROWS) {
        Slab slab;
        loadSlab(&slab, src, left, top + firstY + first);
        UNROLL
        for (int r = 0; r < ROWS; ++r)
            if (r < (BLOCK - 2) % ROWS + 1 || first + r < BLOCK - 1)
                addRow(&sums, &slab, src, r, 1);
    }

    NO_UNROLL
    for (int y = firstY; y < endY; y += ROWS) {
        if (isNeeded) {
            Slab entering, leaving;
            loadSlab(&entering, src, left, top + y + BLOCK - 1);
            loadSlab(&leaving, src, left, top + y);
            UNROLL
            for (int r = 0; r < ROWS; ++r) {
                addRow(&sums, &entering, src, r, 1);
                shared[r][0][me] = sums.xx;
                shared[r][1][me] = sums.xy;
                shared[r][2][me] = sums.yy;
                addRow(&sums, &leaving, src, r, -1);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        extendSums((__local int*)shared, src, left - 4 * me);
        barrier(CLK_LOCAL_MEM_FENCE);

        NO_UNROLL
        for (int r = 0; r < ROWS && stores; ++r) {
            const float4 xx = sumAcross(&shared[r][0][me]), xy = sumAcross(&shared[r][1][me]),
                         yy = sumAcross(&shared[r][2][me]);
            float results[4];
            UNROLL
            for (int c = 0; c < 4; ++c)
                results[c] =
                    measure(ONE_OF_FOUR(xx, c), ONE_OF_FOUR(xy, c), ONE_OF_FOUR(yy, c), scale, k);
            storeRow(dst, x, y + r, results);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    SIGNAL_COMPLETION();
}
