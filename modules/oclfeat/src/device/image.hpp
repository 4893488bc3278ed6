// SPDX-License-Identifier: Apache-2.0
// Sources and destinations of the device paths.
#pragma once

#include "call/input.hpp"
#include "device/batch.hpp"

#include <initializer_list>

namespace cv::oclfeat::device {

/// The source on the device: a UMat itself, or a Mat's copy in working space. Unless the border is
/// isolated it includes the parent image, of a Mat at least `reach` pixels on each side.
View sourceView(Batch& batch, const Input& source, Border border, int reach = 0);

/// The source as a whole image with zeros around it; no view if it is empty.
inline View isolatedView(Batch& batch, const Input& source)
{
    return source.empty() ? View() : sourceView(batch, source, {BORDER_CONSTANT, true});
}

/// The same without new working space: a Mat is uploaded into `room`, which has packed rows.
inline View viewOrUpload(Batch& batch, const Input& source, const View& room)
{
    if (source.empty() || source.umat())
        return isolatedView(batch, source);
    batch.upload(source.host(), room);
    return room;
}

/// A new UMat, if kernels can address it.
UMat allocateImage(Size size, int type, UMatUsageFlags usage = USAGE_DEFAULT);

/// Where a kernel writes a result. The destination keeps its contents until a kernel writes into
/// view() or commit() is called, and the sources keep theirs until commit().
class Output {
public:
    /// With an index, one image of a vector that already has that many.
    Output(OutputArray dst, Size size, int type, std::initializer_list<const View*> sources,
           int index = -1);

    const View& view() const { return view_; }

    /// The result is in the destination for all that follows the batch.
    void commit(Batch& batch);

private:
    _OutputArray dst_;
    int index_;
    UMat* umat_ = nullptr; ///< The destination, if it is a UMat.
    View view_;
};

/// Gives the caller a copy of an image that is not the caller's.
void returnCopy(Batch& batch, const View& image, OutputArray dst, int index = -1);

} // namespace cv::oclfeat::device
