// SPDX-License-Identifier: Apache-2.0
#include "modes.hpp"

#include "report.hpp"
#include "workload.hpp"

#include <opencv2/core/ocl.hpp>

#include <iostream>

namespace bench {
namespace {

/// Copies the image, which `from` is given first, into `to`.
template <typename From, typename To>
double microsecondsPerCopy(const cv::Mat& image, From from, To to, const Method& method)
{
    image.copyTo(from);
    const cv::Mat blank(image.size(), image.type(), cv::Scalar::all(77));
    const double time = microsecondsPerCall(
        {1, [&](size_t) { from.copyTo(to); }, cv::ocl::finish, [&] { blank.copyTo(to); }}, method,
        oneAtATime);
    if (!sameBits({image}, {catalogue::downloaded(to)}))
        throw std::runtime_error("a transfer differs from its source");
    return time;
}

} // namespace

void runTransfers(const Options& options, const cv::Mat& picture)
{
    const auto print = [](const std::string& name, const std::string& size,
                          const std::string& ordinary, const std::string& pinned) {
        std::cout << cv::format("%-14s %11s %9s %9s", name.c_str(), size.c_str(), ordinary.c_str(),
                                pinned.c_str())
                  << std::endl;
    };
    print("microseconds", "size", "Mat", "pinnedMat");
    for (const cv::Size size : options.sizes) {
        for (const int type : {CV_8UC1, CV_32FC1}) {
            const cv::Mat image = catalogue::sourceImage(picture, size, type);
            const cv::Mat ordinary(size, type);
            const cv::Mat pinned = cv::oclfeat::pinnedMat(size, type);
            const cv::UMat device(size, type);
            const auto time = [&](const auto& from, const auto& to) {
                return figure(microsecondsPerCopy(image, from, to, options.method));
            };
            const std::string depth = catalogue::typeName(type);
            const std::string sides = cv::format("%dx%d", size.width, size.height);
            print("upload/" + depth, sides, time(ordinary, device), time(pinned, device));
            print("download/" + depth, sides, time(device, ordinary), time(device, pinned));
        }
    }
}

} // namespace bench
