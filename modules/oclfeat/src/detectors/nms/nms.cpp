// SPDX-License-Identifier: Apache-2.0
// fastNMS.
#include "detectors/nms/nms.hpp"
#include "call/dispatch.hpp"
#include "call/point_list.hpp"
#include "detectors/checks.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

using detectors::DeviceMaxima;

constexpr const char* FUNCTION = "fastNMS";

/// Python has no noArray(): there, an omitted array is a Mat or UMat that was never given a shape.
bool isOmitted(InputArray array)
{
    return array.kind() == _InputArray::NONE ||
           ((array.isMat() || array.isUMat()) && array.empty() && array.dims() == 0);
}

std::vector<Point> checkedPoints(const Input& candidates, Size size)
{
    std::vector<Point> points = pointsOf<int>(candidates);
    for (size_t i = 0; i < points.size(); ++i)
        OCLFEAT_REQUIRE(FUNCTION, Rect({}, size).contains(points[i]),
                        "candidates[%zu] is (%d, %d); keep it inside the %dx%d scores", i,
                        points[i].x, points[i].y, size.width, size.height);
    return points;
}

/// One point a row, whatever the list's shape.
device::View listView(const Input& candidates)
{
    device::View view = device::isolatedView(candidates);
    if (view.layout.rows == 1 && view.channels() == 2) {
        std::swap(view.layout.cols, view.layout.rows);
        view.layout.step = sizeof(Point);
    }
    return view;
}

void suppressOnDevice(const Input& scores, const Input* candidates, Ties ties, OutputArray corners)
{
    const device::View image = device::isolatedView(scores);
    if (candidates && candidates->empty()) {
        corners.release();
        return;
    }
    const bool staysOnDevice = corners.isUMat();
    DeviceMaxima maxima(image, candidates ? listView(*candidates) : device::View(), ties,
                        staysOnDevice ? DeviceMaxima::COUNT_ONLY : DeviceMaxima::POINTS);
    if (candidates && maxima.hadOutsideCandidate())
        checkedPoints(*candidates, scores.size()); // Names the point.

    device::DeviceList& list = maxima.list();
    if (staysOnDevice && list.count() > 0) {
        device::DeviceOutput output(corners, {1, list.count()}, CV_32SC2, {});
        list.copyTo(output.view());
        output.commit();
    } else {
        std::vector<Point> points(list.count());
        const device::DeviceList::Entry* const entries = list.entries();
        std::transform(entries, entries + list.count(), points.begin(), DeviceMaxima::pointOf);
        returnPoints(points, corners);
    }
}

template <typename Score>
bool survives(const Mat& scores, Point at, Ties ties)
{
    Score around[3][3] = {};
    for (int y = std::max(at.y - 1, 0); y <= std::min(at.y + 1, scores.rows - 1); ++y)
        for (int x = std::max(at.x - 1, 0); x <= std::min(at.x + 1, scores.cols - 1); ++x)
            around[y - at.y + 1][x - at.x + 1] = scores.ptr<Score>(y)[x];
    bool result = false;
    detectors::withTies(ties, [&](auto rule) {
        result = detectors::isMaximum<rule>(&around[0][1], &around[1][1], &around[2][1]);
    });
    return result;
}

std::vector<Point> suppressOnCpu(const Mat& scores, const Input* candidates, Ties ties)
{
    std::vector<Point> survivors;
    if (!candidates) {
        for (const detectors::Maximum& maximum : detectors::maximaOnCpu(scores, ties))
            survivors.push_back(maximum.at);
        return survivors;
    }
    detectors::withScoreDepth(scores.depth(), [&](auto score) {
        for (const Point& at : checkedPoints(*candidates, scores.size()))
            if (survives<decltype(score)>(scores, at, ties))
                survivors.push_back(at);
    });
    return survivors;
}

} // namespace

void fastNMS(InputArray scores, OutputArray corners, InputArray candidates, Ties ties)
{
    CV_TRACE_FUNCTION();
    Call call(FUNCTION);
    detectors::checkDetectorImage(FUNCTION, "scores", scores, {CV_8U, CV_16U, CV_32S, CV_32F});
    checkPointDestination(FUNCTION, corners, {CV_32SC2});
    checkRange(FUNCTION, "ties", ties, TIES_DROP, TIES_FIRST);
    const Input source(scores);
    const Input list(candidates);
    checkPoints(FUNCTION, "candidates", list, CV_32S);
    const Input* const given = isOmitted(candidates) ? nullptr : &list;
    call.dispatch(
        scores.isUMat() || corners.isUMat(),
        [&] { suppressOnDevice(source, given, ties, corners); },
        [&] {
            const std::vector<Point> survivors = suppressOnCpu(source.host(), given, ties);
            returnPoints(survivors, corners);
        });
}

} // namespace cv::oclfeat
