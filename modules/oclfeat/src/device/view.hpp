// SPDX-License-Identifier: Apache-2.0
// Images and stacks as kernels see them.
#pragma once

#include "call/checks.hpp"
#include "device/buffer.hpp"
#include "shared/image.h"

namespace cv::oclfeat::device {

struct View {
    View() = default;

    /// Views an image that starts `offset` bytes into a buffer, with a border of zeros. A stack's
    /// planes follow each other without gaps.
    View(Buffer memory, Extent extent, int pixelType, size_t step, size_t offset = 0);

    /// Views a UMat. Unless the border is isolated, the view includes a ROI's parent image. A
    /// stack has no parent.
    View(const UMat& image, AccessFlag access, Border border = {BORDER_CONSTANT, true});

    Size size() const { return {layout.cols, layout.rows}; }
    Extent extent() const { return isStack ? Extent(planes, size()) : Extent(size()); }
    int depth() const { return CV_MAT_DEPTH(type); }
    int channels() const { return CV_MAT_CN(type); }

    /// Whether the origin's column lies on a multiple of 16 bytes in every row.
    bool aligned() const;

    /// Returns a copy with another border type, and with the origin moved by `shift`.
    View with(int border, Point shift = {}) const;

    /// Returns a view of an image's rectangle, given relative to the origin, with a border of
    /// zeros.
    View part(Rect pixels) const;

    Buffer buffer;
    shared::Layout layout{};
    int type = 0;
    int planes = 1;
    bool isStack = false;
};

/// Returns the bytes in a row without padding, which suits transfers.
inline size_t packedStep(int cols, int type)
{
    return static_cast<size_t>(cols) * CV_ELEM_SIZE(type);
}

/// Returns the bytes in a row that is padded to the alignment that kernels prefer.
size_t alignedStep(int cols, int type);

/// Returns an image in working space, with aligned rows.
View borrowImage(Extent extent, int type);

/// Returns an image in working space, with packed rows.
View borrowPackedImage(Extent extent, int type);

/// Declines a type that the filter and pyramid kernels do not support.
void requireDeviceType(int type);

} // namespace cv::oclfeat::device
