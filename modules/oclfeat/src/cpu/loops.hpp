// SPDX-License-Identifier: Apache-2.0
// Loops of the CPU paths: plain C++ that the compiler vectorises, spread over every core.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/utility.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#if defined __clang__
#define OCLFEAT_UNROLL _Pragma("unroll")
#elif defined __GNUC__
#define OCLFEAT_UNROLL _Pragma("GCC unroll 16")
#else
#define OCLFEAT_UNROLL
#endif

namespace cv::oclfeat::cpu {

#if defined __GNUC__ && defined __x86_64__
inline bool hasAvx2()
{
    return checkHardwareSupport(CV_CPU_AVX2) && checkHardwareSupport(CV_CPU_FMA3);
}

template <typename Body>
__attribute__((target("avx2,fma"), flatten)) void withAvx2(const Body& body)
{
    const Body own = body; // No store can alias the captures of a local copy.
    own();
}

/// Runs a copy of body that is compiled for the widest vectors that the processor has.
template <typename Body>
void vectorized(const Body& body)
{
    if (hasAvx2())
        withAvx2(body);
    else
        body();
}
#else
template <typename Body>
void vectorized(const Body& body)
{
    body();
}
#endif

/// Converts each entry of a list that the device has written. Such a list is in no cache, so this
/// asks for it well ahead.
template <typename Entry, typename Item, typename Convert>
void convertRun(const Entry* entries, int count, Item* items, const Convert& convert)
{
    int next = 0;
#ifdef __GNUC__
    constexpr int line = 64 / sizeof(Entry);
    constexpr int ahead = 16 * line;
    for (int i = 0; i < std::min(ahead, count); i += line)
        __builtin_prefetch(entries + i);
    for (; next < count - ahead; next += line) {
        __builtin_prefetch(entries + next + ahead);
        OCLFEAT_UNROLL
        for (int i = 0; i < line; ++i)
            items[next + i] = convert(entries[next + i]);
    }
#endif
    for (; next < count; ++next)
        items[next] = convert(entries[next]);
}

/// The same into a vector. A long list takes several cores, since one would wait for memory.
template <typename Entry, typename Item, typename Convert>
void convertList(const Entry* entries, int count, std::vector<Item>& to, const Convert& convert)
{
    constexpr size_t bytesForCore = 128 << 10;
    constexpr size_t leastShares = 8; // Fewer fit one core's cache, and do not repay waking others.
    to.resize(count);
    const size_t shares = to.size() * sizeof(Item) / bytesForCore;
    const auto convertShare = [&](const Range& share) {
        convertRun(entries + share.start, share.size(), to.data() + share.start, convert);
    };
    if (shares < leastShares)
        convertShare({0, count});
    else
        parallel_for_({0, count}, convertShare, static_cast<double>(shares));
}

/// Bands of rows to work on in parallel: a few for each thread, unless that makes them too small
/// to repay waking a thread or repeating `halo` rows.
class Bands {
public:
    Bands(Size size, int halo) : rows_(size.height)
    {
        constexpr int64 leastPixels = 1 << 15;
        const int64 threads = std::max(getNumThreads(), 1);
        const int64 worthwhile = int64{size.width} * size.height / leastPixels;
        const int64 each = std::clamp<int64>(rows_ / (threads * 32 * (halo + 1)), 1, 4);
        count_ = static_cast<int>(
            std::clamp<int64>(std::min(threads * each, worthwhile), 1, std::max(rows_, 1)));
    }

    int count() const { return count_; }

    /// Calls body(band, rows) for each band.
    template <typename Body>
    void run(const Body& body) const
    {
        parallel_for_(Range(0, count_), [&](const Range& bands) {
            for (int band = bands.start; band < bands.end; ++band)
                body(band, Range(start(band), start(band + 1)));
        });
    }

private:
    int start(int band) const { return static_cast<int>(int64{rows_} * band / count_); }

    int rows_;
    int count_;
};

template <typename From, typename To>
void convert(const From* from, size_t count, To* to)
{
    vectorized([=] {
        for (size_t i = 0; i < count; ++i)
            to[i] = static_cast<To>(from[i]);
    });
}

template <typename Work>
struct Tap {
    const Work* values;
    Work weight;
};

/// The latest few rows of an intermediate image, padded so that weightedSum may run past the end.
template <typename Work>
class RowRing {
public:
    static constexpr size_t LANES = 32 / sizeof(Work);
    static constexpr size_t BLOCK = 8 * LANES;

    RowRing(int rows, size_t length)
        : rows_(rows), step_(alignSize(length, BLOCK) + BLOCK), values_(rows * step_ + BLOCK)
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
    int rows_;
    size_t step_;
    std::vector<Work> values_;
};

/// The first Length elements of weightedSum.
template <size_t Length, bool UsesWeights, typename Work>
void sumBlock(const std::vector<Tap<Work>>& taps, Work* out, size_t first)
{
    // Spelled out, because GCC turns the plain loop nest inside out and loses the vectors.
#ifdef __GNUC__
    using Lanes [[gnu::vector_size(32)]] = Work;
#else
    using Lanes = Work;
#endif
    constexpr size_t lanes = sizeof(Lanes) / sizeof(Work);
    Lanes sums[Length / lanes] = {};
    for (const Tap<Work> tap : taps) {
        OCLFEAT_UNROLL
        for (size_t i = 0; i < Length / lanes; ++i) {
            Lanes values;
            std::memcpy(&values, tap.values + first + i * lanes, sizeof values);
            sums[i] += UsesWeights ? tap.weight * values : values;
        }
    }
    OCLFEAT_UNROLL
    for (size_t i = 0; i < Length / lanes; ++i) {
        const Lanes sum = sums[i];
        std::memcpy(out + i * lanes, &sum, sizeof sum);
    }
}

/// out[i] is the sum of weight * values[first + i] over the taps, in their order. It reads and
/// writes up to the next multiple of RowRing::LANES. Without UsesWeights they are taken to be 1.
template <bool UsesWeights = true, typename Work>
void weightedSum(const std::vector<Tap<Work>>& taps, size_t count, Work* out, size_t first = 0)
{
    // Static, or MSVC takes them for captures that are not constant.
    static constexpr size_t block = RowRing<Work>::BLOCK;
    static constexpr size_t lanes = RowRing<Work>::LANES;
    vectorized([&taps, end = alignSize(count, lanes), out, first] {
        size_t next = 0;
        const auto sumWhileRoom = [&](auto length) {
            for (; next + length <= end; next += length)
                sumBlock<length, UsesWeights>(taps, out + next, first + next);
        };
        sumWhileRoom(std::integral_constant<size_t, block>());
        sumWhileRoom(std::integral_constant<size_t, block / 2>());
        sumWhileRoom(std::integral_constant<size_t, block / 4>());
        sumWhileRoom(std::integral_constant<size_t, lanes>());
    });
}

} // namespace cv::oclfeat::cpu
