// SPDX-License-Identifier: Apache-2.0
// Counts the set bits in each of eight words, by table look-ups that compilers do not find.
#pragma once

#include "cpu/pairs.hpp"

namespace cv::oclfeat::cpu {

using Words = Lanes<unsigned>;

// Each takes what withPairs gives. The results are parameters, as there.

/// Adds each byte's count to that byte of `counts`.
inline void addBitCounts(PortablePairs /*unused*/, const Words& words, Words& counts)
{
    unsigned values[8];
    words.store(values);
    for (unsigned* half : {values, values + 4})
        v_store(half, v_reinterpret_as_u32(v_popcount(v_reinterpret_as_u8(v_load(half)))));
    counts = counts + Words::load(values);
}

#ifdef OCLFEAT_HAS_AVX2_PAIRS
__attribute__((target("avx2"))) inline void addBitCounts(Avx2Pairs /*unused*/, const Words& words,
                                                         Words& counts)
{
    const __m256i inNibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    for (const int shift : {0, 4})
        counts.parts[0] += Words::Part(
            _mm256_shuffle_epi8(inNibble, __m256i(words.parts[0] >> shift & 0x0f0f0f0fU)));
}
#endif

/// So many calls of addBitCounts cannot overflow a byte.
constexpr int MAX_COUNTED_WORDS = 31;

/// Adds the four bytes of each word of `counts` to that word of `totals`.
inline void addBytes(const Words& counts, Words& totals)
{
    const Words halves = (counts & 0x00ff00ffU) + (counts >> 8 & 0x00ff00ffU);
    totals = totals + (halves & 0xffffU) + (halves >> 16);
}

} // namespace cv::oclfeat::cpu
