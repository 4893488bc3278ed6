// SPDX-License-Identifier: Apache-2.0
// Argument checks. Each throws a cv::Exception that says what was given and what would work.
#pragma once

#include "call/extent.hpp"

#include <opencv2/core.hpp>

#include <initializer_list>

namespace cv::oclfeat {

[[noreturn]] void refuse(const char* function, const String& cause);

/// Throws unless the condition holds. The printf-style cause is evaluated only on failure.
#define OCLFEAT_REQUIRE(function, condition, ...)                                                  \
    ((condition) ? void() : ::cv::oclfeat::refuse(function, ::cv::format(__VA_ARGS__)))

void checkRange(const char* function, const char* name, int value, int lowest, int highest);

/// Requires a finite value that also fits a float.
void checkFinite(const char* function, const char* name, double value);

/// Requires a finite value that is not negative.
void checkDistance(const char* function, const char* name, float value);

void checkSides(const char* function, const char* name, Size size, int lowest, int highest);

/// Requires that epsilon is not NaN, if the criteria use it.
void checkCriteria(const char* function, const TermCriteria& criteria);

/// Requires a single, non-empty array of at most two dimensions.
void checkMatrix(const char* function, const char* name, InputArray image);

/// Like checkMatrix, and also requires that no side exceeds MAX_IMAGE_SIDE.
void checkImage(const char* function, const char* name, InputArray image);

/// Like checkImage, but also accepts a stack of up to MAX_PLANES images.
void checkImageOrStack(const char* function, const char* name, InputArray image);

/// Lists the depths for an error message, such as "CV_8U or CV_16U".
String namesOf(std::initializer_list<int> depths);

/// Requires a single channel of one of the given depths.
void checkGrey(const char* function, const char* name, InputArray image,
               std::initializer_list<int> depths);

void checkGreyImage(const char* function, const char* name, InputArray image,
                    std::initializer_list<int> depths);

/// Whether this is one of the five depths that all of OpenCV's filters and pyramids accept.
inline bool isUsualDepth(int depth)
{
    return depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F ||
           depth == CV_64F;
}

void checkUsualDepth(const char* function, const char* name, int depth);

/// Whether the array is a vector of Mat or UMat, or a std::array of Mat.
inline bool isImageList(InputArray array)
{
    return array.isMatVector() || array.isUMatVector() ||
           array.kind() == _InputArray::STD_ARRAY_MAT;
}

/// Requires that `dst` can hold an image or a stack of this extent and type.
void checkDestination(const char* function, OutputArray dst, Extent extent, int type);

/// Requires that `dst` can hold `count` images of this type.
void checkImageList(const char* function, const char* name, OutputArrayOfArrays dst, int count,
                    int type);

void checkOdd(const char* function, const char* name, int value, int highest);

/// Checks the anchor and returns it, with -1 replaced by the centre of the window.
Point checkedAnchor(const char* function, Point anchor, Size window);

struct Border {
    int type;      ///< The border type, without the BORDER_ISOLATED flag.
    bool isolated; ///< Whether the pixels around a ROI, in its parent image, are ignored.
};

Border checkedBorder(const char* function, int borderType);

} // namespace cv::oclfeat
