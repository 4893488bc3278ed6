// SPDX-License-Identifier: Apache-2.0
// The direct sums of a linear filter on the CPU. Both images have usual depths.
#pragma once

#include "cpu/image.hpp"
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

/// Whether the result is the sum itself.
inline bool isPlainSum(const LinearFilter& filter)
{
    return filter.scale == 1 && filter.delta == 0;
}

/// Whether sumInIntegers takes this filter: its weights are whole, and its sums of bytes fit.
bool suitsIntegers(const LinearFilter& filter);

// These two are for a source of bytes. The first returns false if the filter is not of its kind.
bool sumIfBinomial(const cpu::HostSource& source, const LinearFilter& filter, Mat& result);
void sumInIntegers(const cpu::HostSource& source, const LinearFilter& filter, Mat& result);

// These two are for any source, and the first likewise returns false.
bool sumIfSmall(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                bool needsDoubles);
void sumInFloats(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                 bool needsDoubles);

/// For the one filter that has toGrey.
void sumEnergy(const cpu::HostSource& source, const LinearFilter& filter, Mat& result);

/// Sets a part of the result from the float or double sums in the top left corner of `sums`.
void storeSums(const Mat& sums, const LinearFilter& filter, const Mat& tile);

} // namespace cv::oclfeat::filters
