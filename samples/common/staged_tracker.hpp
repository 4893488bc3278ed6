// SPDX-License-Identifier: Apache-2.0
// FeatureTracker's steps as separate calls, OpenCV's or oclfeat's, to compare with and to time.
#pragma once

#include <opencv2/oclfeat/tracking.hpp>

#include <array>
#include <memory>

namespace samples {

using Tracks = std::vector<cv::oclfeat::Track>;

enum class Stage { equalise, pyramid, follow, detect, refine, stereo };

/// In the order of Stage.
constexpr std::array<const char*, 6> stageNames{"equalise", "pyramid", "follow and check",
                                                "detect",   "refine",  "match to the right"};

/// Of the detector's settings, stock's calls follow the thresholds, the cell size and the
/// distances. They take one corner from a cell, whatever maxTracks is.
class StagedTracker {
public:
    /// On the OpenCL device if there is one.
    static std::unique_ptr<StagedTracker> ofOurCalls(const cv::oclfeat::FeatureTracker::Params&);
    /// On Mat and every core. It shares each pyramid and its derivatives among the calls, and runs
    /// FAST only in empty cells.
    static std::unique_ptr<StagedTracker> ofStockCalls(const cv::oclfeat::FeatureTracker::Params&);

    virtual ~StagedTracker() = default;

    /// Takes CV_8UC1 frames of one size. `right` may be empty.
    virtual Tracks track(const cv::Mat& left, const cv::Mat& right) = 0;

    /// What each stage of the last frame took. An upload counts to the first.
    std::array<double, stageNames.size()> seconds{};
};

} // namespace samples
