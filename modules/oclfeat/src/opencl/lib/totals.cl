// SPDX-License-Identifier: Apache-2.0
// Adds up integers over a one-dimensional group, several sums at once.

PARAMETER(GROUP); // Work-items in the group.

#define MAX_TOTALS 12
#define LANES_PER_PART (HAS_WARP_SUM && GROUP >= WARP_SIZE ? WARP_SIZE : 1)
#define PARTS (GROUP / LANES_PER_PART)

typedef struct {
    uint parts[MAX_TOTALS][PARTS | 1]; // The odd length puts the rows in different banks.
    uint totals[DIV_UP(GROUP, 32)][MAX_TOTALS];
} Totals;

// Replaces each of `count` values by its sum over a *team*: `size` work-items in a row, which are
// the whole group or a multiple of 32. Both numbers are constants. The whole group must call it.
INLINE void addUp(uint* values, int count, int size, __local Totals* shared)
{
    const uint me = get_local_id(0), team = me / size, parts = size / LANES_PER_PART;
    UNROLL
    for (int i = 0; i < MAX_TOTALS; ++i) {
        if (i < count && LANES_PER_PART > 1)
            values[i] = warpSum(values[i]);
        if (i < count && parts > 1)
            shared->parts[i][me / LANES_PER_PART] = values[i];
    }
    if (parts > 1) {
        LOCAL_BARRIER(GROUP);
        NO_UNROLL
        for (uint i = me % size; i < count; i += size) {
            uint total = 0;
            UNROLL_BY_FOUR
            for (int part = 0; part < parts; ++part)
                total += shared->parts[i][team * parts + part];
            shared->totals[team][i] = total;
        }
        LOCAL_BARRIER(GROUP);
        UNROLL
        for (int i = 0; i < MAX_TOTALS; ++i)
            if (i < count)
                values[i] = shared->totals[team][i];
    }
}
