// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_BENCHMARKS_SWEEP_HPP
#define OCLFEAT_BENCHMARKS_SWEEP_HPP

#include "options.hpp"

namespace bench {

/// Times each family's shapes on its chosen rows, prints the best as entries of the library's
/// tuning table, and saves them if asked to. False if a shape failed or changed a result.
bool runSweep(const Options& options, const cv::Mat& picture);

} // namespace bench

#endif
