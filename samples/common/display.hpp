// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core.hpp>

namespace samples {

/// The values that become black and white.
struct Levels {
    double black;
    double white;
};

/// Whether there is an alpha channel with a pixel that is not opaque.
bool hasTransparency(const cv::Mat& picture);

/// 0 to 255 for 8 bits. For other depths, the range that the picture uses but for stray pixels:
/// a thermal or microscope camera fills only a sliver of its 16 bits.
Levels levelsOf(const cv::Mat& picture);

/// What a viewer shows of a grey, BGR or BGRA picture, as CV_8UC3. Behind alpha lies mid-grey.
cv::Mat toBgr8(const cv::Mat& picture, Levels levels);
cv::Mat toBgr8(const cv::Mat& picture);

cv::Mat toGrey(const cv::Mat& bgr);

/// The finite value that `share` of them lie below, from an even sample; 0 if there is none.
double quantile(const cv::Mat& values, double share);

/// Magnitudes from black through red to yellow, with the strongest half percent saturated.
cv::Mat heatMap(const cv::Mat& magnitudes);

/// A line width that stays visible when the whole picture is fitted to a screen.
int strokeWidth(cv::Size size);

} // namespace samples
