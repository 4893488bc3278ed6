// SPDX-License-Identifier: Apache-2.0
// calcOpticalFlowPyrLK. A group takes a point.
#include "flow/follow.cl"
#include "lib/points.cl"
#include "shared/completion.h"
#include "shared/list.h"

// `header` is the list header of the results that go to the host, if any does. NULL_IF_ABSENT in
// place of `hasHeader` makes NVIDIA's code 15% slower.
__kernel void followPoints(PYRAMID_PARAMETER(earlier), PYRAMID_PARAMETER(later), FlowRules rules,
                           int errorKind, IMAGE_PARAMETER(starts), IMAGE_PARAMETER(guesses),
                           IMAGE_PARAMETER(ends), IMAGE_PARAMETER(status), IMAGE_PARAMETER(errors),
                           __global ListHeader* header, int hasHeader, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Sums sums;
    Run runs[RUNS_EACH];
    const int index = GROUP_INDEX();
    const float2 start = loadPoint(IMAGE(starts), index);
    const float2 guess = rules.hasGuesses ? loadPoint(IMAGE(guesses), index) : start;
    Flow flow = follow(PYRAMID(earlier), PYRAMID(later), start, guess, rules, runs, &sums);
    if (NORMALIZED && !(isfinite(flow.at.x) && isfinite(flow.at.y)))
        flow.at = guess;
    // Devices differ in the bits of a computed NaN, so pass on the guess's own.
    flow.at = select(flow.at, guess, isnan(guess));

    float error = flow.eigenvalue;
    if (errorKind == ERROR_RESIDUAL)
        error = residualOf(&flow, PYRAMID(earlier), PYRAMID(later), start, rules, runs, &sums);

    if (get_local_id(0) == 0 && inputsComplete) { // `ends` may overwrite `guesses`.
        storePoint(flow.at, IMAGE(ends), index);
        *ROW(uchar, IMAGE(status), index) = flow.isFound;
        if (errorKind != ERROR_NONE)
            *ROW(float, IMAGE(errors), index) = error;
    }
    if (SIGNAL_COMPLETION() && hasHeader)
        header->sequence = completion.sequence;
}
