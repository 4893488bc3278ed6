// SPDX-License-Identifier: Apache-2.0
// Correlation with a large dense kernel on the CPU, through Fourier transforms of tiles.
#pragma once

#include "cpu/image.hpp"
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

/// It works in doubles, and keeps what a direct sum has: whole sums are exact, and a NaN, an
/// infinity or a huge value reaches only the windows that give it a weight.
class Fourier {
public:
    /// The filter is dense, and outlives this.
    Fourier(const LinearFilter& filter, Size image);

    /// A direct sum of so many doubles for each pixel takes as long.
    double tapsOfEqualCost() const { return tapsOfEqualCost_; }

    /// Gives `store` the unscaled CV_64F sums of each tile of the image, from several threads.
    void run(const cpu::HostSource& source, const std::function<void(Rect, Mat&)>& store) const;

private:
    const LinearFilter& filter_;
    Size image_;
    Size transform_; ///< A tile, the kernel's reach, and perhaps more.
    Size tile_;
    double tapsOfEqualCost_ = HUGE_VAL;
};

} // namespace cv::oclfeat::filters
