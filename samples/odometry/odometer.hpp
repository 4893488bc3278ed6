// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "odometry/drive.hpp"

#include <opencv2/oclfeat/tracking.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#else
#include <opencv2/calib3d.hpp>
#endif

#include <map>

namespace samples {

/// Places each frame by where it sees the points that the last stereo pair measured.
class Odometer {
public:
    explicit Odometer(const StereoRig& rig) : rig_(rig) {}

    /// Where too few points agree on a motion, the last motion is taken again.
    void advance(const std::vector<cv::oclfeat::Track>& tracks)
    {
        if (!poses_.empty() && !measureMotion(tracks))
            ++framesGuessed_;
        poses_.push_back(poses_.empty() ? cv::Affine3d() : poses_.back() * motion_.inv());
        triangulate(tracks);
    }

    const Poses& poses() const { return poses_; }
    int framesGuessed() const { return framesGuessed_; }

private:
    bool measureMotion(const std::vector<cv::oclfeat::Track>& tracks)
    {
        constexpr size_t leastPoints = 10;
        constexpr int trials = 200;
        constexpr float tolerance = 1; // In pixels.
        std::vector<cv::Point3d> points;
        std::vector<cv::Point2d> pixels;
        for (const cv::oclfeat::Track& track : tracks) {
            if (const auto landmark = landmarks_.find(track.id); landmark != landmarks_.end()) {
                points.push_back(landmark->second);
                pixels.emplace_back(track.point);
            }
        }
        cv::Vec3d rotation;
        cv::Vec3d translation;
        std::vector<int> inliers;
        if (points.size() < leastPoints ||
            !cv::solvePnPRansac(points, pixels, rig_.camera, cv::noArray(), rotation, translation,
                                false, trials, tolerance, 0.999, inliers) ||
            inliers.size() < leastPoints)
            return false;
        motion_ = cv::Affine3d(rotation, translation);
        return true;
    }

    void triangulate(const std::vector<cv::oclfeat::Track>& tracks)
    {
        const cv::Matx33d toRay = rig_.camera.inv();
        landmarks_.clear();
        for (const cv::oclfeat::Track& track : tracks) {
            const cv::Point2d offset = track.point - track.right;
            const double disparity = offset.x - rig_.disparityAtInfinity;
            // A match lies on the same row, and one of under a pixel says little about the depth.
            if (std::abs(offset.y) < 1 && disparity > 1)
                landmarks_[track.id] = toRay * cv::Point3d(track.point.x, track.point.y, 1) *
                                       (rig_.camera(0, 0) * rig_.baseline / disparity);
        }
    }

    StereoRig rig_;
    std::map<int64, cv::Point3d> landmarks_; ///< By track, as the last left camera saw them.
    cv::Affine3d motion_;                    ///< From that camera to the current one.
    Poses poses_;
    int framesGuessed_ = 0;
};

} // namespace samples
