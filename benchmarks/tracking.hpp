// SPDX-License-Identifier: Apache-2.0
// The table of --tracking, in which every call is timed by itself and checked.
#ifndef OCLFEAT_BENCHMARKS_TRACKING_HPP
#define OCLFEAT_BENCHMARKS_TRACKING_HPP

#include "options.hpp"

namespace bench {

/// False if a row failed.
bool runTracking(const Options& options);

} // namespace bench

#endif
