// SPDX-License-Identifier: Apache-2.0
// Launches opencl/matching/hamming.cl.
#include "call/dispatch.hpp"
#include "device/context.hpp"
#include "device/image.hpp"
#include "device/kernel.hpp"
#include "matching/matching.hpp"
#include "shared/nearest.h"

#include <opencv2/oclfeat/limits.hpp>

#include <optional>

namespace cv::oclfeat::matching {
namespace {

using shared::Nearest;

/// Rows of `from` per group. Their work-items read the same rows of the other set.
constexpr int TOGETHER = 8;

Defines definesFor(int bytes, bool areAligned)
{
    return Defines().set("BYTES", bytes).set("ALIGNED", areAligned && bytes % 16 == 0);
}

/// A search in one direction, with its results. If there are few rows to search from, it splits the
/// other set into slices to keep the device busy.
struct Direction {
    Direction(int fromRows, int amongRows)
    {
        constexpr int leastRows = 256;
        constexpr int mostSlices = 64;
        const int busy = 4 * device::currentDevice().computeUnits / divUp(fromRows, TOGETHER);
        slices = std::clamp(std::min(busy, divUp(amongRows, leastRows)), 1, mostSlices);
        results = Buffer::borrow(sizeof(Nearest) * fromRows * slices);
    }

    /// Queues the search. The caller sets firstResult, firstIndex and the mask's steps in `search`.
    void run(Batch& batch, const View& from, const View& among, const View& mask,
             shared::Search search) const
    {
        const Kernel kernel(programs::hamming, "findNearest",
                            definesFor(from.layout.cols, from.aligned() && among.aligned()));
        const int size = kernel.parallelGroupSize();
        const double operations = 3.0 * divUp(from.layout.cols, 4) * from.layout.rows;
        const auto each = static_cast<int>(
            std::clamp<double>(device::currentDevice().mostOperations() / operations, 1, INT_MAX));
        search.slices = slices;
        search.together = std::min(TOGETHER, size);
        search.maskOffset = mask.layout.offset;
        for (search.begin = 0; search.begin < among.layout.rows; search.begin = search.end) {
            search.end = search.begin + std::min(each, among.layout.rows - search.begin);
            search.continues = search.firstIndex > 0 || search.begin > 0;
            kernel.runGroups(batch, divUp(from.layout.rows, search.together) * slices, size, from,
                             among, mask.buffer, search, results);
        }
    }

    int slices;
    Buffer results;
};

void requireDeviceJob(const Job& job)
{
    if (job.norm != NORM_HAMMING)
        throw Declined("the device matches only by NORM_HAMMING");
    if (job.most > 2)
        throw Declined("the device finds only the nearest one or two");
    if (job.query.size().width > MAX_DEVICE_DESCRIPTOR_SIZE)
        throw Declined(
            format("the device takes descriptors of up to %d bytes", MAX_DEVICE_DESCRIPTOR_SIZE));
}

} // namespace

Neighbours searchOnDevice(const Job& job)
{
    requireDeviceJob(job);
    const int queries = job.queries();
    const device::List<Nearest> list(queries);
    device::Download<Nearest> download(queries);
    const Direction forward(queries, job.trainRows());
    std::optional<Direction> backward;
    if (job.isMutual)
        backward.emplace(job.trainRows(), queries);

    Batch batch;
    const View query = device::isolatedView(batch, job.query);
    bool areAligned = query.aligned();
    for (const TrainSet& set : job.sets) {
        const View train = device::isolatedView(batch, set.rows);
        const View mask = device::isolatedView(batch, set.mask);
        areAligned = query.aligned() && train.aligned();
        shared::Search forth{};
        shared::Search back{};
        forth.firstIndex = back.firstResult = set.firstRow;
        forth.fromStep = back.amongStep = mask.layout.step;
        forth.amongStep = back.fromStep = 1;
        forward.run(batch, query, train, mask, forth);
        if (backward)
            backward->run(batch, train, query, mask, back);
    }
    // These macros select a program that is already built.
    Kernel(programs::hamming, "listNearest", definesFor(query.layout.cols, areAligned))
        .runItems(batch, queries, forward.results, forward.slices, queries,
                  backward ? backward->results : Buffer(), backward ? backward->slices : 0, list);
    const Nearest* const nearest = download.finish(batch, list, queries);
    Neighbours neighbours{std::vector<Neighbour>(size_t{2} * queries),
                          std::vector<size_t>(queries)};
    size_t count = 0;
    for (int i = 0; i < queries; ++i) {
        for (const uint64 key : {nearest[i].first, job.most == 2 ? nearest[i].second : UINT64_MAX})
            if (key != UINT64_MAX)
                neighbours.all[count++] = {static_cast<float>(static_cast<int>(key >> 32U)),
                                           static_cast<int>(key)};
        neighbours.ends[i] = count;
    }
    neighbours.all.resize(count);
    return neighbours;
}

} // namespace cv::oclfeat::matching
