// SPDX-License-Identifier: Apache-2.0
// Argument checks. Each throws a cv::Exception that says what was given and what would work.
#pragma once

#include <opencv2/core.hpp>

#include <initializer_list>

namespace cv::oclfeat {

[[noreturn]] void refuse(const char* function, const String& cause);

/// Refuses with a printf-style cause, which is evaluated only on failure.
#define OCLFEAT_REQUIRE(function, condition, ...)                                                  \
    ((condition) ? void() : ::cv::oclfeat::refuse(function, ::cv::format(__VA_ARGS__)))

void checkRange(const char* function, const char* name, int value, int lowest, int highest);

/// Finite, also as a float.
void checkFinite(const char* function, const char* name, double value);

/// Finite, and not negative.
void checkDistance(const char* function, const char* name, float value);

void checkSides(const char* function, const char* name, Size size, int lowest, int highest);

/// The epsilon is no NaN, if it is used.
void checkCriteria(const char* function, const TermCriteria& criteria);

/// One non-empty two-dimensional image within MAX_IMAGE_SIDE.
void checkImage(const char* function, const char* name, InputArray image);

/// checkImage, with one channel of one of the depths.
void checkGreyImage(const char* function, const char* name, InputArray image,
                    std::initializer_list<int> depths);

/// One of the five depths that filters and pyramids take.
void checkFilterDepth(const char* function, const char* name, int depth);

/// The destination can take an image of this size and type.
void checkDestination(const char* function, OutputArray dst, Size size, int type);

/// The destination is a vector of images, and can take this type unless that is negative.
void checkImageVector(const char* function, const char* name, OutputArrayOfArrays dst, int type);

/// The anchor, with -1 replaced by the centre of the window.
Point checkedAnchor(const char* function, Point anchor, Size window);

struct Border {
    int type;      ///< Without BORDER_ISOLATED.
    bool isolated; ///< A ROI's parent is not read.
};

Border checkedBorder(const char* function, int borderType);

} // namespace cv::oclfeat
