// SPDX-License-Identifier: Apache-2.0
// fastNMS.
#include "detectors/nms/nms.hpp"
#include "call/dispatch.hpp"
#include "call/offload.hpp"
#include "call/point_list.hpp"
#include "detectors/checks.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

constexpr const char* FUNCTION = "fastNMS";

/// Python has no noArray(): there, an omitted array is a Mat or UMat that was never given a shape.
bool isOmitted(InputArray array)
{
    return array.kind() == _InputArray::NONE ||
           ((array.isMat() || array.isUMat()) && array.empty() && array.dims() == 0);
}

} // namespace

std::vector<Point> detectors::checkedCandidates(const Input& candidates, Size size)
{
    std::vector<Point> points = pointsOf<int>(candidates);
    for (size_t i = 0; i < points.size(); ++i)
        OCLFEAT_REQUIRE(FUNCTION, Rect({}, size).contains(points[i]),
                        "candidates[%zu] is (%d, %d); keep it inside the %dx%d scores", i,
                        points[i].x, points[i].y, size.width, size.height);
    return points;
}

void fastNMS(InputArray scores, OutputArray corners, InputArray candidates, Ties ties)
{
    CV_TRACE_FUNCTION();
    Call call(FUNCTION);
    detectors::checkDetectorImage(FUNCTION, "scores", scores, {CV_8U, CV_16U, CV_32S, CV_32F});
    const ListOutput output(FUNCTION, "corners", corners, CV_32SC2);
    checkRange(FUNCTION, "ties", ties, TIES_DROP, TIES_FIRST);
    const Input source(scores);
    const Input list(candidates);
    checkPoints(FUNCTION, "candidates", list, CV_32S);
    const Input* const given = isOmitted(candidates) ? nullptr : &list;
    JobSize size{rates::SUPPRESSION, given ? countOf(list) : source.size().area()};
    size.isExact = source.depth() != CV_32F; // A device may take a denormal score for 0.
    size.addUpload(source);
    call.dispatch(
        scores.isUMat() || corners.isUMat(),
        [&] { detectors::suppressOnDevice(source, given, ties, output); },
        [&] {
            const std::vector<Point> survivors =
                detectors::suppressOnCpu(source.host(), given, ties);
            output.deliver(survivors);
        },
        &size);
}

} // namespace cv::oclfeat
