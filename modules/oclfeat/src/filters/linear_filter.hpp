// SPDX-License-Identifier: Apache-2.0
// The one linear filter that convolve, the blurs and the derivatives are made of.
#pragma once

#include "call/checks.hpp"
#include "call/dispatch.hpp"
#include "call/input.hpp"

#include <optional>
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
    std::vector<double> dense;            ///< The kernel row by row; empty if `terms` is used.
    std::vector<SeparableTerm> terms;     ///< The separable terms whose sum is the kernel.
    std::optional<SeparableTerm> factors; ///< Of `dense`, where they are known.
    bool mirrored = false;                ///< Every row is symmetric about its centre.
    bool toGrey = false;                  ///< The source is mixed into one channel first.
    bool absolute = false;                ///< With toGrey: the result is the magnitude.
    bool floors = false;                  ///< The result is rounded down, not to the nearest.
    double scale = 1;
    double delta = 0;
    Border border{};
    int depth = 0; ///< The depth of the result.

    /// Sets the kernel to one separable term, with the anchor at its centre.
    void setProduct(SeparableTerm term);

    /// Sets scale and delta, which must be finite. Call it after the weights are set.
    void setGain(const char* function, double newScale, double newDelta);

    int resultType(int channels) const { return CV_MAKETYPE(depth, toGrey ? 1 : channels); }
};

/// Makes the checks that all filters share, and returns a filter that has no weights yet.
LinearFilter checkedFilter(const char* function, InputArray src, int ddepth, int borderType);

/// Checks a single-channel kernel, and returns its elements row by row.
std::vector<double> checkedWeights(const char* function, const char* name, InputArray kernel);

/// Returns the taps of Sobel's derivative. `order` is 0 for smoothing, and less than `count`.
std::vector<double> sobelTaps(int count, int order);

/// Returns the absolute value of an integer, and infinity for any other number.
double wholeSize(double value);

/// Returns the sum of wholeSize over the weights.
double gainOf(const std::vector<double>& weights);

/// Returns a bound on the sum of wholeSize over the kernel, and over each term's row and column.
double wholeGain(const LinearFilter& filter);

/// Returns a bound on the magnitude of any sum; infinite unless pixels and weights are integers.
double largestWholeSum(const LinearFilter& filter, int sourceDepth);

/// Returns 32 or 64 if pixels and weights are integers whose sums may be too large for floats but
/// not for doubles, and otherwise 0. Both paths keep such sums exact.
int wholeSumBits(const LinearFilter& filter, int sourceDepth);

/// Returns an equivalent filter for an image of this size, with sides of at most twice the image's
/// plus 1. It merges the taps that the border always maps to the same pixel.
LinearFilter foldedInto(Size image, LinearFilter filter);

void applyFilter(Call& call, InputArray src, OutputArray dst, const LinearFilter& filter);

void filterOnDevice(const Input& source, OutputArray dst, const LinearFilter& filter);
void filterOnCpu(const Input& source, OutputArray dst, const LinearFilter& filter);

} // namespace cv::oclfeat::filters
