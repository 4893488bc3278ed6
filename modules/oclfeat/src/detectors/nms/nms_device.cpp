// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/suppress.cl.
#include "detectors/nms/nms.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "device/tuning.hpp"

#include <cmath>
#include <optional>

namespace cv::oclfeat::detectors {
namespace {

bool isGiven(const View& candidates)
{
    return !candidates.buffer.empty();
}

Kernel kernelFor(const char* name, const View& scores, const View& candidates, int ties)
{
    return {programs::suppress, name,
            maximaDefines(scores, ties).set("CANDIDATES", isGiven(candidates))};
}

int spansIn(Size size)
{
    return divUp(size.width, int{shared::SPAN}) * size.height;
}

} // namespace

Defines maximaDefines(const View& scores, int ties, Size span)
{
    const Shape shape{span.width, span.height, 1, 1,
                      device::shapeOf(device::Family::fastScore).style};
    return Defines()
        .tile(shape, scores.aligned())
        .source(scores.type)
        .set("TIES", ties)
        .set("HAS_PAIRS", device::usesPairs());
}

Marks::Marks(Size size, int spansInGroup)
    : spans(spansIn(size)), spansPerGroup(spansInGroup), groups(divUp(spans, spansInGroup)),
      bits(Buffer::borrow(spans * sizeof(ushort))), counts(Buffer::borrow(groups * sizeof(int)))
{
}

Marks markMaxima(Batch& batch, const View& scores, const View& candidates, int ties)
{
    const Kernel kernel = kernelFor("markMaxima", scores, candidates, ties);
    const Size size = isGiven(candidates) ? Size(candidates.layout.rows, 1) : scores.size();
    const int spans = spansIn(size);
    const int groupSize = kernel.parallelGroupSize();
    Marks marks(size, roundUp(divUp(spans, device::groupsFor(spans, groupSize)), groupSize));
    kernel.runGroups(batch, marks.groups, groupSize, scores, candidates, spans, marks.spansPerGroup,
                     marks.bits, marks.counts);
    return marks;
}

MaximaDownload awaitMaxima(Batch& batch, const Marks& marks, const View& scores,
                           const View& candidates, int ties, Fetch fetch)
{
    const Kernel kernel = kernelFor("listMaxima", scores, candidates, ties);
    std::optional<MaximaDownload> maxima;
    const auto enqueue = [&](int capacity, int guess) {
        const device::List<shared::ScoredPixel> list(capacity);
        kernel.runGroups(batch, marks.groups, kernel.parallelGroupSize(), scores, candidates,
                         marks.spans, marks.spansPerGroup, marks.bits, marks.counts, list, capacity,
                         static_cast<int>(fetch == Fetch::POINTS_AND_SCORES));
        maxima.emplace(fetch == Fetch::COUNT_ONLY ? 0 : capacity).request(batch, list, guess);
        return maxima->header();
    };
    if (isGiven(candidates)) {
        device::waitWithRetry(batch, candidates.layout.rows, candidates.layout.rows, enqueue);
        return std::move(*maxima);
    }

    // A guess that is too low costs a second wait. The last frame is the best guess for the next.
    thread_local double lastDensity = 1.0 / 64;
    const double pixels = scores.size().area();
    const double guess = std::min(std::max(lastDensity * 1.125, 1.0 / 64) * pixels + 256, pixels);
    // Rounded up to a power of two, so that the working space seldom has to grow.
    const double capacity = std::min(std::exp2(std::ceil(std::log2(guess))), pixels);
    device::waitWithRetry(batch, static_cast<int>(capacity), static_cast<int>(guess), enqueue);
    lastDensity = maxima->count() / pixels;
    return std::move(*maxima);
}

void suppressOnDevice(const Input& scores, const Input* candidates, Ties ties,
                      const ListOutput& corners)
{
    Batch batch;
    const View image = device::isolatedView(batch, scores);
    if (candidates && candidates->empty()) {
        batch.leave();
        corners.deliver(nullptr, 0);
        return;
    }
    const View points = candidates ? device::pointsOnDevice(batch, *candidates) : View();
    MaximaDownload maxima =
        awaitMaxima(batch, markMaxima(batch, image, points, ties), image, points, ties,
                    corners.staysOnDevice() ? Fetch::COUNT_ONLY : Fetch::POINTS);
    if (candidates && maxima.header()->hasStrays != 0)
        checkedCandidates(*candidates, scores.size()); // Throws, naming the point that is outside.

    device::returnList(batch, maxima, 0, corners,
                       [](shared::ScoredPixel entry) { return Point(colOf(entry), rowOf(entry)); });
    batch.leave();
}

} // namespace cv::oclfeat::detectors
