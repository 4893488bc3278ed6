// SPDX-License-Identifier: Apache-2.0
// The core of FAST's score: the best arc on the ring of 16 pixels around a centre.
//
// The includer defines a type Level for grey levels, and pick(lower, a, b), which returns the lower
// or the higher. It may define PICK_PIXELS, a pick for two pixels of the ring, where the bright and
// the dark search between them need both results.

PARAMETER(ARC); // The arc's length, from 9 to 12.

#ifndef PICK_PIXELS
#define PICK_PIXELS pick
#endif

// The offset of ring pixel n from the centre (NO_TABLES).
INLINE int ringCol(int n)
{
    const int size = n % 8 < 3 ? n % 8 : n % 8 > 5 ? 8 - n % 8 : 3;
    return n % 16 < 8 ? size : -size;
}

INLINE int ringRow(int n)
{
    return ringCol(n + 4);
}

// With `bright`, returns the highest level that a whole arc reaches; otherwise the lowest that a
// whole arc stays under. It returns the centre's level if no arc does better.
//
// To save comparisons, it uses that the arcs from ring[2n - 1] and ring[2n] differ only in their
// ends, and that two consecutive values of n share six pixels.
INLINE Level bestArc(const Level* ring, Level centre, bool bright)
{
    Level twos[8];
    UNROLL
    for (int n = 0; n < 8; ++n)
        twos[n] = PICK_PIXELS(bright, ring[2 * n], ring[2 * n + 1]);
    Level best = centre;
    UNROLL
    for (int n = 0; n < 8; ++n) {
        const int odd = n | 1;
        const Level six =
            pick(bright, pick(bright, twos[odd], twos[(odd + 1) % 8]), twos[(odd + 2) % 8]);
        Level shared = pick(bright, six, twos[n == odd ? (n + 3) % 8 : n]);
        if (ARC >= 11)
            shared = pick(bright, shared, twos[(n + 4) % 8]);
        if (ARC % 2 == 0)
            shared = pick(bright, shared, ring[(2 * n + ARC - 2) % 16]);
        const Level end =
            PICK_PIXELS(!bright, ring[(2 * n + 15) % 16], ring[(2 * n + ARC - 1) % 16]);
        best = pick(!bright, best, pick(bright, shared, end));
    }
    return best;
}
