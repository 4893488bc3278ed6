// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfeat {

/// Why cv::ocl::useOpenCL() is false and, unless the user chose that, what to do on this machine.
String whyOpenClIsOff();

} // namespace cv::oclfeat
