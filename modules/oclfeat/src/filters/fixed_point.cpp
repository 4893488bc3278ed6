// SPDX-License-Identifier: Apache-2.0
#include "filters/fixed_point.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclfeat::filters {

double fixedPointUnit(const std::vector<double>& weights)
{
    double largest = 0x1p-16;
    double gain = 0x1p-16;
    for (const double weight : weights) {
        largest = std::max(largest, std::abs(weight));
        gain += std::abs(weight);
    }
    const auto slack = static_cast<double>(weights.size()); // What rounding may add.
    return std::ldexp(
        1, std::ilogb(std::min((SHRT_MAX - slack) / largest, (0x1p24 / UCHAR_MAX - slack) / gain)));
}

void roundToFixedPoint(LinearFilter& filter)
{
    const double unit = fixedPointUnit(filter.dense);
    std::vector<double> rounded = filter.dense;
    double lost = 0;
    for (double& weight : rounded) {
        const int whole = cvRound(weight * unit);
        lost += weight * unit - whole;
        weight = whole / unit;
    }
    // With the sum kept, the errors cancel wherever the image is smooth.
    rounded[rounded.size() / 2] += cvRound(lost) / unit;

    double above = 0;
    double below = 0;
    for (size_t i = 0; i < rounded.size(); ++i)
        (rounded[i] > filter.dense[i] ? above : below) += std::abs(rounded[i] - filter.dense[i]);
    if (std::max(above, below) * UCHAR_MAX <= 1.0 / 16)
        filter.dense = std::move(rounded);
}

} // namespace cv::oclfeat::filters
