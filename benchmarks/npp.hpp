// SPDX-License-Identifier: Apache-2.0
// NVIDIA's NPP as a peer, in builds that found it.
#pragma once

#include "workload.hpp"

namespace bench {

/// Nothing in a build without NPP or on a machine without a CUDA device.
std::optional<std::string> nppDeviceName();

/// NPP has its own rules for the borders and for Harris's scale, so the results take the
/// reference's.
Timing timeNpp(const Row& row, const Workload& workload, const Method& method);

} // namespace bench
