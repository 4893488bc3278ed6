// SPDX-License-Identifier: Apache-2.0
// Every work-around for a compiler, each with the driver that needs it. Only this file and
// instructions.cl test for a vendor.
//
// Some faults are avoided by the form of the code, which no macro can hide. Such code names a rule:
//
// FLAT_LOOPS   Mesa does not unroll a loop that holds another, and Mesa 25 miscompiles a loop over
//              arrays of structs. Write the inner loop out, or use a formula.
// SHORT_LOOPS  Intel and Mesa ignore UNROLL on a long loop, and its arrays go to scratch memory.
//              LONG_LOOP makes Mesa unroll it.
// ONE_TEST     Mesa splits `if (a && b) ... else` in two, and then holds the old values of what
//              both branches set. Name the condition first.
// NO_TABLES    Mesa uploads a constant array or struct even if it folds every use. Use a vector or
//              a formula.
// IN_PLACE     Intel builds a struct that is assigned whole in scratch memory. Mesa 25 drops the
//              writes to one that is copied and then written again. Set fields through a pointer.
// FEW_BARRIERS PoCL copies all later code for each barrier under a condition, and then compiles for
//              minutes. Put the condition on the work, and let every group pass the barrier.
// VALID_LOADS  llvmpipe 26, also under Zink, executes a load from a uniform address even if no
//              work-item reaches it, as after a loop's last turn. Clamp the index, or use LOAD_IF.
// NO_NEGATION  NVIDIA's driver 580 gives wrong minima and maxima of negated integers. Use the
//              complement.
//
// Four more rules hold everywhere. Mesa aborts on a `do` loop that has an unrolling hint. PoCL
// miscompiles a barrier that an early return may skip, so a kernel treats its input as empty
// instead. NVIDIA rejects a parameter that is an array of arrays with no outer size, so pass a
// pointer to rows. Oclgrind reads past a scalar that min, max or clamp gets with a vector of
// integers, so pass only vectors.

PARAMETER(HAS_FMA);     // The device fuses a multiplication and an addition.
PARAMETER(IS_MESA_GPU); // Any of Mesa's drivers except llvmpipe.
PARAMETER(IS_LLVMPIPE); // Mesa's CPU driver, also under Zink.
PARAMETER(CUDA_ARCH);   // NVIDIA's compute capability, 87 for 8.7, and 0 for any other vendor.

#if defined __NVPTX__ && !defined __NV_CL_C_VERSION
#define IS_POCL_CUDA 1
#else
#define IS_POCL_CUDA 0
#endif

#ifdef POCL_DEVICE_ADDRESS_BITS
#define IS_POCL_CPU (!IS_POCL_CUDA)
#else
#define IS_POCL_CPU 0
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

// Partly unrolling a loop whose count is not a constant leaves a value that is undefined on one
// path, and PoCL 7's compiler for CPUs can crash on that.
#if IS_POCL_CPU
#define UNROLL_BY_FOUR
#else
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#endif

// A loop with constant bounds that must be unrolled however long its body is. Mesa ignores UNROLL,
// but unrolls up to 32 turns if a 64-bit counter indexes an array of that size.
#if IS_MESA_GPU
#define LONG_STEPS(i, begin, end, step)                                                            \
    for (long i = begin, turn = 0, turns[DIV_UP((end) - (begin), step)]; i < (end);                \
         i += step, turns[turn++] = 0)
#else
#define LONG_STEPS(i, begin, end, step) for (int i = begin; i < (end); i += step)
#endif
#define LONG_LOOP(i, count) LONG_STEPS (i, 0, count, 1)

// Returns a loop's count unchanged. Mesa unrolls a short loop whatever the hint says, and then runs
// out of registers. The factor is the group's depth, which is always one work-item.
#define ROLLED(count) ((count) * (IS_MESA_GPU ? (int)get_local_size(2) : 1))

// Rounds a number under 2^47 in size. Mesa takes a hundred instructions for any long. Here both
// parts are exact, so only their sum rounds.
INLINE float nearestFloat(long number)
{
    return IS_MESA_GPU ? (int)(number >> 24) * 0x1p24f + ((int)number & 0xffffff) : (float)number;
}

// Memory that a kernel only reads. PoCL's CUDA driver copies a constant argument to one place for
// all queues, so two launches at once would share it.
#if IS_POCL_CUDA
#define CONSTANT __global const
#else
#define CONSTANT __constant
#endif

// Fills a struct's last word. Mesa keeps a struct that has padding in scratch memory.
#define PADDING_WORD int padding

// Element n of a vector, for a constant n. Mesa would put an initialised array in scratch memory.
#define ONE_OF_FOUR(vector, n)                                                                     \
    ((n) == 0 ? (vector).x : (n) == 1 ? (vector).y : (n) == 2 ? (vector).z : (vector).w)

// Loads an int or a byte through a pointer that is valid only if the condition holds. Otherwise
// llvmpipe reads `anyValid` (VALID_LOADS).
#if IS_LLVMPIPE
#define LOAD_IF(condition, pointer, anyValid, otherwise)                                           \
    select(otherwise, (int)*((condition) ? (pointer) : (__typeof__(pointer))(anyValid)),           \
           !!(condition))
#else
#define LOAD_IF(condition, pointer, anyValid, otherwise) ((condition) ? *(pointer) : (otherwise))
#endif

// A barrier for local memory, in a group whose size is a constant. A lone work-item needs none, and
// PoCL 7 miscompiles the loops around it.
#define LOCAL_BARRIER(groupSize) ((groupSize) > 1 ? barrier(CLK_LOCAL_MEM_FENCE) : (void)0)

// Makes the compiler reload values that it has loaded before, instead of keeping them in registers.
// PoCL's CUDA driver makes a barrier of a fence, which hangs unless the whole group reaches it.
#if IS_POCL_CUDA
#define FORGET_LOADS() __asm__ volatile("" ::: "memory")
#else
#define FORGET_LOADS() mem_fence(CLK_LOCAL_MEM_FENCE)
#endif

// Returns 0 for any non-negative number, which the compiler cannot tell. AMD's compiler keeps all
// loop invariants in registers; adding this to an address makes it recompute that address instead.
#define OPAQUE_ZERO(number) ((uint)(number) >> 31)

// How many of nine bins' points are loaded at once. Mali lacks the registers for all.
#define BINS_TOGETHER (IS_MESA_GPU ? 3 : 9)

// Whether borderIndex uses a loop instead of a formula. The loop makes NVIDIA's filters 4% faster.
#define LOOPS_OVER_BORDER (CUDA_ARCH > 0)
