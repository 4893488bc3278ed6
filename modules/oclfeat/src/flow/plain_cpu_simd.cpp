// SPDX-License-Identifier: Apache-2.0
// Plain Lucas-Kanade on the CPU, with OpenCV's bits. opencl/flow/plain.cl rounds in the same steps.
//
// A step is one long chain of operations that wait for each other: above all, a window's rest
// is added term by term. So several points take their steps together.
#include "cpu/loops.hpp"
#include "flow/follower.hpp"
#include "flow/window_cpu.hpp"

#include <cmath>

namespace cv::oclfeat::flow::plain {
OCLFEAT_SIMD_BEGIN

/// One point after another on its way through the levels.
class Search {
public:
    Search(const Spec& spec, int channels, Gradients& gradients)
        : window(spec.window, channels), spec_(spec), centre_(spec.centre()), gradients_(gradients)
    {
    }

    /// Returns whether a step is due. If not, the flow is complete.
    bool start(const Route& route, Flow& flow)
    {
        route_ = &route;
        flow_ = &flow;
        level_ = route.topLevel;
        at_ = flow.at * scale();
        return startLevel() || goDown();
    }

    /// Takes the step that this mismatch asks for, and returns whether another is due.
    bool step(Point2f b)
    {
        const Tensor& t = tensor_;
        const Point2f move = Point2f(t.xy * b.y - t.yy * b.x, t.xy * b.x - t.xx * b.y) * inverse_;
        origin_ += move;
        at_ = origin_ + centre_;
        if (move.ddot(move) <= spec_.lastStep)
            return goDown();
        if (steps_ > 0 && std::abs(move.x + last_.x) <= 0.01F &&
            std::abs(move.y + last_.y) <= 0.01F) {
            at_ -= move * 0.5F;
            return goDown();
        }
        last_ = move;
        return (++steps_ < spec_.iterations && moveWindow(origin_)) || goDown();
    }

    Window window;

private:
    float scale() const { return 1 / static_cast<float>(1 << level_); }

    /// Loses the point if that takes its window out of the level.
    bool moveWindow(Point2f origin)
    {
        const HostLevel& later = route_->to[level_];
        flow_->isFound = spec_.touches(origin, later);
        if (flow_->isFound)
            window.moveTo(later, origin);
        return flow_->isFound;
    }

    /// Returns whether a step is due on this level.
    bool startLevel()
    {
        const HostLevel& earlier = route_->from[level_];
        const Point2f origin = flow_->start * scale() - centre_;
        flow_->isFound = false;
        flow_->error = 0;
        if (!spec_.touches(origin, earlier))
            return false;
        const Tensor t = tensor_ = window.load(earlier, origin, gradients_);
        const float determinant = t.xx * t.yy - t.xy * t.xy;
        const float spread = std::sqrt((t.xx - t.yy) * (t.xx - t.yy) + 4 * t.xy * t.xy);
        flow_->error = (t.yy + t.xx - spread) / static_cast<float>(2 * spec_.window.area());
        flow_->isFound = flow_->error >= spec_.leastEigenvalue && determinant >= FLT_EPSILON;
        if (!flow_->isFound || spec_.iterations == 0)
            return false;
        inverse_ = 1 / determinant;
        origin_ = at_ - centre_;
        steps_ = 0;
        return moveWindow(origin_);
    }

    /// Goes to the next level on which a step is due. Without one, completes the flow.
    bool goDown()
    {
        while (level_ > 0) {
            --level_;
            at_ *= 2.0F;
            if (startLevel())
                return true;
        }
        Flow& flow = *flow_;
        flow.isFound = flow.isFound && std::isfinite(at_.x) && std::isfinite(at_.y);
        flow.at = {std::isnan(flow.at.x) ? flow.at.x : at_.x,
                   std::isnan(flow.at.y) ? flow.at.y : at_.y};
        if (route_->wantsResidual) // As in OpenCV, this loses a window that has left the image.
            flow.error = flow.isFound && moveWindow(at_ - centre_) ? window.residual() : 0;
        return false;
    }

