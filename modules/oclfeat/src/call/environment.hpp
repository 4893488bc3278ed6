// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdlib>
#include <string>

namespace cv::oclfeat {

/// Returns the variable's value, or an empty string if it is not set.
inline std::string environmentValue(const char* name)
{
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace cv::oclfeat
