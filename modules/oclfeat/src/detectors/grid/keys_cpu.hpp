// SPDX-License-Identifier: Apache-2.0
// GridDetector's corners on the CPU, as integers that sort in the order of its output.
#pragma once

#include "detectors/grid/layout.hpp"
#include "shared/corner.h"

#include <array>
#include <utility>

namespace cv::oclfeat::detectors {

/// From the top: whether a corner's FAST score reaches the threshold (1 bit), its response (32),
/// and its pixel among all levels', inverted (31). So the greater key is the better one.
using GridKey = uint64;

constexpr GridKey STRONG = GridKey{1} << 63U;
constexpr uint32_t PIXEL_MASK = 0x7fffffffU;

inline GridKey keyOf(const GridLevel& level, Point pixel, bool isStrong, float response)
{
    Cv32suf bits;
    bits.f = response;
    const auto index =
        static_cast<uint32_t>(level.firstPixel + pixel.y * level.size.width + pixel.x);
    return (isStrong ? STRONG : 0) | GridKey{shared::strengthOf(bits.u)} << 31U |
           (PIXEL_MASK - index);
}

inline float responseOf(GridKey key)
{
    Cv32suf bits;
    bits.u = shared::responseBitsOf(static_cast<uint32_t>(key >> 31U));
    return bits.f;
}

/// Returns the key's level and pixel.
inline std::pair<int, Point> placeOf(const GridLayout& layout, GridKey key)
{
    const auto index = static_cast<int>(PIXEL_MASK - (key & PIXEL_MASK));
    int level = -1;
    for (const GridLevel& each : layout.levels)
        level += each.firstPixel <= index ? 1 : 0;
    const int inLevel = index - layout.levels[level].firstPixel;
    const int cols = layout.levels[level].size.width;
    return {level, {inLevel % cols, inLevel / cols}};
}

inline KeyPoint keypointOf(const GridLayout& layout, GridKey key)
{
    const auto [octave, pixel] = placeOf(layout, key);
    const GridLevel& level = layout.levels[octave];
    return {level.cols.positions[pixel.x],
            level.rows.positions[pixel.y],
            level.keypointSize(),
            -1,
            responseOf(key),
            octave};
}

/// A radix sort, several times faster here than std::sort: most bytes are the same in all keys.
inline void sortDescending(std::vector<GridKey>& keys)
{
    GridKey varying = 0;
    for (const GridKey key : keys)
        varying |= key ^ keys.front();
    std::vector<GridKey> sorted(keys.size());
    for (unsigned shift = 0; shift < 64;) {
        if ((varying >> shift & 1U) == 0) {
            ++shift;
            continue;
        }
        const auto digit = [shift](GridKey key) { return ~(key >> shift) & 0xffU; };
        std::array<unsigned, 256> places{};
        for (const GridKey key : keys)
            ++places[digit(key)];
        unsigned before = 0;
        for (unsigned& place : places)
            before += std::exchange(place, before);
        for (const GridKey key : keys)
            sorted[places[digit(key)]++] = key;
        keys.swap(sorted);
        shift += 8;
    }
}

} // namespace cv::oclfeat::detectors
