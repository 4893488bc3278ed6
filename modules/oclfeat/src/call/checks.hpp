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

/// One non-empty array of two dimensions.
void checkMatrix(const char* function, const char* name, InputArray image);

/// checkMatrix, with sides within MAX_IMAGE_SIDE.
void checkImage(const char* function, const char* name, InputArray image);

/// Such as "CV_8U or CV_16U".
String namesOf(std::initializer_list<int> depths);

/// One channel of one of the depths.
void checkGrey(const char* function, const char* name, InputArray image,
               std::initializer_list<int> depths);

/// checkImage and checkGrey.
void checkGreyImage(const char* function, const char* name, InputArray image,
                    std::initializer_list<int> depths);

/// The five depths that all of OpenCV's filters and pyramids take.
inline bool isUsualDepth(int depth)
{
    return depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F ||
           depth == CV_64F;
}

void checkUsualDepth(const char* function, const char* name, int depth);

/// A vector of Mat or UMat, or a std::array of Mat.
inline bool isImageList(InputArray array)
{
    return array.isMatVector() || array.isUMatVector() ||
           array.kind() == _InputArray::STD_ARRAY_MAT;
}

/// The destination can take an image of this size and type.
void checkDestination(const char* function, OutputArray dst, Size size, int type);

/// The destination can take so many images of this type.
void checkImageList(const char* function, const char* name, OutputArrayOfArrays dst, int count,
                    int type);

void checkOdd(const char* function, const char* name, int value, int highest);

/// The anchor, with -1 replaced by the centre of the window.
Point checkedAnchor(const char* function, Point anchor, Size window);

struct Border {
    int type;      ///< Without BORDER_ISOLATED.
    bool isolated; ///< A ROI's parent is not read.
};

Border checkedBorder(const char* function, int borderType);

} // namespace cv::oclfeat
