// SPDX-License-Identifier: Apache-2.0
// A list of corners on the device, and the stages that put it in order and thin it out.
#pragma once

#include "device/list.hpp"
#include "lists/spacing.hpp"
#include "shared/corner.h"

#include <optional>

namespace cv::oclfeat::lists {

using CornerList = device::List<shared::Corner>;

/// The positions of a list's first `count` corners.
inline device::View positionsOf(const CornerList& list, int count)
{
    return list.column(count, CV_32FC2, offsetof(shared::Corner, x));
}

/// All of `first`, and then those of `second` that leave the count within `limit`; see
/// opencl/lists/join.cl.
void join(device::Batch& batch, const CornerList& first, const CornerList& second, int limit,
          const CornerList& to);

/// The distance rule as a stage, with its working space.
class DeviceSpacer {
public:
    /// As for Spacing. `map` is no buffer, or has mapWords(), all 0 at the start of each run.
    DeviceSpacer(Size image, double minDistance, int most, const device::Buffer& map = {});

    /// Of the map that spaces out corners on whole pixels faster; 0 if it would not.
    static int mapWords(Size image, double minDistance, int most);

    /// Takes the corners in their order, and passes over gaps.
    void run(device::Batch& batch, const CornerList& from, const CornerList& to) const;

private:
    Spacing spacing_;
    Size image_;
    bool hasMap_;
    device::Buffer taken_;
    int testedEach_ = 1; ///< By a work-item in a step.
};

/// A list with a spare of its capacity: a stage writes into the spare, and the two change places.
class DeviceCorners {
public:
    /// For choosing up to `wanted` corners of an image. With a distance of 0 none is passed over.
    /// `map` is as for DeviceSpacer.
    DeviceCorners(int64 capacity, Size image, double minDistance, int wanted,
                  const device::Buffer& map = {});

    /// The wanted corners that keep the distance, strongest first and without gaps. The list's
    /// count is known to be at most `most`.
    const CornerList& choose(device::Batch& batch, int most);

    CornerList list;
    CornerList spare;

private:
    void sort(device::Batch& batch, int most, int limit);

    int wanted_;
    std::optional<DeviceSpacer> spacer_; ///< None without a distance.
};

} // namespace cv::oclfeat::lists
