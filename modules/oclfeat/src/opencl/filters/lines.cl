// SPDX-License-Identifier: Apache-2.0
// Where filter.cl's input rows come from: as floats, mixed to grey if TO_GREY.
//
// openLines prepares what the group shares, so every work-item must call it. A tile then calls
// fetchLines for each LINES_TOGETHER rows, and readLine for each row of those.
#define SRC_PER_DST (SRC_CN / DST_CN)
#define LINE_LEFT (TAPS_X / 2 * DST_CN)
#define LINE_RIGHT ((TAPS_X - 1) / 2 * DST_CN)
#define LINE_LENGTH (LINE_LEFT + COLS + LINE_RIGHT)
#define INPUT_ROWS ((ROWS - 1) * ROW_STRIDE + TAPS_Y)
#define WINDOW_LEFT (STAGED ? 0 : LINE_LEFT * SRC_PER_DST)
#define WINDOW_RIGHT (STAGED ? 0 : LINE_RIGHT * SRC_PER_DST)
#define WINDOW_BODY ((STAGED ? 4 : COLS) * SRC_PER_DST)
#include "lib/schedule.cl"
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

#define PART_ROWS WINDOW_ROWS
#include "lib/stage.cl"
#define LINES_TOGETHER 1

typedef struct {
    __local const float4* stage;
} Lines;

INLINE void openLines(Lines* lines, Image src, __local float4* stage)
{
    NO_UNROLL
    for (uint index = firstPart(); index < STAGE_PARTS; index += GROUP_SIZE) {
        const Part part = partAt(index);
        Window window;
        loadFor(&window, src, part.x, part.y, part.top);
        UNROLL
        for (int r = 0; r < PART_ROWS; ++r)
            writeStage(stage, part, r,
                       (float4)(valueAt(&window, r, 0), valueAt(&window, r, 1),
                                valueAt(&window, r, 2), valueAt(&window, r, 3)));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    lines->stage = stage;
}

INLINE void fetchLines(Lines* lines, Image src, int x, int y, int first) {}

INLINE void readLine(float* line, const Lines* lines, int first, int r)
{
    readStagedLine(line, lines->stage, first + r);
}

#else

#define STAGE_SIZE 1
#define LINES_TOGETHER WINDOW_ROWS

typedef Window Lines;

INLINE void openLines(Lines* lines, Image src, __local float4* stage) {}

INLINE void fetchLines(Lines* lines, Image src, int x, int y, int first)
{
    loadFor(lines, src, x, y, first);
}

INLINE void readLine(float* line, const Lines* lines, int first, int r)
{
    TILE_LOOP
    for (int i = 0; i < LINE_LENGTH; ++i)
        line[i] = valueAt(lines, r, i - LINE_LEFT);
}

#endif
