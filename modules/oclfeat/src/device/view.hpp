// SPDX-License-Identifier: Apache-2.0
// Images as kernels see them.
#pragma once

#include "call/checks.hpp"
#include "device/buffer.hpp"
#include "shared/image.h"

namespace cv::oclfeat::device {

struct View {
    View() = default;

    /// Views an image that starts `offset` bytes into a buffer, with a border of zeros.
    View(Buffer memory, Size size, int pixelType, size_t step, size_t offset = 0);

    /// Views a UMat. Unless the border is isolated, the view includes a ROI's parent image.
    View(const UMat& image, AccessFlag access, Border border = {BORDER_CONSTANT, true});

    Size size() const { return {layout.cols, layout.rows}; }
    int depth() const { return CV_MAT_DEPTH(type); }
    int channels() const { return CV_MAT_CN(type); }

    /// Whether the origin's column lies on a multiple of 16 bytes in every row.
    bool aligned() const;

    /// Returns a copy with another border type, and with the origin moved by `shift`.
    View with(int border, Point shift = {}) const;

    /// Returns a view of a rectangle, given relative to the origin, with a border of zeros.
    View part(Rect pixels) const;

    Buffer buffer;
    shared::Layout layout{};
    int type = 0;
};

/// Returns the bytes in a row without padding, which suits transfers.
inline size_t packedStep(int cols, int type)
{
    return static_cast<size_t>(cols) * CV_ELEM_SIZE(type);
}

/// Returns the bytes in a row that is padded to the alignment that kernels prefer.
size_t alignedStep(int cols, int type);

/// Returns an image in working space, with aligned rows.
View borrowImage(Size size, int type);

/// Returns an image in working space, with packed rows.
View borrowPackedImage(Size size, int type);

/// Declines a type that the filter and pyramid kernels do not support.
void requireDeviceType(int type);

} // namespace cv::oclfeat::device
