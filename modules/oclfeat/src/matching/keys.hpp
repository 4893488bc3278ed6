// SPDX-License-Identifier: Apache-2.0
// What both searches do in vectors. They give each row a *key*, a whole number that tells its
// distance nearly, and then pick out the few rows whose exact distance matters.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/native/bytes.hpp"
#include "matching/shortlist.hpp"

#include <array>
#include <limits>

namespace cv::oclfeat::matching {
OCLFEAT_SIMD_BEGIN

/// Keys are examined so many at a time, with a bit of an `unsigned` for each.
constexpr int KEY_GROUP = 32;

/// The key of a row that must not be offered.
template <typename Key>
constexpr Key NO_KEY = std::numeric_limits<Key>::max();

/// What each half byte counts under a norm, repeated to fill a vector.
template <int Norm>
constexpr std::array<uchar, LANES<uchar>> countsOfHalves()
{
    std::array<uchar, LANES<uchar>> counts{};
    for (int i = 0; i < LANES<uchar>; ++i)
        for (const int pair : {i % 4, i / 4 % 4})
            counts[i] += Norm == NORM_HAMMING && pair == 3 ? 2 : pair > 0 ? 1 : 0;
    return counts;
}

/// For each byte, the bits that differ or, under NORM_HAMMING2, the pairs of bits.
template <int Norm>
v_uint8 countDiffering(const v_uint8& a, const v_uint8& b)
{
    const v_uint8 bits = v_xor(a, b);
    if constexpr (cpu::SHUFFLES_BYTES) {
        static constexpr auto counts = countsOfHalves<Norm>();
        const v_uint8 high = v_reinterpret_as_u8(v_shr<4>(v_reinterpret_as_u16(bits)));
        return v_add_wrap(cpu::pickInBlocks(vx_load(counts.data()), v_and(bits, vx_setall_u8(15))),
                          cpu::pickInBlocks(vx_load(counts.data()), v_and(high, vx_setall_u8(15))));
    } else if constexpr (Norm == NORM_HAMMING) {
        return v_popcount(bits);
    } else {
        const v_uint8 neighbours = v_reinterpret_as_u8(v_shr<1>(v_reinterpret_as_u16(bits)));
        return v_popcount(v_and(v_or(bits, neighbours), vx_setall_u8(0x55)));
    }
}

template <typename Key>
bool isAnyBelow(const Key* group, Key limit)
{
    auto least = vx_load(group);
    OCLFEAT_UNROLL
    for (int i = LANES<Key>; i < KEY_GROUP; i += LANES<Key>)
        least = v_min(least, vx_load(group + i));
    return v_check_any(v_gt(broadcast(limit), least));
}

/// Returns a bit for each key of a group that is below the limit.
template <typename Key>
unsigned keysBelow(const Key* keys, Key limit)
{
    unsigned bits = 0;
    OCLFEAT_UNROLL
    for (int i = 0; i < KEY_GROUP; i += LANES<Key>)
        bits |= static_cast<unsigned>(v_signmask(v_gt(broadcast(limit), vx_load(keys + i)))) << i;
    return bits;
}

/// Returns a key that `most` of the keys do not exceed, or NO_KEY. It looks only at the least in
/// each place of a group, which is quick and nearly as tight as sorting.
template <typename Key>
Key keyReachedBy(int most, const Key* keys, int count)
{
    constexpr int vectors = KEY_GROUP / LANES<Key>;
    decltype(vx_load(keys)) least[vectors];
    OCLFEAT_UNROLL
    for (int i = 0; i < vectors; ++i)
        least[i] = broadcast(NO_KEY<Key>);
    for (int first = 0; first < count; first += KEY_GROUP) {
        OCLFEAT_UNROLL
        for (int i = 0; i < vectors; ++i)
            least[i] = v_min(least[i], vx_load(keys + first + i * LANES<Key>));
    }
    Key reached = -1;
    for (int n = 0; n < most; ++n) {
        auto next = broadcast(NO_KEY<Key>);
        OCLFEAT_UNROLL
        for (int i = 0; i < vectors; ++i)
            next = v_select(v_gt(least[i], broadcast(reached)), v_min(next, least[i]), next);
        reached = static_cast<Key>(v_reduce_min(next));
    }
    return reached;
}

/// Calls offer(i), in order, for each key whose row may enter the list. It overwrites up to a group
/// of keys after the last. `scale` gives two limits, below which a row's key must be:
/// - limitFor(distance), if the row is nearer than that;
/// - limitAfter(key), if the row is no farther than some row with at most that key.
template <typename Key, typename Scale, typename Offer>
void offerPromising(Key* keys, int count, const Scale& scale, const Shortlist& list,
                    const Offer& offer)
{
    Key limit = scale.limitFor(list.bound());
    const auto consider = [&](int i) {
        if (keys[i] < limit) {
            offer(i);
            limit = std::min(limit, scale.limitFor(list.bound()));
        }
    };
    if (count < std::min(list.most(), KEY_GROUP) + 8) { // Most of so few would get in.
        for (int i = 0; i < count; ++i)
            consider(i);
        return;
    }
    if (count % KEY_GROUP != 0)
        for (int i = 0; i < KEY_GROUP; i += LANES<Key>)
            v_store(keys + count + i, broadcast(NO_KEY<Key>));
    if (list.size() < list.most() && list.most() <= KEY_GROUP / 2)
        limit = std::min(limit, scale.limitAfter(keyReachedBy(list.most(), keys, count)));
    for (int first = 0; first < count; first += KEY_GROUP) {
        if (!isAnyBelow(keys + first, limit))
            continue;
        for (unsigned bits = keysBelow(keys + first, limit); bits != 0; bits &= bits - 1)
            consider(first + static_cast<int>(trailingZeros32(bits)));
    }
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::matching
