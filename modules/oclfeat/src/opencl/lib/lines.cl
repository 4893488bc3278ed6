// SPDX-License-Identifier: Apache-2.0
// The input rows of a linear filter's tile as floats, mixed to grey if TO_GREY.
//
// With STAGED the group converts its whole tile once, into local memory, by stageTile. That costs a
// barrier, and saves each work-item converting its neighbours' pixels and handling the border.
#define SRC_PER_DST (SRC_CN / DST_CN)
#define LINE_LEFT (TAPS_X / 2 * DST_CN)
#define LINE_RIGHT ((TAPS_X - 1) / 2 * DST_CN)
#define LINE_LENGTH (LINE_LEFT + COLS + LINE_RIGHT)
#define INPUT_ROWS ((ROWS - 1) * ROW_STRIDE + TAPS_Y)

#if STAGED
#define LEFT_QUADS DIV_UP(LINE_LEFT, 4)
#define LINE_QUADS (LEFT_QUADS + COLS / 4 + DIV_UP(LINE_RIGHT, 4))
#define STAGE_QUADS (LINE_QUADS + (GROUP_COLS - 1) * COLS / 4)
#define STAGE_ROWS (INPUT_ROWS + (GROUP_ROWS - 1) * ROWS * ROW_STRIDE)
#define WINDOW_LEFT 0
#define WINDOW_RIGHT 0
#define WINDOW_BODY (4 * SRC_PER_DST)
#else
#define WINDOW_LEFT (LINE_LEFT * SRC_PER_DST)
#define WINDOW_RIGHT (LINE_RIGHT * SRC_PER_DST)
#define WINDOW_BODY (COLS * SRC_PER_DST)
#endif
#include "lib/window.cl"

INLINE float valueAt(const Window* window, int r, int i)
{
    const float first = windowFloat(window, r, i * SRC_PER_DST);
#if SRC_PER_DST == 1
    return first;
#else
    return MULADD(0.299f, windowFloat(window, r, i * SRC_PER_DST + 2),
                  MULADD(0.587f, windowFloat(window, r, i * SRC_PER_DST + 1), 0.114f * first));
#endif
}

// The window of the result's element x, at input row `row` of the result's row y.
INLINE void loadFor(Window* window, Image src, int x, int y, int row)
{
    loadWindow(window, src, src.x * SRC_CN + x * SRC_PER_DST,
               src.y + y * ROW_STRIDE + row - TAPS_Y / 2);
}

#if STAGED

// WINDOW_ROWS is what a work-item loads at a time, four elements wide.
INLINE void stageTile(__local float4* stage, Image src)
{
    const int x = get_group_id(0) * GROUP_COLS * COLS, y = get_group_id(1) * GROUP_ROWS * ROWS;
    const uint me = get_local_id(1) * GROUP_COLS + get_local_id(0);
    NO_UNROLL
    for (uint part = me; part < STAGE_QUADS * DIV_UP(STAGE_ROWS, WINDOW_ROWS);
         part += GROUP_COLS * GROUP_ROWS) {
        const int quad = part % STAGE_QUADS, top = part / STAGE_QUADS * WINDOW_ROWS;
        Window window;
        loadFor(&window, src, x + (quad - LEFT_QUADS) * 4, y, top);
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r)
            if (top + r < STAGE_ROWS)
                stage[(top + r) * STAGE_QUADS + quad] =
                    (float4)(valueAt(&window, r, 0), valueAt(&window, r, 1), valueAt(&window, r, 2),
                             valueAt(&window, r, 3));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void readStagedLine(float* line, __local const float4* stage, int row)
{
    __local const float4* from = stage + (get_local_id(1) * ROWS * ROW_STRIDE + row) * STAGE_QUADS +
                                 get_local_id(0) * (COLS / 4);
    UNROLL
    for (int q = 0; q < LINE_QUADS; ++q) {
        const float4 quad = from[q];
        const float values[] = {quad.x, quad.y, quad.z, quad.w};
        UNROLL
        for (int n = 0; n < 4; ++n)
            if (isInside((q - LEFT_QUADS) * 4 + n + LINE_LEFT, LINE_LENGTH))
                line[(q - LEFT_QUADS) * 4 + n + LINE_LEFT] = values[n];
    }
}

#else

INLINE void readLine(float* line, const Window* window, int r)
{
    TILE_LOOP
    for (int i = 0; i < LINE_LENGTH; ++i)
        line[i] = valueAt(window, r, i - LINE_LEFT);
}

#endif
