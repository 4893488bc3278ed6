// SPDX-License-Identifier: Apache-2.0
// A recording in the layout of KITTI's odometry benchmark.
#pragma once

#include "common/files.hpp"

#include <opencv2/core/affine.hpp>

namespace samples {

/// Each takes a point from that frame's left camera to the first frame's.
using Poses = std::vector<cv::Affine3d>;

/// A rectified pair of cameras.
struct StereoRig {
    cv::Matx33d camera;
    double baseline;
    double disparityAtInfinity;
};

struct Drive {
    std::vector<fs::path> left, right;
    StereoRig rig;
    Poses truth;                 ///< Empty, or one for each frame.
    std::vector<fs::path> texts; ///< The calibration and the poses.
};

/// Takes up to `frames` frames. An empty `posesFile` means the folder's own, if it has one.
Drive openDrive(const fs::path& folder, const fs::path& posesFile, size_t frames);

/// In the form that true poses are read in.
std::string textOf(const Poses& poses);

} // namespace samples
