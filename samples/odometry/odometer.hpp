// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "odometry/drive.hpp"

#include <opencv2/oclfeat/tracking.hpp>

#include <map>

namespace samples {

/// Places each frame by where it sees the points that the last stereo pair measured.
class Odometer {
public:
    explicit Odometer(const StereoRig& rig) : rig_(rig) {}

    /// Where too few points agree on a motion, the last motion is taken again.
    void advance(const std::vector<cv::oclfeat::Track>& tracks);

    const Poses& poses() const { return poses_; }
    int framesGuessed() const { return framesGuessed_; }

private:
    bool measureMotion(const std::vector<cv::oclfeat::Track>& tracks);
    void triangulate(const std::vector<cv::oclfeat::Track>& tracks);

    StereoRig rig_;
    std::map<int64, cv::Point3d> landmarks_; ///< By track, as the last left camera saw them.
    cv::Affine3d motion_;                    ///< From that camera to the current one.
    Poses poses_;
    int framesGuessed_ = 0;
};

} // namespace samples
