// SPDX-License-Identifier: Apache-2.0
// A level's range of slots in the result of levelQuotas, one for each corner that it may keep. A
// group takes a level, writes its corners in any order, and fills the other slots with gaps.
#include "shared/corner.h"
#include "shared/grid.h"
#include "shared/list.h"

typedef struct {
    int first, count;
} Share;

// Returns the slots of a level, beside so many tracked points.
INLINE Share shareFor(ShareRules rules, int own, int corners, int tracked)
{
    const int total = clamp(rules.enough - tracked, 0, rules.maxFeatures);
    Share share; // NO_TABLES
    share.first = share.count = 0;
    for (int level = 0; level <= own; ++level) {
        share.first += share.count;
        share.count = min(shareOf(rules.shares, total, level), corners);
    }
    return share;
}

INLINE void closeShare(__global ListHeader* list, Share share, int filled, bool isLast)
{
    NO_UNROLL
    for (int slot = share.first + filled + get_local_id(0); slot < share.first + share.count;
         slot += get_local_size(0))
        ENTRIES(Corner, list)[slot] = gapAt(slot);
    if (get_local_id(0) == 0 && isLast) {
        const ListHeader header = {share.first + share.count, 0};
        *list = header;
    }
}
