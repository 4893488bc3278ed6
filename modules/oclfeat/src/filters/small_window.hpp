// SPDX-License-Identifier: Apache-2.0
// Slides a small window down a band of an image, with its sums in registers.
#pragma once

#include "filters/store_row.hpp"

#include <utility>

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

/// Whether the window is a square around its anchor, from 3x3 up to the largest side.
inline bool isSmallWindow(const LinearFilter& filter, int largest)
{
    const int radius = filter.anchor.x;
    const int side = 2 * radius + 1;
    return side > 1 && side <= largest && filter.size == Size(side, side) &&
           filter.anchor.y == radius;
}

/// The kernel's only term, or its factors; null if it has neither.
inline const SeparableTerm* soleTermOf(const LinearFilter& filter)
{
    return filter.terms.size() == 1 ? filter.terms.data()
           : filter.factors         ? &*filter.factors
                                    : nullptr;
}

inline bool isTermAndTranspose(const std::vector<SeparableTerm>& terms)
{
    return terms.size() == 2 && terms[0].across == terms[1].down &&
           terms[0].down == terms[1].across;
}

/// A few rows for a small window to go down. Each completes a row of the result, with what its
/// columns of vectors carry from the rows above.
template <typename In, typename Out>
struct Strip {
    using Sum = void (*)(const Strip&);
    using Carry = std::conditional_t<sizeof(In) == 1, ushort, In>;

    /// More rows of floats would be more streams than the processor prefetches.
    static constexpr int ROWS = sizeof(In) == 1 ? 8 : 4;
    static constexpr int MOST_CARRIED = sizeof(In) == 1 ? 22 : 8;

    /// Calls sum(from, carried, to) for each vector of each row. `carried` is an array of Carried
    /// vectors, as the call for the row above left it.
    template <int Carried, typename Row>
    OCLFEAT_FLATTEN void forVectors(const Row& sum) const
    {
        static_assert(Carried <= MOST_CARRIED);
        forVectors(sum, std::make_index_sequence<Carried>());
    }

    template <typename Row, size_t... Index>
    OCLFEAT_FLATTEN void forVectors(const Row& sum, std::index_sequence<Index...>) const
    {
        // Members would be read again after each store.
        Carry* kept = carries;
        const In* from[ROWS];
        Out* to[ROWS];
        OCLFEAT_UNROLL
        for (int y = 0; y < ROWS; ++y) {
            from[y] = rows[y];
            to[y] = out[y];
        }
        for (ptrdiff_t x = begin, stop = end; x < stop; x += LANES<In>) {
            decltype(vx_load(kept)) carried[] = {vx_load(kept + Index * LANES<Carry>)...};
            OCLFEAT_UNROLL
            for (int y = 0; y < ROWS; ++y)
                sum(from[y] + x, carried, to[y] + x);
            (v_store(kept + Index * LANES<Carry>, carried[Index]), ...);
            kept += sizeof...(Index) * LANES<Carry>;
        }
    }

    const In* weights;
    ptrdiff_t channels;
    Carry* carries;
    ptrdiff_t begin;
    ptrdiff_t end;
    std::array<const In*, ROWS> rows;
    std::array<Out*, ROWS> out;
};

/// Zeros that start on a cache line. A small image's are on the stack, since allocating them would
/// take much of its time.
template <typename Element>
class ZeroedRoom {
public:
    explicit ZeroedRoom(size_t count) : room_(count + MAX_LANES<Element>)
    {
        std::fill_n(data(), count, Element{});
    }

    Element* data() { return alignPtr(room_.data(), 64); }

private:
    AutoBuffer<Element, 4096 / sizeof(Element)> room_;
};

