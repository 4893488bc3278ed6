// SPDX-License-Identifier: Apache-2.0
// The table that sets oclfeat's CPU path, the device and stock OpenCV side by side.
#pragma once

#include <opencv2/core.hpp>

#include <string>
#include <vector>

namespace samples {

template <typename Work>
double secondsFor(const Work& work)
{
    cv::TickMeter clock;
    clock.start();
    work();
    clock.stop();
    return clock.getTimeSec();
}

/// The seconds of each call. A column that the table lacks is ignored.
struct StepTimes {
    std::vector<double> cpu;
    std::vector<double> device;
    std::vector<double> stockMat;
    std::vector<double> stockUMat;
};

/// What became of the device's answer to one step.
class Verdict {
public:
    /// Call after each oclfeat call that was meant for the device.
    void notePath();
    void compare(const cv::Mat& cpu, const cv::Mat& device, double allowed = 0);

    bool isWrong() const { return isWrong_; }
    std::string text() const;

private:
    std::string fallback_;
    double largestDifference_ = 0;
    bool isWrong_ = false;
};

class TimeTable {
public:
    /// Prints the heading. Stock's UMat path has a column only if it is wanted and on a GPU: some
    /// of OpenCV's own kernels crash CPU drivers such as PoCL.
    explicit TimeTable(bool wantsStockUMat);

    /// Prints the medians. A wrong answer is reported as a failure.
    void addRow(const std::string& step, const StepTimes& times, const Verdict& verdict) const;

    const bool hasDevice;
    const bool hasStockUMat;

private:
    void print(const std::string& step, const std::vector<std::string>& cells,
               const std::string& last) const;
};

} // namespace samples
