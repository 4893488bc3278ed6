// SPDX-License-Identifier: Apache-2.0
// NVIDIA's instructions, each from the first architecture that has it, and a portable form that
// gives the same bits.

#if defined __NV_CL_C_VERSION || IS_POCL_CUDA
#define PTX_ARCH CUDA_ARCH
#else
#define PTX_ARCH 0
#endif

// Prefetches an address, which must be valid, into the L2 cache. Only NVIDIA's drivers gain by it.
#define HAS_PREFETCH (PTX_ARCH > 0)
INLINE void prefetchToCache(__global const void* address)
{
#if PTX_ARCH
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Each 4 bits of `choice` pick one of the 8 bytes. NVIDIA moves bytes between words in one
// instruction, which its compiler does not find.
INLINE uint permuteBytes(uint low, uint high, uint choice)
{
    uint word = 0;
#if PTX_ARCH
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(choice));
#else
    UNROLL
    for (int i = 0; i < 4; ++i, choice >>= 4)
        word |= ((choice & 4 ? high : low) >> choice % 4 * 8 & 0xff) << i * 8;
#endif
    return word;
}

// Returns the word that starts `bytes` bytes into `low` and continues in `high`. Each is shifted by
// itself, since AMD and Intel put an array in scratch memory if two of its words form a ulong.
INLINE uint shiftBytes(uint low, uint high, uint bytes)
{
#if PTX_ARCH
    return permuteBytes(low, high, 0x3210 + 0x1111 * bytes);
#else
    return low >> bytes * 8 | high << 8 << 24 - bytes * 8;
#endif
}

// Interleaves the high bytes of the 16-bit halves of two words.
INLINE uint zipHighBytes(uint even, uint odd)
{
#if PTX_ARCH
    return permuteBytes(even, odd, 0x7351);
#else
    return even >> 8 & 0x00ff00ffu | odd & 0xff00ff00u;
#endif
}

// Returns the high bytes of the 16-bit halves of two words, in their order.
INLINE uint joinHighBytes(uint first, uint second)
{
#if PTX_ARCH
    return permuteBytes(first, second, 0x7531);
#else
    return first >> 8 & 0xff | first >> 16 & 0xff00 | second << 8 & 0xff0000 | second & 0xff000000u;
#endif
}

// Returns bytes c and c + 1 of the words as two 16-bit halves, for a constant c.
INLINE uint twoBytesAt(const uint* words, int c)
{
#if PTX_ARCH
    if (c % 4 < 3)
        return permuteBytes(words[c / 4], 0, 0x4140 + 0x101 * (c % 4));
    return permuteBytes(words[c / 4], words[c / 4 + 1], 0x0403) & 0x00ff00ffu;
#else
    return words[c / 4] >> c % 4 * 8 & 0xff | (words[(c + 1) / 4] >> (c + 1) % 4 * 8 & 0xff) << 16;
#endif
}

// Extracts `count` bytes of `word`, from byte `first` on, into the zero low bytes of `above`.
INLINE uint pickBytes(uint word, int first, int count, uint above)
{
    if (count == 4)
        return word;
#if PTX_ARCH
    if (above != 0)
        return permuteBytes(word, above, (count == 1 ? 0x7650 : 0x7610 + 0x10 * first) + first);
#endif
    return (word >> first * 8 & (1u << count * 8) - 1) | above;
}

// Returns sum + the two low or `high` bytes of a word, weighted by the signed halves of `weights`.
INLINE int addPair(int sum, uint bytes, bool high, uint weights)
{
#if PTX_ARCH >= 61
    if (high)
        __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + (int)(bytes >> high * 16 & 0xff) * (short)weights +
           (int)(bytes >> high * 16 + 8 & 0xff) * ((int)weights >> 16);
#endif
}

// Returns sum + first * (byte c of the words) + second * (byte c + 1), for a constant c and weights
// that fit 16 bits. If c is odd, the word after the one that holds byte c must exist.
INLINE int addTwoBytes(int sum, const uint* words, int c, int first, int second)
{
#if PTX_ARCH >= 61
    const uint bytes = c % 2 ? shiftBytes(words[c / 4], words[c / 4 + 1], 1) : words[c / 4];
    return addPair(sum, bytes, c % 4 >= 2, permuteBytes(first, second, 0x5410));
#else
    return sum + (int)(words[c / 4] >> c % 4 * 8 & 0xff) * first +
           (int)(words[(c + 1) / 4] >> (c + 1) % 4 * 8 & 0xff) * second;
#endif
}

