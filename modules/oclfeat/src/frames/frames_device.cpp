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

Frames::Camera::Camera(const Spec& spec, Use use) : levels(spec.levels.views())
{
    allocateLevels();
    if (use == Use::VIDEO)
        allocateStaging();
    if (spec.equalization)
        equalizer.emplace(*spec.equalization);
    if (!spec.levels.halves && levels.size() > 1)
        resizer.emplace(levels, spec.levels.isMask);
}

void Frames::Camera::allocateLevels()
{
    const shared::Layout& last = levels.back().layout;
    const auto memory = Buffer::borrow(last.offset + int64{last.step} * last.rows);
    for (View& level : levels)
        level.buffer = memory;
}

void Frames::Camera::allocateStaging()
{
    staging = device::borrowPinned(levels[0].size().area()).reshape(1, levels[0].layout.rows);
}

View Frames::Camera::makeGrey(Batch& batch, const Source& source)
{
    const View& first = levels.front();
    if (source.onHost.empty())
        return filters::greyOnDevice(batch, source.onDevice, first);
    // Converting on the host leaves a third as much to upload.
    Mat converted = staging;
    const Mat grey = filters::greyOnCpu(source.onHost, converted);
    batch.upload(staging.empty() ? grey : device::staged(grey, staging), first);
    return first;
}

void Frames::Camera::reduce(Batch& batch, const View& image) const
{
    if (levels.size() == 1)
        return;
    std::vector<View> chain = levels;
    chain.front() = image.part({{}, levels.front().size()});
    if (resizer)
        resizer->run(batch, chain);
    else
        pyramid::reduceOnDevice(batch, chain, {BORDER_REFLECT_101, PYR_OPENCV});
}

Frames::Frames(const std::vector<Spec>& cameras, Use use) : use_(use)
{
    cameras_.reserve(cameras.size());
    for (const Spec& spec : cameras)
        cameras_.emplace_back(spec, use);
}

Frames Frames::sibling(bool sharesBatch) const
{
    Frames other = *this;
    for (Camera& camera : other.cameras_) {
        camera.allocateLevels();
        if (sharesBatch && use_ == Use::VIDEO)
            camera.allocateStaging();
    }
    return other;
}

std::vector<Frame> Frames::load(Batch& batch, const std::vector<Source>& sources)
{
    CV_Assert(sources.size() == cameras_.size());
    std::vector<Frame> loaded;
    loaded.reserve(cameras_.size());
    for (size_t i = 0; i < cameras_.size(); ++i) {
        Camera& camera = cameras_[i];
        const View& first = camera.levels.front();
        Frame& own = loaded.emplace_back(Frame{camera.makeGrey(batch, sources[i]), first.buffer});
        if (camera.equalizer)
            camera.equalizer->run(batch, own.image, first);
        else if (use_ == Use::VIDEO)
            keepFirstLevel(batch, i, own);
        if (camera.equalizer || use_ == Use::VIDEO)
            own.image = first;

        const std::vector<View>& given = sources[i].laterLevels;
        if (given.empty())
            camera.reduce(batch, own.image);
        for (size_t level = 0; level < given.size(); ++level)
            batch.copy(given[level], camera.levels[level + 1]);
    }
    return loaded;
}

void Frames::loadPrepared(Batch& batch, size_t camera, const Mat& image) const
{
    batch.upload(image, levels(camera).front());
    cameras_[camera].reduce(batch, levels(camera).front());
}

void Frames::keepFirstLevel(Batch& batch, size_t camera, const Frame& frame) const
{
    if (!frame.hasOwnFirstLevel())
        batch.copy(frame.image, levels(camera).front());
}

std::vector<Mat> Frames::download(size_t camera, size_t count) const
{
    std::vector<Mat> copies(count);
    context_.runIn([&] {
        Batch batch;
        for (size_t i = 0; i < count; ++i)
            device::returnCopy(batch, levels(camera)[i], copies[i]);
        batch.wait();
    });
    return copies;
}

} // namespace cv::oclfeat::frames
