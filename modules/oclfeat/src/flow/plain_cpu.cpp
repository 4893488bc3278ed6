// SPDX-License-Identifier: Apache-2.0
// Plain Lucas-Kanade on the CPU, with OpenCV's bits. opencl/flow/plain.cl rounds in the same steps.
#include "flow/follower.hpp"

#include <cmath>

namespace cv::oclfeat::flow {
namespace {

class PlainFollower final : public Follower {
public:
    PlainFollower(const Spec& spec, int channels)
        : spec_(spec), window_(spec.window, channels), centre_(spec.centre())
    {
    }

    Flow follow(const HostLevels& from, const HostLevels& to, int topLevel, Point2f start,
                Point2f guess) override
    {
        Flow flow{guess * std::ldexp(1.0F, -topLevel), false, 0};
        for (int level = topLevel; level >= 0; --level) {
            const Point2f origin = start * std::ldexp(1.0F, -level) - centre_;
            flow.isFound = false;
            flow.eigenvalue = 0;
            if (spec_.touches(origin, from[level])) {
                const Tensor t = window_.load(from[level], origin);
                const float determinant = t.xx * t.yy - t.xy * t.xy;
                const float spread = std::sqrt((t.xx - t.yy) * (t.xx - t.yy) + 4 * t.xy * t.xy);
                flow.eigenvalue =
                    (t.yy + t.xx - spread) / static_cast<float>(2 * spec_.window.area());
                if (flow.eigenvalue >= spec_.leastEigenvalue && determinant >= FLT_EPSILON)
                    flow.isFound = descend(flow.at, t, determinant, to[level]);
            }
            flow.at *= level > 0 ? 2.0F : 1.0F;
        }
        flow.isFound = flow.isFound && std::isfinite(flow.at.x) && std::isfinite(flow.at.y);
        flow.at = {std::isnan(guess.x) ? guess.x : flow.at.x,
                   std::isnan(guess.y) ? guess.y : flow.at.y};
        return flow;
    }

    /// As in OpenCV, this loses a point whose last step took its window out of the image.
    float residualOf(Flow& flow, const HostLevel& /*from*/, const HostLevel& later,
                     Point2f /*start*/) override
    {
        flow.isFound = flow.isFound && spec_.touches(flow.at - centre_, later);
        return flow.isFound ? window_.residualAt(later, flow.at - centre_) : 0;
    }

private:
    /// Moves `at` to where the window fits the later image. False if it leaves the level.
    bool descend(Point2f& at, Tensor t, float determinant, const HostLevel& later)
    {
        const float inverse = 1 / determinant;
        Point2f origin = at - centre_;
        Point2f last;
        for (int step = 0; step < spec_.iterations; ++step) {
            if (!spec_.touches(origin, later))
                return false;
            const Point2f b = window_.mismatchAt(later, origin);
            const Point2f move =
                Point2f(t.xy * b.y - t.yy * b.x, t.xy * b.x - t.xx * b.y) * inverse;
            origin += move;
            at = origin + centre_;
            if (move.ddot(move) <= spec_.lastStep)
                break;
            if (step > 0 && std::abs(move.x + last.x) <= 0.01F &&
                std::abs(move.y + last.y) <= 0.01F) {
                at -= move * 0.5F;
                break;
            }
            last = move;
        }
        return true;
    }

    const Spec& spec_;
    HostWindow window_;
    Point2f centre_;
};

} // namespace

std::unique_ptr<Follower> makePlainFollower(const Spec& spec, int channels)
{
    return std::make_unique<PlainFollower>(spec, channels);
}

} // namespace cv::oclfeat::flow
