// SPDX-License-Identifier: Apache-2.0
// Lucas-Kanade on the CPU, for a few points at a time through all levels.
#pragma once

#include "flow/flow.hpp"

#include <functional>
#include <memory>

namespace cv::oclfeat::flow {

/// From which image to which points are followed.
struct Route {
    Route back() const { return {to, from, topLevel}; }

    const HostLevels& from;
    const HostLevels& to;
    int topLevel;
    bool wantsResidual = false; ///< As in OpenCV, asking for it can lose a point.
};

/// A point, and where it went.
struct Flow {
    int index; ///< For the caller.
    Point2f start;
    Point2f at; ///< At first, the guess.
    bool isFound = false;
    /// The residual if it is wanted, and else level 0's eigenvalue. 0 if there is none.
    float error = 0;
};

using Flows = std::vector<Flow>;

/// One kind of flow, with the working space of one thread.
class Follower {
public:
    virtual ~Follower() = default;

    virtual void follow(const Route& route, Flows& flows) = 0;
};

// `spec` must outlive the result.
namespace plain {
std::unique_ptr<Follower> makeFollower(const Spec& spec, int channels);
}
std::unique_ptr<Follower> makeNormalizedFollower(const Spec& spec);

/// Calls body(follower, flows, indices) for batches of the points, on every core. `flows` is an
/// empty list that the body may use.
void forEachBatch(const Spec& spec, const Route& route, size_t count,
                  const std::function<void(Follower&, Flows&, Range)>& body);

} // namespace cv::oclfeat::flow
