// SPDX-License-Identifier: Apache-2.0
// Lists the best corners of each cell, in any order, from those of its parts. A group takes a cell.
//
// It finds the least key to keep by ranking the keys in local memory. While there are too many for
// that, a radix selection fixes the leading digits one by one and keeps the keys that have them.
#include "detectors/grid/tracks.cl"
#include "lib/group.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"

#define DIGIT_BITS 4
#define DIGITS (1 << DIGIT_BITS)
#define ROUNDS (64 / DIGIT_BITS)
#define RANKED_KEYS 256

// Work-items that go through one part's corners together.
#define LANES 16

typedef struct {
    __global const PartResult* results;
    __global const Corner* slots;
    GridParts parts;
    bool hasStrong;
} Cell;

INLINE int countIn(Cell cell, int part)
{
    const PartResult result = cell.results[part];
    return cell.hasStrong && !result.isStrong ? 0 : result.count;
}

// Loops over this work-item's share of the cell's corners. Each is cell.slots[slot].
#define FOR_EACH_SLOT(slot, cell)                                                                  \
    NO_UNROLL                                                                                      \
    for (uint item = get_local_id(0); item < LANES * cell.parts.perCell;                           \
         item += get_local_size(0))                                                                \
        NO_UNROLL                                                                                  \
    for (int first = item / LANES * cell.parts.slots, slot = first + item % LANES,                 \
             end = first + countIn(cell, item / LANES);                                            \
         slot < end; slot += LANES)

typedef struct {
    int count;
    int byDigit[DIGITS];
} Round;

// `list` must start empty.
__kernel void applyQuotas(__global const ListHeader* found, __global const PartResult* results,
                          __global const int* occupied, GridRules rules, __global ListHeader* list,
                          COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(occupied);
    if (!INPUTS_COMPLETE())
        rules.parts.perCell = 0;
    __local Round rounds[ROUNDS];
    __local ulong keys[RANKED_KEYS], least;
    __local int strongParts;
    const int me = get_local_id(0), size = get_local_size(0);
    const int firstPart = get_group_id(0) * rules.parts.perCell;
    Cell cell = {results + firstPart, ENTRIES(const Corner, found) + firstPart * rules.parts.slots,
                 rules.parts, false};
    // At least 1 is safe, because a cell without room has no corners.
    int room = max(roomIn(get_group_id(0), occupied, rules, progress), 1);
    NO_UNROLL
    for (int i = me; i < (int)(sizeof rounds / sizeof(int)); i += size)
        ((__local int*)rounds)[i] = 0;
    if (me == 0) {
        strongParts = 0;
        least = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    NO_UNROLL
    for (int part = me; part < rules.parts.perCell; part += size)
        if (cell.results[part].isStrong)
            atomic_inc(&strongParts);
    barrier(CLK_LOCAL_MEM_FENCE);

    cell.hasStrong = strongParts > 0;
    ulong settled = 0;
    int shift = 64, count;
    bool areTooMany;
    do {
        shift -= DIGIT_BITS;
        __local Round* now = &rounds[shift / DIGIT_BITS];
        FOR_EACH_SLOT (slot, cell) {
            const ulong key = cell.slots[slot].key, digit = (key ^ settled) >> shift;
            if (digit >= DIGITS)
                continue;
            atomic_inc(&now->byDigit[digit]);
            const int place = atomic_inc(&now->count);
            if (place < RANKED_KEYS)
                keys[place] = key;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        count = now->count;
        areTooMany = count > max(room, RANKED_KEYS);
        if (areTooMany) {
            int digit = DIGITS - 1;
            for (; now->byDigit[digit] < room; --digit)
                room -= now->byDigit[digit];
            settled |= (ulong)digit << shift;
        }
    } while (areTooMany);

    NO_UNROLL
    for (int i = me; count > room && i < count; i += size)
        if (rankAmong(keys[i], keys, count) == room - 1)
            least = keys[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_SLOT (slot, cell) {
        if (cell.slots[slot].key >= max(least, settled))
            ENTRIES(Corner, list)[atomic_inc(&list->count)] = cell.slots[slot];
    }
    SIGNAL_COMPLETION();
}
