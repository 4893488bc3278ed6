// SPDX-License-Identifier: Apache-2.0
// Maps any position, however far outside, into the image as BORDER_REFLECT_101 does.
#include "lib/image.cl"

// An iterator over the columns or the rows of the reflected image.
typedef struct {
    int phase, period;
} Mirror;

INLINE Mirror mirrorFrom(int position, int length)
{
    const int period = max(2 * length - 2, 1);
    int phase = position < 0 ? position + period : position;
    if (!isInside(phase, period))
        phase = (phase % period + period) % period;
    const Mirror mirror = {phase, period};
    return mirror;
}

INLINE int takeMirrored(Mirror* mirror)
{
    const int phase = mirror->phase;
    mirror->phase = phase + 1 < mirror->period ? phase + 1 : 0;
    return min(phase, mirror->period - phase);
}
