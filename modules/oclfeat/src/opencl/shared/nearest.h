// SPDX-License-Identifier: Apache-2.0
// The two nearest rows to a descriptor.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// Each has the distance in its high word and the row in its low one, so the less is the better. One
// that was not found has all bits set.
struct Nearest {
    Bits64 first, second;
};
SHARED_STRUCT(Nearest, 16);

// One launch's part of a search. Each row of the set that is searched from has `slices` results,
// one for each slice of the rows that are searched among.
struct Search {
    int firstResult;     // The number of the first row that is searched from.
    unsigned firstIndex; // And of the first that is searched among.
    int begin, end;      // Those of the latter that this launch takes.
    int slices;
    int continues; // The results so far count.
    int together;  // Rows that a group searches from; a power of two.
    // A pair's place in the mask is the offset plus these steps for each of its two rows.
    int maskOffset, fromStep, amongStep;
};
SHARED_STRUCT(Search, 40);

SHARED_END
