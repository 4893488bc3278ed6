// SPDX-License-Identifier: Apache-2.0
// A row of structure tensors on the CPU: its border, and its sums across a block.
#pragma once

#include "corners/response.hpp"
#include "cpu/rows.hpp"

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

constexpr int PARTS = 3; ///< xx, xy and yy, in that order.

/// Rows that are to be added in their order. The weights are unused.
template <typename Sum>
using Terms = std::vector<cpu::Tap<Sum>>;

/// Longer sums share their parts with their neighbours.
constexpr int LONGEST_PLAIN_SUM = 8;

/// The columns that the blocks of `cols` pixels read. It starts as zeros.
template <typename Sum>
class TensorRow {
public:
    /// If the terms may be regrouped, a wide block is summed in runs, which its neighbours share.
    TensorRow(const cpu::HostSource& src, const ResponseSpec& spec, int cols, bool mayRegroup)
        : count(cols + spec.block.width - 1), step(alignSize(count, LANES<short>)),
          length(2 * step + cols), rows_(2, PARTS * step), border_(src.borderType),
          inside_(0, count)
    {
        const int width = spec.block.width;
        const int run = mayRegroup && width > LONGEST_PLAIN_SUM ? cvFloor(std::sqrt(width)) : 0;
        across_.reserve(width);
        for (int x = 0; x < run; ++x)
            run_.push_back({values() + x, 1});
        int x = 0;
        for (; run > 0 && x + run <= width; x += run)
            across_.push_back({rows_[1] + x, 1});
        for (; x < width; ++x)
            across_.push_back({values() + x, 1});

        if (spec.aperture.radius == 0 || border_ == BORDER_WRAP)
            return;
        const int left = src.origin.x - spec.anchor.x;
        const Range inside = Range(-left, src.whole.cols - left) & inside_;
        if (border_ == BORDER_CONSTANT || border_ == BORDER_REPLICATE) {
            inside_ = inside;
            return;
        }
        const int period = cpu::periodOf(src.whole.cols, border_);
        for (const Range side : {Range(0, inside.start), Range(inside.end, count)})
            for (int c = side.start; c < side.end; ++c)
                if (((left + c) % period + period) % period >= src.whole.cols)
                    mirrored_.push_back(c);
    }

    Sum* values() { return rows_[0]; }

    /// The caller fills in the products of the extended image's gradients. While use() runs, they
    /// are the extended products, as the border rule demands.
    template <typename Use>
    void withBorder(const Use& use)
    {
        for (int part = 0; part < PARTS && inside_.size() < count; ++part) {
            Sum* const row = values() + part * step;
            const bool repeats = border_ == BORDER_REPLICATE;
            std::fill(row, row + inside_.start, repeats ? row[inside_.start] : Sum{});
            std::fill(row + inside_.end, row + count, repeats ? row[inside_.end - 1] : Sum{});
        }
        negateMirrored();
        use();
        negateMirrored();
    }

    /// Returns rows that add up to the sums across each block.
    const Terms<Sum>& termsAcross()
    {
        if (!run_.empty())
            cpu::weightedSum<false>(run_, 2 * step + count - run_.size() + 1, rows_[1]);
        return across_;
    }

    const int count;     ///< Of the columns.
    const size_t step;   ///< From one part to the next.
    const size_t length; ///< From the first block's xx to the last one's yy.

private:
    void negateMirrored()
    {
        Sum* const xy = values() + step;
        for (const int c : mirrored_)
            xy[c] = -xy[c];
    }

    cpu::RowRing<Sum> rows_; ///< The values, and the sums of their runs.
    int border_;
    Range inside_;              ///< The other columns are zeros, or repeat the edge.
    std::vector<int> mirrored_; ///< Columns that are reflected an odd number of times.
    Terms<Sum> run_, across_;
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::corners
