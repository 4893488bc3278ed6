// SPDX-License-Identifier: Apache-2.0
// ORB's settings, and its three paths: the device's, the CPU's, and OpenCV's own for other
// settings.
#pragma once

#include "call/input.hpp"
#include "call/pool.hpp"
#include "descriptors/descriptors.hpp"
#include "shared/orb.h"

#include <opencv2/oclfeat/matching.hpp>

#include <memory>

namespace cv::oclfeat::detectors {

constexpr const char* ORB_NAME = "ORB";
constexpr int ORB_PATCH = 2 * shared::DISC_RADIUS + 1;

/// The arguments of ORB::create.
struct OrbSettings {
    /// Whether the first two paths take them, for so many levels.
    bool areUsual(int levelCount) const
    {
        return comparedPixels == 2 && patchSize == ORB_PATCH && firstLevel == 0 &&
               (scaleFactor > 1 || levelCount == 1);
    }

    float scaleOf(int level) const
    {
        return static_cast<float>(std::pow(scaleFactor, level - firstLevel));
    }

    /// Not rounded to an int, which it may be too large for.
    Size2f sizeOf(Size image, int level) const;

    /// OpenCV keeps all levels, with their borders, in an image as wide as level 0's needs.
    double widestLevel(Size image) const;

    /// For usual settings: up to so many levels, those that have no side under 2.
    pyramid::Layout layoutOf(Size image, int levelCount) const;

    /// Pixels along each edge of a level that hold no keypoint.
    int margin() const { return std::max(edgeThreshold, 3); }

    int clampedThreshold() const { return std::clamp(fastThreshold, 0, UCHAR_MAX); }

    shared::OrbRules rules() const
    {
        return {shared::sharesFor(levels, scaleFactor), features, score == ORB::HARRIS_SCORE};
    }

    int features;
    double scaleFactor;
    int levels;
    int edgeThreshold;
    int firstLevel;
    int comparedPixels; ///< WTA_K
    ORB::ScoreType score;
    int patchSize;
    int fastThreshold;
};

/// By level, then strongest first, then in raster order.
inline bool precedesInOrb(const KeyPoint& a, const KeyPoint& b)
{
    return std::tie(a.octave, b.response, a.pt.y, a.pt.x) <
           std::tie(b.octave, a.response, b.pt.y, b.pt.x);
}

/// A mask is resized along with its image.
inline frames::Spec maskSpec(pyramid::Layout layout)
{
    layout.isMask = true;
    return {std::move(layout)};
}

/// The keypoints without their angles. `masks` has a level for each of the image's, or none.
std::vector<KeyPoint> orbOnCpu(const OrbSettings& settings, const pyramid::Layout& layout,
                               const std::vector<Mat>& levels, const std::vector<Mat>& masks);

/// Runs cv::ORB under our rules for ROIs, masks and order. Gives the descriptors if it `describes`.
Mat orbByOpenCv(const OrbSettings& settings, const Mat& grey, const Mat& mask, bool areGiven,
                bool describes, std::vector<KeyPoint>& keypoints);

/// The device path's working space for one layout.
struct DeviceOrb;

/// Level 0 has a pixel within the margin.
void detectOnDevice(Pool<DeviceOrb>& spaces, const OrbSettings& settings,
                    const pyramid::Layout& layout, const Input& image, const Input& mask,
                    const descriptors::DescriptorOutput& output, std::vector<KeyPoint>& keypoints);

/// For at least one keypoint.
void describeOnDevice(Pool<DeviceOrb>& spaces, const pyramid::Layout& layout, const Input& image,
                      const descriptors::DescriptorOutput& output,
                      std::vector<KeyPoint>& keypoints);

} // namespace cv::oclfeat::detectors
