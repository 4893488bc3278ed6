// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "tracker/path.hpp"

#include <cmath>

namespace cv::oclfeat::tracker {
namespace {

using frames::HostFrame;

class CpuPath final : public Path {
public:
    using Path::Path;

    Mat lastImage() const override { return previous_.levels().front(); }

    void adopt(const Mat& image) override { previous_.load({plan->frame.levels}, image); }

    std::vector<Step> run(const Inputs& inputs, const std::vector<Point2f>& live) override
    {
        const Mat mask = inputs.mask.host();
        next_.load(plan->frame, inputs.left.host());
        std::vector<Step> steps = follow(live, inputs.predicted, mask);
        std::vector<Point2f> points;
        points.reserve(steps.size());
        for (const Step& step : steps)
            points.push_back(step.point);

        for (const Point2f point : detect(points, mask)) {
            steps.push_back({-1, point, {NAN, NAN}});
            points.push_back(point);
        }
        if (!inputs.right.empty()) {
            right_.load(plan->frame, inputs.right.host());
            const std::vector<Point2f> matches =
                flow::followCheckedOnCpu(plan->flow, next_.levels(), right_.levels(), points,
                                         points, plan->params.backwardTolerance, Mat());
            for (size_t i = 0; i < steps.size(); ++i)
                steps[i].right = matches[i];
        }
        return steps;
    }

    void advance() override { std::swap(previous_, next_); }

private:
    std::vector<Step> follow(const std::vector<Point2f>& live, const Input& predicted,
                             const Mat& mask) const
    {
        const std::vector<Point2f> ends = flow::followCheckedOnCpu(
            plan->flow, previous_.levels(), next_.levels(), live,
            predicted.empty() || live.empty() ? live : pointsOf<float>(predicted),
            plan->params.backwardTolerance, mask);
        lists::Spacer spacer(plan->size, plan->params.mergeDistance, plan->capacity);
        std::vector<Step> steps;
        for (size_t i = 0; i < ends.size(); ++i)
            if (!std::isnan(ends[i].x) && spacer.offer(ends[i]))
                steps.push_back({static_cast<int>(i), ends[i], {NAN, NAN}});
        return steps;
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
};

} // namespace

std::shared_ptr<Path> makeCpuPath(const std::shared_ptr<const Plan>& plan)
{
    return std::make_shared<CpuPath>(plan);
}

} // namespace cv::oclfeat::tracker
