// SPDX-License-Identifier: Apache-2.0
// Small filters from bytes to bytes, whose whole weights meet two or four pixels in one
// instruction. The sums are exact, so the results are those of filter.cl.
#include "shared/completion.h"

PARAMETER(TAPS_X); // The kernel's width.
PARAMETER(TAPS_Y); // The kernel's height.
// The kernel is a row and a column of bytes, each with the sum 256, and halves are rounded up.
// Otherwise it is dense, and its weights are shorts.
PARAMETER(BLURS);

#define WINDOW_LEFT (TAPS_X / 2 * SRC_CN)
#define WINDOW_RIGHT ((TAPS_X - 1) / 2 * SRC_CN)
#define WINDOW_BODY COLS
#define WINDOW_ROWS (ROWS + TAPS_Y - 1)
#define DST_DEPTH DEPTH_8U
#define DST_CN SRC_CN
#define STORE_LENGTH COLS
#include "lib/store.cl"
#include "lib/window.cl"

// Word j of a row or a column holds as many of its weights as fit, from j on, and then zeros.
typedef struct {
    uint at[BLURS ? TAPS_X + TAPS_Y : TAPS_X * TAPS_Y];
} Weights;

// Returns elements i and i + 1 of row r, for an even i, each followed by the same channel of the
// next pixel. Those beyond the window are arbitrary.
INLINE uint twoPairsAt(const Window* window, int r, int i)
{
    const int n = LEFT_WORDS * 4 + i, last = LEFT_WORDS + END_WORD - 1;
    return permuteBytes(window->words[r][min(n / 4, last)], window->words[r][min(n / 4 + 1, last)],
                        0x1100 + 0x1010 * SRC_CN + 0x1111 * (n % 4));
}

// Returns element i of row r and the same channel of the next three pixels.
INLINE uint fourAt(const Window* window, int r, int i)
{
    if (SRC_CN == 1 && i < END_WORD * 4 - 3)
        return windowWord(window, r, i);
    return permuteBytes(twoPairsAt(window, r, i & ~1), twoPairsAt(window, r, (i & ~1) + 2 * SRC_CN),
                        i & 1 ? 0x7632 : 0x5410);
}

INLINE uint sumAcross(const Window* window, int r, int c, const Weights* weights)
{
    uint sum = 0;
    UNROLL
    for (int j = 0; j < TAPS_X; j += 4)
        sum = addByteProducts(sum, fourAt(window, r, c + j * SRC_CN - WINDOW_LEFT), weights->at[j]);
    return sum;
}

// Adds rows r and r + 1, whose sums across fit the halves of a word, to the results that they
// reach.
INLINE void blurRows(int sums[ROWS][COLS], const Window* window, int r, const Weights* weights)
{
    const uint* down = weights->at + TAPS_X;
    UNROLL
    for (int c = 0; c < COLS; ++c) {
        const uint next = r + 1 < WINDOW_ROWS ? sumAcross(window, r + 1, c, weights) : 0;
        const uint both = permuteBytes(sumAcross(window, r, c, weights), next, 0x5410);
        UNROLL
        for (int o = 0; o < ROWS; ++o)
            if (isInside(r + 1 - o, TAPS_Y + 1))
                sums[o][c] = addTwoHalves(sums[o][c], both, r < o ? down[0] << 8 : down[r - o]);
    }
}

// Adds row r to the results that it reaches.
INLINE void addDenseRow(int sums[ROWS][COLS], const Window* window, int r, const Weights* weights)
{
    UNROLL
    for (int j = 0; j < TAPS_X; j += 2) {
        UNROLL
        for (int c = 0; c < COLS; ++c) {
            const int i = c + j * SRC_CN - WINDOW_LEFT;
            const uint pairs = twoPairsAt(window, r, i & ~1);
            UNROLL
            for (int o = 0; o < ROWS; ++o)
                if (isInside(r - o, TAPS_Y))
                    sums[o][c] =
                        addPair(sums[o][c], pairs, i & 1, weights->at[(r - o) * TAPS_X + j]);
        }
    }
}

INLINE void storeResults(Image dst, int x, int y, const int* sums, float scale, float delta)
{
    Dst results[COLS];
    UNROLL
    for (int c = 0; c < COLS; c += 4) {
        const int4 four = (int4)(sums[c], sums[c + 1], sums[c + 2], sums[c + 3]);
        const uchar4 bytes = as_uchar4(
            BLURS ? permuteBytes(permuteBytes(four.x, four.y, 0x62),
                                 permuteBytes(four.z, four.w, 0x62), 0x5410)
                  : roundToBytes(MULADD(convert_float4(four), (float4)scale, (float4)delta)));
        UNROLL
        for (int n = 0; n < 4; ++n)
            results[c + n] = ONE_OF_FOUR(bytes, n);
    }
    storeRow(dst, x, y, results);
}

// Prefetches the rows of a tile that a later group makes.
INLINE void prefetchBelow(Image src, int x, int y)
{
    const int top = src.y + y + 256;
    if (x % 32 != 0 || top + ROWS > src.rows || !isInside(x, src.cols * SRC_CN))
        return;
    UNROLL
    for (int r = 0; r < ROWS; ++r)
        prefetchToCache(ROW(Src, src, top + r) + x);
}

// dst = scale * (src correlated with the weights) + delta, both of which a blur ignores.
__kernel void filterBytes(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), const Weights weights,
                          float scale, float delta, COMPLETION_PARAMETER)
{
    const Image src = PLANE(src), dst = PLANE(dst);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x < dst.cols * DST_CN && y < dst.rows) {
        Window window;
        loadWindow(&window, src, src.x * SRC_CN + x, src.y + y - TAPS_Y / 2);
        prefetchBelow(src, x, y);
        int sums[ROWS][COLS];
        UNROLL
        for (int i = 0; i < ROWS * COLS; ++i)
            sums[i / COLS][i % COLS] = BLURS ? 0x8000 : 0;
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; r += BLURS ? 2 : 1) {
            if (BLURS)
                blurRows(sums, &window, r, &weights);
            else
                addDenseRow(sums, &window, r, &weights);
        }
        UNROLL
        for (int o = 0; o < ROWS; ++o)
            storeResults(dst, x, y + o, sums[o], scale, delta);
    }
    SIGNAL_COMPLETION();
}
