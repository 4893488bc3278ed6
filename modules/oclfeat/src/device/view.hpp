// SPDX-License-Identifier: Apache-2.0
// Images as kernels see them.
#pragma once

#include "call/checks.hpp"
#include "device/buffer.hpp"
#include "shared/image.h"

namespace cv::oclfeat::device {

struct View {
    View() = default;

    /// An image with zeros around it, `offset` bytes into a buffer.
    View(Buffer memory, Size size, int pixelType, size_t step, size_t offset = 0);

    /// Unless the border is isolated, this includes a ROI's parent.
    View(const UMat& image, AccessFlag access, Border border = {BORDER_CONSTANT, true});

    Size size() const { return {layout.cols, layout.rows}; }
    int depth() const { return CV_MAT_DEPTH(type); }
    int channels() const { return CV_MAT_CN(type); }

    /// Whether every row has its origin on a multiple of 16 bytes.
    bool aligned() const;

    /// The same pixels with another border, and the origin moved by `shift`.
    View with(int border, Point shift = {}) const;

    /// These pixels, counted from the origin, as an image with zeros around it.
    View part(Rect pixels) const;

    Buffer buffer;
    shared::Layout layout{};
    int type = 0;
};

/// Bytes in a row that has no padding, as transfers want it.
inline size_t packedStep(int cols, int type)
{
    return static_cast<size_t>(cols) * CV_ELEM_SIZE(type);
}

/// Bytes in a row that is padded as kernels want it.
size_t alignedStep(int cols, int type);

/// Working space for an image with aligned rows.
View borrowImage(Size size, int type);

/// Working space for an image with packed rows.
View borrowPackedImage(Size size, int type);

/// Declines a type that the kernels of filters and pyramids do not take.
void requireDeviceType(int type);

} // namespace cv::oclfeat::device
