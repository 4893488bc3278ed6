// SPDX-License-Identifier: Apache-2.0
// The one linear filter that convolve and the Laplacians are made of.
#pragma once

#include "call/checks.hpp"
#include "call/dispatch.hpp"
#include "call/input.hpp"

#include <vector>

namespace cv::oclfeat::filters {

/// A kernel that is the product of a row and a column.
struct SeparableTerm {
    std::vector<double> across;
    std::vector<double> down;
};

/// result = scale * (the correlation with the kernel) + delta
struct LinearFilter {
    Size size;
    Point anchor;
    std::vector<double> dense;        ///< The kernel row by row, or
    std::vector<SeparableTerm> terms; ///< the terms that sum to it.
    bool mirrored = false;            ///< Every row is symmetric about its centre.
    bool toGrey = false;              ///< The source is mixed into one channel first.
    bool absolute = false;            ///< With toGrey: the result is the magnitude.
    double scale = 1;
    double delta = 0;
    Border border{};
    int depth = 0; ///< Of the result.

    int resultType(int channels) const { return CV_MAKETYPE(depth, toGrey ? 1 : channels); }
};

/// A filter without weights yet, after the checks that all filters share.
LinearFilter checkedFilter(const char* function, InputArray src, int ddepth, int borderType);

void applyFilter(Call& call, InputArray src, OutputArray dst, const LinearFilter& filter);

void filterOnDevice(const Input& source, OutputArray dst, const LinearFilter& filter);
void filterOnCpu(const Input& source, OutputArray dst, const LinearFilter& filter);

} // namespace cv::oclfeat::filters
