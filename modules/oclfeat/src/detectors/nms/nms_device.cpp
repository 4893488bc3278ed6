// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/suppress.cl.
#include "detectors/nms/nms.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "device/tuning.hpp"

#include <cmath>
#include <numeric>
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

/// Queues the writing of the marked pixels to `entries`, and of their number to `header`.
void listMaxima(Batch& batch, const Marks& marks, const View& scores, const View& candidates,
                int ties, Fetch fetch, const Buffer& header, const View& entries)
{
    const Kernel kernel = kernelFor("listMaxima", scores, candidates, ties);
    kernel.runGroups(batch, marks.groups, kernel.parallelGroupSize(), scores, candidates,
                     marks.spans, marks.spansPerGroup, marks.bits, marks.counts, header, entries,
                     static_cast<int>(fetch == Fetch::POINTS_AND_SCORES));
}

/// Waits for the number of maxima. It is at least OUTSIDE_FLAG if a candidate lay outside.
uint64 awaitCount(Batch& batch, const Marks& marks)
{
    device::Download<unsigned> download(marks.groups);
    download.request(batch, marks.counts, marks.groups);
    batch.wait();
    const unsigned* const counts = download.entries(batch, marks.groups);
    return std::accumulate(counts, counts + marks.groups, uint64{0});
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
        .set("HAS_PAIRS", device::usesPairs(shape));
}

Marks::Marks(Size size, int spansInGroup)
    : spans(spansIn(size)), spansPerGroup(spansInGroup), groups(divUp(spans, spansInGroup)),
      bits(Buffer::borrow(spans * sizeof(ushort))), counts(groups)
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
    std::optional<MaximaDownload> maxima;
    const auto enqueue = [&](int capacity, int guess) {
        const device::List<shared::ScoredPixel> list(capacity);
        listMaxima(batch, marks, scores, candidates, ties, fetch, list.buffer(),
                   list.column(capacity, CV_32SC2));
        maxima.emplace(capacity).request(batch, list, guess);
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
    const Marks marks = markMaxima(batch, image, points, ties);
    if (!corners.staysOnDevice()) {
        MaximaDownload maxima = awaitMaxima(batch, marks, image, points, ties, Fetch::POINTS);
        if (candidates && maxima.header()->hasStrays != 0)
            checkedCandidates(*candidates, scores.size()); // Throws, naming the point outside.
        corners.deliver(maxima.entries(batch), maxima.count());
        return;
    }

    // A UMat needs only its length from the wait, and the list is then written straight into it.
    const uint64 count = awaitCount(batch, marks);
    if (candidates && count >= OUTSIDE_FLAG)
        checkedCandidates(*candidates, scores.size());
    if (count == 0) {
        corners.deliver(nullptr, 0);
        return;
    }
    corners.checkCount(static_cast<int>(count));
    Batch listing(corners.dst);
    device::Output output(corners.dst, Size(1, static_cast<int>(count)), CV_32SC2,
                          {&image, &points});
    listMaxima(listing, marks, image, points, ties, Fetch::POINTS, marks.counts.buffer(),
               output.view());
    output.commit(listing);
    listing.leave();
}

} // namespace cv::oclfeat::detectors
