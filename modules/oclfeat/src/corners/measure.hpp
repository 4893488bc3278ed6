// SPDX-License-Identifier: Apache-2.0
// The corner measures, rounded in the same steps as in opencl/corners/measure.cl.
#pragma once

#include <cmath>

namespace cv::oclfeat::corners {

enum Measure { MEASURE_HARRIS, MEASURE_MIN_EIGEN };

/// Returns the measure of a structure tensor, whose sums `scale` normalises.
template <Measure Kind>
float measure(float xx, float xy, float yy, float scale, float k)
{
    const float b = xy * scale;
    if constexpr (Kind == MEASURE_HARRIS) {
        const float a = xx * scale;
        const float c = yy * scale;
        const float trace = a + c;
        return (a * c - b * b) - k * trace * trace;
    } else {
        const float a = xx * (0.5F * scale);
        const float c = yy * (0.5F * scale);
        return (a + c) - std::sqrt((a - c) * (a - c) + b * b);
    }
}

} // namespace cv::oclfeat::corners
