// SPDX-License-Identifier: Apache-2.0
// A device's shapes as a YAML file. Failures are cv::Exceptions that name the cause.
#pragma once

#include "device/tuning_table.hpp"

namespace cv::oclfeat::device {

/// Returns `shapes` overlaid with those in the file, which must be for `deviceName`.
Shapes readShapes(const String& path, const String& deviceName, const Shapes& shapes);

void writeShapes(const String& path, const String& deviceName, const Shapes& shapes);

} // namespace cv::oclfeat::device
