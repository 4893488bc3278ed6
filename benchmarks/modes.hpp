// SPDX-License-Identifier: Apache-2.0
// The benchmark's modes, each in the file of its name.
#pragma once

#include "options.hpp"

namespace bench {

/// Measures and reports every chosen row, size and column. Returns false if a row failed.
bool runTable(const Options& options, const cv::Mat& picture);

/// Times and checks every call of --tracking by itself. Returns false if a row failed.
bool runTracking(const Options& options);

/// Times each family's shapes on its chosen rows, prints the best as entries of the library's
/// tuning table, and saves them if asked to. Returns false if a shape failed or changed a result.
bool runSweep(const Options& options, const cv::Mat& picture);

/// Times the chosen rows on stacks, beside the same pixels as one image. Returns false if one
/// failed.
bool runStacks(const Options& options, const cv::Mat& picture);

/// Times copyTo between the device and an ordinary or a pinned Mat. Throws if a copy is wrong.
void runTransfers(const Options& options, const cv::Mat& picture);

} // namespace bench
