// SPDX-License-Identifier: Apache-2.0
// Every vendor's instruction and every work-around for a compiler, each with the driver that needs
// it. No other kernel file tests for a vendor. Each function gives the same bits on all of them.
//
// Some faults are avoided by the form of the code, which no macro can hide. Such code names a rule:
//
// FLAT_LOOPS   Mesa does not unroll a loop that holds another, and Mesa 25 miscompiles a loop over
//              arrays of structs. Write the inner loop out, or use a formula.
// SHORT_LOOPS  Intel and Mesa ignore UNROLL on a long loop, and its arrays go to scratch memory.
// IN_PLACE     Intel builds a struct that is assigned whole in scratch memory. Mesa 25 drops the
//              writes to one that is copied and then written again. Set fields through a pointer.
// FEW_BARRIERS PoCL copies all later code for each barrier under a condition, and then compiles for
//              minutes. Put the condition on the work, and let every group pass the barrier.
// NO_NEGATION  NVIDIA's driver 580 gives wrong minima and maxima of negated integers. Use the
//              complement.
//
// Three more rules hold everywhere. Mesa aborts on a `do` loop that has an unrolling hint. PoCL
// miscompiles a barrier that an early return may skip, so a kernel treats its input as empty
// instead. NVIDIA rejects a parameter that is an array of arrays with no outer size, so pass a
// pointer to rows.

PARAMETER(HAS_FMA);          // The device fuses a multiplication and an addition.
PARAMETER(IS_MESA_GPU);      // Any of Mesa's drivers except llvmpipe.
PARAMETER(IS_LLVMPIPE);      // Mesa's CPU driver.
PARAMETER(IS_BEFORE_HOPPER); // An NVIDIA GPU older than the H100.

#ifdef __NV_CL_C_VERSION
#define IS_NVIDIA 1
#else
#define IS_NVIDIA 0
#endif

// Only MULADD fuses, so a result does not depend on what the compiler made of a tile's shape.
#pragma OPENCL FP_CONTRACT OFF
#if HAS_FMA
#define MULADD(a, b, c) fma(a, b, c)
#else
#define MULADD(a, b, c) ((a) * (b) + (c))
#endif

// Mesa's GPU drivers inline every function anyway, and put the structs of an always_inline one in
// scratch memory. llvmpipe makes real calls without the attribute, and crashes on some.
#if IS_MESA_GPU
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

// Fills a struct's last word. Mesa keeps a struct that has padding in scratch memory.
#define PADDING_WORD int padding

// Element n of a vector, for a constant n. Mesa would put an initialised array in scratch memory.
#define ONE_OF_FOUR(vector, n)                                                                     \
    ((n) == 0 ? (vector).x : (n) == 1 ? (vector).y : (n) == 2 ? (vector).z : (vector).w)

// Returns the pointer or index unchanged, in a one-dimensional group. llvmpipe 26 executes a load
// from a uniform address even if no work-item reaches it; this hides that the address is uniform.
#define NOT_HOISTED(pointer) ((pointer) + (IS_LLVMPIPE ? get_local_id(1) : 0))

// A conditional load, for a pointer that is valid only if the condition holds.
#define LOAD_IF(condition, pointer, otherwise) ((condition) ? *NOT_HOISTED(pointer) : (otherwise))

// A barrier for local memory, in a group whose size is a constant. A lone work-item needs none, and
// PoCL 7 miscompiles the loops around it.
#define LOCAL_BARRIER(groupSize) ((groupSize) > 1 ? barrier(CLK_LOCAL_MEM_FENCE) : (void)0)

// Makes the compiler reload values that it has loaded before, instead of keeping them in registers.
#define FORGET_LOADS() mem_fence(CLK_LOCAL_MEM_FENCE)

// Returns 0 for any non-negative number, which the compiler cannot tell. AMD's compiler keeps all
// loop invariants in registers; adding this to an address makes it recompute that address instead.
#define OPAQUE_ZERO(number) ((uint)(number) >> 31)

// Whether borderIndex uses a loop instead of a formula. The loop makes NVIDIA's filters 4% faster.
#define LOOPS_OVER_BORDER IS_NVIDIA

// Prefetches an address, which must be valid, into the L2 cache. Only NVIDIA's drivers gain by it.
#define HAS_PREFETCH IS_NVIDIA
INLINE void prefetchToCache(__global const void* address)
{
#if IS_NVIDIA
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// NVIDIA moves bytes between words in one instruction, which its compiler does not find.
#if IS_NVIDIA
// Each 4 bits of `choice` pick one of the 8 bytes.
INLINE uint permuteBytes(uint low, uint high, uint choice)
{
    uint word;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(choice));
    return word;
}
#endif

