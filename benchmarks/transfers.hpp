// SPDX-License-Identifier: Apache-2.0
// Plain copyTo between the device and the host, from an ordinary Mat and from a pinned one.
#ifndef OCLFEAT_BENCHMARKS_TRANSFERS_HPP
#define OCLFEAT_BENCHMARKS_TRANSFERS_HPP

#include "options.hpp"

namespace bench {

/// Prints a table. Throws if a copy differs from its source.
void runTransfers(const Options& options, const cv::Mat& picture);

} // namespace bench

#endif
