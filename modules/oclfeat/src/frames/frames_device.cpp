// SPDX-License-Identifier: Apache-2.0
#include "device/pinned.hpp"
#include "filters/grey.hpp"
#include "frames/frames.hpp"
#include "pyramid/reduce.hpp"

namespace cv::oclfeat::frames {

Source::Source(const Input& image)
{
    if (image.umat())
        onDevice = View(*image.umat(), ACCESS_READ);
    else
        onHost = image.host();
}

DeviceFrame::DeviceFrame(const Spec& spec, Use use) : use_(use), levels_(spec.levels.views())
{
    allocateLevels();
    if (use == Use::VIDEO)
        allocateStaging();
    if (spec.equalization)
        equalizer_.emplace(*spec.equalization);
    if (!spec.levels.halves && levels_.size() > 1)
        resizer_.emplace(levels_, spec.levels.isMask);
}

void DeviceFrame::allocateLevels()
{
    const shared::Layout& last = levels_.back().layout;
    const auto memory = Buffer::borrow(last.offset + int64{last.step} * last.rows);
    for (View& level : levels_)
        level.buffer = memory;
}

void DeviceFrame::allocateStaging()
{
    staging_ = device::borrowPinned(levels_[0].size().area()).reshape(1, levels_[0].layout.rows);
}

View DeviceFrame::makeGrey(Batch& batch, const Source& source)
{
    const View& first = levels_.front();
    if (source.onHost.empty()) {
        View image = source.onDevice;
        if (arena_ && image.buffer.owner().u && !device::Rig::current()->readsInPlace()) {
            image =
                image.channels() == 1 ? first : device::borrowPackedImage(image.size(), image.type);
            batch.copy(source.onDevice, image);
        }
        return filters::greyOnDevice(batch, image, first);
    }
    // Converting on the host leaves a third as much to upload.
    Mat converted = staging_;
    const Mat grey = filters::greyOnCpu(source.onHost, converted);
    batch.upload(staging_.empty() ? batch.forUpload(grey) : device::staged(grey, staging_), first);
    return first;
}

void DeviceFrame::reduce(Batch& batch, const View& image) const
{
    if (levels_.size() == 1)
        return;
    std::vector<View> chain = levels_;
    chain.front() = image.part({{}, levels_.front().size()});
    if (resizer_)
        resizer_->run(batch, chain);
    else
        pyramid::reduceOnDevice(batch, chain, {BORDER_REFLECT_101, PYR_OPENCV});
}

DeviceFrame DeviceFrame::sibling(bool sharesBatch) const
{
    DeviceFrame other = *this;
    other.allocateLevels();
    if (sharesBatch && use_ == Use::VIDEO)
        other.allocateStaging();
    return other;
}

Frame DeviceFrame::load(Batch& batch, const Source& source)
{
    const View& first = levels_.front();
    Frame loaded{makeGrey(batch, source), first.buffer};
    if (equalizer_)
        equalizer_->run(batch, loaded.image, first);
    else if (use_ == Use::VIDEO)
        keepFirstLevel(batch, loaded);
    if (equalizer_ || use_ == Use::VIDEO)
        loaded.image = first;

    if (source.laterLevels.empty())
        reduce(batch, loaded.image);
    for (size_t level = 0; level < source.laterLevels.size(); ++level)
        batch.copy(source.laterLevels[level], levels_[level + 1]);
    return loaded;
}

void DeviceFrame::loadPrepared(Batch& batch, const Mat& image) const
{
    batch.upload(image, levels_.front());
    reduce(batch, levels_.front());
}

void DeviceFrame::keepFirstLevel(Batch& batch, const Frame& frame) const
{
    if (!frame.hasOwnFirstLevel())
        batch.copy(frame.image, levels_.front());
}

std::vector<Mat> DeviceFrame::download(size_t count) const
{
    std::vector<Mat> copies(count);
    context_.runIn([&] {
        Batch batch;
        for (size_t i = 0; i < count; ++i)
            device::returnCopy(batch, levels_[i], copies[i]);
        batch.wait();
    });
    return copies;
}

} // namespace cv::oclfeat::frames
