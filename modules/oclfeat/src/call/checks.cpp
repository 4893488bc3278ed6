// SPDX-License-Identifier: Apache-2.0
#include "call/checks.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace cv::oclfeat {

void refuse(const char* function, const String& cause)
{
    error(Error::StsBadArg, format("%s: %s", function, cause.c_str()), function, __FILE__,
          __LINE__);
}

void checkRange(const char* function, const char* name, int value, int lowest, int highest)
{
    OCLFEAT_REQUIRE(function, value >= lowest && value <= highest, "%s is %d; use %d to %d", name,
                    value, lowest, highest);
}

void checkFinite(const char* function, const char* name, double value)
{
    OCLFEAT_REQUIRE(function, std::abs(value) <= FLT_MAX,
                    "%s is %g; use a finite number that fits a float", name, value);
}

void checkDistance(const char* function, const char* name, float value)
{
    OCLFEAT_REQUIRE(function, value >= 0 && std::isfinite(value),
                    "%s is %g; use a finite number from 0", name, value);
}

void checkSides(const char* function, const char* name, Size size, int lowest, int highest)
{
    OCLFEAT_REQUIRE(
        function,
        std::min(size.width, size.height) >= lowest && std::max(size.width, size.height) <= highest,
        "%s is %dx%d; use sides from %d to %d", name, size.width, size.height, lowest, highest);
}

void checkCriteria(const char* function, const TermCriteria& criteria)
{
    OCLFEAT_REQUIRE(function,
                    (criteria.type & TermCriteria::EPS) == 0 || !std::isnan(criteria.epsilon),
                    "criteria.epsilon is NaN; use a length in pixels");
}

void checkMatrix(const char* function, const char* name, InputArray image)
{
    OCLFEAT_REQUIRE(function, !image.empty(), "%s is empty; give at least one pixel", name);
    OCLFEAT_REQUIRE(function, !isImageList(image), "%s is a vector of images; give one", name);
    OCLFEAT_REQUIRE(function, image.dims() <= 2,
                    "%s has %d dimensions; give it 2, since it cannot be a stack", name,
                    image.dims());
}

void checkImage(const char* function, const char* name, InputArray image)
{
    checkMatrix(function, name, image);
    const Size size = image.size();
    OCLFEAT_REQUIRE(function, std::max(size.width, size.height) <= MAX_IMAGE_SIDE,
                    "%s is %dx%d; keep each side within %d", name, size.width, size.height,
                    MAX_IMAGE_SIDE);
}

void checkImageOrStack(const char* function, const char* name, InputArray image)
{
    if (image.empty() || image.dims() <= 2)
        return checkImage(function, name, image);
    OCLFEAT_REQUIRE(function, image.dims() == 3,
                    "%s has %d dimensions; give an image 2, and a stack 3", name, image.dims());
    const Extent stack = extentOf(image);
    OCLFEAT_REQUIRE(function,
                    std::max(stack.size.width, stack.size.height) <= MAX_IMAGE_SIDE &&
                        stack.planes <= MAX_PLANES,
                    "%s is %s; give up to %d planes, and keep each side within %d", name,
                    stack.text().c_str(), MAX_PLANES, MAX_IMAGE_SIDE);
}

String namesOf(std::initializer_list<int> depths)
{
    String names;
    for (const int depth : depths)
        names += (names.empty() ? "" : " or ") + String(depthToString(depth));
    return names;
}

void checkGreyImage(const char* function, const char* name, InputArray image,
                    std::initializer_list<int> depths)
{
    checkImage(function, name, image);
    checkGrey(function, name, image, depths);
}

void checkGrey(const char* function, const char* name, InputArray image,
               std::initializer_list<int> depths)
{
    OCLFEAT_REQUIRE(function, std::find(depths.begin(), depths.end(), image.type()) != depths.end(),
                    "%s is %s; convert it to one channel of %s", name,
                    typeToString(image.type()).c_str(), namesOf(depths).c_str());
}

void checkUsualDepth(const char* function, const char* name, int depth)
{
    OCLFEAT_REQUIRE(function, isUsualDepth(depth),
                    "%s is %s (%d); use CV_8U, CV_16U, CV_16S, CV_32F or CV_64F", name,
                    depthToString(depth), depth);
}

void checkDestination(const char* function, OutputArray dst, Extent extent, int type)
{
    OCLFEAT_REQUIRE(function, dst.needed() && !isImageList(dst),
                    "the destination is not an image; give a Mat or a UMat");
    OCLFEAT_REQUIRE(function, !extent.isStack || dst.isMat() || dst.isUMat(),
                    "the destination cannot hold a stack; give a Mat or a UMat");
    OCLFEAT_REQUIRE(function, !dst.fixedType() || dst.type() == type,
                    "the destination is fixed to %s; the result is %s",
                    typeToString(dst.type()).c_str(), typeToString(type).c_str());
    // As in OpenCV, a Vec can hold either a row or a column.
    const bool isLine =
        dst.isMatx() && extent.size.height == 1 && dst.size() == Size(1, extent.size.width);
    OCLFEAT_REQUIRE(function, !dst.fixedSize() || extentOf(dst) == extent || isLine,
                    "the destination is fixed to %s; the result is %s",
                    extentOf(dst).text().c_str(), extent.text().c_str());
}

void checkImageList(const char* function, const char* name, OutputArrayOfArrays dst, int count,
                    int type)
{
    OCLFEAT_REQUIRE(function, isImageList(dst),
                    "%s is not a vector of images; give a vector of Mat or UMat", name);
    const bool canResize = !dst.fixedSize() && dst.kind() != _InputArray::STD_ARRAY_MAT;
    OCLFEAT_REQUIRE(function, canResize || dst.total() == static_cast<size_t>(count),
                    "%s is fixed to %zu images; there are %d levels", name, dst.total(), count);
    OCLFEAT_REQUIRE(function, count == 0 || !dst.fixedType() || CV_MAT_TYPE(dst.getFlags()) == type,
                    "%s is fixed to another type; the levels are %s", name,
                    typeToString(type).c_str());
}

void checkOdd(const char* function, const char* name, int value, int highest)
{
    OCLFEAT_REQUIRE(function, value >= 1 && value <= highest && value % 2 == 1,
                    "%s is %d; use an odd number from 1 to %d", name, value, highest);
}

Point checkedAnchor(const char* function, Point anchor, Size window)
{
    checkRange(function, "anchor.x", anchor.x, -1, window.width - 1);
    checkRange(function, "anchor.y", anchor.y, -1, window.height - 1);
    return {anchor.x < 0 ? window.width / 2 : anchor.x,
            anchor.y < 0 ? window.height / 2 : anchor.y};
}

Border checkedBorder(const char* function, int borderType)
{
    const int type = borderType & ~BORDER_ISOLATED;
    OCLFEAT_REQUIRE(function, type >= BORDER_CONSTANT && type <= BORDER_REFLECT_101,
                    "borderType is %d; use BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, "
                    "BORDER_REFLECT_101 or BORDER_WRAP, with or without BORDER_ISOLATED",
                    borderType);
    return {type, type != borderType};
}

} // namespace cv::oclfeat
