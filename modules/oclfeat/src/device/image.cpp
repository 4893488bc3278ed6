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

/// Whether all rows of all planes are one step apart.
bool liesEvenly(const View& stack)
{
    return stack.planes == 1 ||
           stack.layout.planeStep == int64{stack.layout.step} * stack.layout.rows;
}

/// Returns a stack that lies evenly as one tall image, which is what a Batch moves.
View tall(const View& stack)
{
    return stack.part({0, 0, stack.layout.cols, stack.layout.rows * stack.planes});
}

/// The same for a continuous stack on the host.
Mat tall(const Mat& stack)
{
    const std::array sides{stack.size[0] * stack.size[1], stack.size[2]};
    return stack.reshape(0, 2, sides.data());
}

/// Returns a plane, or with `isRow` the image that is made of the same row of every plane.
View slice(const View& stack, int index, bool isRow)
{
    const shared::Layout& layout = stack.layout;
    const size_t step = isRow ? layout.planeStep : layout.step;
    const size_t apart = isRow ? layout.step : layout.planeStep;
    return {stack.buffer,
            {layout.cols, isRow ? stack.planes : layout.rows},
            stack.type,
            step,
            layout.offset + index * apart};
}

void copyPlanes(Batch& batch, const View& from, const View& to)
{
    if (from.planes == 1) {
        batch.copy(from, to);
    } else if (liesEvenly(from) && liesEvenly(to)) {
        batch.copy(tall(from), tall(to));
    } else {
        const bool byRows = from.layout.rows < from.planes;
        for (int index = 0; index < std::min(from.layout.rows, from.planes); ++index)
            batch.copy(slice(from, index, byRows), slice(to, index, byRows));
    }
}

void downloadStack(Batch& batch, View from, const Mat& to)
{
    if (!liesEvenly(from)) {
        const View packed = borrowPackedImage(from.extent(), from.type);
        copyPlanes(batch, from, packed);
        from = packed;
    }
    const Mat packed = to.isContinuous() ? to : Mat(3, from.extent().sides().data(), from.type);
    batch.download(tall(from), tall(packed));
    if (!to.isContinuous()) {
        batch.wait();
        packed.copyTo(to);
    }
}

void downloadInto(Batch& batch, const View& image, OutputArray dst, int index)
{
    createWith(image.extent(), dst, image.type, index);
    if (image.isStack)
        downloadStack(batch, image, dst.getMat(index));
    else
        batch.download(image, dst.getMat(index));
}

} // namespace

void uploadPlanes(Batch& batch, const Mat& image, const View& to)
{
    if (to.isStack)
        batch.upload(tall(image.isContinuous() ? image : image.clone()), tall(to));
    else
        batch.upload(image, to);
}

View sourceView(Batch& batch, const Input& source, Border border, int reach)
{
    if (source.umat())
        return {*source.umat(), ACCESS_READ, border};

    if (source.extent().isStack) {
        const View copy = borrowPackedImage(source.extent(), source.type());
        uploadPlanes(batch, source.host(), copy);
        return copy.with(border.type);
    }
    cpu::HostSource host(source.host(), border);
    host.crop(source.size(), reach);
    const View copy = borrowPackedImage(host.whole.size(), source.type());
    batch.upload(batch.forUpload(host.whole), copy);
    return copy.with(border.type, host.origin);
}

UMat allocateImage(Extent extent, int type, UMatUsageFlags usage)
{
    addressable(extent.pixels() * CV_ELEM_SIZE(type));
    return extent.isStack ? UMat(3, extent.sides().data(), type, usage)
                          : UMat(extent.size, type, usage);
}

Output::Output(OutputArray dst, Extent extent, int type, std::initializer_list<const View*> sources,
               int index)
    : dst_(dst), index_(index)
{
    if (dst.isUMat() || dst.isUMatVector()) {
        umat_ = &dst.getUMatRef(index);
        view_ = cpu::fits(*umat_, extent, type)
                    ? View(*umat_, ACCESS_WRITE)
                    : View(allocateImage(extent, type, umat_->usageFlags), ACCESS_WRITE);
    }
    if (!umat_ || std::any_of(sources.begin(), sources.end(), [&](const View* source) {
            return shareMemory(source->buffer.owner(), view_.buffer.owner());
        }))
        view_ = borrowPackedImage(extent, type);
}

void Output::commit(Batch& batch)
{
    const UMat& result = view_.buffer.owner();
    if (!umat_) {
        downloadInto(batch, view_, dst_, index_);
    } else if (!result.u) {
        batch.confirmKernels();
        copyPlanes(batch, view_, {*umat_, ACCESS_WRITE});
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
    Output output(dst, image.extent(), image.type, {}, index);
    copyPlanes(batch, image, output.view());
    output.commit(batch);
}

} // namespace cv::oclfeat::device
