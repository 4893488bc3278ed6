// SPDX-License-Identifier: Apache-2.0
// FLOW_NORMALIZED: the sums that shared/normalized.h needs, and its loop over the levels. Pixels
// stay packed, as four bytes or as a *pair* of 16-bit numbers to a word.
//
// The slowest point sets a short list's time, so a point has up to five teams. They make the
// templates of as many levels at once, and then share the four corners of every cell.
#include "flow/runs.cl"
#include "lib/totals.cl"
#include "shared/normalized.h"

#define TEAMS (GROUP / TEAM)
// Added to the gradients, so that no half of a pair borrows from the other. Their squares still
// have a sum that fits 32 bits.
#define BIASES 0x04000400u

// The earlier window's gradients along a run, and 0 for columns outside the window.
typedef struct {
    uint4 x, y;
} Run;

// What a team has prepared for the search on a level.
typedef struct {
    int4 later; // See placeOfLevel.
    int2 start;
    int isNear, hasTexture;
    Template earlier;
} Prepared;

typedef struct {
    Totals totals;
    Run runs[TEAMS][RUNS_EACH][TEAM];
    Prepared levels[TEAMS];
    // A corner's step, and whether its window has contrast. Cells take the two sets in turn, so one
    // barrier serves each.
    float4 corners[2][DIV_UP(4, TEAMS) * TEAMS];
} Sums;

// Returns a mask of the elements of a run's word that lie in the window.
INLINE uint maskOf(int2 place, int word, int perWord)
{
    const int inLast =
        clamp(WINDOW_COLS - (RUNS_ACROSS - 1) * FLOW_RUN - word * perWord, 0, perWord);
    const uint ofLast = inLast == perWord ? ~0u : (1u << inLast * 32 / perWord) - 1;
    return place.y >= WINDOW_ROWS ? 0 : place.x == RUNS_ACROSS - 1 ? ofLast : ~0u;
}

typedef struct {
    BlockRow rows[MAX_BLOCK_ROWS];
} Block;

INLINE int2 cornerOf(int n, int2 at, uint item)
{
    const int2 place = placeOfRun(n, item);
    return at + (int2)(place.x * FLOW_RUN, min(place.y, WINDOW_ROWS - 1));
}

// Loads the pixels of this work-item's runs, with `more` columns and rows, a constant, if the
// window starts at `pixel`. Only `needed` of those must be right. One test serves the whole window,
// so that its loads overlap in time.
INLINE void loadRuns(Block* blocks, int more, int needed, Level level, int2 pixel, uint item)
{
    const Image all = level.all;
    const int2 at = pixel + (int2)(all.x, all.y);
    const int2 end = at + (int2)(WINDOW_COLS, WINDOW_ROWS) + needed;
    // Whole words reach past the window's sides, but must not pass the image's first or last byte.
    const int reach = (RUNS_ACROSS - 1) * FLOW_RUN + 4 * WORDS_FOR(FLOW_RUN + more);
    const bool fits = // ONE_TEST
        at.x >= 0 && at.y >= 0 && end.x <= all.cols && end.y <= all.rows &&
        at.y * all.step + at.x >= 3 && at.x + reach - all.cols <= (all.rows - end.y) * all.step;
    if (fits) {
        UNROLL_RUNS
        for (int i = 0; i < RUNS_EACH * (more + 1); ++i) {
            const int n = i / (more + 1), r = i % (more + 1);
            const int2 corner = cornerOf(n, at, item);
            loadWords(&blocks[n].rows[r], FLOW_RUN + more, all,
                      rowOffset(all, corner.y + min(r, needed)) + corner.x);
        }
        return;
    }
    UNROLL_RUNS
    for (int n = 0; n < RUNS_EACH; ++n)
        loadBlock(blocks[n].rows, FLOW_RUN + more, more + 1, all, cornerOf(n, at, item));
}

// Interpolates the pair at column c from two rows. Each result is in the high byte of its half.
INLINE uint resampledPair(const BlockRow* rows, int c, int2 fraction)
{
    const int2 rest = (int)SUBPIXELS - fraction;
    return (twoBytesAt(rows[0].words, c) * rest.x + twoBytesAt(rows[0].words, c + 1) * fraction.x) *
               rest.y +
           (twoBytesAt(rows[1].words, c) * rest.x + twoBytesAt(rows[1].words, c + 1) * fraction.x) *
               fraction.y +
           0x00800080u;
}

INLINE void resample(BlockRow* rows, int2 fraction)
{
    UNROLL
    for (int i = 0; i < 3 * BLOCK_WORDS; ++i) {
        const int r = i / BLOCK_WORDS, c = i % BLOCK_WORDS * 4;
        rows[r].words[c / 4] =
            joinHighBytes(resampledPair(rows + r, c, fraction),
                          c < FLOW_RUN ? resampledPair(rows + r, c + 2, fraction) : 0);
    }
}