// Returns sum + the four bytes of a word, weighted by the 16-bit halves of `first` and `second`.
INLINE uint addFourBytes(uint sum, uint bytes, uint first, uint second)
{
#if PTX_ARCH >= 61
    __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(first), "r"(bytes));
    __asm__("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(second), "r"(bytes));
    return sum;
#else
    return sum + (bytes & 0xff) * (first & 0xffff) + (bytes >> 8 & 0xff) * (first >> 16) +
           (bytes >> 16 & 0xff) * (second & 0xffff) + (bytes >> 24) * (second >> 16);
#endif
}

// Returns sum + the two halves of a word, weighted by the two low bytes of `weights`.
INLINE uint addTwoHalves(uint sum, uint halves, uint weights)
{
#if PTX_ARCH >= 61
    __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(halves), "r"(weights));
    return sum;
#else
    return sum + (halves & 0xffff) * (weights & 0xff) + (halves >> 16) * (weights >> 8 & 0xff);
#endif
}

// Rounds four floats half to even, and saturates them to the bytes of a word.
INLINE uint roundToBytes(float4 values)
{
#if PTX_ARCH >= 80
    int4 whole = convert_int4_rte(values);
    uint word;
    __asm__("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(word) : "r"(whole.w), "r"(whole.z));
    __asm__("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(whole.y), "r"(whole.x));
    return word;
#else
    return as_uint(convert_uchar4_sat_rte(values));
#endif
}

// Returns sum + the four products of the bytes of two words.
INLINE uint addByteProducts(uint sum, uint a, uint b)
{
#if PTX_ARCH >= 61
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + (a & 0xff) * (b & 0xff) + (a >> 8 & 0xff) * (b >> 8 & 0xff) +
           (a >> 16 & 0xff) * (b >> 16 & 0xff) + (a >> 24) * (b >> 24);
#endif
}

// With HAS_WARP_SUM, returns the sum over WARP_SIZE work-items in a row, all of which must call it.
#define HAS_WARP_SUM (PTX_ARCH > 0)
#define WARP_SIZE 32
INLINE uint warpSum(uint value)
{
#if PTX_ARCH >= 80
    __asm__ volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(value));
#elif PTX_ARCH
    UNROLL
    for (uint distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        uint other;
        __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                         : "=r"(other)
                         : "r"(value), "r"(distance));
        value += other;
    }
#endif
    return value;
}

// Returns the minimum (if `lower`) or the maximum of two words, in each 16-bit half separately.
INLINE uint pickInPairs(bool lower, uint a, uint b)
{
#if PTX_ARCH >= 90
    uint picked;
    if (lower)
        __asm__("min.u16x2 %0, %1, %2;" : "=r"(picked) : "r"(a), "r"(b));
    else
        __asm__("max.u16x2 %0, %1, %2;" : "=r"(picked) : "r"(a), "r"(b));
    return picked;
#else
    const ushort2 first = as_ushort2(a), second = as_ushort2(b);
    return as_uint(lower ? min(first, second) : max(first, second));
#endif
}

// Like pickInPairs, for a caller that needs both results. The maximum is a + b - minimum, which
// runs on NVIDIA's otherwise idle multiplier if the compiler cannot see that the factor is 1. That
// factor is the group's depth, which is always one work-item.
INLINE uint pickBothInPairs(bool lower, uint a, uint b)
{
#if PTX_ARCH >= 90
    const uint one = get_local_size(2), least = pickInPairs(true, a, b);
    __asm__("mad.lo.u32 %0, %1, %2, %0;" : "+r"(b) : "r"(a), "r"(one));
    __asm__("mad.lo.u32 %0, %1, %2, %0;" : "+r"(b) : "r"(least), "r"(-one));
    return lower ? least : b;
#else
    return pickInPairs(lower, a, b);
#endif
}

// Returns sum + the four bytes of a word, weighted by the signed bytes of `weights`.
#define HAS_SIGNED_WEIGHTS (PTX_ARCH >= 61)
#if HAS_SIGNED_WEIGHTS
INLINE int addWeightedBytes(int sum, uint bytes, uint weights)
{
    __asm__("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
    return sum;
}
#endif

// Returns the nearest float to the root of 0, or of a finite number from 2^-100 on. These are the
// steps of NVIDIA's own exact root, without its branch for other numbers.
#define HAS_NEAREST_ROOT (PTX_ARCH >= 75)
#if HAS_NEAREST_ROOT
INLINE float nearestRoot(float square)
{
    float inverse;
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmax(square, 0x1p-100f)));
    const float guess = square * inverse;
    return fma(fma(-guess, guess, square), 0.5f * inverse, guess);
}
#endif
