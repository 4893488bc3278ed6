// SPDX-License-Identifier: Apache-2.0
// ORB's settings and its three paths: the device, the CPU, and cv::ORB for unusual settings.
#pragma once

#include "call/pool.hpp"
#include "detectors/requests.hpp"
#include "shared/orb.h"

#include <opencv2/oclfeat/matching.hpp>

namespace cv::oclfeat::detectors {

constexpr const char* ORB_NAME = "ORB";
constexpr int ORB_PATCH = 2 * shared::DISC_RADIUS + 1;

/// The arguments of ORB::create.
struct OrbSettings {
    /// Whether our own device and CPU paths support these settings, with `levelCount` levels.
    bool areUsual(int levelCount) const
    {
        return comparedPixels == 2 && patchSize == ORB_PATCH && firstLevel == 0 &&
               (scaleFactor > 1 || levelCount == 1);
    }

    float scaleOf(int level) const
    {
        return static_cast<float>(std::pow(scaleFactor, level - firstLevel));
    }

    /// Returns a level's size in whole pixels, as floats because it may be too large for an int.
    Size2f sizeOf(Size image, int level) const;

    /// Returns the widest level that OpenCV can hold: it packs all into an image sized for level 0.
    double widestLevel(Size image) const;

    /// Lays out up to `levelCount` levels, omitting any with a side under 2. Requires areUsual().
    pyramid::Layout layoutOf(Size image, int levelCount) const;

    /// Returns the width of the band along each edge of a level that holds no keypoint.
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
    int comparedPixels; ///< OpenCV's WTA_K.
    ORB::ScoreType score;
    int patchSize;
    int fastThreshold;
};

/// ORB's output order: by level, then strongest first, then in raster order.
inline bool precedesInOrb(const KeyPoint& a, const KeyPoint& b)
{
    return std::tie(a.octave, b.response, a.pt.y, a.pt.x) <
           std::tie(b.octave, a.response, b.pt.y, b.pt.x);
}

/// Returns the spec for a mask's pyramid, which has the same levels as its image's.
inline frames::Spec maskSpec(pyramid::Layout layout)
{
    layout.isMask = true;
    return {std::move(layout)};
}

struct OrbFeatures {
    std::vector<KeyPoint> keypoints;
    std::vector<shared::Descriptor> descriptors; ///< Empty unless they were asked for.
};

/// `masks` has one mask per level, or is empty.
OrbFeatures orbOnCpu(const OrbSettings& settings, const pyramid::Layout& layout,
                     const std::vector<Mat>& levels, const std::vector<Mat>& masks, bool describes);

/// Runs cv::ORB with our rules for ROIs, masks and order. Returns the descriptors if `describes`.
Mat orbByOpenCv(const OrbSettings& settings, const Mat& grey, const Mat& mask, bool areGiven,
                bool describes, std::vector<KeyPoint>& keypoints);

/// What is to be done with an image that may have keypoints.
struct OrbJob {
    /// None for settings that only OpenCV's ORB takes. For detection, level 0 has a pixel inside
    /// the margin.
    std::optional<pyramid::Layout> layout;
    std::vector<KeyPoint> given; ///< To describe at their angles. If empty, they are detected.
};

/// The device path's working space for one call at a time.
struct DeviceOrbs;

/// Runs each request's job, all with one wait.
void orbOnDevice(Pool<DeviceOrbs>& spaces, const OrbSettings& settings,
                 const std::vector<OrbJob>& jobs, const Requests& requests);

} // namespace cv::oclfeat::detectors
