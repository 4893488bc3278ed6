// SPDX-License-Identifier: Apache-2.0
// A plain Lucas-Kanade tracker of separate calls, OpenCV's or oclfeat's, to compare with and time.
#pragma once

#include <opencv2/oclfeat/tracking.hpp>

#include <array>
#include <memory>

namespace samples {

using Tracks = std::vector<cv::oclfeat::Track>;

enum class Stage { equalise, pyramid, follow, detect, stereo };

/// In the order of Stage.
constexpr std::array<const char*, 5> stageNames{"equalise", "pyramid", "follow and check", "detect",
                                                "match to the right"};

/// The nearest settings with which FeatureTracker does what stock calls do by default.
cv::oclfeat::FeatureTracker::Params plainParams(cv::oclfeat::FeatureTracker::Params params);

/// It follows plainParams of its settings. Of the detector's, stock's calls follow the thresholds,
/// the cell size and the distances. They take one corner from a cell, whatever maxTracks is.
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
