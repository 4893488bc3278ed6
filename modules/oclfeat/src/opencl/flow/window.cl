// SPDX-License-Identifier: Apache-2.0
// A Lucas-Kanade window, divided among a group. A *run* is FLOW_RUN columns of one row; the last of
// a row may reach past the window. Each work-item keeps its runs in private memory.
#include "lib/mirror.cl"
#include "shared/flow.h"

PARAMETER(WINDOW_COLS);
PARAMETER(WINDOW_ROWS);
PARAMETER(GROUP); // Work-items in the group.

#define RUNS_ACROSS DIV_UP(WINDOW_COLS, FLOW_RUN)
#define RUNS (RUNS_ACROSS * WINDOW_ROWS)
#define RUNS_EACH DIV_UP(RUNS, GROUP)

// Goes through this work-item's runs. `place` counts runs across and rows down.
#define FOR_EACH_RUN(n, place)                                                                     \
    for (int n = 0; n < RUNS_EACH; ++n)                                                            \
        for (int2 place = placeOfRun(n); place.y < WINDOW_ROWS; place.y = WINDOW_ROWS)

INLINE int2 placeOfRun(int n)
{
    const uint number = get_local_id(0) + n * GROUP;
    return (int2)(number % RUNS_ACROSS, number / RUNS_ACROSS);
}

typedef struct {
    int value[FLOW_RUN], dx[FLOW_RUN], dy[FLOW_RUN]; // Of the earlier image.
    int later[2][BLOCK_COLS];                        // The later image's pixels around it.
} Run;

// A window between pixels: its first one, and the weights of that one's 2x2 block.
typedef struct {
    int2 pixel;
    int4 weights;
} Placement;

INLINE float2 windowCentre(void)
{
    return (float2)(WINDOW_COLS - 1, WINDOW_ROWS - 1) * 0.5f;
}

// False for a NaN.
INLINE bool touches(float2 origin, Image level)
{
    return origin.x >= -WINDOW_COLS && origin.x < level.cols && origin.y >= -WINDOW_ROWS &&
           origin.y < level.rows;
}

// For values from 0 to 2^22. The sum has no fraction, so its last bits are the answer.
INLINE int rounded(float value)
{
    return as_int(value + 0x1p23f) - as_int(0x1p23f);
}

INLINE Placement placementAt(float2 origin)
{
    const int whole = 1 << FLOW_WEIGHT_BITS;
    const float2 pixel = floor(origin), after = origin - pixel, before = 1 - after;
    const int a = rounded(before.x * before.y * whole), b = rounded(after.x * before.y * whole),
              c = rounded(before.x * after.y * whole);
    const Placement placement = {convert_int2(pixel), (int4)(a, b, c, whole - a - b - c)};
    return placement;
}

// With `bits` fractional bits, rounded half up.
INLINE int blend(const int* above, const int* below, int4 weights, int bits)
{
    const int lost = FLOW_WEIGHT_BITS - bits;
    return (1 << lost - 1) + above[0] * weights.x + above[1] * weights.y + below[0] * weights.z +
               below[1] * weights.w >>
           lost;
}

INLINE int2 firstPixelOf(int2 place, Placement placement)
{
    return placement.pixel + (int2)(place.x * FLOW_RUN, place.y);
}

// Fills a run's values and their Scharr derivatives, which are 0 outside the level.
INLINE void loadEarlier(Run* run, int2 place, Image level, Placement placement)
{
    const int2 first = firstPixelOf(place, placement);
    int pixels[4][BLOCK_COLS], dx[2][FLOW_RUN + 1], dy[2][FLOW_RUN + 1];
    loadBlock(pixels, FLOW_RUN + 3, 4, level, first - 1);
    UNROLL
    for (int r = 0; r < 2; ++r) {
        int smooth[FLOW_RUN + 3], slope[FLOW_RUN + 3];
        UNROLL
        for (int c = 0; c < FLOW_RUN + 3; ++c) {
            smooth[c] = 3 * (pixels[r][c] + pixels[r + 2][c]) + 10 * pixels[r + 1][c];
            slope[c] = pixels[r + 2][c] - pixels[r][c];
        }
        const int cols = isInside(first.y + r, level.rows) ? level.cols : 0;
        UNROLL
        for (int c = 0; c < FLOW_RUN + 1; ++c) {
            const bool counts = isInside(first.x + c, cols);
            dx[r][c] = counts ? smooth[c + 2] - smooth[c] : 0;
            dy[r][c] = counts ? 3 * (slope[c] + slope[c + 2]) + 10 * slope[c + 1] : 0;
        }
    }
    UNROLL
    for (int c = 0; c < FLOW_RUN; ++c) {
        run->value[c] =
            blend(pixels[1] + c + 1, pixels[2] + c + 1, placement.weights, FLOW_VALUE_BITS);
        run->dx[c] = blend(dx[0] + c, dx[1] + c, placement.weights, 0);
        run->dy[c] = blend(dy[0] + c, dy[1] + c, placement.weights, 0);
    }
}

INLINE void loadLater(Run* run, int2 place, Image level, Placement placement)
{
    loadBlock(run->later, FLOW_RUN + 1, 2, level, firstPixelOf(place, placement));
}

// The later image less the earlier, at one column of a run.
INLINE int changeAt(const Run* run, int c, Placement placement)
{
    return blend(run->later[0] + c, run->later[1] + c, placement.weights, FLOW_VALUE_BITS) -
           run->value[c];
}
