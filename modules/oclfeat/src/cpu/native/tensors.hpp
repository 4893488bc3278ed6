// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack for summing and measuring structure tensors.
#pragma once

#include "cpu/simd.hpp"

#include <cmath>

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Adds a * b - c * d to an int for each lane. No factor may be SHRT_MIN.
inline void addProductDifferences(const v_int16& a, const v_int16& b, const v_int16& c,
                                  const v_int16& d, int* sums)
{
    int* const upper = sums + LANES<int>;
#if CV_NEON
    const auto add = [&](int* to, const auto& half) {
        vst1q_s32(to, vmlsl_s16(vmlal_s16(vld1q_s32(to), half(a), half(b)), half(c), half(d)));
    };
    add(sums, [](const v_int16& all) { return vget_low_s16(all.val); });
    add(upper, [](const v_int16& all) { return vget_high_s16(all.val); });
#else
    v_int16 signs, unused, left[2], right[2];
    v_zip(vx_setall_s16(1), vx_setall_s16(-1), signs, unused);
    v_zip(a, c, left[0], left[1]);
    v_zip(b, d, right[0], right[1]);
    v_store(sums, v_dotprod(v_mul_wrap(left[0], signs), right[0], vx_load(sums)));
    v_store(upper, v_dotprod(v_mul_wrap(left[1], signs), right[1], vx_load(upper)));
#endif
}

/// The correctly rounded square root. Without vectors of doubles, v_sqrt may be an estimate.
inline v_float32 exactRoots(const v_float32& squares)
{
#if CV_SIMD_64F
    return v_sqrt(squares);
#else
    float lanes[LANES<float>];
    v_store(lanes, squares);
    for (float& lane : lanes)
        lane = std::sqrt(lane);
    return vx_load(lanes);
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
