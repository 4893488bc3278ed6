// SPDX-License-Identifier: Apache-2.0
// Correlation with a large dense kernel on the CPU, through Fourier transforms of tiles.
#pragma once

#include "cpu/image.hpp"
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

/// It keeps what a direct sum has: whole sums are exact, and a NaN, an infinity or a huge value
/// reaches only the windows that give it a weight. That takes doubles, except for bytes whose sums
/// are rounded to integers anyway.
class Fourier {
public:
    /// Fewer are about as quick to sum directly, whose result does not depend on the image's size.
    static constexpr size_t FEWEST_TAPS = 170;

    /// The filter is dense. It and the source outlive this. `hasIntegers` also holds for a source
    /// of doubles that was made of integers.
    Fourier(const cpu::HostSource& source, bool hasIntegers, const LinearFilter& filter,
            Size image);

    /// A direct sum of floats with so many weights takes as long; of doubles, with half as many.
    /// It is infinite for whole sums that are too large for a transform to keep exact.
    double tapsOfEqualCost() const { return tapsOfEqualCost_; }

    /// Gives `store` the unscaled sums of each tile of the image, as CV_32F or CV_64F, from several
    /// threads.
    void run(const std::function<void(Rect, Mat&)>& store) const;

private:
    const cpu::HostSource& source_;
    const LinearFilter& filter_;
    Size image_;
    bool hasWholeSums_;
    int depth_;      ///< Of the sums.
    Size transform_; ///< A tile, the kernel's reach, and perhaps more.
    Size tile_;
    double tapsOfEqualCost_ = HUGE_VAL;
};

} // namespace cv::oclfeat::filters
