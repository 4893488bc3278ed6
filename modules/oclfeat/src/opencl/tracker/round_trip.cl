// SPDX-License-Identifier: Apache-2.0
// Follows a point into another frame and back again, by one group.
#include "flow/follow.cl"
#include "flow/reach.cl"
#include "lib/points.cl"
#include "lib/totals.cl"

// The stages of a tracker's kernel use this one after another, with a barrier between them.
typedef union {
    Sums sums;
    Totals totals;
} Scratch;

// An absent mask has no columns.
INLINE bool isAllowed(float2 at, Image frame, Image mask)
{
    const bool isIn = at.x >= 0 && at.y >= 0 && at.x <= frame.cols - 1 && at.y <= frame.rows - 1;
    return LOAD_IF(isIn && mask.cols > 0, ROW(uchar, mask, (int)rint(at.y)) + (int)rint(at.x),
                   frame.data, (int)isIn);
}

INLINE Pyramid pyramidIn(__global uchar* levels, Layout frame)
{
    const Surroundings none = {frame.cols, frame.rows, 0, 0};
    return makePyramid(makeImage(levels, frame), levels, none);
}

// Moves `end` from a guess to where the point went. Returns false unless `holds`, or if it was
// lost, is not allowed there, or does not come back within `tolerance`.
INLINE bool followBothWays(bool holds, float2* end, float2 start, __global uchar* earlier,
                           __global uchar* later, Layout frame, Image mask, FlowRules rules,
                           Reach tolerance, __local Scratch* scratch)
{
    Run runs[RUNS_EACH];
    // `other` is the guess on the way out, and the start on the way back.
    float2 point = start, guess = *end, other = guess;
    // A loop, so that the program has one copy of follow().
    NO_UNROLL
    for (bool isBack = false, goesOn = holds; goesOn; isBack = true) {
        const Flow flow = follow(pyramidIn(isBack ? later : earlier, frame),
                                 pyramidIn(isBack ? earlier : later, frame), point, guess, rules,
                                 runs, &scratch->sums);
        holds = flow.isFound && (isBack ? isWithin(flow.at - other, tolerance)
                                        : isAllowed(flow.at, makeImage(later, frame), mask));
        goesOn = holds && !isBack && !tolerance.isUnlimited;
        guess = flow.at - (other - point);
        other = point;
        point = isBack ? point : flow.at;
    }
    *end = point;
    return holds;
}
