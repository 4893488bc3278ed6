// SPDX-License-Identifier: Apache-2.0
#include "device/view.hpp"

#include "call/dispatch.hpp"
#include "cpu/image.hpp"
#include "device/context.hpp"
#include "device/driver.hpp"

#include <opencv2/core/bufferpool.hpp>

#include <algorithm>
#include <climits>

namespace cv::oclfeat::device {
namespace {

constexpr int ALIGNMENT = 16;

Buffer bufferOf(const UMat& image, AccessFlag access)
{
    addressable(image.u->size);
    if (!image.u->handle)
        throw Declined("a UMat has no OpenCL buffer: it was made while OpenCL was off, or the "
                       "device could not allocate it");
    if (driver::contextOf(image.u->handle) != currentContext())
        CV_Error(Error::StsBadArg, "oclfeat: a UMat belongs to another OpenCL context; bind that "
                                   "context, or copy the image through a Mat");
    if (image.u->refcount > 0)
        throw Declined("a Mat from getMat() still maps a UMat; release it first");
    return {image.handle(access), image};
}

View viewOf(const UMat& image, AccessFlag access, Border border)
{
    View view{bufferOf(image, access), {}, image.type()};
    Size whole(image.cols, image.rows);
    Point origin;
    if (!border.isolated)
        image.locateROI(whole, origin);
    const size_t step = image.dims < 2 ? image.cols * image.elemSize() : image.step[0];
    const size_t offset = image.offset - origin.y * step - origin.x * image.elemSize();
    view.layout = {static_cast<int>(offset),
                   addressable(step),
                   whole.width,
                   whole.height,
                   origin.x,
                   origin.y,
                   border.type};
    return view;
}

/// The part of the parent that a window of this reach can read.
Rect reachable(const cpu::HostSource& source, Size size, int border, int reach)
{
    const Rect all({}, source.whole.size());
    const Rect wanted(source.origin - Point(reach, reach), size + Size(2 * reach, 2 * reach));
    Rect part = wanted & all;
    if (border == BORDER_WRAP && part.width < wanted.width)
        part = {0, part.y, all.width, part.height};
    if (border == BORDER_WRAP && part.height < wanted.height)
        part = {part.x, 0, part.width, all.height};
    return part;
}

UMat allocateImage(Size size, int type, UMatUsageFlags usage = USAGE_DEFAULT)
{
    addressable(static_cast<size_t>(size.width) * size.height * CV_ELEM_SIZE(type));
    return {size, type, usage};
}

/// Two UMats from getUMat can share a Mat's memory without sharing a buffer.
bool shareMemory(const UMat& first, const UMat& second)
{
    const UMatData* const a = first.u;
    const UMatData* const b = second.u;
    if (!a || !b)
        return false;
    return a == b || a->handle == b->handle ||
           (a->origdata && b->origdata &&
            cpu::overlap(a->origdata, a->origdata + a->size, b->origdata, b->origdata + b->size));
}

} // namespace

bool isRecycled(const UMat& owner)
{
    if (!owner.u || owner.u->tempUMat())
        return false;
    const bool onHost = (owner.usageFlags & USAGE_ALLOCATE_HOST_MEMORY) != 0;
    return owner.u->currAllocator->getBufferPoolController(onHost ? "HOST_ALLOC" : nullptr)
               ->getMaxReservedSize() > 0;
}

bool View::aligned() const
{
    // A buffer from getUMat starts wherever the Mat did.
    const UMatData* const data = buffer.owner.u;
    const auto base = reinterpret_cast<std::intptr_t>(data ? data->origdata : nullptr);
    const int origin = layout.offset + layout.x * CV_ELEM_SIZE(type);
    return base % ALIGNMENT == 0 && origin % ALIGNMENT == 0 && layout.step % ALIGNMENT == 0;
}

View View::with(int border, Point shift) const
{
    View moved = *this;
    moved.layout.border = border;
    moved.layout.x += shift.x;
    moved.layout.y += shift.y;
    return moved;
}

size_t alignedStep(int cols, int type)
{
    return alignSize(static_cast<size_t>(cols) * CV_ELEM_SIZE(type), ALIGNMENT);
}

void requireDeviceType(int type)
{
    if (CV_MAT_DEPTH(type) == CV_64F)
        throw Declined("the device takes no CV_64F images");
    if (CV_MAT_CN(type) > 4)
        throw Declined("the device takes at most 4 channels");
}

int addressable(size_t bytes)
{
    if (bytes > INT_MAX)
        throw Declined("an image's buffer is larger than the 2 GiB that kernels address");
    return static_cast<int>(bytes);
}

View sourceView(const Input& source, Border border, int reach)
{
    requireDeviceType(source.type());
    if (source.umat())
        return viewOf(*source.umat(), ACCESS_READ, border);

    // A copy, because a getUMat view would be read after the call returns.
    const cpu::HostSource host(source.host(), border);
    const Rect part = reachable(host, source.size(), border.type, reach);
    UMat copy = allocateImage(part.size(), source.type());
    host.whole(part).copyTo(copy);
    return viewOf(copy, ACCESS_READ, {border.type, true})
        .with(border.type, host.origin - part.tl());
}

DeviceOutput::DeviceOutput(OutputArray dst, Size size, int type,
                           std::initializer_list<const View*> sources, int index)
    : dst_(dst), index_(index)
{
    requireDeviceType(type);
    constexpr Border none{BORDER_CONSTANT, true};
    if (dst.isUMat() || dst.isUMatVector())
        umat_ = &dst.getUMatRef(index);
    if (umat_ && cpu::fits(*umat_, size, type)) {
        view_ = viewOf(*umat_, ACCESS_WRITE, none);
        if (std::none_of(sources.begin(), sources.end(), [&](const View* source) {
                return shareMemory(source->buffer.owner, *umat_);
            }))
            return;
    }
    view_ = viewOf(allocateImage(size, type, umat_ ? umat_->usageFlags : USAGE_DEFAULT),
                   ACCESS_WRITE, none);
}

void DeviceOutput::commit()
{
    const UMat& result = view_.buffer.owner;
    if (!umat_) {
        driver::finish();
        dst_.create(view_.size(), view_.type, index_);
        result.copyTo(dst_.getMat(index_));
    } else if (!cpu::fits(*umat_, view_.size(), view_.type)) {
        *umat_ = result;
    } else if (umat_->u != result.u) {
        result.copyTo(*umat_);
        // OpenCV's copy keeps no reference to its buffers.
        if (isRecycled(result) || umat_->u->tempUMat())
            driver::finish();
    }
}

} // namespace cv::oclfeat::device
