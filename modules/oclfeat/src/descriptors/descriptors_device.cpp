// SPDX-License-Identifier: Apache-2.0
// Launches opencl/descriptors/describe.cl.
#include "cpu/loops.hpp"
#include "descriptors/descriptors.hpp"
#include "device/context.hpp"
#include "device/image.hpp"
#include "device/kernel.hpp"
#include "device/tables.hpp"
#include "device/tuning.hpp"

namespace cv::oclfeat::descriptors {

using shared::Oriented;

DeviceDescriber::DeviceDescriber(const pyramid::Layout& layout) : layout_(layout)
{
    const std::vector<unsigned> firstIndices = layout.firstIndices();
    const std::vector<View> views = layout.views();
    std::vector<shared::DescribedLevel> levels;
    for (size_t i = 0; i < layout.levels.size(); ++i) {
        const shared::Layout& own = views[i].layout;
        levels.push_back({own.offset, own.step, own.cols, own.rows, firstIndices[i],
                          shrinkOf(layout.levels[i])});
    }
    device::Tables<shared::DescribedLevel> tables(levels.size());
    tables.append(std::vector(std::begin(PATTERN), std::end(PATTERN)));
    tables_ = tables.upload(levels);
}

const shared::ListHeader* DeviceDescriber::enqueue(Batch& batch, const frames::Frame& frame,
                                                   const lists::CornerList& corners, int most,
                                                   int guess, const DescriptorOutput& output,
                                                   Angles angles)
{
    if (!keypointDownload_ || most > keypoints_.capacity()) {
        rows_ = {};
        rowDownload_.reset();
        keypointDownload_.emplace(most);
        keypoints_ = device::List<Oriented>(most);
    }
    if (output.dst.needed() && rows_.buffer().empty())
        rows_ = device::List<shared::Descriptor>(keypoints_.capacity());
    const bool isForHost = output.dst.needed() && !output.dst.isUMat();
    if (isForHost && !rowDownload_)
        rowDownload_.emplace(rows_.capacity());

    const Kernel kernel(programs::describe, "describe",
                        Defines()
                            .set("LOADS_UNALIGNED", device::listTraits().loadsUnaligned)
                            .set("FEW_REGISTERS", device::currentTuning().budget.hasFewRegisters));
    const int groups = std::clamp(most, 1, 16 * device::currentDevice().computeUnits);
    kernel.runGroups(batch, groups, kernel.parallelGroupSize(128), frame.image, frame.levels,
                     tables_, static_cast<int>(layout_.levels.size()), corners,
                     int{angles == Angles::FIND}, keypoints_,
                     output.dst.needed() ? rows_.buffer() : Buffer());
    keypointDownload_->request(batch, keypoints_, guess);
    if (isForHost)
        rowDownload_->request(batch, rows_, guess);
    return keypointDownload_->header();
}

const Oriented* DeviceDescriber::finish(Batch& batch, const DescriptorOutput& output)
{
    const int count = keypointDownload_->count();
    const Oriented* const keypoints = keypointDownload_->entries(batch);
    output.checkCount(count);
    if (count == 0) {
        output.deliver(Mat());
    } else if (output.dst.isUMat()) {
        const View rows(rows_.buffer(), {DESCRIPTOR_BYTES, count}, CV_8UC1, DESCRIPTOR_BYTES,
                        sizeof(shared::ListHeader));
        device::returnCopy(batch, rows, output.dst);
    } else if (output.dst.needed()) {
        output.deliver({count, DESCRIPTOR_BYTES, CV_8UC1,
                        const_cast<shared::Descriptor*>(rowDownload_->entries(batch))});
    }
    batch.leave();
    return keypoints;
}

void DeviceDescriber::enqueueGiven(Batch& batch, const frames::Frame& frame, Angles angles,
                                   const DescriptorOutput& output,
                                   const std::vector<KeyPoint>& keypoints)
{
    const std::vector<unsigned> firstIndices = layout_.firstIndices();
    const auto count = static_cast<int>(keypoints.size());
    // A strength of 0 makes a gap, on level 0.
    std::vector<shared::Corner> corners(count, {shared::keypointKey(0, 0), 0, 0});
    for (int i = 0; i < count; ++i) {
        const KeyPoint& keypoint = keypoints[i];
        Cv32suf angle;
        angle.f = keypoint.angle;
        if (isDescribable(keypoint, layout_, angles))
            corners[i] = {shared::orientedKey(angle.u, firstIndices[keypoint.octave]),
                          keypoint.pt.x, keypoint.pt.y};
    }
    const lists::CornerList list(count);
    list.assign(batch, count, count > 0 ? corners.data() : nullptr);
    enqueue(batch, frame, list, count, count, output, angles);
}

void DeviceDescriber::deliver(Batch& batch, const DescriptorOutput& output, int diameter,
                              std::vector<KeyPoint>& keypoints)
{
    const Oriented* const found = finish(batch, output);
    cpu::convertList(found, keypointDownload_->count(), keypoints, [&](const Oriented& keypoint) {
        Cv32suf response;
        response.u = shared::responseBitsOf(keypoint.strength);
        const auto size = static_cast<float>(diameter * layout_.levels[keypoint.level].scale);
        return KeyPoint(keypoint.x, keypoint.y, size, keypoint.angle, response.f, keypoint.level);
    });
}

} // namespace cv::oclfeat::descriptors
