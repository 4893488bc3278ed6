// SPDX-License-Identifier: Apache-2.0
// Finds the few blocks of a row that are not all zero.
#pragma once

#include "cpu/lanes.hpp"
#include "cpu/loops.hpp"

namespace cv::oclfeat::cpu {

/// Elements in a block.
constexpr int SPARSE_BLOCK = 32;

/// Whether so many blocks have a bit that is set.
template <int Blocks = 1, typename Element>
bool hasBits(const Element* first)
{
    using Bytes = Lanes<uchar, SPARSE_BLOCK>;
    const auto* const bytes = reinterpret_cast<const uchar*>(first);
    Bytes any = Bytes::load(bytes);
    OCLFEAT_UNROLL
    for (size_t part = 1; part < Blocks * sizeof(Element); ++part)
        any = any | Bytes::load(bytes + part * SPARSE_BLOCK);
    std::array<uint64, 2> words{};
    (any.half(0) | any.half(1)).as<uint64>().store(words.data());
    return (words[0] | words[1]) != 0;
}

/// Calls body(x) for each block of the row that has a bit set, and starts at an x below `end`.
template <typename Element, typename Body>
void forEachBusyBlock(const Element* row, int end, const Body& body)
{
    constexpr int together = 8;
    for (int first = 0; first < end; first += together * SPARSE_BLOCK) {
        const int stop = std::min(first + together * SPARSE_BLOCK, end);
        if (stop - first > (together - 1) * SPARSE_BLOCK && !hasBits<together>(row + first))
            continue;
        for (int x = first; x < stop; x += SPARSE_BLOCK)
            if (hasBits(row + x))
                body(x);
    }
}

} // namespace cv::oclfeat::cpu
