// SPDX-License-Identifier: Apache-2.0
// Sums down a block that round. They cannot slide: the result would depend on where a band starts,
// and a NaN would never leave.
#pragma once

#include "corners/tensor_row_cpu.hpp"

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

/// Adds each block's rows from the top down. The rows count from 0.
class SumsInOrder {
public:
    SumsInOrder(int height, size_t length)
        : height_(height), together_(height > LONGEST_PLAIN_SUM ? TOGETHER : 0), length_(length),
          rows_(height, length), begun_(together_, length)
    {
        terms_.reserve(height);
    }

    float* operator[](int row) { return rows_[row]; }

    /// Returns rows that add up to a block, whose last row must be the latest.
    const Terms<float>& termsFrom(int top)
    {
        const int place = top % TOGETHER;
        if (together_ == 0 || place == 0) {
            terms_.resize(height_);
            for (int n = 0; n < height_; ++n)
                terms_[n].values = rows_[top + n];
            if (together_ == 0)
                return terms_;
            begin();
        }
        terms_.resize(place + 1);
        terms_[0].values = begun_[place];
        for (int n = 1; n <= place; ++n)
            terms_[n].values = rows_[top + height_ - 1 - place + n];
        return terms_;
    }

private:
    static constexpr int TOGETHER = 4;
    static constexpr int VECTORS = 3;

    /// Sums the terms from each of the first few on, so that one load serves that many blocks.
    OCLFEAT_FLATTEN void begin()
    {
        for (size_t x = 0; x < length_; x += VECTORS * LANES<float>) {
            v_float32 sums[TOGETHER][VECTORS];
            const auto add = [&](int row, int begunBlocks) {
                OCLFEAT_UNROLL
                for (int i = 0; i < VECTORS; ++i) {
                    const v_float32 term = vx_load(terms_[row].values + x + i * LANES<float>);
                    OCLFEAT_UNROLL
                    for (int n = 0; n < TOGETHER; ++n)
                        sums[n][i] = n < begunBlocks ? v_add(sums[n][i], term) : term;
                }
            };
            OCLFEAT_UNROLL
            for (int row = 0; row < TOGETHER; ++row)
                add(row, row);
            for (int row = TOGETHER; row < height_; ++row)
                add(row, TOGETHER);
            OCLFEAT_UNROLL
            for (int i = 0; i < TOGETHER * VECTORS; ++i)
                v_store(begun_[i / VECTORS] + x + i % VECTORS * LANES<float>,
                        sums[i / VECTORS][i % VECTORS]);
        }
    }

    int height_;
    int together_;
    size_t length_;
    cpu::RowRing<float> rows_, begun_;
    Terms<float> terms_;
};

/// Cuts the image's rows into *segments*. A block is the end of one, some whole ones and the start
/// of another, so its height hardly changes its cost.
class SumsInSegments {
public:
    SumsInSegments(int height, size_t length)
        : height_(height), segment_(std::min(height, LONGEST)), length_(length),
          rows_(height, length), start_(1, length)
    {
    }

    /// A row is to be written, and then added.
    float* operator[](int row) { return rows_[row]; }

    void add(int row)
    {
        if (leftAfter(row) > 0)
            return addTo(start_[0], rows_[row]);
        for (int n = 1; n < segment_; ++n) // Each becomes the sum from there to the segment's end.
            addTo(rows_[row - n], rows_[row - n + 1]);
        std::fill_n(start_[0], length_, 0.0F);
    }

    /// Returns rows that add up to a block, whose last row must be the latest.
    const Terms<float>& termsFrom(int top)
    {
        terms_.assign(1, {start_[0], 1});
        for (int row = top; row + leftAfter(row) < top + height_; row += leftAfter(row) + 1)
            terms_.push_back({rows_[row], 1});
        return terms_;
    }

private:
    static constexpr int LONGEST = 32; ///< Longer sums would lose accuracy.

    int leftAfter(int row) const { return segment_ - 1 - (row % segment_ + segment_) % segment_; }

    void addTo(float* sums, const float* terms) const
    {
        for (size_t x = 0, end = length_; x < end; x += LANES<float>)
            v_store(sums + x, v_add(vx_load(sums + x), vx_load(terms + x)));
    }

    int height_;
    int segment_;
    size_t length_;
    cpu::RowRing<float> rows_;
    cpu::RowRing<float> start_; ///< The sum of the latest segment's rows so far.
    Terms<float> terms_;
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::corners
