// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "odometry/drive.hpp"

namespace samples {

/// Both paths seen from above, with the first camera looking up the page. `truth` may be empty.
cv::Mat plotPaths(const Poses& estimate, const Poses& truth);

} // namespace samples
