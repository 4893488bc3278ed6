// SPDX-License-Identifier: Apache-2.0
// Weighted sums of bytes or shorts, by each processor's widening multiply.
#pragma once

#include "cpu/native.hpp"

#include <cstring>

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Sums that are twice as wide as the signed type Narrow, one for each lane of its vector. They lie
/// in the order that suits the processor, and wrap around.
template <typename Narrow>
class WideSums {
    static constexpr bool OF_BYTES = sizeof(Narrow) == 1;
    using Wide = std::conditional_t<OF_BYTES, short, int>;
    using Vector = std::conditional_t<OF_BYTES, v_int16, v_int32>;

public:
    /// Bytes are unsigned, and their weights within 64 of 0.
    using Value = std::conditional_t<OF_BYTES, uchar, short>;
    using Weights = std::array<Narrow, 4 / sizeof(Narrow)>; ///< The two, repeated to fill an int.

    /// What `add` takes each value for, less its true one.
    static constexpr int VALUE_OFFSET = OF_BYTES && CV_NEON ? -128 : 0;

    void fill(int value) { low_ = high_ = broadcast(static_cast<Wide>(value)); }

    void add(const Value* first, const Value* second, Weights weights)
    {
#if CV_NEON
        if constexpr (OF_BYTES) {
            const auto addOne = [&](const uchar* values, schar weight) {
                const int8x16_t centred =
                    vreinterpretq_s8_u8(veorq_u8(vld1q_u8(values), vdupq_n_u8(128)));
                const int8x16_t factor = vdupq_n_s8(weight);
                low_.val = vmlal_s8(low_.val, vget_low_s8(centred), vget_low_s8(factor));
                high_.val = vmlal_s8(high_.val, vget_high_s8(centred), vget_high_s8(factor));
            };
            addOne(first, weights[0]);
            addOne(second, weights[1]);
        } else {
            const auto addOne = [&](const short* values, short weight) {
                const int16x8_t loaded = vld1q_s16(values);
                low_.val = vmlal_n_s16(low_.val, vget_low_s16(loaded), weight);
                high_.val = vmlal_n_s16(high_.val, vget_high_s16(loaded), weight);
            };
            addOne(first, weights[0]);
            addOne(second, weights[1]);
        }
#elif CV_SSSE3
        int bits = 0;
        std::memcpy(&bits, weights.data(), sizeof bits);
        const auto both = vx_setall_s32(bits).val;
        const auto a = loadOnce(first).val;
        const auto b = loadOnce(second).val;
        if constexpr (OF_BYTES) {
            low_.val = OCLFEAT_X86(add_epi16)(
                low_.val, OCLFEAT_X86(maddubs_epi16)(OCLFEAT_X86(unpacklo_epi8)(a, b), both));
            high_.val = OCLFEAT_X86(add_epi16)(
                high_.val, OCLFEAT_X86(maddubs_epi16)(OCLFEAT_X86(unpackhi_epi8)(a, b), both));
        } else {
            low_.val = OCLFEAT_X86(add_epi32)(
                low_.val, OCLFEAT_X86(madd_epi16)(OCLFEAT_X86(unpacklo_epi16)(a, b), both));
            high_.val = OCLFEAT_X86(add_epi32)(
                high_.val, OCLFEAT_X86(madd_epi16)(OCLFEAT_X86(unpackhi_epi16)(a, b), both));
        }
#else
        if constexpr (OF_BYTES) {
            const auto addTo = [&](v_int16& sums, int x) {
                const auto weighed = [x](const uchar* values, short weight) {
                    return v_mul_wrap(v_reinterpret_as_s16(vx_load_expand(values + x)),
                                      broadcast(weight));
                };
                sums = v_add_wrap(
                    sums, v_add_wrap(weighed(first, weights[0]), weighed(second, weights[1])));
            };
            addTo(low_, 0);
            addTo(high_, LANES<short>);
        } else {
            v_int16 both, lowPairs, highPairs;
            v_zip(broadcast(weights[0]), broadcast(weights[1]), both, lowPairs);
            v_zip(vx_load(first), vx_load(second), lowPairs, highPairs);
            low_ = v_dotprod(lowPairs, both, low_);
            high_ = v_dotprod(highPairs, both, high_);
        }
#endif
    }

    void store(Wide* to) const
    {
#if CV_SIMD_WIDTH == 64
        v_store(to, Vector(_mm512_permutex2var_epi64(
                        low_.val, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high_.val)));
        v_store(to + LANES<Wide>,
                Vector(_mm512_permutex2var_epi64(
                    low_.val, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high_.val)));
#elif CV_AVX2
        v_store(to, v_combine_low(low_, high_));
        v_store(to + LANES<Wide>, v_combine_high(low_, high_));
#else
        v_store(to, low_);
        v_store(to + LANES<Wide>, high_);
#endif
    }

    /// Returns the sums, shifted down and saturated to Value.
    template <int Shift>
    auto narrowed() const
    {
        const auto shifted = [](const Vector& sums) {
            if constexpr (Shift == 0)
                return sums;
            else
                return v_shr<Shift>(sums);
        };
#if CV_SSSE3
        if constexpr (OF_BYTES)
            return v_uint8(OCLFEAT_X86(packus_epi16)(shifted(low_).val, shifted(high_).val));
        else
            return v_int16(OCLFEAT_X86(packs_epi32)(shifted(low_).val, shifted(high_).val));
#else
        if constexpr (OF_BYTES)
            return v_pack_u(shifted(low_), shifted(high_));
        else
            return v_pack(shifted(low_), shifted(high_));
#endif
    }

private:
    Vector low_;
    Vector high_;
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
