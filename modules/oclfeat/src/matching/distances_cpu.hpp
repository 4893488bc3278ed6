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
    void countBits(const uchar* query, float* distances);

    int norm_ = 0;
    Mat rows_;
    int words_ = 0;
    /// For NORM_HAMMING: word 0 of eight rows, then their word 1, and so on; then the next eight.
    std::vector<unsigned> interleaved_;
    std::vector<unsigned> query_;
    Mat distances_;
    Mat whole_;
};

} // namespace cv::oclfeat::matching
