// SPDX-License-Identifier: Apache-2.0
// The distances between a few queries and a block of train rows.
#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace cv::oclfeat::matching {

class DistanceBlock {
public:
    static constexpr int ROWS = 256;

    /// Up to ROWS descriptors.
    void assign(int norm, const Mat& rows);

    /// CV_32FC1, with a row for each query and a column for each of the block's rows. It is valid
    /// until the next call.
    Mat distancesTo(const Mat& queries);

private:
    int norm_ = 0;
    Mat rows_;
    /// For NORM_HAMMING: a column of 32-bit words for each row, padded to whole vectors.
    Mat transposed_;
    std::vector<unsigned> query_;
    Mat distances_;
    Mat whole_;
};

} // namespace cv::oclfeat::matching
