// SPDX-License-Identifier: Apache-2.0
// Pictures of each step's result.
#pragma once

#include "common/display.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace samples {

inline cv::Mat dimmed(const cv::Mat& grey, double brightness)
{
    return toBgr8(grey, {0, 255 / brightness});
}

/// Magnitudes as dark lines on white, which stay visible when a viewer scales them down.
inline cv::Mat sketchView(const cv::Mat& values)
{
    const cv::Mat magnitudes = cv::abs(values);
    const double peak = std::max(quantile(magnitudes, 0.99), 1.0);
    cv::Mat view;
    magnitudes.convertTo(view, CV_8U, -255 / peak, 255);
    return view;
}

/// The first level, with the smaller ones stacked on its right.
inline cv::Mat pyramidView(const std::vector<cv::Mat>& levels)
{
    std::vector<cv::Rect> places;
    cv::Rect whole;
    cv::Point next;
    for (const cv::Mat& level : levels) {
        places.emplace_back(next, level.size());
        whole |= places.back();
        next += places.size() == 1 ? cv::Point(level.cols, 0) : cv::Point(0, level.rows);
    }
    cv::Mat view(whole.size(), CV_8UC3, cv::Scalar::all(32));
    for (size_t i = 0; i < levels.size(); ++i)
        levels[i].copyTo(view(places[i]));
    return view;
}

/// A Harris response over the dimmed picture: corners glow orange and edges blue.
inline cv::Mat harrisView(const cv::Mat& grey, const cv::Mat& response)
{
    // The response grows with the fourth power of contrast; its square root shows weak corners too.
    cv::Mat strength;
    cv::sqrt(cv::abs(response), strength);
    double peak = 0;
    cv::minMaxIdx(strength, nullptr, &peak);
    peak = std::max({quantile(strength, 0.995), peak / 10, 1e-6});
    strength.convertTo(strength, CV_8U, 255 / peak);
    cv::cvtColor(strength, strength, cv::COLOR_GRAY2BGR);

    cv::Mat tint(response.size(), CV_8UC3, cv::Scalar(255, 130, 30));
    tint.setTo(cv::Scalar(30, 180, 255), response > 0);
    return dimmed(grey, 0.25) + tint.mul(strength, 1.0 / 255);
}

/// Many points, as dots on the dimmed picture.
inline cv::Mat dotsView(const cv::Mat& grey, const std::vector<cv::Point>& points)
{
    cv::Mat view = dimmed(grey, 0.6);
    const int radius = (strokeWidth(view.size()) + 1) / 2;
    for (const cv::Point& point : points)
        cv::circle(view, point, radius, cv::Scalar(80, 255, 80), cv::FILLED);
    return view;
}

/// Few points, as rings on the picture.
inline cv::Mat ringsView(const cv::Mat& colour, const std::vector<cv::Point2f>& points)
{
    cv::Mat view = colour.clone();
    const int stroke = strokeWidth(view.size());
    for (const cv::Point2f& point : points) {
        cv::circle(view, point, 4 * stroke, cv::Scalar::all(0), 2 * stroke, cv::LINE_AA);
        cv::circle(view, point, 4 * stroke, cv::Scalar(80, 255, 80), stroke, cv::LINE_AA);
    }
    return view;
}

} // namespace samples
