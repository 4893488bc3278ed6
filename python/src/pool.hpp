// SPDX-License-Identifier: Apache-2.0
// Python makes a new result in every call, and a driver can take longer to allocate it than to fill
// it. OpenCV has a pool for that, which is off on most devices.
#pragma once

#include <cstddef>

namespace binding {

/// Turns the pool on, unless the user has given it a size.
void poolResults();

size_t pooledBytes();

void releasePool();

} // namespace binding
