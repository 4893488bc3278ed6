// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/grid/grid_shares.cl and grid_rounds.cl.
#include "detectors/grid/shares.hpp"

#include "device/kernel.hpp"

namespace cv::oclfeat::detectors {
namespace {

/// Returns an upper bound on the sum of the levels' shares, allowing for their rounding.
int64 slotsFor(const GridLayout& layout, int mostCorners)
{
    const int64 total = layout.params.maxFeatures;
    const auto levels = static_cast<int64>(layout.levels.size());
    return std::min(total + total / 1024 + levels, levels * mostCorners);
}

} // namespace

DeviceSharer::DeviceSharer(const GridLayout& layout, const GridPlan& plan)
    : levels_(static_cast<int>(layout.levels.size())), tables_(plan.tables),
      kept_(slotsFor(layout, plan.mostCorners), layout.size, 0, layout.limit(plan.mostCorners)),
      rules_{layout.shares(),
             layout.params.maxFeatures,
             0,
             layout.params.cellSize.width,
             layout.params.cellSize.height,
             !layout.params.gridPerLevel,
             std::min({layout.params.perCell, plan.mostCorners, kept_.list.capacity()})},
      rounds_(Buffer::borrow(sizeof(int) * plan.mostCorners)),
      inCells_(Buffer::borrow(sizeof(int) * layout.cells * (levels_ / layout.gridCount()))),
      inRounds_(Buffer::borrow(sizeof(int) * levels_ * rules_.mostRounds))
{
}

const lists::CornerList& DeviceSharer::run(Batch& batch, const lists::CornerList& ranked,
                                           const Buffer& tracks, int enough)
{
    rules_.enough = enough;
    const Kernel kernel(programs::grid_shares, "shareOut");
    kernel.runGroups(batch, levels_, kernel.parallelGroupSize(), ranked, tables_, rules_, tracks,
                     rounds_, inCells_, inRounds_, kept_.list);
    return kept_.choose(batch, kept_.list.capacity());
}

const lists::CornerList& DeviceSharer::runOnSlots(Batch& batch, const lists::CornerList& slots,
                                                  int slotsPerCell, const Buffer& tracks,
                                                  int enough)
{
    rules_.enough = enough;
    const Kernel kernel(programs::grid_rounds, "shareRounds");
    kernel.runGroups(batch, levels_, kernel.parallelGroupSize(), slots, tables_, rules_,
                     slotsPerCell, tracks, kept_.list);
    return kept_.choose(batch, kept_.list.capacity());
}

} // namespace cv::oclfeat::detectors
