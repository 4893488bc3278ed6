// SPDX-License-Identifier: Apache-2.0
// A device's shapes as a YAML file. Failures are cv::Exceptions that name the cause.
#pragma once

#include "device/tuning_table.hpp"

namespace cv::oclfeat::device {

/// `shapes`, with those that the file has in their place. The file must be for `deviceName`.
Shapes readShapes(const String& path, const String& deviceName, const Shapes& shapes);

void writeShapes(const String& path, const String& deviceName, const Shapes& shapes);

} // namespace cv::oclfeat::device
