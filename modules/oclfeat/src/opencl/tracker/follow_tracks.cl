// SPDX-License-Identifier: Apache-2.0
// Follows FeatureTracker's tracks into the next frame. A group takes a track.
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"
#include "tracker/anchor.cl"
#include "tracker/round_trip.cl"

PARAMETER(HAS_ANCHORS);

// Each track's result has a trackKey with its index, or is a gap if it was lost. Its anchor is
// read at the index in its old key, and written at its own. Guesses with NaN are ignored.
__kernel void followTracks(__global uchar* earlier, __global uchar* later, Layout frame,
                           FlowRules rules, Reach tolerance, IMAGE_PARAMETER(mask),
                           IMAGE_PARAMETER(guesses), __global const ListHeader* from,
                           __global ListHeader* to, __global const Anchor* anchors,
                           __global Anchor* nextAnchors, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Scratch scratch;
    __local Anchor anchor;
    __local Alignment alignment;
    const int index = GROUP_INDEX(), count = inputsComplete ? from->count : 0;
    if (get_global_id(0) == 0) {
        to->count = count;
        to->needed = 0;
    }

    // A group past the count tracks nothing, and reads the first entry in place of its own.
    bool holds = index < count;
    const Corner track = ENTRIES(const Corner, from)[holds ? index : 0];
    const float2 start = (float2)(track.x, track.y);
    const float2 given = rules.hasGuesses ? loadPoint(IMAGE(guesses), holds ? index : 0) : start;
    float2 end = holds && (isnan(given.x) || isnan(given.y)) ? start : given;
    holds = followBothWays(holds, &end, start, earlier, later, frame, IMAGE(mask), rules, tolerance,
                           &scratch);
    float quality = 1;
    if (HAS_ANCHORS) {
        // With few registers the track is read again, not held.
        const int again = (holds ? index : 0) + OPAQUE_ZERO(index);
        const Corner old = FEW_REGISTERS ? ENTRIES(const Corner, from)[again] : track;
        quality = alignToAnchor(holds, &end, (float2)(old.x, old.y), makeImage(earlier, frame),
                                makeImage(later, frame),
                                !holds || isGap(old) ? 0 : anchors + previousIndexIn(old),
                                nextAnchors + index, &anchor, &alignment, &scratch.totals);
        holds = holds && isAllowed(end, makeImage(later, frame), IMAGE(mask));
    }
    if (get_local_id(0) == 0 && index < count) {
        const Corner result = {holds ? trackKey(index, as_uint(quality)) : 0, holds ? end.x : 0,
                               holds ? end.y : 0};
        ENTRIES(Corner, to)[index] = result;
    }
    SIGNAL_COMPLETION_IN(to);
}
