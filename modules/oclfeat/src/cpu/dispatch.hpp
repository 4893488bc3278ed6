// SPDX-License-Identifier: Apache-2.0
// Compiles a function for several instruction sets, and chooses one at run time.
//
// The build compiles each NAME_simd.cpp by itself, for the baseline. It also includes all of them
// in one translation unit for each higher level, so private names must differ within a namespace.
//
//     #include "cpu/simd.hpp"
//
//     OCLFEAT_SIMD_BEGIN
//     void addRow(...) { ... vx_load, v_add ... }
//     OCLFEAT_SIMD_END
//     OCLFEAT_SIMD_EXPORT(addRow, AVX512);
//
//     #if OCLFEAT_SIMD_LEVEL == 0
//     void addOnCpu(...) { ... OCLFEAT_SIMD_CALL(addRow, a, b, sum) ... }
//     #endif
//
// The instruction set comes from a pragma around an unnamed namespace, and not from the compiler's
// options. So std::vector, cv::Mat and all else that is defined outside stay baseline code, and the
// linker may keep any copy of them. Between BEGIN and END, include no header, define no object
// that is constructed at start-up, and pass no vector by value to or from a function from outside.
// MSVC has no such pragma; cmake/sources.cmake says what takes its place.
#pragma once

#if defined _MSC_VER && !defined __clang__
#pragma fp_contract(off) // Before 2022 it fuses whatever its options let it.
#endif

#include <opencv2/core.hpp>
#include <opencv2/core/utility.hpp>

#include <algorithm>
#include <array>

#ifndef OCLFEAT_SIMD_LEVEL
#define OCLFEAT_SIMD_LEVEL 0 // A value of cpu::Level.
#endif

// Only x86-64 has higher levels. clang-cl lacks them before version 19: it declared only the
// intrinsics that its options enabled.
#if CV_SSE2 && (defined __x86_64__ || defined _M_AMD64) && !defined _M_ARM64EC &&                  \
    !(defined __clang__ && defined _MSC_VER && __clang_major__ < 19)
#define OCLFEAT_SIMD_HAS_LEVELS
#endif

#if OCLFEAT_SIMD_LEVEL == 1
#define OCLFEAT_TARGET "sse4.1"
#elif OCLFEAT_SIMD_LEVEL == 2
#define OCLFEAT_TARGET "avx2,fma"
#elif OCLFEAT_SIMD_LEVEL == 3
#define OCLFEAT_TARGET "avx2,fma,avx512f,avx512cd,avx512bw,avx512dq,avx512vl"
#endif

#define OCLFEAT_PRAGMA(...) _Pragma(OCLFEAT_QUOTE(__VA_ARGS__))
#define OCLFEAT_QUOTE(...) #__VA_ARGS__
#if OCLFEAT_SIMD_LEVEL > 0 && defined __clang__
#define OCLFEAT_PUSH_TARGET                                                                        \
    OCLFEAT_PRAGMA(                                                                                \
        clang attribute push(__attribute__((target(OCLFEAT_TARGET))), apply_to = function))
#define OCLFEAT_POP_TARGET OCLFEAT_PRAGMA(clang attribute pop)
#elif OCLFEAT_SIMD_LEVEL > 0 && defined __GNUC__
#define OCLFEAT_PUSH_TARGET                                                                        \
    OCLFEAT_PRAGMA(GCC push_options) OCLFEAT_PRAGMA(GCC target(OCLFEAT_TARGET))
#define OCLFEAT_POP_TARGET OCLFEAT_PRAGMA(GCC pop_options)
#else
#define OCLFEAT_PUSH_TARGET
#define OCLFEAT_POP_TARGET
#endif

// clang-format off
#define OCLFEAT_SIMD_BEGIN OCLFEAT_PUSH_TARGET namespace {
#define OCLFEAT_SIMD_END } OCLFEAT_POP_TARGET
// clang-format on

// EXPORT offers a function, which is no template, at each level up to `highest`: a wider one is not
// always faster. CALL runs the best of those versions that the processor supports. CALL_WITHIN
// passes over the levels whose vectors are longer than a row of so many bytes.
#if OCLFEAT_SIMD_LEVEL > 0
#define OCLFEAT_SIMD_EXPORT(name, highest)                                                         \
    extern decltype(&(name)) const CVAUX_CONCAT(name##AtLevel, OCLFEAT_SIMD_LEVEL) =               \
        OCLFEAT_SIMD_LEVEL <= cpu::highest ? &(name) : nullptr
#else
#define OCLFEAT_SIMD_EXPORT(name, highest)                                                         \
    extern decltype(&(name)) const name##AtLevel1, name##AtLevel2, name##AtLevel3
#endif
#ifdef OCLFEAT_SIMD_HAS_LEVELS
#define OCLFEAT_SIMD_CALL_WITHIN(bytes, name, ...)                                                 \
    cpu::bestOf(std::array{&(name), name##AtLevel1, name##AtLevel2, name##AtLevel3},               \
                bytes)(__VA_ARGS__)
#define OCLFEAT_SIMD_CALL(name, ...) OCLFEAT_SIMD_CALL_WITHIN(INT_MAX, name, __VA_ARGS__)
#else
#define OCLFEAT_SIMD_CALL_WITHIN(bytes, name, ...) name(__VA_ARGS__)
#define OCLFEAT_SIMD_CALL(name, ...) name(__VA_ARGS__)
#endif

namespace cv::oclfeat::cpu {

enum Level { BASELINE, SSE4, AVX2, AVX512 };

/// Each level needs those below it. The answer is not cached, since setUseOptimized changes it.
inline Level supportedLevel()
{
    if (!checkHardwareSupport(CV_CPU_SSE4_1))
        return BASELINE;
    if (!checkHardwareSupport(CV_CPU_AVX2) || !checkHardwareSupport(CV_CPU_FMA3))
        return SSE4;
    return checkHardwareSupport(CV_CPU_AVX512_SKX) ? AVX512 : AVX2;
}

template <typename Function>
Function* bestOf(const std::array<Function*, AVX512 + 1>& versions, int64 bytes)
{
    int level = std::min(supportedLevel(), bytes >= 64 ? AVX512 : bytes >= 32 ? AVX2 : SSE4);
    while (level > BASELINE && !versions[level])
        --level;
    return versions[level];
}

} // namespace cv::oclfeat::cpu
