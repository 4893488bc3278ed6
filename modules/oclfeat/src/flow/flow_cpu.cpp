// SPDX-License-Identifier: Apache-2.0
// Lucas-Kanade on the CPU, point by point through all levels. opencl/flow/follow.cl rounds in the
// same steps.
#include "flow/flow.hpp"

#include <cmath>

namespace cv::oclfeat::flow {
namespace {

using Levels = std::vector<HostLevel>;

struct Flow {
    Point2f at;
    bool isFound;
    float eigenvalue; ///< Of level 0, or 0 if the point's window does not touch that.
};

class Follower {
public:
    Follower(const Spec& spec, int channels, int levels)
        : spec_(spec), topLevel_(levels - 1), window_(spec.window, channels),
          centre_(Point2f(spec.window - Size(1, 1)) * 0.5F)
    {
    }

    Flow follow(const Levels& from, const Levels& to, Point2f start, Point2f guess)
    {
        Flow flow{guess * std::ldexp(1.0F, -topLevel_), false, 0};
        for (int level = topLevel_; level >= 0; --level) {
            const Point2f origin = start * std::ldexp(1.0F, -level) - centre_;
            flow.isFound = false;
            flow.eigenvalue = 0;
            if (window_.touches(origin, from[level])) {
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

    /// Of the point that was just followed, which is lost if its window has left the image.
    float residualOf(Flow& flow, const HostLevel& later)
    {
        flow.isFound = flow.isFound && window_.touches(flow.at - centre_, later);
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
            if (!window_.touches(origin, later))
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
    int topLevel_;
    HostWindow window_;
    Point2f centre_;
};

/// Calls body(follower, index) for each point, on every core.
template <typename Body>
void forEachPoint(const Spec& spec, int channels, int levels, size_t count, const Body& body)
{
    // Points differ much in their cost, so each thread takes several stripes.
    constexpr int stripesPerThread = 8;
    constexpr int leastPoints = 4;
    const auto points = static_cast<int>(count);
    parallel_for_(
        Range(0, points),
        [&](const Range& range) {
            Follower follower(spec, channels, levels);
            for (int i = range.start; i < range.end; ++i)
                body(follower, i);
        },
        std::min(divUp(points, leastPoints), stripesPerThread * std::max(getNumThreads(), 1)));
}

bool isAllowed(Point2f at, Size image, const Mat& mask)
{
    return at.x >= 0 && at.y >= 0 && at.x <= static_cast<float>(image.width - 1) &&
           at.y <= static_cast<float>(image.height - 1) &&
           (mask.empty() || mask.at<uchar>(cvRound(at.y), cvRound(at.x)) != 0);
}

} // namespace

Found followOnCpu(const Spec& spec, const Levels& earlier, const Levels& later,
                  const std::vector<Point2f>& starts, const std::vector<Point2f>& guesses,
                  int errorKind)
{
    const size_t count = starts.size();
    Found found{std::vector<Point2f>(count), std::vector<uchar>(count), std::vector<float>(count)};
    forEachPoint(spec, earlier.front().own.channels(), static_cast<int>(earlier.size()), count,
                 [&](Follower& follower, int i) {
                     Flow flow = follower.follow(earlier, later, starts[i], guesses[i]);
                     found.errors[i] = errorKind == shared::ERROR_RESIDUAL
                                           ? follower.residualOf(flow, later.front())
                                           : flow.eigenvalue;
                     found.ends[i] = flow.at;
                     found.status[i] = flow.isFound ? 1 : 0;
                 });
    return found;
}

std::vector<Point2f> followCheckedOnCpu(const Spec& spec, const std::vector<Mat>& earlier,
                                        const std::vector<Mat>& later,
                                        const std::vector<Point2f>& starts,
                                        const std::vector<Point2f>& guesses, float tolerance,
                                        const Mat& mask)
{
    std::vector<Point2f> ends(starts.size(), Point2f(NAN, NAN));
    if (starts.empty())
        return ends;
    const Size size = later.front().size();
    const Levels before(earlier.begin(), earlier.end());
    const Levels after(later.begin(), later.end());
    forEachPoint(spec, 1, spec.levelsFor(size), starts.size(), [&](Follower& follower, int i) {
        const Point2f guess =
            std::isnan(guesses[i].x) || std::isnan(guesses[i].y) ? starts[i] : guesses[i];
        const Flow there = follower.follow(before, after, starts[i], guess);
        if (!there.isFound || !isAllowed(there.at, size, mask))
            return;
        if (tolerance >= 0) {
            const Flow back =
                follower.follow(after, before, there.at, there.at - (guess - starts[i]));
            const Point2f miss = back.at - starts[i];
            if (!back.isFound || miss.ddot(miss) > double{tolerance} * tolerance)
                return;
        }
        ends[i] = there.at;
    });
    return ends;
}

} // namespace cv::oclfeat::flow
