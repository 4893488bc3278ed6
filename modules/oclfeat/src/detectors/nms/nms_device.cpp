// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/suppress.cl.
#include "detectors/nms/nms.hpp"
#include "device/context.hpp"
#include "device/tuning.hpp"

namespace cv::oclfeat::detectors {

device::Defines maximaDefines(const device::View& scores, int ties, int span)
{
    const Shape shape{span, 1, 1, 1, device::shapeOf(device::Family::fastScore).style};
    return device::Defines().tile(shape, scores.aligned()).source(scores.type).set("TIES", ties);
}

int groupsFor(int spans, int groupSize)
{
    return std::min(divUp(spans, groupSize), 8 * device::currentDevice().computeUnits);
}

DeviceMaxima::DeviceMaxima(const device::View& scores, const device::View& candidates, int ties,
                           Download download)
{
    const bool hasCandidates = candidates.buffer.handle != nullptr;
    const device::Defines defines = maximaDefines(scores, ties).set("CANDIDATES", hasCandidates);
    const device::Kernel mark(programs::suppress, "markMaxima", defines);
    const device::Kernel write(programs::suppress, "listMaxima", defines);

    const Size size = hasCandidates ? Size(candidates.layout.rows, 1) : scores.size();
    const int spans = divUp(size.width, SPAN) * size.height;
    const int groupSize = write.groupSize(mark.groupSize());
    const int spansPerGroup = roundUp(divUp(spans, groupsFor(spans, groupSize)), groupSize);
    const int groups = divUp(spans, spansPerGroup);

    // A guess that is too low costs a second wait. The last frame is the best guess for the next.
    thread_local double lastDensity = 1.0 / 64;
    const int expected =
        cvFloor(std::min<double>(lastDensity * 1.125 * size.area() + 256, size.area()));
    const device::Scratch marks(spans * sizeof(ushort));
    const device::Scratch counts(groups * sizeof(int));
    list_ = device::DeviceList(hasCandidates ? size.area() : std::max(expected, size.area() / 32));

    mark.runGroups(groups, groupSize, scores, candidates, spans, spansPerGroup, marks.buffer(),
                   counts.buffer());
    const auto writeList = [&](int entries) {
        write.runGroups(groups, groupSize, scores, candidates, spans, spansPerGroup, marks.buffer(),
                        counts.buffer(), list_.buffer(), list_.capacity(),
                        static_cast<int>(download == POINTS_AND_SCORES));
        list_.request(download == COUNT_ONLY ? 0 : entries);
        device::driver::finish();
    };
    writeList(expected);
    const int count = list_.count();
    if (count > list_.capacity()) {
        list_ = {};
        list_ = device::DeviceList(count);
        writeList(count);
    }
    lastDensity = static_cast<double>(count) / size.area();
}

} // namespace cv::oclfeat::detectors
