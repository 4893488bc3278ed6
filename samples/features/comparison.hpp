// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_SAMPLES_FEATURES_COMPARISON_HPP
#define OCLFEAT_SAMPLES_FEATURES_COMPARISON_HPP

#include "common/device.hpp"

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/backend.hpp>

#include <algorithm>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

namespace samples {

/// The inputs and results of the steps, as Mat or as UMat.
template <typename Image>
struct Workspace {
    Image colour;
    Image grey;
    Image result;
    Image intermediate;
    std::vector<Image> levels;
};

/// Times oclfeat beside stock OpenCV on one picture, and prints a row for each step.
class Comparison {
public:
    Comparison(const cv::Mat& colour, const cv::Mat& grey)
    {
        host_.colour = colour;
        host_.grey = grey;
        if (onDevice_) {
            colour.copyTo(device_.colour);
            grey.copyTo(device_.grey);
        }
        printRow("step", "oclfeat", "cv:: Mat", "cv:: UMat", "oclfeat ran on");
    }

    /// `ours` and `stock` take a Workspace of either kind. Ours runs last, so its results remain.
    template <typename Ours, typename Stock>
    void step(const std::string& name, const Ours& ours, const Stock& stock)
    {
        const std::string stockMat = timeOf([&] { stock(host_); });
        const std::string stockUMat = timesStockUMat_ ? timeOf([&] { stock(device_); }) : "";
        path_.clear();
        const std::string time = timeOf([&] { onDevice_ ? ours(device_) : ours(host_); });
        notePath();
        printRow(name, time, stockMat, stockUMat, path_);
    }

    /// Call between the oclfeat calls of one step, so that a fallback of any of them is shown.
    void notePath()
    {
        if (path_.empty() || cv::oclfeat::lastBackend() != cv::oclfeat::BACKEND_OPENCL)
            path_ = lastPath();
    }

    cv::Mat result() const { return onDevice_ ? download(device_.result) : host_.result; }

    std::vector<cv::Mat> levels() const
    {
        if (!onDevice_)
            return host_.levels;
        std::vector<cv::Mat> levels(device_.levels.size());
        std::transform(device_.levels.begin(), device_.levels.end(), levels.begin(), download);
        return levels;
    }

private:
    static cv::Mat download(const cv::UMat& image)
    {
        cv::Mat copy;
        image.copyTo(copy);
        return copy;
    }

    /// The median of a few calls, after one that compiles and allocates.
    std::string timeOf(const std::function<void()>& call) const
    {
        constexpr size_t mostCalls = 5;
        constexpr double enoughMilliseconds = 200;
        const auto timeOnce = [&] {
            cv::TickMeter clock;
            clock.start();
            call();
            if (onDevice_)
                cv::ocl::finish();
            clock.stop();
            return clock.getTimeMilli();
        };
        timeOnce();
        std::vector<double> times;
        for (double spent = 0; times.size() < mostCalls && spent < enoughMilliseconds;) {
            times.push_back(timeOnce());
            spent += times.back();
        }
        std::sort(times.begin(), times.end());
        return cv::format("%.3f ms", times[times.size() / 2]);
    }

    void printRow(const std::string& name, const std::string& ours, const std::string& stockMat,
                  const std::string& stockUMat, const std::string& path) const
    {
        std::cout << cv::format("  %-22s%13s%13s", name.c_str(), ours.c_str(), stockMat.c_str())
                  << (timesStockUMat_ ? cv::format("%13s", stockUMat.c_str()) : "") << "   " << path
                  << std::endl;
    }

    bool onDevice_ = cv::ocl::useOpenCL();
    /// Some of OpenCV's own kernels crash the process on CPU drivers such as PoCL.
    bool timesStockUMat_ =
        onDevice_ && (cv::ocl::Device::getDefault().type() & cv::ocl::Device::TYPE_GPU) != 0;
    std::string path_;
    Workspace<cv::Mat> host_;
    Workspace<cv::UMat> device_;
};

} // namespace samples

#endif