// Loads the runs with a border of one pixel, for a window whose start is given in subpixels.
INLINE void loadAround(Block* blocks, Level level, int2 start, uint item)
{
    const int2 fraction = start & (int)SUBPIXELS - 1;
    const bool isWhole = (fraction.x | fraction.y) == 0;
    loadRuns(blocks, 3, isWhole ? 2 : 3, level, (start >> (int)SUBPIXEL_BITS) - 1, item);
    if (isWhole)
        return;
    UNROLL_RUNS
    for (int n = 0; n < RUNS_EACH; ++n)
        resample(blocks[n].rows, fraction);
}

// Returns four pixels of a run from a row that starts `skipped` columns before it.
INLINE uint fourOf(const BlockRow* row, int word, int skipped, int2 place)
{
    return (skipped ? shiftBytes(row->words[word], row->words[word + 1], skipped)
                    : row->words[word]) &
           maskOf(place, word, 4);
}

INLINE uint smoothedDown(const BlockRow* rows, int c)
{
    return twoBytesAt(rows[0].words, c) + 2 * twoBytesAt(rows[1].words, c) +
           twoBytesAt(rows[2].words, c);
}

INLINE uint smoothedAcross(const BlockRow* row, int c)
{
    return twoBytesAt(row->words, c) + 2 * twoBytesAt(row->words, c + 1) +
           twoBytesAt(row->words, c + 2);
}

INLINE uint dotOfPairs(uint a, uint b)
{
    return (a & 0xffff) * (b & 0xffff) + (a >> 16) * (b >> 16);
}

// Adds the products of a run's pixels with its gradients, with 1 and with themselves. The row
// starts `skipped` columns before the run.
INLINE void addPixels(uint* x, uint* y, uint* sum, uint* squares, __local const Run* run,
                      const BlockRow* row, int skipped, int2 place)
{
    const uint left = fourOf(row, 0, skipped, place), right = fourOf(row, 1, skipped, place);
    const uint4 xs = run->x, ys = run->y;
    *x = addFourBytes(addFourBytes(*x, left, xs.s0, xs.s1), right, xs.s2, xs.s3);
    *y = addFourBytes(addFourBytes(*y, left, ys.s0, ys.s1), right, ys.s2, ys.s3);
    *sum = addByteProducts(addByteProducts(*sum, left, 0x01010101u), right, 0x01010101u);
    *squares = addByteProducts(addByteProducts(*squares, left, left), right, right);
}

INLINE uint2 gradientsAt(uint* sums, const BlockRow* rows, int pair, int2 place)
{
    const uint mask = maskOf(place, pair, 2);
    const int c = 2 * pair;
    const uint x = BIASES + smoothedDown(rows, c + 2) - smoothedDown(rows, c) & mask;
    const uint y = BIASES + smoothedAcross(rows + 2, c) - smoothedAcross(rows, c) & mask;
    sums[SUM_XX] += dotOfPairs(x, x);
    sums[SUM_XY] += dotOfPairs(x, y);
    sums[SUM_YY] += dotOfPairs(y, y);
    return (uint2)(x, y);
}

INLINE void addRunOfTemplate(uint* sums, __local Run* run, const BlockRow* rows, int2 place)
{
    const uint2 a = gradientsAt(sums, rows, 0, place), b = gradientsAt(sums, rows, 1, place),
                c = gradientsAt(sums, rows, 2, place), d = gradientsAt(sums, rows, 3, place);
    run->x = (uint4)(a.x, b.x, c.x, d.x);
    run->y = (uint4)(a.y, b.y, c.y, d.y);
    sums[SUM_X] += dotOfPairs(a.x + b.x + c.x + d.x, 0x10001);
    sums[SUM_Y] += dotOfPairs(a.y + b.y + c.y + d.y, 0x10001);
    addPixels(sums + SUM_XI, sums + SUM_YI, sums + SUM_I, sums + SUM_II, run, rows + 1, 1, place);
}

// Returns where a point's window starts on a level, in subpixels; 0 if it does not touch the level.
INLINE int2 startOn(Level level, int index, float2 point)
{
    const float2 given = onLevel(point, index) - windowCentre(),
                 origin = touches(given, level) ? given : 0;
    return (int2)(templateStart(origin.x, index, WINDOW_COLS, level.own.cols),
                  templateStart(origin.y, index, WINDOW_ROWS, level.own.rows));
}

