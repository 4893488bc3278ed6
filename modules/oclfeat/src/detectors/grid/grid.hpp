// SPDX-License-Identifier: Apache-2.0
// The two paths of GridDetector.
#pragma once

#include "detectors/grid/shares.hpp"
#include "frames/frames.hpp"

namespace cv::oclfeat::detectors {

/// There may be more levels than the layout has, and `tracks` points that do not count.
/// `shortfall` takes the place of maxFeatures if it is above 0.
std::vector<KeyPoint> gridOnCpu(const GridLayout& layout, const std::vector<Mat>& levels,
                                const Mat& mask, std::vector<Point2f> tracks, int shortfall = 0);

/// The tracked points of a list on the device.
struct Tracked {
    /// Their column in the list's buffer, with a row for the most that there can be. No view if
    /// there are surely none.
    device::View points;
    int enough = INT_MAX;  ///< With so many, nothing is detected. Quotas share what is lacking.
    device::Buffer tree{}; ///< A lists::PointTree of them, if they would crowd the bins.
};

/// Declines a response that the device does not take.
inline void requireDeviceResponse(const GridLayout& layout)
{
    if (layout.params.response != RESPONSE_FAST)
        corners::requireDeviceBlock(layout.response);
}

/// GridDetector's stages on the device, with their working space for one layout.
class DeviceGrid {
public:
    /// The layout has a level, and outlives this. There is room for `tracks` from the start.
    DeviceGrid(const GridLayout& layout, int tracks);

    /// Lists the keypoints, and copies level 0 of a frame that is not whole. `mask` may be no view.
    const lists::CornerList& replenish(device::Batch& batch, const frames::Frame& frame,
                                       const device::View& mask, const Tracked& tracked);

    /// The most that replenish lists.
    int mostKeypoints() const { return layout_.limit(plan_.mostCorners); }

    /// Makes keypoints of downloaded corners.
    void makeKeypoints(const shared::Corner* corners, int count,
                       std::vector<KeyPoint>& keypoints) const;

private:
    void reserveTracks(int count);
    shared::Bins binTracks(device::Batch& batch, const Tracked& tracked);
    void select(device::Batch& batch, const frames::Frame& frame, const device::View& mask,
                const Tracked& tracked, const shared::GridRules& rules);

    const GridLayout& layout_;
    GridPlan plan_;
    lists::DeviceCorners corners_;
    std::optional<DeviceSharer> sharer_; ///< None without quotas.
    int trackRoom_ = 0;
    device::Buffer trackBins_;
    device::Buffer occupied_;    ///< Tracked points in each cell.
    device::Buffer partResults_; ///< None if the parts need no combining.
};

} // namespace cv::oclfeat::detectors
