// SPDX-License-Identifier: Apache-2.0
// Loops of the CPU paths that are spread over every core.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/utility.hpp>

#include <algorithm>
#include <vector>

#if defined __clang__
#define OCLFEAT_UNROLL _Pragma("unroll")
#elif defined __GNUC__
#define OCLFEAT_UNROLL _Pragma("GCC unroll 16")
#else
#define OCLFEAT_UNROLL
#endif

// Inlines all that a function calls, for an inner loop whose body is a lambda. Clang goes only one
// call deep.
#if __has_cpp_attribute(gnu::flatten)
#define OCLFEAT_FLATTEN [[gnu::flatten]]
#elif __has_cpp_attribute(msvc::flatten)
#define OCLFEAT_FLATTEN [[msvc::flatten]]
#else
#define OCLFEAT_FLATTEN
#endif

namespace cv::oclfeat::cpu {

/// Asks for memory that will soon be read. A processor's own guesses stop at each page's end.
inline void prefetch([[maybe_unused]] const void* address)
{
#if defined __GNUC__ || defined __clang__
    __builtin_prefetch(address);
#elif CV_SSE2
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// Converts each entry of a list that the device has written. Such a list is in no cache, so this
/// prefetches it.
template <typename Entry, typename Item, typename Convert>
void convertRun(const Entry* entries, int count, Item* items, const Convert& convert)
{
    int next = 0;
    constexpr int line = 64 / sizeof(Entry);
    constexpr int ahead = 16 * line;
    for (int i = 0; i < std::min(ahead, count); i += line)
        prefetch(entries + i);
    for (; next < count - ahead; next += line) {
        prefetch(entries + next + ahead);
        OCLFEAT_UNROLL
        for (int i = 0; i < line; ++i)
            items[next + i] = convert(entries[next + i]);
    }
    for (; next < count; ++next)
        items[next] = convert(entries[next]);
}

/// The same into a vector. A long list takes several cores, since one would wait for memory.
template <typename Entry, typename Item, typename Convert>
void convertList(const Entry* entries, int count, std::vector<Item>& to, const Convert& convert)
{
    constexpr size_t chunkBytes = 32 << 10;
    constexpr size_t minChunks = 32; // Fewer fit one core's cache, and do not repay waking others.
    to.resize(count);
    const size_t chunks = to.size() * sizeof(Item) / chunkBytes;
    const auto convertChunk = [&](const Range& chunk) {
        convertRun(entries + chunk.start, chunk.size(), to.data() + chunk.start, convert);
    };
    if (chunks < minChunks)
        convertChunk({0, count});
    else
        parallel_for_({0, count}, convertChunk, static_cast<double>(chunks));
}

/// Bands of rows to work on in parallel: a few for each thread, unless that makes them too small
/// to repay waking a thread or repeating `halo` rows.
class Bands {
public:
    Bands(Size size, int halo) : rows_(size.height)
    {
        constexpr int64 minPixels = 1 << 15;
        const int64 threads = std::max(getNumThreads(), 1);
        const int64 worthwhile = int64{size.width} * size.height / minPixels;
        const int64 each =
            std::clamp<int64>(rows_ / (threads * 32 * (halo + 1)), 1, threads > 1 ? 4 : 1);
        count_ = static_cast<int>(
            std::clamp<int64>(std::min(threads * each, worthwhile), 1, std::max(rows_, 1)));
    }

    int count() const { return count_; }

    /// Calls body(band, rows) for each band.
    template <typename Body>
    void run(const Body& body) const
    {
        const auto runSome = [&](const Range& bands) {
            for (int band = bands.start; band < bands.end; ++band)
                body(band, Range(start(band), start(band + 1)));
        };
        if (count_ == 1)
            runSome({0, 1});
        else
            parallel_for_({0, count_}, runSome);
    }

private:
    int start(int band) const { return static_cast<int>(int64{rows_} * band / count_); }

    int rows_;
    int count_;
};

} // namespace cv::oclfeat::cpu
