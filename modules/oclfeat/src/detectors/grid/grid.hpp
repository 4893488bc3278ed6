// SPDX-License-Identifier: Apache-2.0
// The two paths of GridDetector.
#pragma once

#include "detectors/grid/layout.hpp"
#include "detectors/grid/plan.hpp"
#include "lists/corners_device.hpp"

namespace cv::oclfeat::detectors {

/// `tracks` may hold points that do not count.
std::vector<KeyPoint> gridOnCpu(const GridLayout& layout, const pyramid::HostPyramid& pyramid,
                                const Mat& mask, std::vector<Point2f> tracks);

using TrackList = device::List<Point2f>;

/// GridDetector's stages on the device, with their working space for one layout.
class DeviceGrid {
public:
    /// The layout has a level, and outlives this.
    DeviceGrid(const GridLayout& layout, const pyramid::DevicePyramid& pyramid);

    /// Lists the keypoints, and completes the pyramid's first level. `image` is what that was built
    /// from, `mask` may be no view, and there are at most `mostTracks` tracked points. The
    /// result goes `into` a list with room for mostKeypoints(), or if that is null into its own.
    const lists::CornerList& replenish(device::Batch& batch, const pyramid::DevicePyramid& pyramid,
                                       const device::View& image, const device::View& mask,
                                       const TrackList& tracks, int mostTracks,
                                       const lists::CornerList* into);

    /// The most that replenish lists.
    int mostKeypoints() const { return layout_.limit(plan_.mostCorners); }

    /// Makes keypoints of downloaded corners.
    void describe(const shared::Corner* corners, int count, std::vector<KeyPoint>& keypoints) const;

    /// Room for this many tracked points is there from the start.
    static constexpr int USUAL_TRACKS = 1 << 14;

private:
    void reserveTracks(int count);
    shared::Bins binTracks(device::Batch& batch, const TrackList& tracks, int mostTracks);
    void select(device::Batch& batch, const pyramid::DevicePyramid& pyramid,
                const device::View& image, const device::View& mask, bool hasTracks,
                const shared::GridRules& rules);

    const GridLayout& layout_;
    GridPlan plan_;
    lists::DeviceCorners corners_;
    int trackRoom_ = 0;
    device::Buffer trackBins_;
    device::Buffer occupied_;    ///< Tracked points in each cell.
    device::Buffer partResults_; ///< None if the parts need no combining.
};

} // namespace cv::oclfeat::detectors
