// SPDX-License-Identifier: Apache-2.0
// Argument checks that the detectors share.
#pragma once

#include "call/array_lists.hpp"
#include "filters/grey.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::detectors {

inline void checkPixelCount(const char* function, int64 pixels)
{
    OCLFEAT_REQUIRE(function, pixels <= MAX_DETECTOR_PIXELS,
                    "the image has %lld pixels; detect in parts of at most %d",
                    static_cast<long long>(pixels), MAX_DETECTOR_PIXELS);
}

inline void checkDetectorImage(const char* function, const char* name, InputArray image,
                               std::initializer_list<int> depths)
{
    checkGreyImage(function, name, image, depths);
    checkPixelCount(function, static_cast<int64>(image.total()));
}

/// Checks the image of a detector class, which unlike the functions also accepts colour.
inline void checkFrame(const char* function, InputArray image, std::initializer_list<int> depths)
{
    filters::checkGreyOrColour(function, "the image", image, depths);
    checkPixelCount(function, static_cast<int64>(image.total()));
}

/// Requires a mask that is empty, or CV_8UC1 of the image's size.
inline void checkMask(const char* function, InputArray mask, Size size)
{
    if (mask.empty())
        return;
    checkGreyImage(function, "the mask", mask, {CV_8U});
    OCLFEAT_REQUIRE(function, mask.size() == size,
                    "the mask is %dx%d; give it the image's size, %dx%d", mask.cols(), mask.rows(),
                    size.width, size.height);
}

inline void checkThreshold(const char* function, int threshold, int depth)
{
    checkRange(function, "threshold", threshold, 0, static_cast<int>(fullScale(depth)));
}

} // namespace cv::oclfeat::detectors
