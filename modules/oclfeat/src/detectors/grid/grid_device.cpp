// SPDX-License-Identifier: Apache-2.0
// Launches the programs of opencl/detectors/grid/.
#include "detectors/grid/grid.hpp"
#include "device/context.hpp"
#include "device/kernel.hpp"
#include "device/tuning.hpp"

namespace cv::oclfeat::detectors {
namespace {

/// Up to this many slots per cell, sorting the unused ones is cheaper than a launch to remove them.
constexpr int MAX_SLOTS_WITH_GAPS = 4;

/// Returns how many extra groups to launch to copy level 0; see opencl/pyramid/first_level.cl.
int copyingGroups(const frames::Frame& frame, int groupSize)
{
    if (frame.hasOwnFirstLevel())
        return 0;
    constexpr int chunkBytes = 16;
    const Size size = frame.image.size();
    const int chunks = divUp(size.width * CV_ELEM_SIZE(frame.image.type), chunkBytes) * size.height;
    return std::min(divUp(chunks, groupSize), 2 * device::currentDevice().computeUnits);
}

} // namespace

DeviceGrid::DeviceGrid(const GridLayout& layout, int tracks)
    : layout_(layout), plan_(layout),
      corners_(int64{plan_.parts.count} * plan_.parts.slots, layout.size, layout.params.minDistance,
               layout.hasQuotas() ? plan_.mostCorners : mostKeypoints()),
      occupied_(Buffer::borrow(layout.cells * sizeof(int)))
{
    if (layout.hasQuotas())
        sharer_.emplace(layout, plan_);
    reserveTracks(tracks);
    if (layout.byRounds || plan_.parts.perCell > 1 || plan_.parts.slots > MAX_SLOTS_WITH_GAPS)
        partResults_ = Buffer::borrow(plan_.parts.count * sizeof(shared::PartResult));
}

void DeviceGrid::reserveTracks(int count)
{
    trackBins_ = Buffer::borrow(
        lists::bytesOf(lists::binsFor(layout_.size, layout_.params.trackRadius, count), count));
    trackRoom_ = count;
}

shared::Bins DeviceGrid::binTracks(Batch& batch, const Tracked& tracked)
{
    const int mostTracks = tracked.points.layout.rows;
    if (mostTracks > trackRoom_)
        reserveTracks(2 * mostTracks);
    const shared::Bins bins = lists::binsFor(layout_.size, layout_.params.trackRadius, mostTracks);
    const Kernel kernel(programs::grid_tracks, "binTracks");
    kernel.runGroups(batch, 1, kernel.groupSize(), tracked.points, tracked.enough, plan_.tables,
                     layout_.gridCount(), bins, trackBins_, occupied_, layout_.cells);
    return bins;
}

void DeviceGrid::select(Batch& batch, const frames::Frame& frame, const View& mask,
                        const Tracked& tracked, const shared::GridRules& rules)
{
    const GridDetector::Params& params = layout_.params;
    const bool byMeasure = params.response != RESPONSE_FAST;
    const bool hasTracks = !tracked.points.buffer.empty();
    const bool hasTree = !tracked.tree.empty();
    Defines defines;
    defines.source(frame.image.type)
        .set("ARC", params.arcLength)
        .set("TIES", params.ties)
        .set("HAS_PAIRS", device::usesPairs())
        .set("BY_TREE", hasTree)
        .set("BY_MEASURE", byMeasure);
    if (byMeasure)
        defines.set("MEASURE", layout_.response.measure);

    const Buffer none;
    const Buffer& occupied = hasTracks ? occupied_ : none;
    const bool combines = !partResults_.empty();
    const Kernel select(programs::grid_select, "selectInParts", defines);
    // A small image has small parts too, but must not leave its rig's launch for that.
    const bool areSmall = device::Rig::current() ? Size2l(params.cellSize).area() <= int64{24} * 24
                                                 : plan_.mostStrips <= 64;
    const int size = select.parallelGroupSize(areSmall ? 64 : 128);
    select.runGroups(batch, copyingGroups(frame, size) + plan_.parts.count, size, frame.image, mask,
                     frame.levels, plan_.tables,
                     hasTree     ? tracked.tree
                     : hasTracks ? trackBins_
                                 : none,
                     occupied, rules, combines ? corners_.spare : corners_.list, partResults_,
                     combines ? corners_.list.buffer() : none);
    if (layout_.byRounds) {
        constexpr double searchOperations = 64;
        Kernel ranks(programs::grid_ranks, "rankInCells");
        ranks.costing(searchOperations * plan_.parts.perCell)
            .runGroups(batch, plan_.parts.count, ranks.parallelGroupSize(64), corners_.spare,
                       partResults_, occupied, rules, corners_.list);
    } else if (combines) {
        const Kernel quotas(programs::grid_quotas, "applyQuotas");
        quotas.runGroups(batch, layout_.cells, quotas.parallelGroupSize(), corners_.spare,
                         partResults_, occupied, rules, corners_.list);
    }
}

const lists::CornerList& DeviceGrid::replenish(Batch& batch, const frames::Frame& frame,
                                               const View& mask, const Tracked& tracked)
{
    const GridDetector::Params& params = layout_.params;
    const bool hasTracks = !tracked.points.buffer.empty();
    const shared::GridRules rules{params.threshold,
                                  layout_.leastThreshold(),
                                  params.perCell,
                                  params.blockSize,
                                  layout_.response.scale,
                                  layout_.response.k,
                                  params.trackRadius,
                                  hasTracks ? binTracks(batch, tracked) : shared::Bins(),
                                  plan_.parts};
    select(batch, frame, mask, tracked, rules);
    if (!sharer_)
        return corners_.choose(batch, plan_.mostCorners);
    if (params.gridPerLevel && params.minDistance == 0 && partResults_.empty())
        return sharer_->runOnSlots(batch, corners_.list, plan_.parts.slots, tracked.points.buffer,
                                   tracked.enough);
    return sharer_->run(batch, corners_.choose(batch, plan_.mostCorners), tracked.points.buffer,
                        tracked.enough);
}

void DeviceGrid::makeKeypoints(const shared::Corner* corners, int count,
                               std::vector<KeyPoint>& keypoints) const
{
    cpu::convertList(corners, count, keypoints, [&](const shared::Corner& corner) {
        Cv32suf response;
        response.u = shared::responseBitsOf(strengthIn(corner));
        KeyPoint keypoint = plan_.blankAt(pixelIn(corner));
        keypoint.pt = {corner.x, corner.y};
        keypoint.response = response.f;
        return keypoint;
    });
}

} // namespace cv::oclfeat::detectors
