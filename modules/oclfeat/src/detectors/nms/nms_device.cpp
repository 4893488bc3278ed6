// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/suppress.cl.
#include "detectors/nms/nms.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "device/tuning.hpp"

namespace cv::oclfeat::detectors {

device::Defines maximaDefines(const device::View& scores, int ties, int span)
{
    const Shape shape{span, 1, 1, 1, device::shapeOf(device::Family::fastScore).style};
    return device::Defines().tile(shape, scores.aligned()).source(scores.type).set("TIES", ties);
}

MaximaDownload awaitMaxima(device::Batch& batch, const device::View& scores,
                           const device::View& candidates, int ties, Fetch fetch)
{
    const bool hasCandidates = candidates.buffer.handle() != nullptr;
    const device::Defines defines = maximaDefines(scores, ties).set("CANDIDATES", hasCandidates);
    const device::Kernel mark(programs::suppress, "markMaxima", defines);
    const device::Kernel write(programs::suppress, "listMaxima", defines);

    const Size size = hasCandidates ? Size(candidates.layout.rows, 1) : scores.size();
    const int spans = divUp(size.width, SPAN) * size.height;
    const int groupSize = write.groupSize(mark.groupSize());
    const int spansPerGroup = roundUp(divUp(spans, device::groupsFor(spans, groupSize)), groupSize);
    const int groups = divUp(spans, spansPerGroup);

    // A guess that is too low costs a second wait. The last frame is the best guess for the next.
    thread_local double lastDensity = 1.0 / 64;
    const int expected =
        cvFloor(std::min<double>(lastDensity * 1.125 * size.area() + 256, size.area()));
    const auto marks = device::Buffer::borrow(spans * sizeof(ushort));
    const auto counts = device::Buffer::borrow(groups * sizeof(int));
    mark.runGroups(batch, groups, groupSize, scores, candidates, spans, spansPerGroup, marks,
                   counts);

    const auto awaitList = [&](int capacity, int guess) {
        const device::List<shared::ScoredPixel> list(capacity);
        write.runGroups(batch, groups, groupSize, scores, candidates, spans, spansPerGroup, marks,
                        counts, list, capacity,
                        static_cast<int>(fetch == Fetch::POINTS_AND_SCORES));
        MaximaDownload download(fetch == Fetch::COUNT_ONLY ? 0 : capacity);
        download.request(batch, list, guess);
        batch.wait();
        return download;
    };
    if (hasCandidates)
        return awaitList(size.area(), size.area());
    MaximaDownload maxima = awaitList(std::max(expected, size.area() / 32), expected);
    const int count = maxima.count();
    if (count > maxima.list().capacity()) {
        maxima = {};
        maxima = awaitList(count, count);
    }
    lastDensity = static_cast<double>(count) / size.area();
    return maxima;
}

void suppressOnDevice(const Input& scores, const Input* candidates, Ties ties,
                      const ListOutput& corners)
{
    device::Batch batch;
    const device::View image = device::isolatedView(batch, scores);
    if (candidates && candidates->empty()) {
        batch.leave();
        corners.deliver(nullptr, 0);
        return;
    }
    MaximaDownload maxima = awaitMaxima(
        batch, image,
        candidates ? device::pointColumn(device::isolatedView(batch, *candidates)) : device::View(),
        ties, corners.staysOnDevice() ? Fetch::COUNT_ONLY : Fetch::POINTS);
    if (candidates && maxima.note() != 0)
        checkedCandidates(*candidates, scores.size()); // Names the point that lies outside.

    device::returnList(batch, maxima, 0, corners,
                       [](shared::ScoredPixel entry) { return Point(colOf(entry), rowOf(entry)); });
    batch.leave();
}

} // namespace cv::oclfeat::detectors
