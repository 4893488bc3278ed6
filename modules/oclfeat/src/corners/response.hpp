// SPDX-License-Identifier: Apache-2.0
// Corner responses, for the public functions and the detectors.
#pragma once

#include "corners/measure.hpp"
#include "cpu/image.hpp"
#include "device/image.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <array>
#include <functional>

namespace cv::oclfeat::corners {

constexpr double LARGEST_EXACT_FLOAT = 1 << 24;
constexpr double LARGEST_EXACT_DOUBLE = 0x1p53;

/// A separable derivative kernel. Its taps are indexed by their distance from the centre.
struct Aperture {
    using Taps = std::array<int, MAX_APERTURE_SIZE / 2 + 1>;

    int radius = 0; ///< 0 if the sources are the gradients already.
    Taps smooth{};
    Taps derive{};
    /// The scale of the taps: a power of two, below 1 if the window sums would overflow a float.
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
    /// The largest possible window sum of an image of integers, with a unit of 1; else infinite.
    double largestSum = HUGE_VAL;
    /// Whether the CPU needs doubles where integers are not exact. It sums CV_32F in floats anyway.
    bool needsDoubles = false;

    bool integersAreExact() const { return largestSum <= INT_MAX; }
};

/// Checks blockSize, ksize and k, and returns the spec for an image of this depth.
ResponseSpec checkedResponse(const char* function, int depth, Measure measure, int blockSize,
                             int ksize, double k);

/// Declines a block or an aperture that is too large for the device.
void requireDeviceBlock(const ResponseSpec& spec);

/// Queues the response. If the spec has no aperture, `src` and `second` are dx and dy; otherwise
/// both are the image. The kernel also zeroes the start of `cleared`, saving a later launch.
void respondOnDevice(Batch& batch, const View& src, const View& second, const View& dst,
                     const ResponseSpec& spec, const Buffer& cleared = {}, int clearedWords = 0);
void respondOnCpu(const cpu::HostSource& src, const cpu::HostSource& second, Mat& dst,
                  const ResponseSpec& spec);

/// Computes some rows on this thread. Row y goes to row y % ring.rows, and then afterRow(y) runs.
void respondInRows(const cpu::HostSource& src, Mat& ring, const ResponseSpec& spec, Range rows,
                   const std::function<void(int)>& afterRow);

/// Computes the response at single pixels of a whole CV_8U or CV_16U image, with an aperture of 3
/// and BORDER_REFLECT_101. The sums are exact.
class SparseResponse {
public:
    /// `pixels` estimates how many will be read. If it is quicker, this computes all up front.
    SparseResponse(const Mat& image, const ResponseSpec& spec, size_t pixels);

    float at(Point pixel) const;

    /// Returns the cost of one at(), in units of work on one pixel.
    int cost() const { return all_.empty() ? 4 * spec_.block.area() : 8; }

private:
    const Mat& image_;
    const ResponseSpec& spec_;
    Mat_<float> all_;
};

} // namespace cv::oclfeat::corners
