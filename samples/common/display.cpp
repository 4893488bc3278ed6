// SPDX-License-Identifier: Apache-2.0
#include "common/display.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace samples {
namespace {

/// Drops a fourth channel, in any depth.
cv::Mat withoutAlpha(const cv::Mat& picture)
{
    if (picture.channels() != 4)
        return picture;
    cv::Mat colour(picture.size(), CV_MAKETYPE(picture.depth(), 3));
    cv::mixChannels(picture, colour, {0, 0, 1, 1, 2, 2});
    return colour;
}

double opaqueAlpha(int depth)
{
    return depth == CV_8U ? 255 : depth == CV_16U ? 65535 : 1;
}

} // namespace

bool hasTransparency(const cv::Mat& picture)
{
    if (picture.channels() != 4)
        return false;
    cv::Mat alpha;
    cv::extractChannel(picture, alpha, 3);
    return cv::countNonZero(alpha < opaqueAlpha(picture.depth())) > 0;
}

Levels levelsOf(const cv::Mat& picture)
{
    if (picture.depth() == CV_8U)
        return {0, 255};
    const cv::Mat colour = withoutAlpha(picture);
    constexpr double strayShare = 0.001;
    Levels levels{quantile(colour, strayShare), quantile(colour, 1 - strayShare)};
    if (levels.white <= levels.black)
        cv::minMaxIdx(colour.reshape(1), &levels.black, &levels.white);
    if (levels.white > levels.black)
        return levels;
    return {0, opaqueAlpha(picture.depth())};
}

cv::Mat toBgr8(const cv::Mat& picture, Levels levels)
{
    const double gain = 255 / (levels.white - levels.black);
    cv::Mat shown;
    withoutAlpha(picture).convertTo(shown, CV_8U, gain, -gain * levels.black);
    if (shown.channels() == 1)
        cv::cvtColor(shown, shown, cv::COLOR_GRAY2BGR);
    if (picture.channels() == 4) {
        cv::Mat opacity;
        cv::extractChannel(picture, opacity, 3);
        opacity.convertTo(opacity, CV_32F, 1 / opaqueAlpha(picture.depth()));
        const cv::Mat backdrop(shown.size(), CV_8UC3, cv::Scalar::all(128));
        cv::blendLinear(shown, backdrop, opacity, cv::Mat(1 - opacity), shown);
    }
    return shown;
}

cv::Mat toBgr8(const cv::Mat& picture)
{
    return toBgr8(picture, levelsOf(picture));
}

cv::Mat toGrey(const cv::Mat& bgr)
{
    cv::Mat grey;
    cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

double quantile(const cv::Mat& values, double share)
{
    constexpr int sampledRows = 256;
    std::vector<double> sample;
    cv::Mat_<double> row;
    for (int y = 0; y < values.rows; y += std::max(values.rows / sampledRows, 1)) {
        values.row(y).reshape(1).convertTo(row, CV_64F);
        std::copy_if(row[0], row[0] + row.cols, std::back_inserter(sample),
                     [](double value) { return std::isfinite(value); });
    }
    if (sample.empty())
        return 0;
    const auto nth = sample.begin() + std::lround(share * static_cast<double>(sample.size() - 1));
    std::nth_element(sample.begin(), nth, sample.end());
    return *nth;
}

cv::Mat heatMap(const cv::Mat& magnitudes)
{
    double peak = quantile(magnitudes, 0.995);
    if (peak <= 0)
        cv::minMaxIdx(magnitudes, nullptr, &peak);
    cv::Mat heat;
    magnitudes.convertTo(heat, CV_8U, peak > 0 ? 255 / peak : 0);
    cv::applyColorMap(heat, heat, cv::COLORMAP_INFERNO);
    return heat;
}

int strokeWidth(cv::Size size)
{
    return std::max(cvRound(std::max(size.width, size.height) / 1100.0), 1);
}

} // namespace samples
