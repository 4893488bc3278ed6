// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule in parallel, among the points of one group, one per work-item.
//
// A point wins once every earlier point near it has lost, and loses once one of them has won. That
// gives the same answer as visiting the points one by one.
//
// The includer defines isNear(a, b, distance).
#include "lib/group.cl"
#include "shared/distance.h"

#define WORDS (MAX_GROUP / 32)
#define STRIPES 64
typedef char DecideNamesEightWords[WORDS == 8 ? 1 : -1];

// Each set has one bit per point. Both axes are cut into *stripes* as wide as the distance, and
// numbered modulo STRIPES. Points can be near only if their stripes are adjacent on both axes.
typedef struct {
    uint inStripes[2][WORDS][STRIPES];
    float2 points[MAX_GROUP]; // A point that has lost is moved far above the image.
    uint undecided[WORDS], lost[WORDS];
} Contest;

INLINE uint bitsBefore(int me, int word)
{
    return word < me / 32 ? ~0u : word == me / 32 ? (1u << me % 32) - 1 : 0;
}

INLINE bool hasWon(__local const Contest* contest, uint point)
{
    return !(contest->lost[point / 32] >> point % 32 & 1);
}

INLINE int winnersBefore(__local const Contest* contest, int point)
{
    int count = point;
    UNROLL
    for (int w = 0; w < WORDS; ++w)
        count -= popcount(contest->lost[w] & bitsBefore(point, w));
    return count;
}

// Resets the contest. A barrier must follow, and another after the points have been written.
INLINE void openContest(__local Contest* contest)
{
    for (int w = get_local_id(0); w < WORDS; w += get_local_size(0))
        contest->undecided[w] = contest->lost[w] = 0;
    for (int i = get_local_id(0); get_local_size(0) > 1 && i < 2 * STRIPES * WORDS;
         i += get_local_size(0))
        ((__local uint*)contest->inStripes)[i] = 0;
}

INLINE uint2 stripesOf(float2 at, int side)
{
    return convert_uint2(at) / (uint)side;
}

INLINE uint around(__local const uint* sets, uint stripe)
{
    return sets[(stripe - 1) % STRIPES] | sets[stripe % STRIPES] | sets[(stripe + 1) % STRIPES];
}

// Returns the bits of `suspects`, word w of a set, whose points are too close to this work-item's.
INLINE uint rivalsAmong(uint suspects, int w, __local const float2* points, Distance distance)
{
    uint rivals = 0;
    while (suspects) {
        const int b = takeBit(&suspects);
        const float2 at = points[get_local_id(0)], other = points[32 * w + b];
        rivals |= (uint)isNear(at, other, distance) << b;
    }
    return rivals;
}

// Decides which points win. Every work-item must call it, and it ends with a barrier. `side` must
// be at least the distance.
INLINE void decide(__local Contest* contest, int points, Distance distance, int side)
{
    const int me = get_local_id(0);
    const uint myBit = 1u << me % 32;
    const bool contends = me < points && points > 1;
    const uint2 stripes = stripesOf(contends ? contest->points[me] : (float2)(0), side);
    if (contends) {
        atomic_or(&contest->inStripes[0][me / 32][stripes.x % STRIPES], myBit);
        atomic_or(&contest->inStripes[1][me / 32][stripes.y % STRIPES], myBit);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint rivals[WORDS];
    UNROLL
    for (int w = 0; w < WORDS; ++w)
        rivals[w] = contends ? around(contest->inStripes[0][w], stripes.x) &
                                   around(contest->inStripes[1][w], stripes.y) & bitsBefore(me, w)
                             : 0;

// The loop is written out (FLAT_LOOPS).
#define KEEP(w) (rivals[w] = rivalsAmong(rivals[w], w, contest->points, distance))
    bool isOpen = KEEP(0) | KEEP(1) | KEEP(2) | KEEP(3) | KEEP(4) | KEEP(5) | KEEP(6) | KEEP(7);
    if (isOpen)
        atomic_or(&contest->undecided[me / 32], myBit);

    uint anyUndecided;
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint winners = 0, awaited = 0;
        anyUndecided = 0;
        UNROLL
        for (int w = 0; w < WORDS; ++w) {
            winners |= rivals[w] & ~(contest->undecided[w] | contest->lost[w]);
            awaited |= rivals[w] & contest->undecided[w];
            anyUndecided |= contest->undecided[w];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (isOpen && (winners || !awaited)) {
            isOpen = false;
            atomic_and(&contest->undecided[me / 32], ~myBit);
            if (winners) {
                atomic_or(&contest->lost[me / 32], myBit);
                contest->points[me].y = -0x1p20f;
            }
        }
    } while (anyUndecided);
}
