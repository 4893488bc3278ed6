// SPDX-License-Identifier: Apache-2.0
// The size of an image, or of a stack of them.
#pragma once

#include <opencv2/core.hpp>

#include <array>
#include <type_traits>

namespace cv::oclfeat {

/// An image has one plane. A stack has three dimensions, even if it has only one.
struct Extent {
    Extent(Size image) : size(image) {}
    Extent(int cols, int rows) : size(cols, rows) {}
    Extent(int count, Size plane) : size(plane), planes(count), isStack(true) {}

    /// Returns the same number of planes in another size.
    Extent with(Size plane) const { return isStack ? Extent(planes, plane) : Extent(plane); }

    int64 pixels() const { return int64{size.width} * size.height * planes; }

    /// Returns a stack's sides in OpenCV's order.
    std::array<int, 3> sides() const { return {planes, size.height, size.width}; }

    /// Returns "640x480" or "8 planes of 640x480", for an error message.
    String text() const
    {
        return (isStack ? format("%d plane%s of ", planes, planes == 1 ? "" : "s") : "") +
               format("%dx%d", size.width, size.height);
    }

    bool operator==(const Extent& other) const
    {
        return size == other.size && planes == other.planes && isStack == other.isStack;
    }

    Size size; ///< Of each plane.
    int planes = 1;
    bool isStack = false;
};

/// Image is Mat or UMat.
template <typename Image, typename = std::enable_if_t<!std::is_base_of_v<_InputArray, Image>>>
Extent extentOf(const Image& image)
{
    return image.dims == 3 ? Extent(image.size[0], {image.size[2], image.size[1]})
                           : Extent(image.cols, image.rows);
}

inline Extent extentOf(InputArray array)
{
    if (array.dims() != 3)
        return array.size();
    std::array<int, 3> sides{};
    array.sizend(sides.data());
    return {sides[0], {sides[2], sides[1]}};
}

/// OutputArray::create, for an image or a stack.
inline void createWith(Extent extent, OutputArray dst, int type, int index = -1)
{
    if (extent.isStack)
        dst.create(3, extent.sides().data(), type, index);
    else
        dst.create(extent.size, type, index);
}

} // namespace cv::oclfeat
