// SPDX-License-Identifier: Apache-2.0
// Finds the few blocks of a row that are not all zero.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/simd.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Whether any of Count elements, which fill whole vectors, has a bit set.
template <int Count, typename Element>
bool anyBitSet(const Element* first)
{
    const auto* const bytes = reinterpret_cast<const uchar*>(first);
    v_uint8 any = vx_load(bytes);
    OCLFEAT_UNROLL
    for (size_t at = LANES<uchar>; at < Count * sizeof(Element); at += LANES<uchar>)
        any = v_or(any, vx_load(bytes + at));
    return v_check_any(v_ne(any, vx_setzero_u8()));
}

/// Calls body(x) for each block of the row that has a bit set and starts at an x below `end`.
template <int Block, typename Element, typename Body>
void forEachNonZeroBlock(const Element* row, int end, const Body& body)
{
    constexpr int stride = 8 * Block;
    for (int first = 0; first < end; first += stride) {
        const int stop = std::min(first + stride, end);
        if (stop - first > stride - Block && !anyBitSet<stride>(row + first))
            continue;
        for (int x = first; x < stop; x += Block)
            if (anyBitSet<Block>(row + x))
                body(x);
    }
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
