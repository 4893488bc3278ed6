// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/staged_tracker.hpp"
#include "common/time_table.hpp"

#include <opencv2/core/ocl.hpp>

#include <cstring>

namespace samples {

/// Tracks each frame again, on oclfeat's CPU path and by stock's plain Lucas-Kanade.
class TrackerComparison {
public:
    /// Call straight after the program's own tracker has made `tracks` of the frame. Its
    /// parameters change only with the size.
    void follow(const cv::oclfeat::FeatureTracker::Params& params, const cv::Mat& grey,
                const Tracks& tracks, double seconds)
    {
        if (grey.size() != size_) {
            cpu_->setParams(params);
            stock_ = StagedTracker::ofStockCalls(params);
            size_ = grey.size();
        }
        if (cv::ocl::useOpenCL()) {
            verdict_.notePath();
            times_.device.push_back(seconds);
            Tracks expected;
            cv::ocl::setUseOpenCL(false); // Or the tracker would take this Mat to a GPU too.
            seconds = secondsFor([&] { cpu_->track(grey, expected); });
            cv::ocl::setUseOpenCL(true);
            verdict_.compare(bitsOf(expected), bitsOf(tracks));
        }
        times_.cpu.push_back(seconds);
        times_.stockMat.push_back(secondsFor([&] { stock_->track(grey, {}); }));
    }

    void print() const { TimeTable(false).addRow("a tracker's frame", times_, verdict_); }

private:
    /// As integers, so that they must be equal bit for bit.
    static cv::Mat bitsOf(const Tracks& tracks)
    {
        cv::Mat rows;
        for (const cv::oclfeat::Track& track : tracks) {
            cv::Vec4i row(static_cast<int>(track.id), track.age, 0, 0);
            std::memcpy(&row[2], &track.point, sizeof track.point);
            rows.push_back(row);
        }
        return rows;
    }

    cv::Ptr<cv::oclfeat::FeatureTracker> cpu_ = cv::oclfeat::FeatureTracker::create();
    std::unique_ptr<StagedTracker> stock_;
    cv::Size size_;
    StepTimes times_;
    Verdict verdict_;
};

} // namespace samples
