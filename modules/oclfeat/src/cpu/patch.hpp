// SPDX-License-Identifier: Apache-2.0
// A few pixels of a CV_8UC1 image, which reflects as BORDER_REFLECT_101 does.
#pragma once

#include <opencv2/core.hpp>

#include <array>

namespace cv::oclfeat::cpu {

/// It points into the image where it can, and otherwise holds a copy.
template <int Cols, int Rows>
class Patch {
public:
    Patch(const Mat& image, Point corner)
    {
        if (corner.x >= 0 && corner.y >= 0 && corner.x + Cols <= image.cols &&
            corner.y + Rows <= image.rows) {
            first_ = image.ptr(corner.y) + corner.x;
            step_ = image.step[0];
            return;
        }
        std::array<int, Cols> cols{};
        for (int x = 0; x < Cols; ++x)
            cols[x] = borderInterpolate(corner.x + x, image.cols, BORDER_REFLECT_101);
        for (int y = 0; y < Rows; ++y) {
            const uchar* const row =
                image.ptr(borderInterpolate(corner.y + y, image.rows, BORDER_REFLECT_101));
            for (int x = 0; x < Cols; ++x)
                copy_[y * Cols + x] = row[cols[x]];
        }
        first_ = copy_.data();
    }
    Patch(const Patch&) = delete;
    Patch& operator=(const Patch&) = delete;

    const uchar* operator[](int y) const { return first_ + y * step_; }

private:
    std::array<uchar, size_t{Cols} * Rows> copy_;
    const uchar* first_ = nullptr;
    size_t step_ = Cols;
};

} // namespace cv::oclfeat::cpu