    const Spec& spec_;
    Point2f centre_;
    Gradients& gradients_;
    const Route* route_ = nullptr;
    Flow* flow_ = nullptr;
    int level_ = 0, steps_ = 0;
    Point2f at_, origin_, last_;
    Tensor tensor_{};
    float inverse_ = 0; ///< Of the tensor's determinant.
};

class PlainFollower final : public Follower {
public:
    PlainFollower(const Spec& spec, int channels)
        : spec_(spec), channels_(channels), gradients_(spec.window, channels)
    {
        searches_.reserve(TOGETHER);
    }

    void follow(const Route& route, Flows& flows) override
    {
        constexpr int mostValues = 8192; // Beyond it the chains matter less than the cache.
        const size_t wanted = spec_.window.area() > mostValues / channels_ ? 1 : TOGETHER;
        auto next = flows.begin();
        const auto startNext = [&](Search& search) {
            while (next != flows.end())
                if (search.start(route, *next++))
                    return true;
            return false;
        };
        Busy busy{};
        size_t count = 0;
        for (; count < wanted && next != flows.end(); ++count) {
            if (count == searches_.size())
                searches_.emplace_back(spec_, channels_, gradients_);
            busy[count] = &searches_[count];
            if (!startNext(*busy[count]))
                break;
        }
        while (count > 0) {
            const auto mismatches = mismatchesOf(busy, count);
            size_t kept = 0;
            for (size_t i = 0; i < count; ++i)
                if (busy[i]->step({mismatches[i], mismatches[TOGETHER + i]}) || startNext(*busy[i]))
                    busy[kept++] = busy[i];
            count = kept;
        }
    }

private:
    static constexpr size_t TOGETHER = 4; ///< A lane of a vector each.
    using Busy = std::array<Search*, TOGETHER>;

    /// Returns the mismatches of the first `count` searches: a lane of x each, and then one of y.
    static std::array<float, 2 * TOGETHER> mismatchesOf(const Busy& busy, size_t count)
    {
        for (size_t k = 0; k < count; ++k)
            busy[k]->window.startMismatch();
        const auto lane = [&](size_t k) { return busy[k < count ? k : 0]->window.mismatch(); };
        const std::array open{lane(0), lane(1), lane(2), lane(3)};
        using Floats = cpu::FloatsUpTo256;
        const auto each = [&](const auto& vectorOf) {
            return std::array{vectorOf(open[0]), vectorOf(open[1]), vectorOf(open[2]),
                              vectorOf(open[3])};
        };
        // The four x and the four y take one vector or two.
        constexpr size_t lanes = sizeof(Floats) / sizeof(float), parts = 2 * TOGETHER / lanes;
        std::array<Floats, parts> sums;
        sums.fill(OCLFEAT_UP_TO_256(setzero_f32)());
        for (ptrdiff_t i = 0, end = busy[0]->window.restCount(); i < end; i += 4) {
            OCLFEAT_UNROLL
            for (size_t part = 0; part < parts; ++part) {
                const auto termsOf = [&](const OpenMismatch& one) {
                    return v_mul(cpu::repeatFour(one.changes + i),
                                 OCLFEAT_UP_TO_256(load)(one.gradients + 2 * i + part * lanes));
                };
                sums[part] = addInOrder(sums[part], each(termsOf));
            }
        }
        std::array<float, 2 * TOGETHER> totals{};
        for (size_t part = 0; part < parts; ++part) {
            const auto runsOf = [&](const OpenMismatch& one) {
                return OCLFEAT_UP_TO_256(load)(one.runSums + part * lanes);
            };
            v_store(&totals[part * lanes], v_mul(totalsOf(sums[part], each(runsOf)),
                                                 OCLFEAT_UP_TO_256(setall_f32)(SUM_SCALE)));
        }
        return totals;
    }

    const Spec& spec_;
    int channels_;
    Gradients gradients_;
    std::vector<Search> searches_;
};

std::unique_ptr<Follower> newFollower(const Spec& spec, int channels)
{
    return std::make_unique<PlainFollower>(spec, channels);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(newFollower, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
std::unique_ptr<Follower> makeFollower(const Spec& spec, int channels)
{
    return OCLFEAT_SIMD_CALL(newFollower, spec, channels);
}
#endif

} // namespace cv::oclfeat::flow::plain
