// SPDX-License-Identifier: Apache-2.0
// Supplies filter.cl's input rows as floats, mixed to grey if TO_GREY, and their horizontal sums.
// The stage holds the floats, or with SHARES_SUMS the sums.
//
// openLines prepares what the group shares, so every work-item must call it. A tile then calls
// fetchLines for each LINES_TOGETHER rows, and readLine for each row of those.
#define SRC_PER_DST (SRC_CN / DST_CN)
#define LINE_LEFT (TAPS_X / 2 * DST_CN)
#define LINE_RIGHT ((TAPS_X - 1) / 2 * DST_CN)
#define LINE_LENGTH (LINE_LEFT + COLS + LINE_RIGHT)
#define INPUT_ROWS ((ROWS - 1) * ROW_STRIDE + TAPS_Y)
#define STAGES_SUMS (STAGED && SHARES_SUMS)
#define STAGES_PIXELS (STAGED && !SHARES_SUMS)
#define STAGE_PLANES (STAGES_SUMS ? TERMS : 1)
#define WINDOW_LEFT (STAGES_PIXELS ? 0 : LINE_LEFT * SRC_PER_DST)
#define WINDOW_RIGHT (STAGES_PIXELS ? 0 : LINE_RIGHT * SRC_PER_DST)
#define WINDOW_BODY ((STAGED ? 4 : COLS) * SRC_PER_DST)
#include "filters/taps.cl"
#include "lib/schedule.cl"
#include "lib/window.cl"

// An input row's horizontal sums for each separable term. Every output row uses the same ones.
typedef struct {
    Sum terms[TERMS ? TERMS : 1][COLS];
} Across;

INLINE void sumAcross(Across* across, const Sum* line, Taps taps)
{
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        UNROLL
        for (int t = 0; t < TERMS; ++t)
            across->terms[t][c] = addRow(ZERO, line + c, taps, t * TERM_TAPS);
    }
}

INLINE float valueAt(const Window* window, int r, int i)
{
    const int n = i * SRC_PER_DST;
#if SRC_PER_DST == 1
    return windowFloat(window, r, n);
#elif SRC_BYTES == 1 && IN_REGISTERS
    // A pixel lies in two aligned pairs of bytes, so none has to be moved.
    const uint* words = window->words[r];
    const int at = LEFT_WORDS * 4 + n;
    return 0.001f *
           (at % 2 ? addTwoBytes(addTwoBytes(0, words, at - 1, 0, 114), words, at + 1, 587, 299)
                   : addTwoBytes(addTwoBytes(0, words, at, 114, 587), words, at + 2, 299, 0));
#elif SRC_BYTES == 1
    return 0.001f * (114 * windowAt(window, r, n) + 587 * windowAt(window, r, n + 1) +
                     299 * windowAt(window, r, n + 2));
#else
    return MULADD(
        0.299f, windowFloat(window, r, n + 2),
        MULADD(0.587f, windowFloat(window, r, n + 1), 0.114f * windowFloat(window, r, n)));
#endif
}

// Loads the window for output element x, at input row `row` counted from output row y.
INLINE void loadFor(Window* window, Image src, int x, int y, int row)
{
    loadWindow(window, src, src.x * SRC_CN + x * SRC_PER_DST,
               src.y + y * ROW_STRIDE + row - TAPS_Y / 2);
}

#if STAGED

#define PART_ROWS WINDOW_ROWS
#define STAGE_LEFT (STAGES_PIXELS ? LINE_LEFT : 0)
#define STAGE_RIGHT (STAGES_PIXELS ? LINE_RIGHT : 0)
#include "lib/stage.cl"
#define LINES_TOGETHER 1

typedef struct {
    __local const float4* stage;
} Lines;

// Prefetches a part for a later group, which hides that group's wait before its barrier.
INLINE void prefetchBelow(Image src, Part part)
{
    const int x = src.x * SRC_CN + part.x, top = src.y + part.y + part.top + 128;
    if (top + PART_ROWS > src.rows || !isInside(x, src.cols * SRC_CN) || part.column % 8 != 0)
        return;
    UNROLL
    for (int r = 0; r < PART_ROWS; ++r)
        prefetchToCache(ROW(Src, src, top + r) + x);
}

INLINE void stageRow(__local float4* stage, Part part, const Window* window, int r, Taps taps)
{
    float line[(WINDOW_LEFT + WINDOW_BODY + WINDOW_RIGHT) / SRC_PER_DST];
    UNROLL
    for (int i = 0; i < (int)(sizeof line / sizeof(float)); ++i)
        line[i] = valueAt(window, r, i - WINDOW_LEFT / SRC_PER_DST);
    UNROLL
    for (int t = 0; t < STAGE_PLANES; ++t) {
        float four[4];
        UNROLL
        for (int c = 0; c < 4; ++c)
            four[c] = STAGES_PIXELS ? line[c] : addRow(ZERO, line + c, taps, t * TERM_TAPS);
        writeStage(stage + t * STAGE_SIZE, part, r, (float4)(four[0], four[1], four[2], four[3]));
    }
}

INLINE void openLines(Lines* lines, Image src, Taps taps, __local float4* stage)
{
    NO_UNROLL
    for (uint index = firstPart(); index < STAGE_PARTS; index += GROUP_SIZE) {
        const Part part = partAt(index);
        Window window;
        if (STAGES_SUMS && HAS_PREFETCH)
            prefetchBelow(src, part);
        loadFor(&window, src, part.x, part.y, part.top);
        UNROLL
        LONG_LOOP (r, PART_ROWS)
            stageRow(stage, part, &window, r, taps);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    lines->stage = stage;
}

INLINE void fetchLines(Lines* lines, Image src, int x, int y, int first) {}

INLINE void readLine(Sum* line, Across* across, const Lines* lines, int first, int r, Taps taps)
{
    UNROLL
    for (int t = 0; t < STAGE_PLANES; ++t)
        readStagedLine(STAGES_PIXELS ? line : across->terms[t], lines->stage + t * STAGE_SIZE,
                       first + r);
    if (STAGES_PIXELS)
        sumAcross(across, line, taps);
}

#else

#define STAGE_SIZE 1
#define LINES_TOGETHER WINDOW_ROWS

typedef Window Lines;

INLINE void openLines(Lines* lines, Image src, Taps taps, __local float4* stage) {}

INLINE void fetchLines(Lines* lines, Image src, int x, int y, int first)
{
    loadFor(lines, src, x, y, first);
}

INLINE void readLine(Sum* line, Across* across, const Lines* lines, int first, int r, Taps taps)
{
    TILE_LOOP
    for (int i = 0; i < LINE_LENGTH; ++i)
        line[i] = valueAt(lines, r, i - LINE_LEFT);
    sumAcross(across, line, taps);
}

#endif
