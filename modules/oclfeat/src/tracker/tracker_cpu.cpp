// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "filters/grey.hpp"
#include "tracker/path.hpp"

#include <cmath>

namespace cv::oclfeat::tracker {
namespace {

using pyramid::HostPyramid;

class CpuPath final : public Path {
public:
    using Path::Path;

    Mat lastImage() const override { return last_.levels().front(); }

    void adopt(const Mat& image) override { last_.build(plan->levels, image); }

    std::vector<Step> run(const Frame& frame, const std::vector<Point2f>& live) override
    {
        const Mat mask = frame.mask.host();
        prepare(frame.left, next_);
        std::vector<Step> steps = follow(live, frame.predicted, mask);
        std::vector<Point2f> points;
        points.reserve(steps.size());
        for (const Step& step : steps)
            points.push_back(step.point);

        for (const Point2f point : detect(points, mask)) {
            steps.push_back({-1, point, {NAN, NAN}});
            points.push_back(point);
        }
        if (!frame.right.empty()) {
            prepare(frame.right, right_);
            const std::vector<Point2f> matches =
                flow::followCheckedOnCpu(plan->flow, next_.levels(), right_.levels(), points,
                                         points, plan->params.backwardTolerance, Mat());
            for (size_t i = 0; i < steps.size(); ++i)
                steps[i].right = matches[i];
        }
        return steps;
    }

    void advance() override { std::swap(last_, next_); }

private:
    void prepare(const Input& image, HostPyramid& pyramid) const
    {
        Mat& first = pyramid.firstLevel(plan->levels);
        const Mat grey = filters::greyOnCpu(image.host(), first);
        if (plan->equalization)
            histogram::equalizeOnCpu(*plan->equalization, grey, first);
        else
            grey.copyTo(first);
        pyramid.buildFromFirst(plan->levels);
    }

    std::vector<Step> follow(const std::vector<Point2f>& live, const Input& predicted,
                             const Mat& mask) const
    {
        const std::vector<Point2f> ends = flow::followCheckedOnCpu(
            plan->flow, last_.levels(), next_.levels(), live,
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
            detectorLevels_.build(plan->grid.pyramid, image);
        KeyPoint::convert(detectors::gridOnCpu(plan->grid,
                                               plan->detectorHasOwnLevels ? detectorLevels_ : next_,
                                               mask, tracked, shortfall),
                          fresh);
        if (plan->subPixel)
            corners::refineOnCpu(*plan->subPixel, image, fresh);
        return fresh;
    }

    HostPyramid last_;
    HostPyramid next_;
    HostPyramid right_;
    HostPyramid detectorLevels_;
};

} // namespace

std::shared_ptr<Path> makeCpuPath(const std::shared_ptr<const Plan>& plan)
{
    return std::make_shared<CpuPath>(plan);
}

} // namespace cv::oclfeat::tracker
