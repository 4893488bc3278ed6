// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/staged_tracker.hpp"
#include "common/time_table.hpp"
#include "track/rig.hpp"

#include <opencv2/core/ocl.hpp>

#include <cstring>

namespace samples {

/// Tracks each frame again, on oclfeat's CPU path and by stock's plain Lucas-Kanade.
class TrackerComparison {
public:
    TrackerComparison(const Rig::Params& params, size_t cameras)
        : cpu_(params, cameras), stock_(cameras), sizes_(cameras)
    {
    }

    /// Call straight after the program's own rig has made `result` of the images.
    void follow(const std::vector<cv::Mat>& greys, const Rig::Result& result)
    {
        double seconds = result.seconds;
        if (cv::ocl::useOpenCL()) {
            verdict_.notePath();
            times_.device.push_back(seconds);
            cv::ocl::setUseOpenCL(false); // Or the tracker would take these Mats to a GPU too.
            const Rig::Result expected = cpu_.track(greys);
            cv::ocl::setUseOpenCL(true);
            seconds = expected.seconds;
            for (size_t i = 0; i < greys.size(); ++i)
                verdict_.compare(bitsOf(expected.tracks[i]), bitsOf(result.tracks[i]));
        }
        times_.cpu.push_back(seconds);
        times_.stockMat.push_back(secondsInStock(greys));
    }

    void print() const { TimeTable(false).addRow("a tracker's frame", times_, verdict_); }

private:
    double secondsInStock(const std::vector<cv::Mat>& greys)
    {
        double seconds = 0;
        for (size_t i = 0; i < greys.size(); ++i) {
            if (greys[i].empty())
                continue;
            if (greys[i].size() != sizes_[i]) {
                sizes_[i] = greys[i].size();
                stock_[i] = StagedTracker::ofStockCalls(cpu_.paramsFor(sizes_[i]));
            }
            seconds += secondsFor([&] { stock_[i]->track(greys[i], {}); });
        }
        return seconds;
    }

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

    Rig cpu_;
    std::vector<std::unique_ptr<StagedTracker>> stock_; ///< One for each camera.
    std::vector<cv::Size> sizes_;
    StepTimes times_;
    Verdict verdict_;
};

} // namespace samples
