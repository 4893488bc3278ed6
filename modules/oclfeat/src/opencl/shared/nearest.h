// SPDX-License-Identifier: Apache-2.0
// What the Hamming search kernels and the host agree on.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The two nearest rows to a descriptor. Each has the distance in its high word and the row in its
// low word, so smaller is better. All bits are set if none was found.
struct Nearest {
    Bits64 first, second;
};
SHARED_STRUCT(Nearest, 16);

// One launch of a search, which finds for each row of the set `from` its nearest rows in the set
// `among`. That set is split into `slices`, and each row of `from` has one result per slice.
struct Search {
    int firstResult;     // The number of the first row of `from`, counted through all sets.
    unsigned firstIndex; // The number of the first row of `among`, counted through all sets.
    int begin, end;      // The rows of `among` that this launch covers.
    int slices;
    int continues; // Whether to merge with the results of earlier launches.
    int together;  // Rows of `from` per group; a power of two.
    // A pair's byte in the mask is maskOffset + fromRow * fromStep + amongRow * amongStep.
    int maskOffset, fromStep, amongStep;
};
SHARED_STRUCT(Search, 40);

SHARED_END
