// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "odometry/drive.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace samples {

/// Both paths seen from above, with the first camera looking up the page. `truth` may be empty.
inline cv::Mat plotPaths(const Poses& estimate, const Poses& truth)
{
    constexpr int side = 800;
    constexpr int margin = 60;
    const auto fromAbove = [](const cv::Affine3d& pose) {
        return cv::Point2d(pose.translation()[0], -pose.translation()[2]);
    };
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
    const double scale = (side - 2 * margin) / extent;

    cv::Mat plot(side, side, CV_8UC3, cv::Scalar::all(255));
    const auto label = [&](const std::string& text, cv::Point at, const cv::Scalar& colour) {
        cv::putText(plot, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.6, colour, 1, cv::LINE_AA);
    };
    const auto draw = [&](const Poses& path, const cv::Scalar& colour, int width) {
        std::vector<cv::Point> pixels;
        for (const cv::Affine3d& pose : path) {
            pixels.emplace_back((fromAbove(pose) - (low + high) / 2) * scale +
                                cv::Point2d(side, side) / 2);
            cv::circle(plot, pixels.back(), width + 1, colour, cv::FILLED, cv::LINE_AA);
        }
        cv::polylines(plot, pixels, false, colour, width, cv::LINE_AA);
    };
    const cv::Scalar grey = cv::Scalar::all(160);
    const cv::Scalar blue(200, 90, 0);
    if (!truth.empty()) {
        draw(truth, grey, 5);
        label("truth", {20, 55}, grey);
    }
    draw(estimate, blue, 1);
    label("estimate", {20, 30}, blue);

    const double bar = std::pow(10, std::floor(std::log10(extent / 2)));
    const cv::Point barStart(20, side - 20);
    cv::line(plot, barStart, barStart + cv::Point(cvRound(bar * scale), 0), cv::Scalar(), 2);
    label(cv::format("%g m", bar), barStart - cv::Point(0, 10), cv::Scalar());
    return plot;
}

} // namespace samples
