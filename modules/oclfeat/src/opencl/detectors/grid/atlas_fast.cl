// SPDX-License-Identifier: Apache-2.0
// FAST in an atlas in local memory, in two steps: a cheap test of every pixel, which most fail, and
// the score of one that has passed.
#include "lib/pairs.cl"
#include "lib/source.cl"
#include "shared/grid.h"

typedef JOIN(TYPE_OF(SRC_DEPTH), 4) Quad;
#define ATLAS_QUADS (ATLAS_COLS / 4)

// A Level holds a pixel and its complement, so that one search finds both bright and dark arcs.
#if HAS_PAIRS

typedef uint Level;
#define pick pickInPairs

INLINE Level levelOf(uint pixel)
{
    return pixel * 0xffff0001u + 0xffff0000u;
}

INLINE int higherOf(Level level)
{
    return max(level & 0xffffu, level >> 16);
}

#else

typedef int2 Level;

INLINE Level pick(bool lower, Level a, Level b)
{
    return lower ? min(a, b) : max(a, b);
}

// Uses the complement (NO_NEGATION).
INLINE Level levelOf(int pixel)
{
    return (int2)(pixel, pixel ^ 0xffff);
}

INLINE int higherOf(Level level)
{
    return max(level.x, level.y);
}

#endif

#include "detectors/arc.cl"

// Returns how far the best arc's level is from the centre pixel's: OpenCV's score plus 1.
INLINE int contrastAt(__local const Src* pixel)
{
    Level ring[16];
    UNROLL
    for (int n = 0; n < 16; ++n)
        ring[n] = levelOf(pixel[ringRow(n) * ATLAS_COLS + ringCol(n)]);
    const Level centre = levelOf(*pixel);
    return higherOf(bestArc(ring, centre, true) - centre);
}

// Every arc contains one of any two opposite pixels, so four such pairs bound the contrast. `at(n)`
// is pixel n of the ring, in a type that `lower` and `higher` accept.
#define EITHER(at, higher, n) higher(at(n), at((n) + 8))
#define ARC_BOUND(at, lower, higher)                                                               \
    lower(lower(lower(EITHER(at, higher, 0), EITHER(at, higher, 2)), EITHER(at, higher, 4)),       \
          EITHER(at, higher, 6))

// likelyCorners returns a mask in which bit 4 r + c is pixel c of row r of the strip. The bit is
// set for every pixel whose contrast exceeds the threshold, and for some others.
#if HAS_PAIRS && SRC_DEPTH == DEPTH_8U

// Returns pixels c and c + 2 of row r as the high bytes of a pair. The low bytes change a
// difference by less than one grey level.
INLINE uint pairAt(__local const Quad* strip, int r, int c)
{
    __local const uint* words = (__local const uint*)strip + r * ATLAS_QUADS + (c + 3) / 4 - 1;
    return (c + 3) % 4 == 0 ? words[0] : shiftBytes(words[0], words[1], (c + 3) % 4);
}

#define PAIR_AT(n) pairAt(strip, r + ringRow(n), c + ringCol(n))
#define LOWER(a, b) pick(true, a, b)
#define HIGHER(a, b) pick(false, a, b)

INLINE uint likelyCorners(__local const Quad* strip, int threshold)
{
    const uint limit = threshold * 0x01000100u;
    uint bits = 0;
    UNROLL
    for (int r = 0; r < ROLLED(TESTED_ROWS); ++r) {
        UNROLL
        for (int c = 0; c < 2; ++c) {
            const uint centre = pairAt(strip, r, c);
            const uint brighter = HIGHER(ARC_BOUND(PAIR_AT, LOWER, HIGHER), centre) - centre;
            const uint darker = centre - LOWER(ARC_BOUND(PAIR_AT, HIGHER, LOWER), centre);
            const uint excess = HIGHER(HIGHER(brighter, darker), limit) - limit;
            bits += LOWER(excess, 0x00010001u) << (4 * r + c);
        }
    }
    return (bits | bits >> 14) & 0xffffu;
}

#else

typedef JOIN(TYPE_OF(SRC_DEPTH), 16) Block;

// Returns the 16 pixels that lie at offset (c, r) from those of the strip.
INLINE Block blockAt(__local const Quad* strip, int r, int c)
{
    __local const Src* first = (__local const Src*)strip + r * ATLAS_COLS + c;
    Src pixels[16];
    UNROLL
    for (int row = 0; row < TESTED_ROWS; ++row)
        vstore4(vload4(row * ATLAS_QUADS, first), row, pixels);
    return vload16(0, pixels);
}

#define BLOCK_AT(n) blockAt(strip, ringRow(n), ringCol(n))

INLINE uint likelyCorners(__local const Quad* strip, int threshold)
{
    const Block centre = blockAt(strip, 0, 0);
    const Block brighter = max(ARC_BOUND(BLOCK_AT, min, max), centre) - centre;
    const Block darker = centre - min(ARC_BOUND(BLOCK_AT, max, min), centre);
    const short16 bits =
        convert_short16(max(brighter, darker) > (Block)((Src)threshold)) &
        (short16)(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, -32768);
    const ulong4 words = as_ulong4(bits);
    const ulong wide = words.x | words.y | words.z | words.w;
    const uint word = (uint)(wide | wide >> 32);
    return (word | word >> 16) & 0xffffu;
}

#endif
