// SPDX-License-Identifier: Apache-2.0
// Launches the programs of opencl/lists/.
#include "lists/corners_device.hpp"

#include "device/context.hpp"
#include "device/kernel.hpp"

namespace cv::oclfeat::lists {

void join(Batch& batch, const CornerList& first, const CornerList& second, int limit,
          const CornerList& to)
{
    Kernel(programs::join, "join")
        .runItems(batch, std::max(first.capacity(), limit), first, second, limit, to);
}

DeviceSpacer::DeviceSpacer(Size image, double minDistance, int most, const Buffer& map)
    : spacing_(image, minDistance, most), image_(image), hasMap_(!map.empty()),
      taken_(hasMap_ ? map : Buffer::borrow(bytesOf(spacing_.bins, most)))
{
    // The fuller the image gets, the more corners must be tested to fill a group with survivors.
    const double fullness = most * minDistance * minDistance / Size2d(image).area();
    if (hasMap_ && !device::listTraits().hasSerialGroups)
        testedEach_ = fullness > 1 ? 4 : fullness > 1.0 / 16 ? 2 : 1;
}

int DeviceSpacer::mapWords(Size image, double minDistance, int most)
{
    // Painting a large disc takes longer than a few steps of tests in bins.
    const double mostDistance = most > 4 * shared::MAX_GROUP ? 64 : 16;
    return minDistance > 0 && minDistance <= mostDistance ? divUp(image.width, 32) * image.height
                                                          : 0;
}

void DeviceSpacer::run(Batch& batch, const CornerList& from, const CornerList& to) const
{
    const Kernel kernel(programs::space_out, "spaceOut", Defines().set("HAS_MAP", hasMap_));
    kernel.runGroups(batch, 1, kernel.parallelGroupSize(), from, to, taken_, spacing_.bins,
                     spacing_.distance, image_.width, image_.height, testedEach_, spacing_.wanted);
}

DeviceCorners::DeviceCorners(int64 capacity, Size image, double minDistance, int wanted,
                             const Buffer& map)
    : list(capacity), spare(capacity), wanted_(wanted)
{
    if (minDistance > 0)
        spacer_.emplace(image, minDistance, wanted, map);
}

const CornerList& DeviceCorners::choose(Batch& batch, int most, const SortShape& shape)
{
    if (spacer_) {
        sort(batch, most, most, shape);
        spacer_->run(batch, list, spare);
        std::swap(list, spare);
    } else {
        sort(batch, most, wanted_, shape);
    }
    return list;
}

void DeviceCorners::sort(Batch& batch, int most, int limit, const SortShape& shape)
{
    const int runLength =
        most < shape.fanIn * shape.runLength ? shape.runLength : shape.longListRunLength;
    // The kernels rank one extra key, END_KEY, after the list's own.
    const auto pass = [&](const char* name, int64 sorted, const auto&... runs) {
        const Kernel kernel(programs::sort, name);
        const int size = kernel.groupSize(shape.group);
        const int together = std::min(shape.together, size);
        const bool isLast = sorted > most;
        kernel.runGroups(batch, device::groupsFor(most + 1, together), size, list, spare, runs...,
                         together, isLast ? limit : 0);
        std::swap(list, spare);
    };
    pass("sortRuns", runLength, runLength);
    for (int64 length = runLength; length <= most; length *= shape.fanIn)
        pass("mergeRuns", length * shape.fanIn, static_cast<int>(length), shape.fanIn);
}

} // namespace cv::oclfeat::lists
