// SPDX-License-Identifier: Apache-2.0
// A list of corners on the device, and the stages that put it in order and thin it out.
#pragma once

#include "device/list.hpp"
#include "lists/spacing.hpp"
#include "shared/corner.h"

namespace cv::oclfeat::lists {

using CornerList = device::List<shared::Corner>;

/// A list with a spare of its capacity: a stage writes into the spare, and the two change places.
class DeviceCorners {
public:
    /// For choosing up to `wanted` corners of an image. With a distance of 0 none is passed over.
    DeviceCorners(int64 capacity, Size image, double minDistance, int wanted);

    /// The wanted corners that keep the distance, strongest first and without gaps. The list's
    /// count is known to be at most `most`. The result goes `into` a list that has room for it, or
    /// if that is null into this one.
    const CornerList& choose(device::Batch& batch, int most, const CornerList* into);

    CornerList list;
    CornerList spare;

private:
    void sort(device::Batch& batch, int most, int limit, const CornerList* into);
    void spaceOut(device::Batch& batch, const CornerList* into);

    Spacing spacing_;
    device::Buffer bins_; ///< None without a distance.
};

} // namespace cv::oclfeat::lists
