// SPDX-License-Identifier: Apache-2.0
// A list of corners on the device, and the stages that put it in order and thin it out.
#pragma once

#include "device/list.hpp"
#include "lists/spacing.hpp"
#include "shared/corner.h"

namespace cv::oclfeat::lists {

using CornerList = device::List<shared::Corner>;

/// A list with a spare of its capacity: a stage writes into the spare, and the two change places.
/// The last stage may write `into` another list instead, which has room for its result. Each gives
/// the list that it wrote.
struct DeviceCorners {
    DeviceCorners() = default;
    explicit DeviceCorners(int64 capacity) : list(capacity), spare(capacity) {}

    /// Strongest first, without gaps, and cut to `limit`. The count is known to be at most `most`.
    const CornerList& sort(device::Batch& batch, int most, int limit,
                           const CornerList* into = nullptr);

    /// `bins` is working space of the size that bytesOf gives for the spacing.
    const CornerList& spaceOut(device::Batch& batch, const Spacing& spacing,
                               const device::Buffer& bins, const CornerList* into = nullptr);

    CornerList list;
    CornerList spare;
};

} // namespace cv::oclfeat::lists
