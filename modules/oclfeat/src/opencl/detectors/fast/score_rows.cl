// SPDX-License-Identifier: Apache-2.0
// The FAST scores of a tile, a row at a time. There is no branch on the data: in a detailed
// picture nearly every vector of pixels has a corner, so an early test would only add work.
#define WINDOW_LEFT 3
#define WINDOW_RIGHT 3
#define WINDOW_BODY COLS
#define WINDOW_ROWS (ROWS + 6)
#include "lib/pairs.cl"
#include "lib/window.cl"

#if HAS_PAIRS
typedef uint Level;
#elif IN_REGISTERS
typedef int Level;
#else
typedef Src Level; // A narrow type, so that a vector holds many.
#endif

// levelAt returns pixel (c, r) of the window; with pairs, also the pixel 16 bits further on.
#if HAS_PAIRS
#define pick pickInPairs
#define PICK_PIXELS pickBothInPairs
#define levelAt(window, r, c) windowWord(window, r, (c) - (SRC_BYTES == 1))
#else
#define levelAt windowAt
INLINE Level pick(bool lower, Level a, Level b)
{
    return (a < b) == lower ? a : b;
}
#endif

#include "detectors/arc.cl"

INLINE Level bestArcAt(const Window* window, int r, int c, bool bright)
{
    Level ring[16];
    UNROLL
    for (int n = 0; n < 16; ++n)
        ring[n] = levelAt(window, r + ringRow(n), c + ringCol(n));
    return bestArc(ring, levelAt(window, r, c), bright);
}

// Any two arcs overlap, so either the best bright or the best dark result is the centre's level.
// The difference of the two results is the *contrast*: OpenCV's score plus 1.
#if HAS_PAIRS

// Returns bestArc for each pixel of word w, packed as the pixels are.
INLINE uint bestArcsIn(const Window* window, int r, int w, bool bright)
{
    const uint even = bestArcAt(window, r, w * PER_WORD, bright);
    return SRC_BYTES == 1 ? zipHighBytes(even, bestArcAt(window, r, w * PER_WORD + 1, bright))
                          : even;
}

INLINE void scoreRow(Src* scores, const Window* window, int r, int x, int innerCols, int threshold,
                     int bias)
{
    UNROLL
    LONG_LOOP (w, BODY_WORDS) {
        uint inner = 0;
        UNROLL
        for (int i = 0; i < PER_WORD; ++i)
            inner |= isInside(x + w * PER_WORD + i - 3, innerCols)
                         ? ELEMENT_MASK << i * ELEMENT_BITS
                         : 0;
        const uint contrasts = bestArcsIn(window, r, w, true) - bestArcsIn(window, r, w, false);
        const uint corners = exceedIn(contrasts, threshold * EACH_ELEMENT) * ELEMENT_MASK & inner;
        const uint word = (contrasts & corners) - (bias * EACH_ELEMENT & corners);
        UNROLL
        for (int i = 0; i < PER_WORD; ++i)
            scores[w * PER_WORD + i] = word >> i * ELEMENT_BITS;
    }
}

#else

INLINE void scoreRow(Src* scores, const Window* window, int r, int x, int innerCols, int threshold,
                     int bias)
{
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        const Level contrast = bestArcAt(window, r, c, true) - bestArcAt(window, r, c, false);
        const bool isCorner = (contrast > (Level)threshold) & isInside(x + c - 3, innerCols);
        scores[c] = isCorner ? contrast - bias : 0;
    }
}

#endif

// Loads the window of the tile at (x, y). No score depends on the border, so it takes the cheapest.
INLINE void loadRings(Window* window, Image src, int x, int y)
{
    src.border = BORDER_REPLICATE;
    loadWindow(window, src, x, y - 3);
}

// Scores row o of that tile. The score is the contrast minus `bias` at a corner, and 0 elsewhere.
INLINE void scoreTileRow(Src* scores, const Window* window, Image src, int x, int y, int o,
                         int threshold, int bias)
{
    const bool isInnerRow = y + o >= 3 && y + o < src.rows - 3;
    scoreRow(scores, window, o + 3, x, max(src.cols - 6, 0), isInnerRow ? threshold : (Src)~0,
             bias);
}
