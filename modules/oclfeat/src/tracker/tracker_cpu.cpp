// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "flow/follower.hpp"
#include "tracker/cpu_stages.hpp"
#include "tracker/path.hpp"

#include <cmath>

namespace cv::oclfeat::tracker {
namespace {

using flow::Follower;
using flow::HostLevels;
using frames::HostFrame;

HostLevels levelsOf(const HostFrame& frame)
{
    return HostLevels(frame.levels().begin(), frame.levels().end());
}

bool isAllowed(Point2f at, Size image, const Mat& mask)
{
    return liesIn(image, at) && (mask.empty() || mask.at<uchar>(cvRound(at.y), cvRound(at.x)) != 0);
}

class CpuPath final : public Path {
public:
    using Path::Path;

    History history() const override { return {previous_.levels().front(), anchors_}; }

    void adopt(const History& history) override
    {
        previous_.load({plan->frame.levels}, history.image);
        anchors_ = history.anchors;
    }

    std::vector<Step> run(const Inputs& inputs, const std::vector<Step>& live,
                          bool /*isEdited*/) override
    {
        const Mat mask = inputs.mask.host();
        next_.load(plan->frame, inputs.left.host());
        std::vector<Step> steps = follow(live, inputs.predicted, mask);
        std::vector<Point2f> points;
        points.reserve(steps.size());
        for (const Step& step : steps)
            points.push_back(step.point);
        for (const Point2f point : detect(points, mask))
            steps.push_back({-1, point});
        if (!inputs.right.empty())
            matchInRight(inputs.right.host(), steps);
        return steps;
    }

    void advance() override
    {
        std::swap(previous_, next_);
        std::swap(anchors_, nextAnchors_);
    }

private:
    /// Moves `end` from a guess to where the point went. Returns false if it was lost, is not
    /// allowed there, or does not come back.
    bool followBothWays(Follower& follower, const HostLevels& earlier, const HostLevels& later,
                        int topLevel, Point2f start, Point2f& end, const Mat& mask) const
    {
        const Point2f guessedMotion = end - start;
        const flow::Flow there = follower.follow(earlier, later, topLevel, start, end);
        end = there.at;
        const bool holds = there.isFound && isAllowed(end, plan->size, mask);
        const double tolerance = plan->params.backwardTolerance;
        if (!holds || tolerance < 0)
            return holds;
        const flow::Flow back = follower.follow(later, earlier, topLevel, end, end - guessedMotion);
        const Point2f miss = back.at - start;
        return back.isFound && miss.ddot(miss) <= tolerance * tolerance;
    }

    /// Returns the tracks that are neither lost nor too close to an older one.
    std::vector<Step> follow(const std::vector<Step>& live, const Input& predicted, const Mat& mask)
    {
        nextAnchors_.resize(plan->params.anchor ? live.size() : 0);
        if (live.empty())
            return {};
        const std::vector<Point2f> guesses = pointsOf<float>(predicted);
        const HostLevels earlier = levelsOf(previous_);
        const HostLevels later = levelsOf(next_);
        std::vector<Step> followed(live.size());
        flow::forEachPoint(plan->flow, 1, live.size(), [&](Follower& follower, int i) {
            const Point2f start = live[i].point;
            const bool hasGuess =
                !guesses.empty() && !std::isnan(guesses[i].x) && !std::isnan(guesses[i].y);
            Step& step = followed[i] = {i, hasGuess ? guesses[i] : start};
            bool holds = followBothWays(follower, earlier, later, plan->flowLevels - 1, start,
                                        step.point, mask);
            if (holds && plan->params.anchor) {
                nextAnchors_[i] = live[i].from < 0 ? shared::Anchor() : anchors_[live[i].from];
                step.quality =
                    alignToAnchor(step.point, start, earlier[0].own, later[0].own, nextAnchors_[i]);
                holds = isAllowed(step.point, plan->size, mask);
            }
            step.from = holds ? i : -1;
        });
        lists::Spacer spacer(plan->size, plan->params.mergeDistance, plan->capacity);
        std::vector<Step> kept;
        for (const Step& step : followed)
            if (step.from >= 0 && spacer.offer(step.point))
                kept.push_back(step);
        return kept;
    }

    void matchInRight(const Mat& image, std::vector<Step>& steps)
    {
        right_.load(plan->frame, image);
        const HostLevels left = levelsOf(next_);
        const HostLevels right = levelsOf(right_);
        const shared::StereoRules& rules = plan->stereo;
        flow::forEachPoint(plan->flow, 1, steps.size(), [&](Follower& follower, int i) {
            const Point2f point = steps[i].point;
            Point2f& match = steps[i].right;
            const auto scoreAt = [&](Point at) {
                return bestMatch(left[0].own, point, right[0].own, at, 1).score;
            };
            for (int start = rules.firstStart; start < rules.firstStart + rules.starts; ++start) {
                Point2f end = point;
                int topLevel = plan->flowLevels - 1;
                if (start == shared::START_FROM_SEARCH) {
                    topLevel = rules.level;
                    const Point centre = point / (1 << topLevel);
                    end.x -= bestMatch(left[topLevel].own, centre, right[topLevel].own, centre,
                                       std::min(rules.maxDisparity, centre.x) + 1)
                                 .disparity
                             << topLevel;
                }
                if (followBothWays(follower, left, right, topLevel, point, end, Mat()) &&
                    shared::isPlausible(end.x - point.x, end.y - point.y, rules) &&
                    (std::isnan(match.x) ||
                     (Point(end) != Point(match) && scoreAt(end) > scoreAt(match))))
                    match = end;
            }
        });
    }

    std::vector<Point2f> detect(const std::vector<Point2f>& tracked, const Mat& mask)
    {
        std::vector<Point2f> fresh;
        const int shortfall = plan->params.maxTracks - static_cast<int>(tracked.size());
        if (shortfall <= 0)
            return fresh;
        const Mat& image = next_.levels().front();
        if (plan->detectorHasOwnLevels)
            detectorFrame_.load({plan->grid.pyramid}, image);
        const HostFrame& searched = plan->detectorHasOwnLevels ? detectorFrame_ : next_;
        KeyPoint::convert(
            detectors::gridOnCpu(plan->grid, searched.levels(), mask, tracked, shortfall), fresh);
        if (plan->subPixel)
            corners::refineOnCpu(*plan->subPixel, image, fresh);
        return fresh;
    }

    HostFrame previous_;
    HostFrame next_;
    HostFrame right_;
    HostFrame detectorFrame_;
    std::vector<shared::Anchor> anchors_;
    std::vector<shared::Anchor> nextAnchors_;
};

} // namespace

std::shared_ptr<Path> makeCpuPath(const std::shared_ptr<const Plan>& plan)
{
    return std::make_shared<CpuPath>(plan);
}

} // namespace cv::oclfeat::tracker
