// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/staged_tracker.hpp"

#include <map>

namespace samples {

/// Tracks any number of cameras, each with as many tracks as it has cells.
///
/// A FeatureTracker has one maxTracks, and crowds the cells of a camera that has fewer. So cameras
/// share a tracker, and its launches, only if they have equally many cells.
class Rig {
public:
    using Params = cv::oclfeat::FeatureTracker::Params;

    struct Result {
        std::vector<Tracks> tracks; ///< Of each camera; none if it sat out. No id is in two.
        double seconds = 0;         ///< Of the uploads and the tracking.
    };

    Rig(const Params& params, size_t cameras) : params_(params), cameras_(cameras) {}

    /// Takes an image for each camera. One whose image is empty sits the frame out.
    Result track(const std::vector<cv::Mat>& greys);

    Params paramsFor(cv::Size frame) const;
    int64 tracksStarted() const { return nextId_; }

private:
    struct Camera {
        std::shared_ptr<cv::oclfeat::FeatureTracker> tracker;
        std::map<int64, int64> ids; ///< The rig's id of each live track, by the tracker's.
        cv::UMat onDevice;
    };

    void chooseTracker(Camera& camera, const Params& params);
    std::vector<Tracks> trackTogether(const std::vector<size_t>& group,
                                      const std::vector<cv::Mat>& greys);
    Tracks renumbered(Camera& camera, Tracks tracks);

    Params params_;
    std::vector<Camera> cameras_;
    std::map<int, std::weak_ptr<cv::oclfeat::FeatureTracker>> trackers_; ///< By maxTracks.
    int64 nextId_ = 0;
};

} // namespace samples
