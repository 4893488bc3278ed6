// SPDX-License-Identifier: Apache-2.0
// Images as kernels see them.
#pragma once

#include "call/checks.hpp"
#include "call/input.hpp"

#include <initializer_list>

namespace cv::oclfeat::device {

/// A cl_mem, or none.
struct Buffer {
    void* handle = nullptr;
    UMat owner; ///< Empty for the module's own memory.
};

/// Whether OpenCV would hand this buffer to another UMat, perhaps on another queue, as soon as it
/// is released. Otherwise it goes back to OpenCL, which keeps it until its kernels have ended.
bool isRecycled(const UMat& owner);

/// Layout in lib/image.cl.
struct Layout {
    int offset; ///< Of the first readable pixel, in bytes.
    int step;
    int cols; ///< The readable pixels; the border starts beyond them.
    int rows;
    int x; ///< The pixel that corresponds to the result's (0, 0).
    int y;
    int border;
};

struct View {
    Buffer buffer;
    Layout layout{};
    int type = 0;

    Size size() const { return {layout.cols, layout.rows}; }
    int depth() const { return CV_MAT_DEPTH(type); }
    int channels() const { return CV_MAT_CN(type); }

    /// Whether every row has its origin on a multiple of 16 bytes.
    bool aligned() const;

    /// The same pixels with another border, and the origin moved by `shift`.
    View with(int border, Point shift = {}) const;
};

/// Bytes in a row of the module's own images, which are always aligned.
size_t alignedStep(int cols, int type);

/// Declines a type that no kernel takes.
void requireDeviceType(int type);

/// Declines a buffer that kernels, which address with 32 bits, cannot reach the end of.
int addressable(size_t bytes);

/// The source on the device. Unless the border is isolated it includes the parent image, of a Mat
/// at least `reach` pixels on each side.
View sourceView(const Input& source, Border border, int reach = 0);

/// The source as a whole image with zeros around it.
inline View isolatedView(const Input& source)
{
    return sourceView(source, {BORDER_CONSTANT, true});
}

/// Where a kernel writes a result. The destination keeps its contents until a kernel writes into
/// view() or commit() is called, and the sources keep theirs until commit().
class DeviceOutput {
public:
    /// With an index, one image of a vector that already has that many.
    DeviceOutput(OutputArray dst, Size size, int type, std::initializer_list<const View*> sources,
                 int index = -1);

    const View& view() const { return view_; }
    void commit();

private:
    _OutputArray dst_;
    int index_;
    UMat* umat_ = nullptr; ///< The destination, if it is a UMat.
    View view_;
};

} // namespace cv::oclfeat::device
