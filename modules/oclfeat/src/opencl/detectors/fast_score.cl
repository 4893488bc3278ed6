// SPDX-License-Identifier: Apache-2.0
// The FAST scores of an image, without a branch on the data.
#define WINDOW_LEFT 3
#define WINDOW_RIGHT 3
#define WINDOW_BODY COLS
#define WINDOW_ROWS (ROWS + 6)
#define DST_DEPTH SRC_DEPTH
#define DST_CN 1
#define STORE_LENGTH COLS
#include "lib/store.cl"
#include "lib/window.cl"
#include "shared/turn.h"

#if IN_REGISTERS && defined cl_intel_vec_len_hint
typedef float Level; // Intel's CPU compiler crashes as it reorders the minima of integers.
#elif IN_REGISTERS
typedef int Level;
#else
typedef Src Level; // Narrow, so that a vector holds many.
#endif

INLINE Level pick(bool lower, Level a, Level b)
{
    return (a < b) == lower ? a : b;
}

#include "detectors/arc.cl"

// How far the best arc is from the centre at (c, r) of the window: OpenCV's score plus 1.
INLINE Level contrast(const Window* window, int r, int c)
{
    Level ring[16];
    UNROLL
    for (int n = 0; n < 16; ++n)
        ring[n] = windowAt(window, r + ringRow(n), c + ringCol(n));
    const Level centre = windowAt(window, r, c);
    return pick(false, bestArc(ring, centre, true) - centre, centre - bestArc(ring, centre, false));
}

// Stores contrast - `bias` at each corner.
__kernel void fastScore(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), int threshold, int bias,
                        TURN_PARAMETER)
{
    SIGN_TURN();
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x >= dst.cols || y >= dst.rows)
        return;
    Window window;
    loadWindow(&window, src, x, y - 3);
    TILE_LOOP
    for (int o = 0; o < ROWS; ++o) {
        const int innerCols = y + o >= 3 && y + o < src.rows - 3 ? max(src.cols - 6, 0) : 0;
        Dst scores[COLS];
        TILE_LOOP
        for (int c = 0; c < COLS; ++c) {
            const Level found = contrast(&window, o + 3, c);
            const bool isCorner = (found > (Level)threshold) & isInside(x + c - 3, innerCols);
            scores[c] = isCorner ? found - bias : 0;
        }
        storeRow(dst, x, y + o, scores);
    }
}
