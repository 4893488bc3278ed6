// SPDX-License-Identifier: Apache-2.0
#include "odometry/odometer.hpp"

#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#else
#include <opencv2/calib3d.hpp>
#endif

namespace samples {

using cv::oclfeat::Track;

void Odometer::advance(const std::vector<Track>& tracks)
{
    if (!poses_.empty() && !measureMotion(tracks))
        ++framesGuessed_;
    poses_.push_back(poses_.empty() ? cv::Affine3d() : poses_.back() * motion_.inv());
    triangulate(tracks);
}

bool Odometer::measureMotion(const std::vector<Track>& tracks)
{
    constexpr size_t leastPoints = 10;
    constexpr int trials = 200;
    constexpr float tolerance = 1; // In pixels.
    std::vector<cv::Point3d> points;
    std::vector<cv::Point2d> pixels;
    for (const Track& track : tracks) {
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

void Odometer::triangulate(const std::vector<Track>& tracks)
{
    const cv::Matx33d toRay = rig_.camera.inv();
    landmarks_.clear();
    for (const Track& track : tracks) {
        const cv::Point2d offset = track.point - track.right;
        const double disparity = offset.x - rig_.disparityAtInfinity;
        // A match lies on the same row, and one of under a pixel says little about the depth.
        if (std::abs(offset.y) < 1 && disparity > 1)
            landmarks_[track.id] = toRay * cv::Point3d(track.point.x, track.point.y, 1) *
                                   (rig_.camera(0, 0) * rig_.baseline / disparity);
    }
}

} // namespace samples
