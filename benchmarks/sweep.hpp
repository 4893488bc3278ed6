// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_BENCHMARKS_SWEEP_HPP
#define OCLFEAT_BENCHMARKS_SWEEP_HPP

#include "options.hpp"

namespace bench {

/// Times each family's shapes on its chosen rows, and prints the best as rows of the library's
/// tuning table. False if a shape failed or changed a result.
bool runSweep(const Options& options, const cv::Mat& picture);

} // namespace bench

#endif
