// SPDX-License-Identifier: Apache-2.0
// FAST scores of a ROWS x COLS tile, without a branch on the data. ARC is the arc's length.
#define WINDOW_LEFT 3
#define WINDOW_RIGHT 3
#define WINDOW_BODY COLS
#define WINDOW_ROWS (ROWS + 6)
#define DST_DEPTH SRC_DEPTH
#define DST_CN 1
#define STORE_LENGTH COLS
#include "lib/store.cl"
#include "lib/window.cl"

#if IN_REGISTERS
typedef int Level;
#else
typedef Src Level; // Narrow, so that a vector holds many.
#endif

INLINE Level pick(bool lower, Level a, Level b)
{
    return (a < b) == lower ? a : b;
}

// With `bright`, the highest level that a whole arc reaches; otherwise the lowest that one stays
// under. The arcs that start at ring[s - 1] and at ring[s] share all but their ends, so only even s
// need the shared part, which is built by doubling.
INLINE Level bestArc(const Level* ring, bool bright)
{
    Level twos[8], fours[8];
    UNROLL
    for (int n = 0; n < 8; ++n)
        twos[n] = pick(bright, ring[2 * n], ring[2 * n + 1]);
    UNROLL
    for (int n = 0; n < 8; ++n)
        fours[n] = pick(bright, twos[n], twos[(n + 1) % 8]);
    Level best = 0;
    UNROLL
    for (int n = 0; n < 8; ++n) {
        Level shared = pick(bright, fours[n], fours[(n + 2) % 8]);
        if (ARC >= 11)
            shared = pick(bright, shared, twos[(n + 4) % 8]);
        if (ARC % 2 == 0)
            shared = pick(bright, shared, ring[(2 * n + ARC - 2) % 16]);
        const Level end = pick(!bright, ring[(2 * n + 15) % 16], ring[(2 * n + ARC - 1) % 16]);
        const Level arc = pick(bright, shared, end);
        best = n == 0 ? arc : pick(!bright, best, arc);
    }
    return best;
}

// How far the best arc is from the centre at (c, r) of the window: OpenCV's score plus 1.
INLINE Level contrast(const Window* window, int r, int c)
{
    const int dx[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    Level ring[16];
    UNROLL
    for (int n = 0; n < 16; ++n)
        ring[n] = windowAt(window, r + dx[(n + 4) % 16], c + dx[n]);
    const Level centre = windowAt(window, r, c);
    const Level brighter = pick(false, bestArc(ring, true), centre) - centre;
    const Level darker = centre - pick(true, bestArc(ring, false), centre);
    return pick(false, brighter, darker);
}

// Stores contrast - `bias` at each corner.
INLINE void scoreTile(Image src, Image dst, int x, int y, int threshold, int bias)
{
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
