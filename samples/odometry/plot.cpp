// SPDX-License-Identifier: Apache-2.0
#include "odometry/plot.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace samples {
namespace {

constexpr int plotSide = 800;
constexpr int plotMargin = 60;

cv::Point2d fromAbove(const cv::Affine3d& pose)
{
    return {pose.translation()[0], -pose.translation()[2]};
}

void label(cv::Mat& plot, const std::string& text, cv::Point at, const cv::Scalar& colour)
{
    cv::putText(plot, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.6, colour, 1, cv::LINE_AA);
}

} // namespace

cv::Mat plotPaths(const Poses& estimate, const Poses& truth)
{
    cv::Point2d low;
    cv::Point2d high;
    for (const Poses* path : {&estimate, &truth}) {
        for (const cv::Affine3d& pose : *path) {
            const cv::Point2d at = fromAbove(pose);
            low = {std::min(low.x, at.x), std::min(low.y, at.y)};
            high = {std::max(high.x, at.x), std::max(high.y, at.y)};
        }
    }
    const double extent = std::max({high.x - low.x, high.y - low.y, 1.0});
    const double scale = (plotSide - 2 * plotMargin) / extent;

    cv::Mat plot(plotSide, plotSide, CV_8UC3, cv::Scalar::all(255));
    const auto draw = [&](const Poses& path, const cv::Scalar& colour, int width) {
        std::vector<cv::Point> pixels;
        for (const cv::Affine3d& pose : path) {
            pixels.emplace_back((fromAbove(pose) - (low + high) / 2) * scale +
                                cv::Point2d(plotSide, plotSide) / 2);
            cv::circle(plot, pixels.back(), width + 1, colour, cv::FILLED, cv::LINE_AA);
        }
        cv::polylines(plot, pixels, false, colour, width, cv::LINE_AA);
    };
    const cv::Scalar grey = cv::Scalar::all(160);
    const cv::Scalar blue(200, 90, 0);
    if (!truth.empty()) {
        draw(truth, grey, 5);
        label(plot, "truth", {20, 55}, grey);
    }
    draw(estimate, blue, 1);
    label(plot, "estimate", {20, 30}, blue);

    const double bar = std::pow(10, std::floor(std::log10(extent / 2)));
    const cv::Point barStart(20, plotSide - 20);
    cv::line(plot, barStart, barStart + cv::Point(cvRound(bar * scale), 0), cv::Scalar(), 2);
    label(plot, cv::format("%g m", bar), barStart - cv::Point(0, 10), cv::Scalar());
    return plot;
}

} // namespace samples
