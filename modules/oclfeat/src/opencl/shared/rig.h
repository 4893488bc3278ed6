// SPDX-License-Identifier: Apache-2.0
// The table through which one launch serves many cameras; see device/rig.hpp.
//
// It is an array of 64-bit words with a *record* for each camera of each launch: a CameraRange, and
// then the camera's arguments in their order, each in whole words. A pointer's word is its offset
// in bytes from the launch's pointer, or else odd: NO_BUFFER or an imageWord.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

enum {
    NO_BUFFER = 1,
    // An IMAGE_PARAMETER may be one of so many UMats, which the launch has as further parameters.
    MAX_RIG_IMAGES = 8
};

SHARED_FUNCTION unsigned imageWord(unsigned index)
{
    return 2 * index + 3;
}

// The launch that a camera would have by itself.
struct CameraRange {
    unsigned firstGroup; // The number of groups that the cameras before it have.
    unsigned groupsAcross, groupsDown;
    unsigned left, top; // The global offset.
    unsigned unused;
};
SHARED_STRUCT(CameraRange, 24);

struct RigLaunch {
    unsigned firstWord; // Of the first camera's record.
    unsigned recordWords;
    unsigned cameras;
    unsigned baseSequence; // What the records' sequence numbers count from.
};
SHARED_STRUCT(RigLaunch, 16);

SHARED_END
