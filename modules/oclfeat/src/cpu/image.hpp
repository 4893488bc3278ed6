// SPDX-License-Identifier: Apache-2.0
// Sources and destinations of the CPU paths.
#pragma once

#include "call/checks.hpp"
#include "cpu/loops.hpp"

#include <algorithm>
#include <functional>
#include <initializer_list>

namespace cv::oclfeat::cpu {

/// Whether create() would keep this image's memory.
template <typename Image>
bool fits(const Image& image, Extent extent, int type)
{
    return image.dims == (extent.isStack ? 3 : 2) && extentOf(image) == extent &&
           image.type() == type;
}

inline bool overlap(const uchar* begin, const uchar* end, const uchar* otherBegin,
                    const uchar* otherEnd)
{
    const std::less<> before;
    return before(begin, otherEnd) && before(otherBegin, end);
}

/// Returns a plane of a stack, as an image that has no parent and does not own its pixels. An image
/// is its own plane 0.
Mat planeOf(const Mat& stack, int plane);

/// Calls body with a value of whichever of the types has this depth.
template <typename... Types, typename Body>
void withDepth(int depth, const Body& body)
{
    ((depth == DataType<Types>::depth ? body(Types{}) : void()), ...);
}

/// The same for the depths for which isUsualDepth holds.
template <typename Body>
void withFilterDepth(int depth, const Body& body)
{
    withDepth<uchar, ushort, short, float, double>(depth, body);
}

/// After so many pixels an axis repeats, under a border that wraps or reflects.
inline int periodOf(int length, int border)
{
    return border == BORDER_WRAP      ? length
           : border == BORDER_REFLECT ? 2 * length
                                      : std::max(2 * length - 2, 1);
}

/// An image that goes on without end, through its parent and then its border.
struct HostSource {
    HostSource(const Mat& image, Border border);

    /// Drops what no window of this reach can read, from an image of this size.
    void crop(Size size, int reach);

    /// The row or column of `whole` that a position in it stands for; -1 for zeros.
    int mapRow(int y) const
    {
        return y >= 0 && y < whole.rows ? y : borderInterpolate(y, whole.rows, borderType);
    }
    int mapCol(int x) const { return borderInterpolate(x, whole.cols, borderType); }

    Mat whole;    ///< The parent, or the image itself if the border is isolated.
    Point origin; ///< Of the image in `whole`.
    int borderType;
};

/// Where a CPU path writes a result: the destination, or a temporary if that overlaps a source.
class HostOutput {
public:
    /// With an index, one image of a vector that already has that many.
    HostOutput(OutputArray dst, Extent extent, int type, std::initializer_list<const Mat*> sources,
               int index = -1);

    Mat& mat() { return result_; }
    void commit();

private:
    Mat destination_;
    Mat result_;
};

} // namespace cv::oclfeat::cpu
