// SPDX-License-Identifier: Apache-2.0
// Shares the cameras of a rig, or the planes of a stack, among the cores.
#pragma once

#include "cpu/pieces.hpp"

#include <exception>

namespace cv::oclfeat::cpu {

/// Calls body(image) for each of `count` images, which have `pixels` together. A core that takes a
/// whole image waits for no other, so only a few left over are each spread over all cores by the
/// body's own loops. The first exception reaches the caller whatever OpenCV's threads do with one.
template <typename Body>
void forEachImage(int count, int64 pixels, const Body& body)
{
    const int threads = threadsFor(pixels);
    const int leftOver = count % threads;
    constexpr int mostGain = 5; // What many cores seldom exceed on one image.
    const bool areFew = 2 * leftOver <= threads && leftOver < mostGain && count <= 4 * threads;
    const int whole = areFew ? count - leftOver : count;
    std::atomic<bool> hasFailed{false};
    std::exception_ptr failure;
    forEachPiece(whole, threads, [&](int image) {
        try {
            if (!hasFailed)
                body(image);
        } catch (...) {
            if (!hasFailed.exchange(true))
                failure = std::current_exception();
        }
    });
    if (failure)
        std::rethrow_exception(failure);
    for (int image = whole; image < count; ++image)
        body(image);
}

} // namespace cv::oclfeat::cpu
