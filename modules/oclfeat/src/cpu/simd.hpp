// SPDX-License-Identifier: Apache-2.0
// OpenCV's universal intrinsics at this translation unit's level, spelled alike in every version.
#pragma once

#include "cpu/dispatch.hpp"

// OpenCV's other headers have been read for the baseline. Only the intrinsics see these switches,
// which also give them a namespace that no other level shares, ours or OpenCV's.
#if OCLFEAT_SIMD_LEVEL >= 1
#include <immintrin.h>
#define CV_CPU_DISPATCH_MODE CVAUX_CONCAT(oclfeat, OCLFEAT_SIMD_LEVEL)
#undef CV_SSSE3
#undef CV_SSE4_1
#define CV_SSSE3 1
#define CV_SSE4_1 1
#endif
#if OCLFEAT_SIMD_LEVEL >= 2
#undef CV_AVX2
#undef CV_FMA3
#define CV_AVX2 1
#define CV_FMA3 1
#endif
#if OCLFEAT_SIMD_LEVEL >= 3
#undef CV_AVX512_SKX
#define CV_AVX512_SKX 1
#endif

OCLFEAT_PUSH_TARGET
#include <opencv2/core/hal/intrin.hpp>
OCLFEAT_POP_TARGET

namespace cv::oclfeat {
OCLFEAT_SIMD_BEGIN

// Operators became functions step by step, and were removed in 4.11. Where a version has the
// function already, overload resolution prefers it.
#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 11
#define OCLFEAT_FROM_OPERATOR(name, op)                                                            \
    template <typename V>                                                                          \
    V name(const V& a, const V& b)                                                                 \
    {                                                                                              \
        return a op b;                                                                             \
    }
OCLFEAT_FROM_OPERATOR(v_add, +)
OCLFEAT_FROM_OPERATOR(v_sub, -)
OCLFEAT_FROM_OPERATOR(v_mul, *)
OCLFEAT_FROM_OPERATOR(v_and, &)
OCLFEAT_FROM_OPERATOR(v_or, |)
OCLFEAT_FROM_OPERATOR(v_xor, ^)
OCLFEAT_FROM_OPERATOR(v_gt, >)
OCLFEAT_FROM_OPERATOR(v_ge, >=)
OCLFEAT_FROM_OPERATOR(v_ne, !=)
#endif

/// The elements in a vector: at this level, and at the highest, for data that all levels read.
template <typename T>
constexpr int LANES = CV_SIMD_WIDTH / sizeof(T);
template <typename T>
constexpr int MAX_LANES = 64 / sizeof(T);

/// vx_setall, for a type that is a template's parameter.
template <typename T>
auto broadcast(T value)
{
    if constexpr (std::is_same_v<T, uchar>)
        return vx_setall_u8(value);
    else if constexpr (std::is_same_v<T, ushort>)
        return vx_setall_u16(value);
    else if constexpr (std::is_same_v<T, short>)
        return vx_setall_s16(value);
    else if constexpr (std::is_same_v<T, int>)
        return vx_setall_s32(value);
    else if constexpr (std::is_same_v<T, float>)
        return vx_setall_f32(value);
#if CV_SIMD_64F
    else
        return vx_setall_f64(value);
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat
