// SPDX-License-Identifier: Apache-2.0
#include "device/view.hpp"

#include "call/dispatch.hpp"
#include "call/input.hpp"

namespace cv::oclfeat::device {
namespace {

constexpr int ALIGNMENT = 16;

} // namespace

View::View(Buffer memory, Extent extent, int pixelType, size_t step, size_t offset)
    : buffer(std::move(memory)), type(pixelType), planes(extent.planes), isStack(extent.isStack)
{
    const auto [cols, rows] = std::pair(extent.size.width, extent.size.height);
    const int planeStep = planes > 1 ? addressable(step * rows) : 0;
    layout = {addressable(offset), addressable(step), cols, rows, 0, 0, BORDER_CONSTANT, planeStep};
}

View::View(const UMat& image, AccessFlag access, Border border)
    : buffer(image, access), type(image.type())
{
    const Extent extent = extentOf(image);
    planes = extent.planes;
    isStack = extent.isStack;
    const Rect whole = border.isolated || isStack ? Rect({}, extent.size) : parentOf(image);
    const Point origin = -whole.tl();
    const size_t step = image.dims < 2 ? image.cols * image.elemSize() : image.step[image.dims - 2];
    const size_t offset = image.offset - origin.y * step - origin.x * image.elemSize();
    layout = {static_cast<int>(offset),
              addressable(step),
              whole.width,
              whole.height,
              origin.x,
              origin.y,
              border.type,
              planes > 1 ? addressable(image.step[0]) : 0};
}

bool View::aligned() const
{
    // A buffer from getUMat starts wherever the Mat did.
    const UMatData* const data = buffer.owner().u;
    const auto base = reinterpret_cast<std::intptr_t>(data ? data->origdata : nullptr);
    const int origin = layout.offset + layout.x * CV_ELEM_SIZE(type);
    return base % ALIGNMENT == 0 && origin % ALIGNMENT == 0 && layout.step % ALIGNMENT == 0 &&
           layout.planeStep % ALIGNMENT == 0;
}

View View::with(int border, Point shift) const
{
    View moved = *this;
    moved.layout.border = border;
    moved.layout.x += shift.x;
    moved.layout.y += shift.y;
    return moved;
}

View View::part(Rect pixels) const
{
    const int first = layout.offset + (layout.y + pixels.y) * layout.step +
                      (layout.x + pixels.x) * CV_ELEM_SIZE(type);
    return {buffer, pixels.size(), type, static_cast<size_t>(layout.step),
            static_cast<size_t>(first)};
}

size_t alignedStep(int cols, int type)
{
    return alignSize(packedStep(cols, type), ALIGNMENT);
}

View borrowImage(Extent extent, int type)
{
    const size_t step = alignedStep(extent.size.width, type);
    return {Buffer::borrow(step * extent.size.height * extent.planes), extent, type, step};
}

View borrowPackedImage(Extent extent, int type)
{
    const size_t step = packedStep(extent.size.width, type);
    return {Buffer::borrow(step * extent.size.height * extent.planes), extent, type, step};
}

void requireDeviceType(int type)
{
    if (const int depth = CV_MAT_DEPTH(type);
        depth != CV_8U && depth != CV_16U && depth != CV_16S && depth != CV_32F)
        throw Declined(format("the device takes no %s images", depthToString(depth)));
    if (CV_MAT_CN(type) > 4)
        throw Declined("the device takes at most 4 channels");
}

} // namespace cv::oclfeat::device
