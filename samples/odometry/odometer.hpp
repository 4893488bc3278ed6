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
        const Landmarks seen = triangulate(tracks);
        if (measureMotion(tracks))
            refineMotion(seen);
        else if (!poses_.empty())
            ++framesGuessed_;
        poses_.push_back(poses_.empty() ? cv::Affine3d() : poses_.back() * motion_.inv());
        landmarks_ = seen;
    }

    const Poses& poses() const { return poses_; }
    int framesGuessed() const { return framesGuessed_; }

private:
    /// By track, as the left camera sees them.
    using Landmarks = std::map<int64, cv::Vec3d>;
    static constexpr size_t leastPoints = 10;

    bool measureMotion(const std::vector<cv::oclfeat::Track>& tracks)
    {
        constexpr int trials = 200;
        constexpr float tolerance = 1; // In pixels.
        std::vector<cv::Point3d> points;
        std::vector<cv::Point2d> pixels;
        for (const cv::oclfeat::Track& track : tracks) {
            if (const auto landmark = landmarks_.find(track.id); landmark != landmarks_.end()) {
                points.emplace_back(landmark->second);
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

    /// PnP takes the last pair's depths as exact, though both pairs measure them equally well. So
    /// this minimises the error in both images, weighed by its covariance and by Cauchy's loss.
    void refineMotion(const Landmarks& seen)
    {
        constexpr int steps = 8;
        constexpr double noise = 0.35; // In pixels.
        for (int step = 0; step < steps; ++step) {
            cv::Matx66d normal;
            cv::Vec6d gradient;
            size_t count = 0;
            for (const auto& [id, now] : seen) {
                const auto before = landmarks_.find(id);
                if (before == landmarks_.end())
                    continue;
                const cv::Vec3d p = motion_ * before->second;
                const cv::Vec3d error = pixelsOf(now) - pixelsOf(p);
                const cv::Matx33d byPixels =
                    slopeAt(p) * motion_.rotation() * slopeAt(before->second).inv();
                const cv::Matx<double, 3, 6> byMotion =
                    slopeAt(p) * cv::Matx<double, 3, 6>{0,     p[2],  -p[1], 1, 0, 0, //
                                                        -p[2], 0,     p[0],  0, 1, 0, //
                                                        p[1],  -p[0], 0,     0, 0, 1};
                cv::Matx33d weight = (byPixels * byPixels.t() + cv::Matx33d::eye()).inv();
                weight *= 1 / (noise * noise + error.dot(weight * error));
                normal += byMotion.t() * weight * byMotion;
                gradient += byMotion.t() * (weight * error);
                ++count;
            }
            if (count < leastPoints)
                return;
            const cv::Vec6d change = normal.solve(gradient, cv::DECOMP_CHOLESKY);
            motion_ = cv::Affine3d(cv::Vec3d(&change[0]), cv::Vec3d(&change[3])) * motion_;
        }
    }

    /// A point's column and row on the left and its column on the right, from the principal points.
    cv::Vec3d pixelsOf(const cv::Vec3d& p) const
    {
        return cv::Vec3d(p[0], p[1], p[0] - rig_.baseline) * (rig_.camera(0, 0) / p[2]);
    }

    /// The derivative of pixelsOf.
    cv::Matx33d slopeAt(const cv::Vec3d& p) const
    {
        const double f = rig_.camera(0, 0);
        const cv::Vec3d at = pixelsOf(p);
        return cv::Matx33d(f, 0, -at[0], 0, f, -at[1], f, 0, -at[2]) * (1 / p[2]);
    }

    Landmarks triangulate(const std::vector<cv::oclfeat::Track>& tracks) const
    {
        const cv::Matx33d toRay = rig_.camera.inv();
        Landmarks landmarks;
        for (const cv::oclfeat::Track& track : tracks) {
            const cv::Point2d offset = track.point - track.right;
            const double disparity = offset.x - rig_.disparityAtInfinity;
            // A match lies on the same row, and one of under a pixel says little about the depth.
            if (std::abs(offset.y) < 1 && disparity > 1)
                landmarks[track.id] = toRay * cv::Vec3d(track.point.x, track.point.y, 1) *
                                      (rig_.camera(0, 0) * rig_.baseline / disparity);
        }
        return landmarks;
    }

    StereoRig rig_;
    Landmarks landmarks_; ///< Of the last frame.
    cv::Affine3d motion_; ///< From its camera to the current one.
    Poses poses_;
    int framesGuessed_ = 0;
};

} // namespace samples
