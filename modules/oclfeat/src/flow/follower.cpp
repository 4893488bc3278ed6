// SPDX-License-Identifier: Apache-2.0
#include "flow/follower.hpp"

#include "cpu/pieces.hpp"

#include <atomic>

namespace cv::oclfeat::flow {

void forEachBatch(const Spec& spec, const Route& route, size_t count,
                  const std::function<void(Follower&, Flows&, Range)>& body)
{
    // Four points with the usual window and levels take about as long as waking a thread.
    constexpr int64 leastValues = 4 * 4 * 21 * 21;
    const auto points = static_cast<int>(count);
    const int channels = route.from.front().own.channels();
    const int64 values = int64{spec.window.area()} * channels * (route.topLevel + 1);
    const auto workers = static_cast<int>(std::clamp<int64>(
        points / ((leastValues - 1) / values + 1), 1, std::max(getNumThreads(), 1)));
    // Plain flow overlaps the steps of several points. Otherwise one point at a time is best,
    // because its pixels are still in the cache when it is followed back.
    const int largestBatch = spec.isNormalized ? 1 : 64;

    // Points differ much in their cost, and threads wake late. So each takes the next batch when it
    // is free, and the batches shrink towards the end.
    std::atomic<int> next{0};
    cpu::forEachPiece(workers, workers, [&](int /*worker*/) {
        std::unique_ptr<Follower> follower;
        Flows flows;
        for (int left = 0; (left = points - next.load(std::memory_order_relaxed)) > 0;) {
            const int size = std::clamp(left / (2 * workers - 1), 1, largestBatch);
            const int first = next.fetch_add(size, std::memory_order_relaxed);
            if (first >= points)
                break;
            if (!follower)
                follower = spec.isNormalized ? makeNormalizedFollower(spec)
                                             : plain::makeFollower(spec, channels);
            flows.clear();
            body(*follower, flows, {first, std::min(first + size, points)});
        }
    });
}

} // namespace cv::oclfeat::flow
