// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "flow/follower.hpp"
#include "tracker/cpu_stages.hpp"
#include "tracker/path.hpp"

#include <cmath>

namespace cv::oclfeat::tracker {
namespace {

using flow::Flow;
using flow::Flows;
using flow::Follower;
using flow::HostLevels;
using flow::Route;
using frames::HostFrame;

HostLevels levelsOf(const HostFrame& frame)
{
    return HostLevels(frame.levels().begin(), frame.levels().end());
}

bool isAllowed(Point2f at, Size image, const Mat& mask)
{
    return liesIn(image, at) && (mask.empty() || mask.at<uchar>(cvRound(at.y), cvRound(at.x)) != 0);
}

class CpuPathImpl final : public CpuPath {
public:
    using CpuPath::CpuPath;

    History history() const override { return {previous_.levels().front(), anchors_}; }

    std::vector<Step> run(const Job& job) override
    {
        if (!job.history.image.empty()) {
            previous_.load({plan->frame.levels}, job.history.image);
            anchors_ = job.history.anchors;
        }
        const Inputs& inputs = job.inputs;
        const Mat mask = inputs.mask.host();
        next_.load(plan->frame, inputs.left.host());
        std::vector<Step> steps = follow(job.live, inputs.predicted, mask);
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
    /// Follows the points from their guesses, and drops those that are lost, are not allowed where
    /// they went, or do not come back.
    void followBothWays(Follower& follower, const Route& route, Flows& flows, const Mat& mask) const
    {
        Flows back = flows;
        follower.follow(route, flows);
        size_t kept = 0;
        for (size_t i = 0; i < flows.size(); ++i) {
            const Flow there = flows[i];
            if (!there.isFound || !isAllowed(there.at, plan->size, mask))
                continue;
            const Point2f guessedMotion = back[i].at - there.start;
            back[kept] = {there.index, there.at, there.at - guessedMotion};
            flows[kept++] = there;
        }
        flows.resize(kept);
        const double tolerance = plan->params.backwardTolerance;
        if (tolerance < 0)
            return;
        back.resize(kept);
        follower.follow(route.back(), back);
        kept = 0;
        for (size_t i = 0; i < flows.size(); ++i) {
            const Point2f miss = back[i].at - flows[i].start;
            if (back[i].isFound && miss.ddot(miss) <= tolerance * tolerance)
                flows[kept++] = flows[i];
        }
        flows.resize(kept);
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
        const Route route{earlier, later, plan->flowLevels - 1};
        std::vector<Step> followed(live.size(), {-1, {}});
        flow::forEachBatch(
            plan->flow, route, live.size(), [&](Follower& follower, Flows& flows, Range batch) {
                for (int i = batch.start; i < batch.end; ++i) {
                    const bool hasGuess =
                        !guesses.empty() && !std::isnan(guesses[i].x) && !std::isnan(guesses[i].y);
                    flows.push_back({i, live[i].point, hasGuess ? guesses[i] : live[i].point});
                }
                followBothWays(follower, route, flows, mask);
                for (const Flow& flow : flows) {
                    const int i = flow.index;
                    Step step{i, flow.at};
                    if (plan->params.anchor) {
                        nextAnchors_[i] =
                            live[i].from < 0 ? shared::Anchor() : anchors_[live[i].from];
                        step.quality = alignToAnchor(step.point, flow.start, earlier[0].own,
                                                     later[0].own, nextAnchors_[i]);
                    }
                    if (isAllowed(step.point, plan->size, mask))
                        followed[i] = step;
                }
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
        const auto searchedFrom = [&](Point2f point) {
            const Point centre = point / (1 << rules.level);
            const Match best = bestMatch(left[rules.level].own, centre, right[rules.level].own,
                                         centre, std::min(rules.maxDisparity, centre.x) + 1);
            return Point2f(point.x - static_cast<float>(best.disparity << rules.level), point.y);
        };
        const auto offer = [&](Step& step, Point2f end) {
            const auto scoreAt = [&](Point at) {
                return bestMatch(left[0].own, step.point, right[0].own, at, 1).score;
            };
            Point2f& match = step.right;
            if (shared::isPlausible(end.x - step.point.x, end.y - step.point.y, rules) &&
                (std::isnan(match.x) ||
                 (Point(end) != Point(match) && scoreAt(end) > scoreAt(match))))
                match = end;
        };
        const Route inPlace{left, right, plan->flowLevels - 1};
        flow::forEachBatch(
            plan->flow, inPlace, steps.size(), [&](Follower& follower, Flows& flows, Range batch) {
                for (int start = rules.firstStart; start < rules.firstStart + rules.starts;
                     ++start) {
                    const bool searches = start == shared::START_FROM_SEARCH;
                    flows.clear();
                    for (int i = batch.start; i < batch.end; ++i) {
                        const Point2f point = steps[i].point;
                        flows.push_back({i, point, searches ? searchedFrom(point) : point});
                    }
                    followBothWays(follower, searches ? Route{left, right, rules.level} : inPlace,
                                   flows, Mat());
                    for (const Flow& flow : flows)
                        offer(steps[flow.index], flow.at);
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

std::shared_ptr<CpuPath> CpuPath::create(const std::shared_ptr<const Plan>& plan)
{
    return std::make_shared<CpuPathImpl>(plan);
}

} // namespace cv::oclfeat::tracker
