// SPDX-License-Identifier: Apache-2.0
// Writes one row of a tile. The includer defines DST_DEPTH, DST_CN and STORE_LENGTH, a multiple of
// 4 elements by which work-items advance.
#include "lib/image.cl"
#include "lib/tile.cl"

typedef TYPE_OF(DST_DEPTH) Dst;
typedef JOIN(TYPE_OF(DST_DEPTH), 2) Dst2;
typedef JOIN(TYPE_OF(DST_DEPTH), 4) Dst4;
#define DST_BYTES BYTES_OF(DST_DEPTH)

// Rounds half to even and saturates. For a double result, the value must be 0 or a normal float.
INLINE Dst toDst(float value)
{
#if DST_DEPTH == DEPTH_32F
    return value;
#elif DST_DEPTH == DEPTH_64F
    const uint bits = as_uint(value), size = bits & 0x7fffffff;
    const uint high = (bits ^ size) | (size ? (size >> 3) + ((1023 - 127) << 20) : 0);
    return (ulong)high << 32 | bits << 29;
#elif IN_REGISTERS
    return JOIN(JOIN(convert_, TYPE_OF(DST_DEPTH)), _sat_rte)(value);
#else
    // This form vectorises: adding 1.5 * 2^23 rounds, and leaves the integer in the low bits.
    const float lowest = DST_DEPTH == DEPTH_16S ? -32768 : 0;
    const float highest = lowest + (DST_DEPTH == DEPTH_8U ? 255 : 65535);
    const float above = value > lowest ? value : lowest;
    return (Dst)as_int((above < highest ? above : highest) + 0x1.8p23f);
#endif
}

#if ALIGNED

INLINE uint packWord(const Dst* values, int word)
{
#if DST_DEPTH == DEPTH_32F
    return as_uint(values[word]);
#elif DST_BYTES == 8
    return values[word / 2] >> word % 2 * 32;
#elif DST_BYTES == 2
    return (uint)(ushort)values[2 * word] | (uint)(ushort)values[2 * word + 1] << 16;
#else
    return as_uint(
        (Dst4)(values[4 * word], values[4 * word + 1], values[4 * word + 2], values[4 * word + 3]));
#endif
}

INLINE void storeWhole(__global Dst* to, const Dst* values)
{
#define STORE_WORDS (STORE_LENGTH * DST_BYTES / 4)
    UNROLL
    for (int w = 0; w < STORE_WORDS; w += CHUNK_OF(STORE_WORDS)) {
#if CHUNK_OF(STORE_WORDS) == 4
        ((__global uint4*)to)[w / 4] = (uint4)(packWord(values, w), packWord(values, w + 1),
                                               packWord(values, w + 2), packWord(values, w + 3));
#elif CHUNK_OF(STORE_WORDS) == 2
        ((__global uint2*)to)[w / 2] = (uint2)(packWord(values, w), packWord(values, w + 1));
#else
        ((__global uint*)to)[w] = packWord(values, w);
#endif
    }
}

#elif IN_REGISTERS

// Stores each four elements in the widest pieces that the row's alignment allows.
INLINE void storeWhole(__global Dst* to, const Dst* values)
{
    const uint phase = (uint)(uintptr_t)to / DST_BYTES % 4;
    UNROLL
    for (int i = 0; i < STORE_LENGTH; i += 4) {
        const Dst4 four = (Dst4)(values[i], values[i + 1], values[i + 2], values[i + 3]);
        if (phase == 0) {
            *(__global Dst4*)(to + i) = four;
        } else if (phase == 2) {
            *(__global Dst2*)(to + i) = four.xy;
            *(__global Dst2*)(to + i + 2) = four.zw;
        } else {
            to[i] = four.x;
            *(__global Dst2*)(to + i + 1) = four.yz;
            to[i + 3] = four.w;
        }
    }
}

#else

INLINE void storeWhole(__global Dst* to, const Dst* values)
{
    for (int i = 0; i < STORE_LENGTH; ++i)
        to[i] = values[i];
}

#endif

// Stores STORE_LENGTH values from element x of row y on, clipped to the image.
INLINE void storeRow(Image image, int x, int y, const Dst* values)
{
    if (y >= image.rows)
        return;
    __global Dst* to = (__global Dst*)(image.data + (rowOffset(image, y) + x * DST_BYTES));
    const int room = image.cols * DST_CN - x;
    if (room >= STORE_LENGTH) {
        storeWhole(to, values);
    } else {
        TILE_LOOP
        for (int i = 0; i < (IN_REGISTERS ? STORE_LENGTH - 1 : room); ++i)
            if (i < room)
                to[i] = values[i];
    }
}
