// SPDX-License-Identifier: Apache-2.0
// A few pixels of a CV_8U image, which reflects as BORDER_REFLECT_101 does.
#pragma once

#include <opencv2/core.hpp>

#include <array>

namespace cv::oclfeat::cpu {

/// borderInterpolate for BORDER_REFLECT_101, without a division unless the position is far outside.
inline int reflected(int position, int length)
{
    if (position >= 0 && position < length)
        return position;
    const int once = position < 0 ? -position : 2 * length - 2 - position;
    if (once >= 0 && once < length)
        return once;
    const int period = std::max(2 * length - 2, 1);
    const int phase = std::abs(position) % period;
    return std::min(phase, period - phase);
}

struct Block {
    const uchar* operator[](int y) const { return first + y * step; }

    const uchar* first;
    ptrdiff_t step;
};

/// Copies an area, which may lie anywhere, to rows that are `step` bytes apart.
void copyReflected(const Mat& image, Point corner, Size size, uchar* to, ptrdiff_t step);

/// Points into the image where it can, and otherwise to a copy in `spare`.
inline Block reflectedBlock(const Mat& image, Point corner, Size size, uchar* spare, ptrdiff_t step)
{
    if (corner.x >= 0 && corner.y >= 0 && corner.x + size.width <= image.cols &&
        corner.y + size.height <= image.rows)
        return {image.ptr(corner.y, corner.x), static_cast<ptrdiff_t>(image.step[0])};
    copyReflected(image, corner, size, spare, step);
    return {spare, step};
}

/// A reflectedBlock of one channel, with its own room for the copy.
template <int Cols, int Rows>
class Patch {
public:
    Patch(const Mat& image, Point corner)
        : block_(reflectedBlock(image, corner, {Cols, Rows}, copy_.data(), Cols))
    {
    }
    Patch(const Patch&) = delete;
    Patch& operator=(const Patch&) = delete;

    const uchar* operator[](int y) const { return block_[y]; }

private:
    std::array<uchar, size_t{Cols} * Rows> copy_;
    Block block_;
};

} // namespace cv::oclfeat::cpu