// Each team prepares a level, and stores it under its own number.
INLINE void prepareLevel(Pyramid from, Pyramid to, int level, float2 point, FlowRules rules,
                         uint item, __local Sums* shared)
{
    const int4 place = placeOfLevel(from, level);
    const Level earlier = levelAt(from, level, place);
    const int2 start = startOn(earlier, level, point);
    const uint team = item / TEAM, lane = item % TEAM;
    __local Prepared* prepared = &shared->levels[team];
    LOCAL_BARRIER(GROUP); // The last templates may still be in use.
    if (lane == 0) {
        prepared->later = HAS_SURROUNDINGS || level == 0 ? placeOfLevel(to, level) : place;
        prepared->start = start;
        prepared->isNear = touches(onLevel(point, level) - windowCentre(), earlier);
    }
    Block blocks[RUNS_EACH];
    loadAround(blocks, earlier, start, item);
    uint sums[TEMPLATE_SUMS];
    UNROLL
    for (int i = 0; i < TEMPLATE_SUMS; ++i)
        sums[i] = 0;
    UNROLL_RUNS
    for (int n = 0; n < RUNS_EACH; ++n)
        addRunOfTemplate(sums, &shared->runs[team][n][lane], blocks[n].rows, placeOfRun(n, item));
    addUp(sums, TEMPLATE_SUMS, TEAM, &shared->totals);
    Total totals[TEMPLATE_SUMS];
    UNROLL
    for (int i = 0; i < TEMPLATE_SUMS; ++i)
        totals[i] = sums[i];
    if (lane == 0)
        prepared->hasTexture = makeTemplate(&prepared->earlier, totals, WINDOW_PIXELS, rules);
    LOCAL_BARRIER(GROUP);
}

// Stores the step that the window at `pixel` asks for, against the template in `slot`.
INLINE void storeCorner(__local float4* corner, int slot, Level later, int2 pixel, uint item,
                        __local Sums* shared)
{
    const uint lane = item % TEAM;
    Block blocks[RUNS_EACH];
    loadRuns(blocks, 0, 0, later, pixel, item);
    uint sums[CORNER_SUMS];
    sums[0] = sums[1] = sums[2] = sums[3] = 0;
    UNROLL_RUNS
    for (int n = 0; n < RUNS_EACH; ++n)
        addPixels(sums + SUM_XJ, sums + SUM_YJ, sums + SUM_J, sums + SUM_JJ,
                  &shared->runs[slot][n][lane], blocks[n].rows, 0, placeOfRun(n, item));
    addUp(sums, CORNER_SUMS, TEAM, &shared->totals);
    Total totals[CORNER_SUMS];
    totals[0] = sums[0], totals[1] = sums[1], totals[2] = sums[2], totals[3] = sums[3];
    float x, y;
    const bool hasContrast = findStep(&x, &y, &shared->levels[slot].earlier, totals, WINDOW_PIXELS);
    if (lane == 0)
        *corner = (float4)(x, y, hasContrast, 0);
}

// Sets the steps of the cell whose first corner is at `pixel`, in the set of corners that is next
// in `turn`. Returns false if a window there is flat.
INLINE bool loadCell(Search* search, int* turn, int slot, Level later, int2 pixel, uint item,
                     __local Sums* shared)
{
    __local float4* corners = shared->corners[*turn ^= 1];
    UNROLL_RUNS
    for (int n = 0; n < DIV_UP(4, TEAMS); ++n) {
        const int corner = n * TEAMS + item / TEAM;
        storeCorner(corners + corner, slot, later, pixel + (int2)(corner % 2, corner / 2 % 2), item,
                    shared);
    }
    LOCAL_BARRIER(GROUP);
    bool hasContrast = true;
    UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        const float4 found = corners[corner];
        search->stepsX[corner] = found.x;
        search->stepsY[corner] = found.y;
        hasContrast &= found.z != 0;
    }
    return hasContrast;
}

// Moves the cell to the search's position, and returns whether its window touches the level.
INLINE bool moveCell(Search* search, int2 pixel, Level later)
{
    search->cellX = floor(search->x);
    search->cellY = floor(search->y);
    return touches(convert_float2(pixel) + (float2)(search->cellX, search->cellY), later);
}

INLINE float2 fractionOf(int2 start)
{
    return convert_float2(start & (int)SUBPIXELS - 1) * (1.0f / SUBPIXELS);
}

