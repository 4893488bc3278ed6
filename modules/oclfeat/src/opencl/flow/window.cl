// SPDX-License-Identifier: Apache-2.0
// The window of plain Lucas-Kanade, with OpenCV's interpolation and derivatives.
#include "flow/runs.cl"

typedef struct {
    int value[FLOW_RUN], dx[FLOW_RUN], dy[FLOW_RUN]; // Interpolated from the earlier image.
    BlockRow later[2];                               // Two rows of the later image's pixels.
} Run;

// With FEW_REGISTERS a run's arrays are *parked* in local memory, and fetched for each use.
enum { VALUES, DXS, DYS, RUN_ARRAYS };

INLINE void park(__local short8* parked, int array, int c, int element)
{
    if (FEW_REGISTERS)
        ((volatile __local short*)(parked + array))[c] = element;
}

INLINE void fetch(int* elements, __local const short8* parked, int array)
{
    if (!FEW_REGISTERS)
        return;
    const int8 all = convert_int8(parked[array]);
    UNROLL
    for (int c = 0; c < FLOW_RUN; ++c)
        elements[c] = c < 4 ? ONE_OF_FOUR(all.lo, c) : ONE_OF_FOUR(all.hi, c - 4);
}

// A window's sub-pixel position: its first pixel, and the bilinear weights of a 2x2 block.
typedef struct {
    int2 pixel;
    int4 weights;
} Placement;

// Loops over this work-item's runs, with no inner loop to declare `place` (FLAT_LOOPS).
#define FOR_EACH_RUN(n, place, placement)                                                          \
    int2 place;                                                                                    \
    LONG_LOOP (n, RUNS_EACH)                                                                       \
        if ((place = placeOfRun(n, workItem((placement).weights.x))).y < WINDOW_ROWS)

// Rounds a value from 0 to 2^22. Adding 2^23 leaves no fraction, so the low bits are the answer.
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
    const Placement placement = {(int2)((int)pixel.x, (int)pixel.y),
                                 (int4)(a, b, c, whole - a - b - c)};
    return placement;
}

// Interpolates a 2x2 block bilinearly, rounding halves up.
INLINE int blend(const int* above, const int* below, int4 weights)
{
    return (1 << FLOW_WEIGHT_BITS - 1) + above[0] * weights.x + above[1] * weights.y +
               below[0] * weights.z + below[1] * weights.w >>
           FLOW_WEIGHT_BITS;
}

// Interpolates the 2x2 pixels from column c on. The result has FLOW_VALUE_BITS fractional bits.
INLINE int valueAt(const BlockRow* rows, int c, Placement placement)
{
    const int lost = FLOW_WEIGHT_BITS - FLOW_VALUE_BITS;
    const int4 weights = placement.weights;
    const int above = addTwoBytes(1 << lost - 1, rows[0].words, c, weights.x, weights.y);
    return addTwoBytes(above, rows[1].words, c, weights.z, weights.w) >> lost;
}

INLINE int2 firstPixelOf(int2 place, Placement placement)
{
    return placement.pixel + (int2)(place.x * FLOW_RUN, place.y);
}

// Returns Scharr's vertical smoothing and difference, in column c of three rows.
INLINE int2 scharrDown(const BlockRow* rows, int c)
{
    const int above = byteAt(&rows[0], c), below = byteAt(&rows[2], c);
    return (int2)(3 * (above + below) + 10 * byteAt(&rows[1], c), below - above);
}

// Returns the derivatives at the centre of the 3x3 pixels from column c on.
INLINE int2 scharrAt(const BlockRow* rows, int c)
{
    const int2 left = scharrDown(rows, c), right = scharrDown(rows, c + 2);
    return (int2)(right.x - left.x, 3 * (left.y + right.y) + 10 * scharrDown(rows, c + 1).y);
}

// Loads the two rows of pixels that a run's values are interpolated from.
INLINE void loadRows(Run* run, int2 place, Level level, Placement placement)
{
    loadBlock(run->later, FLOW_RUN + 1, 2, level.all,
              firstPixelOf(place, placement) + (int2)(level.all.x, level.all.y));
}

// Fills a run's values and their derivatives. As in OpenCV, only the values see the pixels around
// the level: the derivatives reflect at its edge, and are 0 outside. Going along the columns keeps
// few of them in registers at a time.
INLINE void loadEarlier(Run* run, __local short8* parked, int2 place, Level level,
                        Placement placement)
{
    const int2 first = firstPixelOf(place, placement);
    BlockRow block[4];
    loadBlock(block, FLOW_RUN + 3, 4, level.own, first - 1);
    int dx[2][FLOW_RUN + 1], dy[2][FLOW_RUN + 1];
    UNROLL
    LONG_LOOP (c, FLOW_RUN + 1) {
        UNROLL
        for (int r = 0; r < 2; ++r) {
            const bool counts =
                isInside(first.x + c, isInside(first.y + r, level.own.rows) ? level.own.cols : 0);
            const int2 slope = scharrAt(block + r, c);
            dx[r][c] = counts ? slope.x : 0;
            dy[r][c] = counts ? slope.y : 0;
        }
        if (c > 0) {
            run->value[c - 1] = valueAt(block + 1, c, placement);
            run->dx[c - 1] = blend(dx[0] + c - 1, dx[1] + c - 1, placement.weights);
            run->dy[c - 1] = blend(dy[0] + c - 1, dy[1] + c - 1, placement.weights);
            park(parked, VALUES, c - 1, run->value[c - 1]);
            park(parked, DXS, c - 1, run->dx[c - 1]);
            park(parked, DYS, c - 1, run->dy[c - 1]);
        }
    }
    if (HAS_SURROUNDINGS) {
        loadRows(run, place, level, placement);
        UNROLL
        for (int c = 0; c < FLOW_RUN; ++c) {
            run->value[c] = valueAt(run->later, c, placement);
            park(parked, VALUES, c, run->value[c]);
        }
    }
    UNROLL
    for (int w = 0; w < BLOCK_WORDS; ++w) // Frees the registers of the last level's pixels.
        run->later[0].words[w] = run->later[1].words[w] = 0;
}

// Returns the later image minus the earlier, at column c of a run.
INLINE int changeAt(const Run* run, int c, Placement placement)
{
    return valueAt(run->later, c, placement) - run->value[c];
}
