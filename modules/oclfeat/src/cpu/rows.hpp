// SPDX-License-Identifier: Apache-2.0
// Rows of a sliding window: reading them with their border, keeping the last few, and summing them.
#pragma once

#include "cpu/image.hpp"
#include "cpu/simd.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Reads the same `count` columns, from x on, of any row. Both count from the source's origin.
class RowReader {
public:
    RowReader(const HostSource& source, int x, int count) : source_(source)
    {
        const ptrdiff_t channels = source.whole.channels();
        const int first = source.origin.x + x;
        const int begin = std::clamp(-first, 0, count);
        const int end = std::clamp(source.whole.cols - first, begin, count);
        begin_ = begin * channels;
        end_ = end * channels;
        firstInside_ = begin < end ? (first + begin) * channels : 0;
        outside_.reserve(count * channels - (end_ - begin_));
        for (const Range side : {Range(0, begin), Range(end, count)})
            for (int i = side.start; i < side.end; ++i)
                for (ptrdiff_t c = 0, col = source.mapCol(first + i); c < channels; ++c)
                    outside_.push_back(col * channels + c);
    }

    template <typename Work>
    void read(int y, Work* out) const
    {
        withFilterDepth(source_.whole.depth(),
                        [&](auto depth) { readAs<decltype(depth)>(y, out); });
    }

    /// For a caller that knows the type of the source's elements.
    template <typename Element, typename Work>
    void readAs(int y, Work* out) const
    {
        const int row = source_.mapRow(source_.origin.y + y);
        if (row < 0) {
            std::fill_n(out, end_ - begin_ + outside_.size(), Work{});
            return;
        }
        const auto* const elements = source_.whole.ptr<Element>(row);
        for (size_t i = 0; i < outside_.size(); ++i)
            out[i < begin_ ? i : i - begin_ + end_] =
                outside_[i] < 0 ? Work{} : static_cast<Work>(elements[outside_[i]]);
        const Element* const from = elements + firstInside_;
        Work* const to = out + begin_;
        for (size_t i = 0, count = end_ - begin_; i < count; ++i)
            to[i] = static_cast<Work>(from[i]);
    }

private:
    const HostSource& source_;
    // In elements: the part of a result that lies in the image, and where that starts there.
    size_t begin_;
    size_t end_;
    size_t firstInside_;
    std::vector<ptrdiff_t> outside_; ///< What each of the others stands for; negative for a zero.
};

template <typename Work>
struct Tap {
    const Work* values;
    Work weight;
};

/// The latest few rows of an intermediate image, with padding for vectors that run past the end.
template <typename Work>
class RowRing {
public:
    RowRing(int rows, size_t length)
        : rows_(rows), step_(alignSize(length, PADDING) + PADDING), values_(rows * step_ + PADDING)
    {
    }

    Work* operator[](int y)
    {
        const int row = rows_ == 1 ? 0 : y >= 0 && y < rows_ ? y : y % rows_;
        return alignPtr(values_.data(), 64) + (row < 0 ? row + rows_ : row) * step_;
    }

    /// Moves each tap, which points into the ring, on by so many of its rows.
    void advance(std::vector<Tap<Work>>& taps, int rows)
    {
        const auto forth = static_cast<ptrdiff_t>(rows * step_);
        const auto back = forth - static_cast<ptrdiff_t>(rows_ * step_);
        const Work* const wrapping = (*this)[0] - back;
        for (Tap<Work>& tap : taps)
            tap.values += tap.values < wrapping ? forth : back;
    }

private:
    static constexpr size_t PADDING = 256 / sizeof(Work); ///< Suppression reads 64 floats at once.

    int rows_;
    size_t step_;
    std::vector<Work> values_;
};

/// The first Vectors vectors of weightedSum. Their sums stay in registers.
template <int Vectors, bool UsesWeights, typename Work>
void sumBlock(const std::vector<Tap<Work>>& taps, Work* out, size_t first)
{
    if constexpr (std::is_same_v<Work, double> && !CV_SIMD_64F) {
        for (int i = 0; i < Vectors * LANES<Work>; ++i) {
            Work sum = 0;
            for (const Tap<Work> tap : taps)
                sum += (UsesWeights ? tap.weight : 1) * tap.values[first + i];
            out[i] = sum;
        }
    } else {
        decltype(vx_load(out)) sums[Vectors];
        OCLFEAT_UNROLL
        for (int i = 0; i < Vectors; ++i)
            sums[i] = broadcast(Work{});
        for (const Tap<Work> tap : taps) {
            const auto weight = broadcast(tap.weight);
            OCLFEAT_UNROLL
            for (int i = 0; i < Vectors; ++i) {
                const auto values = vx_load(tap.values + first + i * LANES<Work>);
                if constexpr (std::is_same_v<Work, short>) // Saturating would be slower.
                    sums[i] =
                        v_add_wrap(sums[i], UsesWeights ? v_mul_wrap(weight, values) : values);
                else
                    sums[i] = v_add(sums[i], UsesWeights ? v_mul(weight, values) : values);
            }
        }
        OCLFEAT_UNROLL
        for (int i = 0; i < Vectors; ++i)
            v_store(out + i * LANES<Work>, sums[i]);
    }
}

/// out[i] is the sum of weight * values[first + i] over the taps, in their order. It reads and
/// writes up to the next multiple of LANES. Without UsesWeights they are taken to be 1.
template <bool UsesWeights = true, typename Work>
void weightedSum(const std::vector<Tap<Work>>& taps, size_t count, Work* out, size_t first = 0)
{
    const size_t end = alignSize(count, LANES<Work>);
    size_t next = 0;
    const auto sumWhileRoom = [&](auto vectors) {
        for (; next + vectors * LANES<Work> <= end; next += vectors * LANES<Work>)
            sumBlock<vectors, UsesWeights>(taps, out + next, first + next);
    };
    sumWhileRoom(std::integral_constant<int, 8>());
    sumWhileRoom(std::integral_constant<int, 4>());
    sumWhileRoom(std::integral_constant<int, 2>());
    sumWhileRoom(std::integral_constant<int, 1>());
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
