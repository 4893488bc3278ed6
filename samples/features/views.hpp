// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace samples {

/// Magnitudes as dark lines on white, which stay visible when a viewer scales them down.
cv::Mat sketchView(const cv::Mat& values);

/// The first level, with the smaller ones stacked on its right.
cv::Mat pyramidView(const std::vector<cv::Mat>& levels);

/// A Harris response over the dimmed picture: corners glow orange and edges blue.
cv::Mat harrisView(const cv::Mat& grey, const cv::Mat& response);

/// Many points, as dots on the dimmed picture.
cv::Mat dotsView(const cv::Mat& grey, const std::vector<cv::Point>& points);

/// Few points, as rings on the picture.
cv::Mat ringsView(const cv::Mat& colour, const std::vector<cv::Point2f>& points);

} // namespace samples
