// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/staged_tracker.hpp"
#include "common/time_table.hpp"

namespace samples {

/// Tracks each frame again, on oclfeat's CPU path and with stock OpenCV's calls.
class Rivals {
public:
    /// Call straight after the program's own tracker has made `tracks` of the frame. Its
    /// parameters change only with the size.
    void follow(const cv::oclfeat::FeatureTracker::Params& params, const cv::Mat& grey,
                const Tracks& tracks, double seconds);

    void print() const;

private:
    cv::Ptr<cv::oclfeat::FeatureTracker> cpu_ = cv::oclfeat::FeatureTracker::create();
    std::unique_ptr<StagedTracker> stock_;
    cv::Size size_;
    StepTimes times_;
    Verdict verdict_;
};

} // namespace samples
