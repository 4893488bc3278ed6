// SPDX-License-Identifier: Apache-2.0
// Finds FeatureTracker's tracks in the right image. A group takes one start of a track.
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"
#include "shared/stereo.h"
#include "tracker/round_trip.cl"

typedef struct {
    uint block[SEARCH_SIDE][BLOCK_WORDS]; // The left image's.
    ulong best[GROUP];
} Matches;

INLINE void loadBlockRow(BlockRow* row, Image image, int2 centre, int r)
{
    loadBlock(row, SEARCH_SIDE, 1, image, centre + (int2)(0, r) - SEARCH_SIDE / 2);
    row->words[BLOCK_WORDS - 1] &= ~0u >> 8 * (BLOCK_COLS - SEARCH_SIDE);
}

INLINE float scoreAt(Image right, int2 centre, __local const Matches* matches)
{
    uint sumI = 0, sumJ = 0, sumIJ = 0, sumJJ = 0;
    NO_UNROLL
    for (int r = 0; r < SEARCH_SIDE; ++r) {
        BlockRow row;
        loadBlockRow(&row, right, centre, r);
        UNROLL
        for (int w = 0; w < BLOCK_WORDS; ++w) {
            sumI = addByteProducts(sumI, matches->block[r][w], 0x01010101u);
            sumJ = addByteProducts(sumJ, row.words[w], 0x01010101u);
            sumIJ = addByteProducts(sumIJ, row.words[w], matches->block[r][w]);
            sumJJ = addByteProducts(sumJJ, row.words[w], row.words[w]);
        }
    }
    return matchScore(sumI, sumJ, sumIJ, sumJJ);
}

// Finds the least disparity below `count` at which the right image, leftwards from `first`,
// correlates best with the left one at `centre`, and returns its matchKey. With a count of 0 it
// only passes the barriers (FEW_BARRIERS).
INLINE ulong bestMatch(Image left, int2 centre, Image right, int2 first, int count,
                       __local Matches* matches)
{
    NO_UNROLL
    for (int r = get_local_id(0); count > 0 && r < SEARCH_SIDE; r += GROUP) {
        BlockRow row;
        loadBlockRow(&row, left, centre, r);
        UNROLL
        for (int w = 0; w < BLOCK_WORDS; ++w)
            matches->block[r][w] = row.words[w];
    }
    LOCAL_BARRIER(GROUP);
    ulong best = 0;
    NO_UNROLL
    for (int n = get_local_id(0); n < count; n += GROUP)
        best = max(best, matchKey(as_uint(scoreAt(right, first - (int2)(n, 0), matches)), n));
    matches->best[get_local_id(0)] = best;
    LOCAL_BARRIER(GROUP);
    UNROLL_BY_FOUR
    for (int i = 0; i < min(count, GROUP); ++i)
        best = max(best, matches->best[i]);
    return best;
}

INLINE float2 pointOf(__global const ListHeader* tracks, int index, bool exists)
{
    const Corner track = ENTRIES(const Corner, tracks)[exists ? index : 0];
    return exists ? (float2)(track.x, track.y) : 0;
}

// Writes the matches after the list's entries, track by track. Each has a matchKey of its score on
// level 0 and its start, or is a gap.
__kernel void matchStereo(__global uchar* left, __global uchar* right, Layout frame,
                          FlowRules flowRules, Reach tolerance, StereoRules rules,
                          __global ListHeader* tracks, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Scratch scratch;
    __local Matches matches;
    const int index = GROUP_INDEX() >> rules.starts - 1, count = inputsComplete ? tracks->count : 0;
    const int start = rules.firstStart + (GROUP_INDEX() & rules.starts - 1);
    const bool exists = index < count, searches = exists && start == START_FROM_SEARCH;
    // With few registers the point is read twice, and no address is held in between.
    const uint zero = FEW_REGISTERS ? OPAQUE_ZERO(count) : 0;
    float2 point = pointOf(tracks + zero, index + zero, exists);
    const Pyramid lefts = pyramidIn(left, frame), rights = pyramidIn(right, frame);

    const int2 centre = convert_int2_rte(onLevel(point, rules.level));
    const ulong found =
        bestMatch(levelOf(lefts, rules.level).own, centre, levelOf(rights, rules.level).own, centre,
                  searches ? min(rules.maxDisparity, centre.x) + 1 : 0, &matches + zero);
    float2 end = point - (float2)(searches ? numberIn(found) << rules.level : 0, 0);
    flowRules.topLevel = searches ? rules.level : flowRules.topLevel;
    Image noMask;
    noMask.data = 0;
    noMask.offset = noMask.step = noMask.cols = 0;
    bool holds = followBothWays(exists, &end, point, left, right, frame, noMask, flowRules,
                                tolerance, &scratch);
    point = FEW_REGISTERS ? pointOf(tracks, index, exists) : point;
    holds = holds && isPlausible(end.x - point.x, end.y - point.y, rules);
    end = holds ? end : 0;
    const ulong key = bestMatch(lefts.first, convert_int2_rte(point), rights.first,
                                convert_int2_rte(end), holds, &matches);
    if (get_local_id(0) == 0 && exists) {
        const Corner result = {holds ? key - start : 0, end.x, end.y};
        ENTRIES(Corner, tracks)[count + GROUP_INDEX()] = result;
    }
    SIGNAL_COMPLETION_IN(tracks);
}
