// SPDX-License-Identifier: Apache-2.0
// The one linear filter that convolve, the blurs and the derivatives are made of.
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
///
/// A weight of 0 adds nothing, whatever the pixel.
struct LinearFilter {
    Size size;
    Point anchor;
    std::vector<double> dense;        ///< The kernel row by row, or
    std::vector<SeparableTerm> terms; ///< the terms that sum to it.
    bool mirrored = false;            ///< Every row is symmetric about its centre.
    bool toGrey = false;              ///< The source is mixed into one channel first.
    bool absolute = false;            ///< With toGrey: the result is the magnitude.
    bool floors = false;              ///< The result is rounded down, not to the nearest.
    double scale = 1;
    double delta = 0;
    Border border{};
    int depth = 0; ///< Of the result.

    /// The kernel is one term, with the anchor at its centre.
    void setProduct(SeparableTerm term);

    /// Once the weights are set. Refuses what is not finite.
    void setGain(const char* function, double newScale, double newDelta);

    int resultType(int channels) const { return CV_MAKETYPE(depth, toGrey ? 1 : channels); }
};

/// A filter without weights yet, after the checks that all filters share.
LinearFilter checkedFilter(const char* function, InputArray src, int ddepth, int borderType);

/// The elements of a kernel of one channel, row by row.
std::vector<double> checkedWeights(const char* function, const char* name, InputArray kernel);

/// The taps of Sobel's derivative of this order, which is 0 for smoothing and less than `count`.
std::vector<double> sobelTaps(int count, int order);

/// The size of a whole number; infinite for any other.
double wholeSize(double value);

/// At least the sum of the wholeSize of the weights, of the kernel and of each row and column.
double wholeGain(const LinearFilter& filter);

/// A bound on the size of any sum of pixels of this depth; infinite unless all of them are whole.
double largestWholeSum(const LinearFilter& filter, int sourceDepth);

/// 32 or 64 if pixels of this depth and the weights are whole, and their sums may be too large for
/// floats but not for doubles; otherwise 0. Both paths keep such sums exact.
int wholeSumBits(const LinearFilter& filter, int sourceDepth);

/// The same filter for an image of this size, with sides of at most twice the image's plus 1: taps
/// that the border always leads to the same pixel become one.
LinearFilter foldedInto(Size image, LinearFilter filter);

void applyFilter(Call& call, InputArray src, OutputArray dst, const LinearFilter& filter);

void filterOnDevice(const Input& source, OutputArray dst, const LinearFilter& filter);
void filterOnCpu(const Input& source, OutputArray dst, const LinearFilter& filter);

} // namespace cv::oclfeat::filters
