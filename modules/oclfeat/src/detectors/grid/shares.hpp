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
    const lists::CornerList& run(Batch& batch, const lists::CornerList& ranked,
                                 const Buffer& tracks, int enough);

    /// Like run, for an unsorted list in which each cell of each level has `slotsPerCell` slots.
    const lists::CornerList& runOnSlots(Batch& batch, const lists::CornerList& slots,
                                        int slotsPerCell, const Buffer& tracks, int enough);

private:
    int levels_;
    Buffer tables_;
    lists::DeviceCorners kept_;
    shared::ShareRules rules_;
    Buffer rounds_;
    Buffer inCells_;
    Buffer inRounds_;
};

} // namespace cv::oclfeat::detectors
