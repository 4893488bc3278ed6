// SPDX-License-Identifier: Apache-2.0
// Rows of a sliding window: reading them with their border, keeping the last few, and summing them.
#pragma once

#include "cpu/image.hpp"
#include "cpu/simd.hpp"

#include <cstring>

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

template <int Value>
using Int = std::integral_constant<int, Value>;

/// Calls body(first, vectors) for blocks of Vectors vectors, or of one, that cover `count`
/// elements. The last block overlaps the one before it, so none passes the end unless `count` is
/// below Lanes.
template <size_t Lanes, int Vectors, typename Body>
void forBlocks(size_t count, const Body& body)
{
    constexpr size_t block = Vectors * Lanes;
    size_t next = 0;
    if (count >= block)
        for (; next + Lanes < count; next += block)
            body(std::min(next, count - block), Int<Vectors>());
    for (const size_t last = std::max(count, Lanes) - Lanes; next < count; next += Lanes)
        body(std::min(next, last), Int<1>());
}

/// A vector of ints, or of floats, from elements of any type up to that size.
template <typename Element>
auto loadAsWords(const Element* first)
{
    if constexpr (sizeof(Element) == 4) {
        return vx_load(first);
    } else if constexpr (sizeof(Element) == 2) {
        return v_reinterpret_as_s32(vx_load_expand(first));
    } else if constexpr (LANES<float> > 4) {
        return v_reinterpret_as_s32(vx_load_expand_q(first));
    } else {
        int word = 0; // OpenCV reads four bytes as an int, which must be aligned.
        std::memcpy(&word, first, sizeof word);
        return v_reinterpret_as_s32(vx_load_expand_q(reinterpret_cast<Element*>(&word)));
    }
}

template <typename Element>
v_float32 loadAsFloats(const Element* first)
{
    if constexpr (std::is_same_v<Element, float>)
        return vx_load(first);
    else
        return v_cvt_f32(loadAsWords(first));
}

/// As many elements as a vector of floats has, in two vectors.
template <typename Element>
auto loadAsDoubles(const Element* first)
{
    if constexpr (std::is_same_v<Element, double>) {
        return std::array{vx_load(first), vx_load(first + LANES<double>)};
    } else {
        const auto words = loadAsWords(first);
        return std::array{v_cvt_f64(words), v_cvt_f64_high(words)};
    }
}

template <typename Element, typename Work>
void convertRow(const Element* from, size_t count, Work* to)
{
    constexpr bool toDoubles = std::is_same_v<Work, double> && CV_SIMD_64F;
    constexpr bool toFloats = std::is_same_v<Work, float> && sizeof(Element) <= sizeof(Work);
    constexpr bool toShorts = std::is_same_v<Work, short> && std::is_same_v<Element, uchar>;
    constexpr bool copies = std::is_same_v<Work, Element> && std::is_integral_v<Work>;
    if constexpr (toDoubles || toFloats || toShorts || copies) {
        constexpr int lanes = std::max(LANES<Work>, LANES<float>);
        if (count >= lanes) {
            forBlocks<lanes, 4>(count, [=](size_t first, auto vectors) {
                OCLFEAT_UNROLL
                for (int i = 0; i < vectors.value; ++i) {
                    const size_t x = first + i * lanes;
                    if constexpr (toDoubles) {
                        const auto halves = loadAsDoubles(from + x);
                        v_store(to + x, halves[0]);
                        v_store(to + x + LANES<double>, halves[1]);
                    } else if constexpr (toFloats) {
                        v_store(to + x, loadAsFloats(from + x));
                    } else if constexpr (toShorts) {
                        v_store(to + x, v_reinterpret_as_s16(vx_load_expand(from + x)));
                    } else {
                        v_store(to + x, vx_load(from + x));
                    }
                }
            });
            return;
        }
    }
    for (size_t i = 0; i < count; ++i)
        to[i] = static_cast<Work>(from[i]);
}

/// Reads the same `count` columns, from x on, of any row. Both count from the source's origin.
class RowReader {
public:
    /// Elements of the row that is made, and where they start in the source's row.
    struct Run {
        size_t to;
        ptrdiff_t from; ///< Negative for zeros.
        size_t count;
    };

    RowReader(const HostSource& source, int x, int count) : source_(source)
    {
        const size_t channels = source.whole.channels();
        const auto runOf = [&](int start, int col, int cols) {
            return Run{start * channels, col * static_cast<ptrdiff_t>(channels), cols * channels};
        };
        const int first = source.origin.x + x;
        const int begin = std::clamp(-first, 0, count);
        const int end = std::clamp(source.whole.cols - first, begin, count);
        inside = runOf(begin, begin < end ? first + begin : 0, end - begin);
        outside.reserve(count * channels - inside.count);
        for (const Range side : {Range(0, begin), Range(end, count)})
            for (int i = side.start; i < side.end; ++i)
                for (Run run = runOf(i, source.mapCol(first + i), 1); run.count > 0; --run.count)
                    outside.emplace_back(run.to++, run.from++);
    }

    /// The whole of the source's row that stands for row y; null for zeros.
    template <typename Element>
    const Element* rowAt(int y) const
    {
        const int row = source_.mapRow(source_.origin.y + y);
        return row < 0 ? nullptr : source_.whole.ptr<Element>(row);
    }

    template <typename Work>
    void read(int y, Work* out) const
    {
        withFilterDepth(source_.whole.depth(),
                        [&](auto depth) { readAs<decltype(depth)>(y, out); });
    }

    /// For a caller that knows the type of the source's elements.
    template <typename Element, typename Work>
    OCLFEAT_FLATTEN void readAs(int y, Work* out) const
    {
        const Element* const row = rowAt<Element>(y);
        if (!row) {
            std::fill_n(out, inside.count + outside.size(), Work{});
            return;
        }
        convertRow(row + inside.from, inside.count, out + inside.to);
        for (const auto& [to, from] : outside)
            out[to] = from < 0 ? Work{} : static_cast<Work>(row[from]);
    }

    Run inside{};                                      ///< The part that lies in the image.
    std::vector<std::pair<size_t, ptrdiff_t>> outside; ///< `to` and `from` of each other element.

private:
    const HostSource& source_;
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

private:
    static constexpr size_t PADDING = 256 / sizeof(Work); ///< Suppression reads 64 floats at once.

    int rows_;
    size_t step_;
    std::vector<Work> values_;
};

/// Vectors vectors of weightedSum, from element `first` on. Their sums stay in registers.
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
                sums[i] = v_add(sums[i], UsesWeights ? v_mul(weight, values) : values);
            }
        }
        OCLFEAT_UNROLL
        for (int i = 0; i < Vectors; ++i)
            v_store(out + i * LANES<Work>, sums[i]);
    }
}

/// out[i] is the sum of weight * values[i] over the taps, in their order. It reads and
/// writes up to the next multiple of LANES. Without UsesWeights they are taken to be 1.
template <bool UsesWeights = true, typename Work>
void weightedSum(const std::vector<Tap<Work>>& taps, size_t count, Work* out)
{
    const size_t end = alignSize(count, LANES<Work>);
    size_t next = 0;
    const auto sumWhileRoom = [&](auto vectors) {
        for (; next + vectors * LANES<Work> <= end; next += vectors * LANES<Work>)
            sumBlock<vectors, UsesWeights>(taps, out + next, next);
    };
    sumWhileRoom(Int<8>());
    sumWhileRoom(Int<4>());
    sumWhileRoom(Int<2>());
    sumWhileRoom(Int<1>());
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
