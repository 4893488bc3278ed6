// SPDX-License-Identifier: Apache-2.0
// Tracks a list of corners forwards and back again, for FeatureTracker. A group takes a corner.
#include "flow/follow.cl"
#include "lib/points.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"

INLINE bool isAllowed(float2 at, Image image, Image mask)
{
    if (!(at.x >= 0 && at.y >= 0 && at.x <= image.cols - 1 && at.y <= image.rows - 1))
        return false;
    return LOAD_IF(mask.data, ROW(uchar, mask, (int)rint(at.y)) + (int)rint(at.x), 1);
}

// Each corner's result has trackKey(its index), or is a gap if it was lost. The results form the
// list `to`, or with `appends` follow its first from->count entries. Guesses with NaN are ignored.
__kernel void followChecked(__global uchar* earlierBuffer, __global uchar* laterBuffer,
                            Layout frame, FlowRules rules, Reach roundTrip, IMAGE_PARAMETER(mask),
                            IMAGE_PARAMETER(guesses), __global const ListHeader* from,
                            __global ListHeader* to, int appends, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Sums sums;
    Run runs[RUNS_EACH];
    const int index = groupIndex(), count = inputsComplete ? from->count : 0;
    if (get_global_id(0) == 0 && !appends) {
        to->count = count;
        to->needed = 0;
    }

    // A group past the count tracks nothing, and reads the first entry in place of its own.
    bool holds = index < count;
    const Corner corner = ENTRIES(const Corner, from)[holds ? index : 0];
    const float2 start = (float2)(corner.x, corner.y);
    const float2 given = rules.hasGuesses ? loadPoint(IMAGE(guesses), holds ? index : 0) : start;
    const float2 guess = holds && (isnan(given.x) || isnan(given.y)) ? start : given;
    const Surroundings none = {0};
    float2 there = start;
    // A loop, so that the program has one copy of follow().
    NO_UNROLL
    for (int isBack = 0; isBack <= !roundTrip.isUnlimited && holds; ++isBack) {
        __global uchar* source = isBack ? laterBuffer : earlierBuffer;
        __global uchar* target = isBack ? earlierBuffer : laterBuffer;
        const Flow flow = follow(makePyramid(makeImage(source, frame), source, none),
                                 makePyramid(makeImage(target, frame), target, none), there,
                                 isBack ? there - (guess - start) : guess, rules, runs, &sums);
        there = isBack ? there : flow.at;
        holds = flow.isFound && (isBack ? isWithin(flow.at - start, roundTrip)
                                        : isAllowed(there, makeImage(target, frame), IMAGE(mask)));
    }
    if (get_local_id(0) == 0 && index < count) {
        const Corner result = {holds ? trackKey(index) : 0, holds ? there.x : 0,
                               holds ? there.y : 0};
        ENTRIES(Corner, to)[(appends ? count : 0) + index] = result;
    }
    SIGNAL_COMPLETION_IN(to);
}
