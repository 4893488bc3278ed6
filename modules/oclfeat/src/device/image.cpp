// SPDX-License-Identifier: Apache-2.0
#include "device/image.hpp"

#include "cpu/image.hpp"

#include <algorithm>

namespace cv::oclfeat::device {
namespace {

/// Whether the UMats may overlap. Two from getUMat can share a Mat's memory but not a buffer.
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

void downloadInto(Batch& batch, const View& image, OutputArray dst, int index)
{
    dst.create(image.size(), image.type, index);
    batch.download(image, dst.getMat(index));
}

} // namespace

View sourceView(Batch& batch, const Input& source, Border border, int reach)
{
    if (source.umat())
        return {*source.umat(), ACCESS_READ, border};

    cpu::HostSource host(source.host(), border);
    host.crop(source.size(), reach);
    const View copy = borrowPackedImage(host.whole.size(), source.type());
    batch.upload(host.whole, copy);
    return copy.with(border.type, host.origin);
}

UMat allocateImage(Size size, int type, UMatUsageFlags usage)
{
    addressable(packedStep(size.width, type) * size.height);
    return {size, type, usage};
}

Output::Output(OutputArray dst, Size size, int type, std::initializer_list<const View*> sources,
               int index)
    : dst_(dst), index_(index)
{
    if (dst.isUMat() || dst.isUMatVector()) {
        umat_ = &dst.getUMatRef(index);
        view_ = cpu::fits(*umat_, size, type)
                    ? View(*umat_, ACCESS_WRITE)
                    : View(allocateImage(size, type, umat_->usageFlags), ACCESS_WRITE);
    }
    if (!umat_ || std::any_of(sources.begin(), sources.end(), [&](const View* source) {
            return shareMemory(source->buffer.owner(), view_.buffer.owner());
        }))
        view_ = borrowPackedImage(size, type);
}

void Output::commit(Batch& batch)
{
    const UMat& result = view_.buffer.owner();
    if (!umat_) {
        downloadInto(batch, view_, dst_, index_);
    } else if (!result.u) {
        batch.confirmKernels();
        batch.copy(view_, {*umat_, ACCESS_WRITE});
    } else if (umat_->u != result.u) {
        *umat_ = result;
    }
}

void returnCopy(Batch& batch, const View& image, OutputArray dst, int index)
{
    if (!dst.isUMat() && !dst.isUMatVector()) {
        downloadInto(batch, image, dst, index);
        return;
    }
    Output output(dst, image.size(), image.type, {}, index);
    batch.copy(image, output.view());
    output.commit(batch);
}

} // namespace cv::oclfeat::device