/// If the source has the type In, only the ends of long rows are copied. Sums that are bytes are
/// the result itself, whose rows must then fill a vector.
template <typename In, typename Out>
void slideSmallWindow(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                      Range band, typename Strip<In, Out>::Sum sum, const In* weights)
{
    using Carry = typename Strip<In, Out>::Carry;
    constexpr int step = Strip<In, Out>::ROWS;
    constexpr ptrdiff_t lanes = LANES<In>;
    const int radius = filter.anchor.x;
    const ptrdiff_t channels = result.channels();
    const ptrdiff_t margin = radius * channels;
    const ptrdiff_t length = std::max(result.cols * channels, lanes);
    const bool isInPlace =
        source.whole.depth() == traits::Depth<In>::value && length >= 8 * (margin + lanes);
    const bool isDirect =
        sizeof(Out) == 1 || (result.depth() == traits::Depth<Out>::value && isPlainSum(filter) &&
                             length == result.cols * channels);

    // The vectors from `begin` to `end` have aligned stores, if all rows of the result lie alike.
    // Others overlap them, to make a head and a tail.
    const auto past =
        static_cast<ptrdiff_t>(reinterpret_cast<size_t>(result.data) % CV_SIMD_WIDTH / sizeof(Out));
    const ptrdiff_t skew = isDirect && result.step % CV_SIMD_WIDTH == 0 ? past : 0;
    const auto whole = [](ptrdiff_t count) { return (count + lanes - 1) / lanes * lanes; };
    const ptrdiff_t begin = isInPlace ? whole(margin + skew) - skew : 0;
    const ptrdiff_t end = begin + (length - (isInPlace ? margin : 0) - begin) / lanes * lanes;
    const ptrdiff_t head = whole(begin);
    const ptrdiff_t tail = whole(length - end);

    const size_t pitch = alignSize(length + 2 * whole(margin), MAX_LANES<In>);
    constexpr ptrdiff_t carriesEach = Strip<In, Out>::MOST_CARRIED * LANES<Carry> / lanes;
    ZeroedRoom<Carry> carries((head + end - begin + tail) * carriesEach);
    ZeroedRoom<In> copies(step * pitch);
    ZeroedRoom<Out> sums((isDirect ? 1 : step) * pitch);
    const auto copyOf = [first = copies.data() + whole(margin), pitch](int i) {
        return first + i * pitch;
    };
    const cpu::RowReader reader(source, -radius, result.cols + 2 * radius);
    const auto copyEnds = [&, inside = reader.inside](const In* row, In* to) {
        for (ptrdiff_t x = 0; x < std::max(head, tail) + 2 * margin; x += lanes)
            for (const size_t at : {static_cast<size_t>(x), inside.count - lanes - x})
                v_store(to + inside.to + at, vx_load(row + inside.from + at));
        for (const auto& [at, from] : reader.outside)
            to[at] = from < 0 ? In{} : row[from];
    };
    Strip<In, Out> strip{weights, channels, nullptr, 0, 0, {}, {}};
    const auto sumPart = [&](ptrdiff_t from, ptrdiff_t to) {
        strip.begin = from;
        strip.end = to;
        if (from < to)
            sum(strip);
        strip.carries += (to - from) * carriesEach;
    };
    const ptrdiff_t origin = source.origin.x * channels;
    // The rows above the band only fill the carries.
    for (int top = band.start - 2 * radius; top < band.end; top += step) {
        const auto isMade = [&](int i) { return top + i >= band.start && top + i < band.end; };
        for (int i = 0; i < step; ++i) {
            const int y = top + i + radius;
            const In* const row = isInPlace ? reader.rowAt<In>(y) : nullptr;
            strip.rows[i] = row ? row + origin : copyOf(i);
            strip.out[i] = isDirect && isMade(i) ? result.ptr<Out>(top + i)
                                                 : sums.data() + (isDirect ? 0 : i * pitch);
            if (row)
                copyEnds(row, copyOf(i) - margin);
            else if constexpr (sizeof(In) == 1)
                reader.readAs<In>(y, copyOf(i) - margin);
            else
                reader.read(y, copyOf(i) - margin);
        }
        strip.carries = carries.data();
        sumPart(begin, end);
        // These come last, since a load waits for any store that it straddles.
        for (int i = 0; i < step; ++i)
            strip.rows[i] = copyOf(i);
        sumPart(0, head);
        sumPart(length - tail, length);
        if constexpr (sizeof(Out) > 1)
            for (int i = 0; i < step && !isDirect; ++i)
                if (isMade(i))
                    storeRow(strip.out[i], filter, result, top + i);
    }
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::filters
