// SPDX-License-Identifier: Apache-2.0
#include "track/rivals.hpp"

#include <opencv2/core/ocl.hpp>

namespace samples {
namespace {

/// As integers, so that they must be equal bit for bit.
cv::Mat bitsOf(const Tracks& tracks)
{
    cv::Mat_<cv::Vec4i> rows;
    for (const cv::oclfeat::Track& track : tracks) {
        Cv32suf x{};
        Cv32suf y{};
        x.f = track.point.x;
        y.f = track.point.y;
        rows.push_back(cv::Vec4i(static_cast<int>(track.id), track.age, x.i, y.i));
    }
    return std::move(rows);
}

} // namespace

void Rivals::follow(const cv::oclfeat::FeatureTracker::Params& params, const cv::Mat& grey,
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

void Rivals::print() const
{
    TimeTable(false).addRow("a tracker's frame", times_, verdict_);
}

} // namespace samples
