// SPDX-License-Identifier: Apache-2.0
#include "common/time_table.hpp"

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/program.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/backend.hpp>

#include <algorithm>
#include <iostream>

namespace samples {

void Verdict::notePath()
{
    if (cv::oclfeat::lastBackend() != cv::oclfeat::BACKEND_OPENCL)
        fallback_ = lastPath();
}

void Verdict::compare(const cv::Mat& cpu, const cv::Mat& device, double allowed)
{
    if (cpu.empty() && device.empty())
        return;
    if (cpu.size() != device.size() || cpu.type() != device.type()) {
        isWrong_ = true;
        return;
    }
    const double difference = cv::norm(cpu, device, cv::NORM_INF);
    largestDifference_ = std::max(largestDifference_, difference);
    isWrong_ = isWrong_ || !(difference <= allowed);
}

std::string Verdict::text() const
{
    if (isWrong_)
        return "DIFFERS";
    if (!fallback_.empty())
        return "came from the " + fallback_;
    if (largestDifference_ > 0)
        return cv::format("the CPU's but for rounding (%.0e)", largestDifference_);
    return "equals the CPU's";
}

TimeTable::TimeTable(bool wantsStockUMat)
    : hasDevice(cv::ocl::useOpenCL()), hasStockUMat(wantsStockUMat && isGpuChosen())
{
    print("", {"oclfeat", "oclfeat", "stock", "stock"}, "");
    print("median ms", {"CPU", "device", "Mat", "UMat"}, "the device's answer");
}

void TimeTable::addRow(const std::string& step, const StepTimes& times,
                       const Verdict& verdict) const
{
    const auto median = [](const std::vector<double>& seconds) {
        return seconds.empty() ? "-" : cv::format("%.3f", 1e3 * quantile(cv::Mat(seconds), 0.5));
    };
    print(
        step,
        {median(times.cpu), median(times.device), median(times.stockMat), median(times.stockUMat)},
        verdict.text());
    if (verdict.isWrong())
        reportFailure(step + ": the device's answer is not the CPU's");
}

void TimeTable::print(const std::string& step, const std::vector<std::string>& cells,
                      const std::string& last) const
{
    const std::vector<bool> isShown{true, hasDevice, true, hasStockUMat};
    std::cout << cv::format("  %-22s", step.c_str());
    for (size_t i = 0; i < cells.size(); ++i)
        std::cout << (isShown[i] ? cv::format("%10s", cells[i].c_str()) : "");
    std::cout << (hasDevice && !last.empty() ? "   " + last : "") << std::endl;
}

} // namespace samples
