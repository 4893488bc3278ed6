// SPDX-License-Identifier: Apache-2.0
// Sources and destinations of the device paths.
#pragma once

#include "call/input.hpp"
#include "device/batch.hpp"

#include <initializer_list>

namespace cv::oclfeat::device {

/// Batch::upload, for an image or a stack.
void uploadPlanes(Batch& batch, const Mat& image, const View& to);

/// Returns a view of the UMat itself, or of a Mat's copy in working space. Unless the border is
/// isolated it includes a ROI's parent image; for a Mat, at least `reach` pixels on each side.
View sourceView(Batch& batch, const Input& source, Border border, int reach = 0);

/// Returns a view of the source alone, with a border of zeros. An empty source gives an empty view.
inline View isolatedView(Batch& batch, const Input& source)
{
    return source.empty() ? View() : sourceView(batch, source, {BORDER_CONSTANT, true});
}

/// Returns a new UMat. Declines a size that kernels cannot address.
UMat allocateImage(Extent extent, int type, UMatUsageFlags usage = USAGE_DEFAULT);

/// The place where a kernel writes a result: the destination, or a temporary if that is on the host
/// or overlaps a source. The destination keeps its contents until a kernel writes into view() or
/// commit() is called, and the sources keep theirs until commit().
class Output {
public:
    /// A non-negative `index` selects one image of a vector, which must already be long enough.
    Output(OutputArray dst, Extent extent, int type, std::initializer_list<const View*> sources,
           int index = -1);

    const View& view() const { return view_; }

    /// Moves the result into the destination, where anything that follows the batch will see it.
    void commit(Batch& batch);

private:
    _OutputArray dst_;
    int index_;
    UMat* umat_ = nullptr; ///< The destination, if it is a UMat.
    View view_;
};

/// Copies an internal image to the caller's destination.
void returnCopy(Batch& batch, const View& image, OutputArray dst, int index = -1);

} // namespace cv::oclfeat::device
