// SPDX-License-Identifier: Apache-2.0
// Launches opencl/flow/flow_points.cl, and builds every kernel that follows points.
#include "call/dispatch.hpp"
#include "device/tuning.hpp"
#include "flow/flow.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::flow {

std::pair<Kernel, int> kernelFor(const programs::Program& program, const char* name,
                                 const Spec& spec, int levels, int passes, Defines defines)
{
    constexpr double operationsPerStep = 16 * shared::FLOW_RUN; // For one run.
    const int steps = passes * levels * (spec.iterations + 4);  // The earlier window costs four.
    const int runs = divUp(spec.window.width, shared::FLOW_RUN) * spec.window.height;
    const device::Budget& budget = device::currentTuning().budget;
    const bool fitsWarp = spec.isNormalized && budget.holdsTwoRuns && runs <= 64;
    int team = device::listTraits().hasSerialGroups ? 1 : 32;
    // PoCL miscompiles the normalised flow for a lone team of 128.
    const int largestTeam = fitsWarp ? 32 : spec.isNormalized ? 64 : 128;
    while (team > 1 && team < std::min(runs, largestTeam))
        team *= 2;
    // Five teams take the usual five levels at once. Others keep within 16 KiB of local memory.
    int teams = !spec.isNormalized || team == 1 ? 1 : fitsWarp ? 5 : 128 / team;
    // A team for each corner of a cell takes fewer registers, and up to 24 KiB.
    if (teams == 2 && budget.hasFewRegisters && runs <= team)
        teams = 4;
    defines.set("WINDOW_COLS", spec.window.width)
        .set("WINDOW_ROWS", spec.window.height)
        .set("NORMALIZED", spec.isNormalized)
        .set("RECOMPUTES_ADDRESSES", budget.recomputesAddresses)
        .set("FEW_REGISTERS", budget.hasFewRegisters)
        .set("LOADS_UNALIGNED", device::listTraits().loadsUnaligned);
    for (;; (teams > 1 ? teams : team) /= 2) {
        const int group = teams * team;
        Kernel kernel(program, name, Defines(defines).set("GROUP", group).set("TEAM", team));
        if (kernel.groupSize(group) == group)
            return {kernel.costing(operationsPerStep * steps * divUp(runs, group)), group};
    }
}

void requireDeviceFlow(const Spec& spec, int type)
{
    if (type != CV_8UC1)
        throw Declined("the device follows points in grey images only");
    if (std::max(spec.window.width, spec.window.height) > MAX_DEVICE_WINDOW_SIZE)
        throw Declined(format("the device takes windows up to %d", MAX_DEVICE_WINDOW_SIZE));
}

void followOnDevice(Batch& batch, const Spec& spec, const DeviceLevels& earlier,
                    const DeviceLevels& later, const View& starts, const View& guesses,
                    int errorKind, const device::PointResults& results)
{
    const shared::FlowRules rules = spec.rules(earlier.count, !guesses.buffer.empty());
    const auto [kernel, group] = kernelFor(
        programs::flow_points, "followPoints", spec, earlier.count, 1,
        Defines().set("HAS_SURROUNDINGS", earlier.hasSurroundings() || later.hasSurroundings()));
    kernel.runGroups(batch, starts.layout.rows, group, earlier.frame.image, earlier.frame.levels,
                     earlier.around, later.frame.image, later.frame.levels, later.around, rules,
                     errorKind, starts, guesses, results.column(0), results.column(1),
                     results.column(2), results.header(), int{!results.header().empty()});
}

} // namespace cv::oclfeat::flow
