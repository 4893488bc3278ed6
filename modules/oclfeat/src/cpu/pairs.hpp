// SPDX-License-Identifier: Apache-2.0
// Eight pairs of shorts, each in the place of an int. Processors multiply two such pairs and add
// the products in one instruction, which compilers do not find.
#pragma once

#include "cpu/lanes.hpp"
#include "cpu/loops.hpp"

#include <opencv2/core/hal/intrin.hpp>

#if defined __GNUC__ && defined __x86_64__
#define OCLFEAT_HAS_AVX2_PAIRS
#include <immintrin.h>
#endif

namespace cv::oclfeat::cpu {

using Pairs = Lanes<short, 16>;

// The results are parameters, because a vector is returned in another way where there is AVX.

struct PortablePairs {
    /// Of eight bytes from each place.
    static void zip(const uchar* first, const uchar* second, Pairs& pairs)
    {
        v_uint16x8 low;
        v_uint16x8 high;
        v_zip(v_load_expand(first), v_load_expand(second), low, high);
        short values[16];
        v_store(values, v_reinterpret_as_s16(low));
        v_store(values + 8, v_reinterpret_as_s16(high));
        pairs = Pairs::load(values);
    }

    static void dot(const Pairs& a, const Pairs& b, Lanes<int>& sums)
    {
        short factors[2][16];
        a.store(factors[0]);
        b.store(factors[1]);
        int values[8];
        v_store(values, v_dotprod(v_load(factors[0]), v_load(factors[1])));
        v_store(values + 4, v_dotprod(v_load(factors[0] + 8), v_load(factors[1] + 8)));
        sums = Lanes<int>::load(values);
    }
};

#ifdef OCLFEAT_HAS_AVX2_PAIRS
struct Avx2Pairs {
    __attribute__((target("avx2"))) static void zip(const uchar* first, const uchar* second,
                                                    Pairs& pairs)
    {
        pairs.parts[0] = Pairs::Part(_mm256_cvtepu8_epi16(
            _mm_unpacklo_epi8(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(first)),
                              _mm_loadl_epi64(reinterpret_cast<const __m128i*>(second)))));
    }

    __attribute__((target("avx2"))) static void dot(const Pairs& a, const Pairs& b,
                                                    Lanes<int>& sums)
    {
        sums.parts[0] =
            Lanes<int>::Part(_mm256_madd_epi16(__m256i(a.parts[0]), __m256i(b.parts[0])));
    }
};
#endif

/// As `vectorized`, and gives `body` the best of the two for this processor.
template <typename Body>
void withPairs(const Body& body)
{
#ifdef OCLFEAT_HAS_AVX2_PAIRS
    if (hasAvx2())
        return withAvx2([body] { body(Avx2Pairs()); });
#endif
    body(PortablePairs());
}

template <typename Pairing>
Lanes<int> dot(Pairing /*unused*/, const Pairs& a, const Pairs& b)
{
    Lanes<int> sums;
    Pairing::dot(a, b, sums);
    return sums;
}

} // namespace cv::oclfeat::cpu
