// SPDX-License-Identifier: Apache-2.0
// Corner responses, for the public functions and the detectors.
#pragma once

#include "corners/measure.hpp"
#include "cpu/image.hpp"
#include "device/image.hpp"

#include <array>

namespace cv::oclfeat::corners {

constexpr double LARGEST_EXACT_FLOAT = 1 << 24;

/// A separable derivative kernel, by the distance from its centre.
struct Aperture {
    int radius = 0; ///< 0 if the sources are the gradients already.
    std::array<int, 4> smooth{};
    std::array<int, 4> derive{};
};

struct ResponseSpec {
    Measure measure = MEASURE_HARRIS;
    float k = 0;
    Size block;
    Point anchor;
    Aperture aperture;
    float scale = 1; ///< Normalises the window sums.
    /// The largest that a window sum can be if all are whole numbers; otherwise infinite.
    double largestSum = HUGE_VAL;

    bool floatsAreExact() const { return largestSum <= LARGEST_EXACT_FLOAT; }
    bool integersAreExact() const { return largestSum <= INT_MAX; }
};

/// For an image of this depth; checks blockSize, ksize and k.
ResponseSpec checkedResponse(const char* function, int depth, Measure measure, int blockSize,
                             int ksize, double k);

/// Declines a block that is too large for the device.
void requireDeviceBlock(const ResponseSpec& spec);

/// `second` is dy if the spec has no aperture and `src` is dx. Otherwise it is `src` again.
void respondOnDevice(device::Batch& batch, const device::View& src, const device::View& second,
                     const device::View& dst, const ResponseSpec& spec);
void respondOnCpu(const cpu::HostSource& src, const cpu::HostSource& second, Mat& dst,
                  const ResponseSpec& spec);

/// One pixel of the response of a whole CV_8U or CV_16U image, with an aperture of 3 and
/// BORDER_REFLECT_101.
float responseAt(const Mat& image, Point at, const ResponseSpec& spec);

} // namespace cv::oclfeat::corners
