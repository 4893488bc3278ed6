// SPDX-License-Identifier: Apache-2.0
// Facts about the current OpenCL device, among them how fast it copies.
#pragma once

#include "timing.hpp"

#include <string>

namespace bench {

/// "none" without OpenCL.
std::string deviceName();

/// The driver, OpenCV and the host's threads, in one line.
std::string describeSoftware();

/// Microseconds for a kernel that reads half of `bytes` and writes the other half.
double copyMicroseconds(size_t bytes, const Method& method);

/// Microseconds for a kernel that has no arguments and does nothing.
double launchMicroseconds(const Method& method);

} // namespace bench
