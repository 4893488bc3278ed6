// SPDX-License-Identifier: Apache-2.0
// The overlapping vectors that a small window reads from a row.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/native.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Loads Count vectors that start so many elements `apart`. With AVX-512 nearly every one would
/// straddle two cache lines, so floats between the first and the last are picked from those two.
template <typename Element, int Count>
class TapLoader {
    using Vector = decltype(broadcast(Element{}));
    static constexpr bool PICKS = CV_SIMD_WIDTH == 64 && std::is_same_v<Element, float>;

public:
    static constexpr int MOST_APART = PICKS ? LANES<Element> / (Count - 1) : INT_MAX;

    explicit TapLoader(ptrdiff_t apart) : apart_(apart)
    {
#if CV_SIMD_WIDTH == 64
        const auto times = [apart](int n) { return broadcast(static_cast<int>(n * apart)); };
        const v_int32 lanes(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        const v_int32 gap = v_sub(broadcast(16), times(Count - 1));
        for (int tap = 1; tap < Count - 1; ++tap) {
            const v_int32 places = v_add(lanes, times(tap));
            picks_[tap] = v_add(places, v_and(v_gt(places, broadcast(15)), gap));
        }
#endif
    }

    void load(const Element* centre, Vector (&taps)[Count]) const
    {
        OCLFEAT_UNROLL
        for (int tap = 0; tap < Count; tap += PICKS ? Count - 1 : 1)
            taps[tap] = loadOnce(centre + (tap - Count / 2) * apart_);
#if CV_SIMD_WIDTH == 64
        if constexpr (PICKS) {
            OCLFEAT_UNROLL
            for (int tap = 1; tap < Count - 1; ++tap)
                taps[tap].val =
                    _mm512_permutex2var_ps(taps[0].val, picks_[tap].val, taps[Count - 1].val);
        }
#endif
    }

private:
    ptrdiff_t apart_;
#if CV_SIMD_WIDTH == 64
    v_int32 picks_[Count];
#endif
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
