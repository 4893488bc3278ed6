// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/time_table.hpp"

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace samples {

template <typename Image>
struct Results {
    Image result;
    std::vector<Image> levels;
    std::vector<cv::Point> pixels;
    std::vector<cv::Point2f> corners;
};

/// The inputs and results of a step, as Mat or as UMat.
template <typename Image>
struct Workspace : Results<Image> {
    void dropResults() { static_cast<Results<Image>&>(*this) = {}; }

    /// Call between the oclfeat calls of one step, so that a fallback of any of them is shown.
    void notePath() { verdict.notePath(); }

    Image colour;
    Image grey;
    Image intermediate;
    Verdict verdict;
};

/// Times a picture's steps on oclfeat's two paths and on stock OpenCV's, and prints a row for each.
class Comparison {
public:
    Comparison(const cv::Mat& colour, const cv::Mat& grey)
    {
        host_.colour = colour;
        host_.grey = grey;
        if (table_.hasDevice) {
            colour.copyTo(device_.colour);
            grey.copyTo(device_.grey);
        }
    }

    /// `ours` and `stock` take a Workspace of either kind. The results are the device's, if any.
    /// Its image may differ from the CPU's by `allowed`.
    template <typename Ours, typename Stock>
    Results<cv::Mat> step(const std::string& name, const Ours& ours, const Stock& stock,
                          double allowed = 0)
    {
        StepTimes times;
        times.stockMat = timesOf(stock, host_);
        times.cpu = timesOf(ours, host_);
        if (table_.hasStockUMat)
            times.stockUMat = timesOf(stock, device_);
        Results<cv::Mat> results = static_cast<const Results<cv::Mat>&>(host_);
        Verdict& verdict = device_.verdict = {};
        if (table_.hasDevice) {
            times.device = timesOf(ours, device_);
            verdict.notePath();
            results = download(device_);
            verdict.compare(host_.result, results.result, allowed);
            for (size_t i = 0; i < results.levels.size(); ++i)
                verdict.compare(host_.levels.at(i), results.levels[i]);
            verdict.compare(cv::Mat(host_.pixels), cv::Mat(results.pixels));
            verdict.compare(cv::Mat(host_.corners), cv::Mat(results.corners));
        }
        table_.addRow(name, times, verdict);
        return results;
    }

private:
    static Results<cv::Mat> download(const Results<cv::UMat>& device)
    {
        Results<cv::Mat> copy{
            {}, std::vector<cv::Mat>(device.levels.size()), device.pixels, device.corners};
        device.result.copyTo(copy.result);
        for (size_t i = 0; i < copy.levels.size(); ++i)
            device.levels[i].copyTo(copy.levels[i]);
        return copy;
    }

    /// Of a few calls, after one that compiles and allocates.
    template <typename Call, typename Image>
    static std::vector<double> timesOf(const Call& call, Workspace<Image>& workspace)
    {
        constexpr size_t mostCalls = 21;
        constexpr double enoughSeconds = 0.2;
        const auto once = [&] {
            call(workspace);
            if (std::is_same_v<Image, cv::UMat>)
                cv::ocl::finish();
        };
        workspace.dropResults();
        once();
        std::vector<double> times;
        for (double spent = 0; times.size() < mostCalls && spent < enoughSeconds;)
            spent += times.emplace_back(secondsFor(once));
        return times;
    }

    TimeTable table_{true};
    Workspace<cv::Mat> host_;
    Workspace<cv::UMat> device_;
};

} // namespace samples
