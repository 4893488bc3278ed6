// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/device.hpp"

#include <opencv2/core.hpp>

#include <vector>

namespace samples {

/// Narrows a picture one vertical seam at a time: the connected path of least laplacianEnergy.
class Carver {
public:
    /// The masks are CV_8UC1 of the picture's size. A seam crosses as few pixels of `protect` as it
    /// can, and then as many of `remove`. A pixel in both is protected.
    Carver(const cv::Mat& picture, const cv::Mat& protect, const cv::Mat& remove);

    /// The picture must be at least 2 pixels wide.
    void removeSeam();
    /// Swaps rows and columns, so that the next seams lower the picture.
    void transpose();

    const cv::Mat& picture() const { return picture_; }
    const cv::Mat& energy() const { return energy_; }
    /// CV_8UC1 of the original's size, non-zero where a pixel has gone.
    const cv::Mat& carved() const { return carved_; }
    int protectedPixelsLost() const { return protectedPixelsLost_; }
    int pixelsLeftToRemove() const { return pixelsLeftToRemove_; }

private:
    /// A column for each row.
    using Seam = std::vector<int>;

    cv::Mat energyOf(const cv::Mat& image);
    Seam cheapestSeam();
    void cutOut(const Seam& seam);
    void refreshEnergyAround(const Seam& seam);

    cv::Mat picture_;
    cv::Mat energy_; ///< CV_32FC1
    cv::Mat bias_;   ///< CV_32FC1: above 0 where protected, below 0 where to be removed.
    cv::Mat origin_; ///< CV_32SC1: each pixel's index in the original.
    cv::Mat carved_;
    std::vector<double> pathCosts_;
    Uploader upload_;
    int protectedPixelsLost_ = 0;
    int pixelsLeftToRemove_ = 0;
};

} // namespace samples
