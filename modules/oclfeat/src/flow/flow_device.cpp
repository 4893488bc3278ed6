// SPDX-License-Identifier: Apache-2.0
// Launches opencl/flow/flow_points.cl and opencl/flow/flow_checked.cl.
#include "call/dispatch.hpp"
#include "device/kernel.hpp"
#include "device/tuning.hpp"
#include "flow/flow.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <cmath>

namespace cv::oclfeat::flow {
namespace {

/// Returns a Reach for squared lengths up to `square`. A negative one means no limit.
shared::Reach reachOf(double square)
{
    if (square < 0)
        return {0, 0, 1, 0, 0};
    // The square of any normal float lies within these bounds.
    square = std::clamp(square, 0x1p-260, 0x1p260);
    int exponent = 0;
    const auto significand =
        static_cast<shared::Bits64>(std::ldexp(std::frexp(square, &exponent), DBL_MANT_DIG));
    // Up to half a ULP more still rounds to the limit; exactly half only if the limit is even.
    constexpr int spareBits = 8;
    constexpr double rounding = 8 * FLT_EPSILON;
    const auto toFloat = [](double value) {
        return static_cast<float>(std::min<double>(value, FLT_MAX));
    };
    return {((2 * significand + 1) << (spareBits - 1U)) - significand % 2,
            exponent - DBL_MANT_DIG - spareBits, 0, toFloat(square * (1 - rounding) - 4 * FLT_MIN),
            toFloat(square * (1 + rounding) + 4 * FLT_MIN)};
}

shared::FlowRules rulesOf(const Spec& spec, int levels, const View& guesses)
{
    return {reachOf(spec.lastStep), levels - 1, spec.iterations, spec.leastEigenvalue,
            guesses.buffer.handle() != nullptr};
}

/// Returns the most steps for one point. Loading a level's earlier window costs about four.
int mostSteps(const shared::FlowRules& rules)
{
    return (rules.topLevel + 1) * (rules.iterations + 4);
}

/// Returns the kernel and its group size: one work-item per run of the window, if a group can be
/// that large. `steps` is the most steps that a point takes, on all levels together.
std::pair<Kernel, int> kernelFor(const programs::Program& program, const char* name, Size window,
                                 int steps, bool hasSurroundings)
{
    constexpr double operationsPerStep = 16 * shared::FLOW_RUN; // For one run.
    const int runs = divUp(window.width, shared::FLOW_RUN) * window.height;
    int group = device::listTraits().hasSerialGroups ? 1 : 32;
    while (group > 1 && group < runs)
        group *= 2;
    for (;;) {
        Kernel kernel(
            program, name,
            Defines()
                .set("WINDOW_COLS", window.width)
                .set("WINDOW_ROWS", window.height)
                .set("RECOMPUTES_ADDRESSES", device::currentTuning().budget.recomputesAddresses)
                .set("LOADS_UNALIGNED", device::listTraits().loadsUnaligned)
                .set("HAS_SURROUNDINGS", hasSurroundings)
                .set("GROUP", group));
        if (kernel.groupSize(group) == group)
            return {kernel.costing(operationsPerStep * steps * divUp(runs, group)), group};
        group = kernel.groupSize(group);
    }
}

} // namespace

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
    const shared::FlowRules rules = rulesOf(spec, earlier.count, guesses);
    const auto [kernel, group] =
        kernelFor(programs::flow_points, "followPoints", spec.window, mostSteps(rules),
                  earlier.hasSurroundings() || later.hasSurroundings());
    kernel.runGroups(batch, starts.layout.rows, group, earlier.frame.image, earlier.frame.levels,
                     earlier.around, later.frame.image, later.frame.levels, later.around, rules,
                     errorKind, starts, guesses, results.column(0), results.column(1),
                     results.column(2), results.header());
}

void CheckedFollow::enqueue(Batch& batch, const Spec& spec, float tolerance) const
{
    const View& frame = earlier.image;
    const shared::FlowRules rules = rulesOf(spec, spec.levelsFor(frame.size()), guesses);
    const auto [kernel, group] = kernelFor(programs::flow_checked, "followChecked", spec.window,
                                           2 * mostSteps(rules), false);
    kernel.runGroups(batch, std::max(most, 1), group, earlier.levels, later.levels, frame.layout,
                     rules, reachOf(double{tolerance} * std::abs(tolerance)), mask, guesses, from,
                     to, int{appends});
}

} // namespace cv::oclfeat::flow
