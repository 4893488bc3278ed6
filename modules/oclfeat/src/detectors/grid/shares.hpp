// SPDX-License-Identifier: Apache-2.0
// GridDetector's levelQuotas as a stage on the device.
#pragma once

#include "detectors/grid/layout.hpp"
#include "detectors/grid/plan.hpp"
#include "lists/corners_device.hpp"

namespace cv::oclfeat::detectors {

class DeviceSharer {
public:
    DeviceSharer(const GridLayout& layout, const GridPlan& plan);

    /// Applies the quotas to a sorted list, and cuts it to maxFeatures. The levels share that many
    /// or, if it is less, `enough` minus the count of the list `tracks`, which is optional.
    const lists::CornerList& run(device::Batch& batch, const lists::CornerList& ranked,
                                 const device::Buffer& tracks, int enough);

    /// Like run, for an unsorted list in which each cell of each level has `slotsPerCell` slots.
    const lists::CornerList& runOnSlots(device::Batch& batch, const lists::CornerList& slots,
                                        int slotsPerCell, const device::Buffer& tracks, int enough);

private:
    int levels_;
    device::Buffer tables_;
    lists::DeviceCorners kept_;
    shared::ShareRules rules_;
    device::Buffer rounds_;
    device::Buffer inCells_;
    device::Buffer inRounds_;
};

} // namespace cv::oclfeat::detectors
