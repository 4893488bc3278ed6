// SPDX-License-Identifier: Apache-2.0
// 3x3 non-maximum suppression, a *span* at a time: ROWS rows of COLS pixels, 16 in all. Bit COLS *
// r + c of a span's *mark* is set if pixel c of row r is a maximum.
#define WINDOW_LEFT 1
#define WINDOW_RIGHT 1
#define WINDOW_BODY COLS
#define WINDOW_ROWS (ROWS + 2)
#include "detectors/ties.cl"
#include "lib/pairs.cl"
#include "lib/window.cl"

// maximaIn returns the mark of the window's span. Only scores above 0 can be maxima.
#if HAS_PAIRS && SRC_DEPTH == DEPTH_8U && TIES == TIES_DROP && ROWS == 1

// Returns the highest neighbours of pixels c and c + 2, as the high bytes of a pair.
INLINE uint highestAround(const Window* window, int c)
{
    uint sides[3];
    UNROLL
    for (int n = 0; n < 3; ++n) {
        sides[n] =
            pickInPairs(false, windowWord(window, 0, c + n - 2), windowWord(window, 2, c + n - 2));
        if (n != 1)
            sides[n] = pickInPairs(false, sides[n], windowWord(window, 1, c + n - 2));
    }
    return pickInPairs(false, pickInPairs(false, sides[0], sides[1]), sides[2]);
}

INLINE uint maximaIn(const Window* window)
{
    uint bits = 0;
    UNROLL
    for (int c = 0; c < COLS; c += 4) {
        const uint highest = zipHighBytes(highestAround(window, c), highestAround(window, c + 1));
        // The multiplication gathers the low bits of the four bytes into the top four bits.
        bits |= exceedIn(windowWord(window, 1, c), highest) * 0x10204080u >> 28 << c;
    }
    return bits;
}

#else

INLINE uint maximaIn(const Window* window)
{
    uint bits = 0;
    TILE_LOOP
    for (int bit = 0; bit < ROWS * COLS; ++bit) {
        Src around[9];
        UNROLL
        for (int n = 0; n < 9; ++n)
            around[n] = windowAt(window, bit / COLS + n / 3, bit % COLS + n % 3 - 1);
        bits |= (uint)(isMaximum(around) & (around[4] > 0)) << bit;
    }
    return bits;
}

#endif

// Returns the mark of the span that starts at pixel `at`.
INLINE uint maximaAt(Image image, int2 at)
{
#if !IN_REGISTERS && ROWS == 1
    // On a CPU, copying a window costs as much as all the rest, so read the image where possible.
    if (at.x > 0 && at.y > 0 && at.x + COLS < image.cols && at.y + 1 < image.rows) {
#define SPAN_AT(r, c) JOIN(vload, COLS)(0, ROW(Src, image, at.y + (r)) + at.x + (c))
        typedef JOIN(TYPE_OF(SRC_DEPTH), COLS) Span;
        const Span centre = SPAN_AT(0, 0);
        JOIN(int, COLS) survives = JOIN(convert_int, COLS)(centre > (Span)0);
        UNROLL
        for (int n = 0; n < 9; ++n)
            if (n != 4 && TIES != TIES_UNTESTED)
                survives &=
                    JOIN(convert_int, COLS)(BEATS(centre, SPAN_AT(n / 3 - 1, n % 3 - 1), n));
        int flags[COLS];
        JOIN(vstore, COLS)(survives, 0, flags);
        uint bits = 0;
        UNROLL
        for (int c = 0; c < COLS; ++c)
            bits |= flags[c] & 1 << c;
        return bits;
    }
#endif
    Window window;
    image.border = BORDER_CONSTANT; // As a constant, it removes the code for other borders.
    loadWindow(&window, image, at.x, at.y - 1);
    return maximaIn(&window);
}

// Returns the first pixel of a span. Spans are numbered in raster order.
INLINE int2 spanStart(int span, int cols)
{
    const uint perRow = DIV_UP(cols, COLS);
    return (int2)(span % perRow * COLS, span / perRow * ROWS);
}
