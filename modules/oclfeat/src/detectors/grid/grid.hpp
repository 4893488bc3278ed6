// SPDX-License-Identifier: Apache-2.0
// The two paths of GridDetector.
#pragma once

#include "detectors/grid/shares.hpp"
#include "frames/frames.hpp"

namespace cv::oclfeat::detectors {

/// Detects keypoints. Levels beyond the layout's, and tracked points outside the image, are
/// ignored. A `shortfall` above 0 replaces maxFeatures.
std::vector<KeyPoint> gridOnCpu(const GridLayout& layout, const std::vector<Mat>& levels,
                                const Mat& mask, std::vector<Point2f> tracks, int shortfall = 0);

/// The tracked points, as a list on the device.
struct Tracked {
    /// The column of positions in the list's buffer. Its height is an upper bound on the count, and
    /// the view is empty if there are known to be no points.
    View points;
    /// The target number of tracks. Once it is reached nothing is detected, and until then level
    /// quotas share only the shortfall.
    int enough = INT_MAX;
    Buffer tree{}; ///< A lists::PointTree of the points, if bins would be crowded.
};

/// Declines a response whose block is too large for the device.
inline void requireDeviceResponse(const GridLayout& layout)
{
    if (layout.params.response != RESPONSE_FAST)
        corners::requireDeviceBlock(layout.response);
}

/// GridDetector's stages on the device, with their working space for one layout.
class DeviceGrid {
public:
    /// The layout must have a level, and outlive this object. Reserves room for `tracks` points.
    DeviceGrid(const GridLayout& layout, int tracks);

    /// Queues detection, and copies level 0 into the frame's buffer if needed. `mask` is optional.
    const lists::CornerList& replenish(Batch& batch, const frames::Frame& frame, const View& mask,
                                       const Tracked& tracked);

    /// Returns an upper bound on the length of replenish's list.
    int mostKeypoints() const { return layout_.limit(plan_.mostCorners); }

    /// Converts downloaded corners to keypoints.
    void makeKeypoints(const shared::Corner* corners, int count,
                       std::vector<KeyPoint>& keypoints) const;

private:
    void reserveTracks(int count);
    shared::Bins binTracks(Batch& batch, const Tracked& tracked);
    void select(Batch& batch, const frames::Frame& frame, const View& mask, const Tracked& tracked,
                const shared::GridRules& rules);

    const GridLayout& layout_;
    GridPlan plan_;
    lists::DeviceCorners corners_;
    std::optional<DeviceSharer> sharer_; ///< Empty without level quotas.
    int trackRoom_ = 0;
    Buffer trackBins_;
    Buffer occupied_;    ///< The number of tracked points in each cell.
    Buffer partResults_; ///< Empty if the parts need no combining.
};

} // namespace cv::oclfeat::detectors
