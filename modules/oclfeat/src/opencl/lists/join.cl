// SPDX-License-Identifier: Apache-2.0
// Joins two lists of corners.
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"

// Writes all of `first` to `to`, then as much of `second` as keeps the count within `limit`.
// Corners from `second` get the key of a gap.
__kernel void join(__global const ListHeader* first, __global const ListHeader* second, int limit,
                   __global ListHeader* to, COMPLETION_PARAMETER)
{
    const int index = get_global_id(0), own = first->count;
    const int count = INPUTS_COMPLETE() ? max(own, min(own + second->count, limit)) : 0;
    if (index < count) {
        Corner corner = index < own ? ENTRIES(const Corner, first)[index]
                                    : ENTRIES(const Corner, second)[index - own];
        corner.key = index < own ? corner.key : 0;
        ENTRIES(Corner, to)[index] = corner;
    }
    if (index == 0) {
        to->count = count;
        to->needed = second->needed;
    }
    SIGNAL_COMPLETION_IN(to);
}
