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

    /// From a sorted list to one that is cut to maxFeatures. The levels share that many, or if it
    /// is less, what the list `tracks` lacks of `enough`; it may be no buffer.
    const lists::CornerList& run(device::Batch& batch, const lists::CornerList& ranked,
                                 const device::Buffer& tracks, int enough);

    /// The same from a list that is not sorted, in which each cell of each level has so many slots.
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
