// SPDX-License-Identifier: Apache-2.0
// Lucas-Kanade on the CPU, point by point through all levels.
#pragma once

#include "flow/flow.hpp"

#include <memory>

namespace cv::oclfeat::flow {

/// Where a point went.
struct Flow {
    Point2f at;
    bool isFound;
    float eigenvalue; ///< Of level 0, or 0 if the point's window does not touch that.
};

/// One kind of flow, with the working space of one thread.
class Follower {
public:
    virtual ~Follower() = default;

    virtual Flow follow(const HostLevels& from, const HostLevels& to, int topLevel, Point2f start,
                        Point2f guess) = 0;

    /// Returns `err` for the point that was just followed, which this may find to be lost.
    virtual float residualOf(Flow& flow, const HostLevel& from, const HostLevel& to,
                             Point2f start) = 0;
};

/// `spec` must outlive the result.
std::unique_ptr<Follower> makePlainFollower(const Spec& spec, int channels);
std::unique_ptr<Follower> makeNormalizedFollower(const Spec& spec);

/// Calls body(follower, index) for each point, on every core.
template <typename Body>
void forEachPoint(const Spec& spec, int channels, size_t count, const Body& body)
{
    // Points differ much in their cost, so each thread takes several stripes.
    constexpr int stripesPerThread = 8;
    constexpr int leastPoints = 4;
    const auto points = static_cast<int>(count);
    parallel_for_(
        Range(0, points),
        [&](const Range& range) {
            const auto follower = spec.isNormalized ? makeNormalizedFollower(spec)
                                                    : makePlainFollower(spec, channels);
            for (int i = range.start; i < range.end; ++i)
                body(*follower, i);
        },
        std::min(divUp(points, leastPoints), stripesPerThread * std::max(getNumThreads(), 1)));
}

} // namespace cv::oclfeat::flow
