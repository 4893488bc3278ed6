// SPDX-License-Identifier: Apache-2.0
// NVIDIA's NPP as a peer, in builds that found it.
#ifndef OCLFEAT_BENCHMARKS_NPP_HPP
#define OCLFEAT_BENCHMARKS_NPP_HPP

#include "workload.hpp"

namespace bench {

struct NppTiming {
    double microseconds = 0;
    /// As Workload::difference, but blind to the borders and the scale, where NPP has its own
    /// rules.
    std::string difference;
};

/// Nothing in a build without NPP or on a machine without a CUDA device.
std::optional<std::string> nppDeviceName();

NppTiming timeNpp(const Row& row, const Workload& workload, const Method& method);

} // namespace bench

#endif