// Returns the word that starts `bytes` bytes into `low` and continues in `high`. Each is shifted by
// itself, since AMD and Intel put an array in scratch memory if two of its words form a ulong.
INLINE uint shiftBytes(uint low, uint high, uint bytes)
{
#if IS_NVIDIA
    return permuteBytes(low, high, 0x3210 + 0x1111 * bytes);
#else
    return low >> bytes * 8 | high << 8 << 24 - bytes * 8;
#endif
}

// Interleaves the high bytes of the 16-bit halves of two words.
INLINE uint zipHighBytes(uint even, uint odd)
{
#if IS_NVIDIA
    return permuteBytes(even, odd, 0x7351);
#else
    return even >> 8 & 0x00ff00ffu | odd & 0xff00ff00u;
#endif
}

// Returns the high bytes of the 16-bit halves of two words, in their order.
INLINE uint joinHighBytes(uint first, uint second)
{
#if IS_NVIDIA
    return permuteBytes(first, second, 0x7531);
#else
    return first >> 8 & 0xff | first >> 16 & 0xff00 | second << 8 & 0xff0000 | second & 0xff000000u;
#endif
}

// Returns bytes c and c + 1 of the words as two 16-bit halves, for a constant c.
INLINE uint twoBytesAt(const uint* words, int c)
{
#if IS_NVIDIA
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
#if IS_NVIDIA
    if (above != 0)
        return permuteBytes(word, above, (count == 1 ? 0x7650 : 0x7610 + 0x10 * first) + first);
#endif
    return (word >> first * 8 & (1u << count * 8) - 1) | above;
}

// Returns sum + first * (byte c of the words) + second * (byte c + 1), for a constant c and weights
// that fit 16 bits. If c is odd, the word after the one that holds byte c must exist.
INLINE int addTwoBytes(int sum, const uint* words, int c, int first, int second)
{
#if IS_NVIDIA && !IS_BEFORE_HOPPER
    const uint weights = permuteBytes(first, second, 0x5410);
    const uint bytes = c % 2 ? shiftBytes(words[c / 4], words[c / 4 + 1], 1) : words[c / 4];
    if (c % 4 < 2)
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + (int)(words[c / 4] >> c % 4 * 8 & 0xff) * first +
           (int)(words[(c + 1) / 4] >> (c + 1) % 4 * 8 & 0xff) * second;
#endif
}

// Returns sum + the four bytes of a word, weighted by the 16-bit halves of `first` and `second`.
INLINE uint addFourBytes(uint sum, uint bytes, uint first, uint second)
{
#if IS_NVIDIA && !IS_BEFORE_HOPPER
    asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(first), "r"(bytes));
    asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(second), "r"(bytes));
    return sum;
#else
    return sum + (bytes & 0xff) * (first & 0xffff) + (bytes >> 8 & 0xff) * (first >> 16) +
           (bytes >> 16 & 0xff) * (second & 0xffff) + (bytes >> 24) * (second >> 16);
#endif
}

// Returns sum + the four products of the bytes of two words.
INLINE uint addByteProducts(uint sum, uint a, uint b)
{
#if IS_NVIDIA && !IS_BEFORE_HOPPER
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + (a & 0xff) * (b & 0xff) + (a >> 8 & 0xff) * (b >> 8 & 0xff) +
           (a >> 16 & 0xff) * (b >> 16 & 0xff) + (a >> 24) * (b >> 24);
#endif
}

// With HAS_WARP_SUM, returns the sum over WARP_SIZE work-items in a row, all of which must call it.
#define HAS_WARP_SUM (IS_NVIDIA && !IS_BEFORE_HOPPER)
#define WARP_SIZE 32
INLINE uint warpSum(uint value)
{
#if HAS_WARP_SUM
    asm volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(value));
#endif
    return value;
}

// Returns the minimum (if `lower`) or the maximum of two words, in each 16-bit half separately.
INLINE uint pickInPairs(bool lower, uint a, uint b)
{
#if IS_NVIDIA && !IS_BEFORE_HOPPER
    uint picked;
    if (lower)
        asm("min.u16x2 %0, %1, %2;" : "=r"(picked) : "r"(a), "r"(b));
    else
        asm("max.u16x2 %0, %1, %2;" : "=r"(picked) : "r"(a), "r"(b));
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
#if IS_NVIDIA && !IS_BEFORE_HOPPER
    const uint one = get_local_size(2), least = pickInPairs(true, a, b);
    asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(b) : "r"(a), "r"(one));
    asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(b) : "r"(least), "r"(-one));
    return lower ? least : b;
#else
    return pickInPairs(lower, a, b);
#endif
}