// Moves `motion` to where the window fits the later image. Returns false if it is lost. The loop
// has one place with barriers (FEW_BARRIERS), so its first turn may load the cell for the bias.
INLINE bool descend(float2* motion, int* turn, int slot, Pyramid from, Pyramid to, int level,
                    FlowRules rules, __local Sums* shared)
{
    __local const Prepared* prepared = &shared->levels[slot];
    const int4 place = prepared->later;
    const int2 start = prepared->start;
// With few registers these are read again at each use.
#define LATER levelAt(to, level, FEW_REGISTERS ? prepared->later : place)
#define START (FEW_REGISTERS ? prepared->start : start)
    const float2 fraction = fractionOf(start);
    Search search;
    startSearch(&search, fraction.x + (*motion).x, fraction.y + (*motion).y);
    bool needsBias = fraction.x != 0 || fraction.y != 0;
    const bool starts = prepared->isNear & prepared->hasTexture;
    bool holds = starts;
    int left = rules.iterations;
    NO_UNROLL
    while (left > 0 && holds && (holds = moveCell(&search, START >> (int)SUBPIXEL_BITS, LATER))) {
        const int2 cell = needsBias ? 0 : convert_int2((float2)(search.cellX, search.cellY));
        holds = loadCell(&search, turn, slot, needsBias ? levelOf(from, 0) : LATER,
                         (START >> (int)SUBPIXEL_BITS) + cell, workItem(left + prepared->isNear),
                         shared) ||
                needsBias;
        if (needsBias) {
            setBias(&search, fractionOf(START).x, fractionOf(START).y);
        } else if (holds) {
            do
                left = takeStep(&search, level, rules) ? 0 : left - 1;
            while (left > 0 && isInCell(&search, level));
            left -= left > 1; // The step into the next cell counts twice.
        }
        needsBias = false;
    }
    *motion = starts ? (float2)(search.x, search.y) - fractionOf(START) : *motion;
    return holds;
}

INLINE Flow follow(Pyramid from, Pyramid to, float2 point, float2 guess, FlowRules rules, Run* runs,
                   __local Sums* shared)
{
    Flow flow = {guess, false, 0};
    float2 motion = onLevel(guess - point, rules.topLevel + 1);
    int turn = 0;
    NO_UNROLL
    for (int level = rules.topLevel; level >= 0; --level) {
        const int slot = (uint)level % TEAMS;
        const uint item = workItem(level + rules.iterations);
        if (level == rules.topLevel || slot == TEAMS - 1) {
            prepareLevel(from, to, level - slot + min((int)item / TEAM, slot), point, rules, item,
                         shared);
            turn = 0; // Either will do after a barrier, and the old one would take a register.
        }
        motion *= 2;
        flow.isFound = descend(&motion, &turn, slot, from, to, level, rules, shared);
    }
    flow.eigenvalue = shared->levels[0].isNear ? shared->levels[0].earlier.eigenvalue : 0;
    flow.at = point + motion;
    flow.isFound = flow.isFound && touches(flow.at - windowCentre(), levelOf(to, 0));
    return flow;
}

// Returns the pixels of a run from loadAround, and 0 outside the window.
INLINE int8 pixelsOf(const Block* block, int n)
{
    const int2 place = placeOfRun(n, get_local_id(0));
    return convert_int8(as_uchar8(
        (uint2)(fourOf(&block->rows[1], 0, 1, place), fourOf(&block->rows[1], 1, 1, place))));
}

INLINE uint sumOf(int8 v)
{
    return v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7;
}

INLINE float residualOf(Flow* flow, Pyramid from, Pyramid to, float2 point, FlowRules rules,
                        Run* runs, __local Sums* shared)
{
    Block earlier[RUNS_EACH], later[RUNS_EACH];
    loadAround(earlier, levelOf(from, 0), startOn(levelOf(from, 0), 0, point), get_local_id(0));
    loadAround(later, levelOf(to, 0), startOn(levelOf(to, 0), 0, flow->at), get_local_id(0));
    uint sums[4];
    sums[0] = sums[1] = sums[2] = sums[3] = 0;
    UNROLL_RUNS
    for (int n = 0; n < RUNS_EACH; ++n) {
        const int8 i = pixelsOf(&earlier[n], n), j = pixelsOf(&later[n], n);
        sums[0] += sumOf(i), sums[1] += sumOf(i * i), sums[2] += sumOf(j), sums[3] += sumOf(j * j);
    }
    addUp(sums, 4, TEAM, &shared->totals);
    Total totals[4];
    totals[0] = sums[0], totals[1] = sums[1], totals[2] = sums[2], totals[3] = sums[3];
    const Exposure exposure = exposureBetween(totals, totals + 2, WINDOW_PIXELS, rules);

    uint left = 0;
    UNROLL_RUNS
    for (int n = 0; n < RUNS_EACH; ++n)
        left += sumOf(as_int8(abs(exposure.gain * pixelsOf(&later[n], n) + exposure.offset -
                                  (int)RESIDUAL_ONE * pixelsOf(&earlier[n], n))));
    addUp(&left, 1, TEAM, &shared->totals);
    // Each place outside the window has added the offset alone.
    left -= (RUNS_EACH * TEAM * FLOW_RUN - WINDOW_PIXELS) * abs(exposure.offset);
    return flow->isFound ? (float)left * rules.perPixel * (1.0f / RESIDUAL_ONE) : 0;
}
