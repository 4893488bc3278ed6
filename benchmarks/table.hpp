// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_BENCHMARKS_TABLE_HPP
#define OCLFEAT_BENCHMARKS_TABLE_HPP

#include "options.hpp"

namespace bench {

/// Measures and reports every chosen row, size and column. False if a row failed.
bool runTable(const Options& options, const cv::Mat& picture);

} // namespace bench

#endif
