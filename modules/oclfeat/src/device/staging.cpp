// SPDX-License-Identifier: Apache-2.0
// The copy through which an ordinary Mat reaches the device.
#include "device/pinned.hpp"

#include <opencv2/core/hal/intrin.hpp>

#include <atomic>

namespace cv::oclfeat::device {
namespace {

constexpr ptrdiff_t CACHE_LINE = 64;

/// Writes past the caches, since only the device reads the copy.
void stream(const uchar* from, ptrdiff_t count, uchar* to)
{
    ptrdiff_t at = std::min(alignPtr(to, CACHE_LINE) - to, count);
    std::copy_n(from, at, to);
    for (; at + CACHE_LINE <= count; at += CACHE_LINE) {
        constexpr ptrdiff_t ahead = 72 * CACHE_LINE; // The hardware stops at the end of a page.
        const uchar* const next = from + std::min(at + ahead, count);
#if CV_SSE2
        _mm_prefetch(reinterpret_cast<const char*>(next), _MM_HINT_T1);
#elif defined __GNUC__ || defined __clang__
        __builtin_prefetch(next, 0, 2);
#endif
        for (ptrdiff_t i = at; i < at + CACHE_LINE; i += 16)
            v_store_aligned_nocache(to + i, v_load(from + i));
    }
    std::copy(from + at, from + count, to + at);
}

} // namespace

Mat staged(const Mat& image, Mat& staging)
{
    if (isPinned(image) && image.isContinuous())
        return image;
    constexpr int bytesEach = 1 << 20; // For less, waking a thread costs more than it saves.
    const auto copyRows = [&](const Range& rows) {
        const int together = image.isContinuous() ? rows.size() : 1;
        for (int y = rows.start; y < rows.end; y += together)
            stream(image.ptr(y), ptrdiff_t{together} * staging.cols, staging.ptr(y));
        std::atomic_thread_fence(std::memory_order_seq_cst); // Such writes may lag otherwise.
    };
    parallel_for_(Range(0, image.rows), copyRows, divUp(staging.size().area(), bytesEach));
    return staging;
}

} // namespace cv::oclfeat::device
