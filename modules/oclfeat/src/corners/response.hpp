// SPDX-License-Identifier: Apache-2.0
// Corner responses, for the public functions and the detectors.
#pragma once

#include "corners/measure.hpp"
#include "cpu/image.hpp"
#include "device/image.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <array>

namespace cv::oclfeat::corners {

constexpr double LARGEST_EXACT_FLOAT = 1 << 24;

/// A separable derivative kernel, by the distance from its centre.
struct Aperture {
    using Taps = std::array<int, MAX_APERTURE_SIZE / 2 + 1>;

    int radius = 0; ///< 0 if the sources are the gradients already.
    Taps smooth{};
    Taps derive{};
    /// Of a tap: a power of two, below 1 if the window sums would otherwise overflow a float.
    double unit = 1;

    bool isLarge() const { return radius > MAX_DEVICE_APERTURE_SIZE / 2; }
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
    bool needsDoubles = false; ///< On the CPU, unless integers are exact.

    bool floatsAreExact() const { return largestSum <= LARGEST_EXACT_FLOAT; }
    bool integersAreExact() const { return largestSum <= INT_MAX; }
};

/// For an image of this depth; checks blockSize, ksize and k.
ResponseSpec checkedResponse(const char* function, int depth, Measure measure, int blockSize,
                             int ksize, double k);

/// Declines a block or an aperture that is too large for the device.
void requireDeviceBlock(const ResponseSpec& spec);

/// `second` is dy if the spec has no aperture and `src` is dx. Otherwise it is `src` again.
/// The kernel also sets the first words of `cleared` to 0, which saves the next stage a launch.
void respondOnDevice(device::Batch& batch, const device::View& src, const device::View& second,
                     const device::View& dst, const ResponseSpec& spec,
                     const device::Buffer& cleared = {}, int clearedWords = 0);
void respondOnCpu(const cpu::HostSource& src, const cpu::HostSource& second, Mat& dst,
                  const ResponseSpec& spec);

/// Single pixels of the response of a whole CV_8U or CV_16U image, with an aperture of 3 and
/// BORDER_REFLECT_101. The sums are exact.
class SparseResponse {
public:
    /// For reading about so many pixels. If that is quicker, it computes them all at once.
    SparseResponse(const Mat& image, const ResponseSpec& spec, size_t pixels);

    float at(Point pixel) const;

    /// Of at(), in units of work on one pixel.
    int cost() const { return all_.empty() ? 4 * spec_.block.area() : 8; }

private:
    const Mat& image_;
    const ResponseSpec& spec_;
    Mat_<float> all_;
};

} // namespace cv::oclfeat::corners
