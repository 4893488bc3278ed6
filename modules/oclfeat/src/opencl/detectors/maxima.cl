// SPDX-License-Identifier: Apache-2.0
// 3x3 non-maximum suppression, a span of COLS pixels of one row at a time.
#define WINDOW_LEFT 1
#define WINDOW_RIGHT 1
#define WINDOW_BODY COLS
#define WINDOW_ROWS 3
#include "detectors/ties.cl"
#include "lib/window.cl"

// Bit c is set if pixel c of the span is a maximum above 0.
INLINE uint maximaIn(const Window* window)
{
    uint bits = 0;
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        Src around[9];
        UNROLL
        for (int n = 0; n < 9; ++n)
            around[n] = windowAt(window, n / 3, c + n % 3 - 1);
        bits |= (uint)(isMaximum(around) & (around[4] > 0)) << c;
    }
    return bits;
}

// The first pixel of a span; spans are numbered in raster order.
INLINE int2 spanStart(int span, int cols)
{
    const uint perRow = DIV_UP(cols, COLS);
    return (int2)(span % perRow * COLS, span / perRow);
}

// The bits of the span at x whose columns lie in [begin, end).
INLINE uint columnBits(int x, int begin, int end)
{
    return (1u << clamp(end - x, 0, COLS)) - 1 & ~0u << clamp(begin - x, 0, COLS);
}
