// SPDX-License-Identifier: Apache-2.0
// The operations that move points: Lucas-Kanade, cornerSubPix and the tracker.
#include "catalogue.hpp"

#ifdef HAVE_OPENCV_VIDEO
#include <opencv2/video/tracking.hpp>
#endif

namespace catalogue {

using namespace cv;

Points cornersOf(const Mat& image, int count)
{
    Points corners;
    oclfeat::goodFeaturesToTrack(image, corners, count, 0.001, 5);
    return corners;
}

TrackerParams trackerParams(const std::string& name)
{
    TrackerParams p;
    if (name == "trackerForward")
        p.backwardTolerance = -1;
    if (name == "trackerPlain" || name == "plainStereo") {
        p.normalize = p.anchor = false;
        p.maxDisparity = 0;
        p.maxLevel = 3;
        p.criteria.maxCount = 30;
    }
    p.rectified = name == "rectifiedStereo";
    if (name == "trackerStereo") {
        p.equalization = oclfeat::EQUALIZE_CLAHE;
        p.subPixWindow = 5;
    }
    return p;
}

namespace {

const char* kindOf(int flags)
{
    return (flags & oclfeat::FLOW_NORMALIZED) != 0 ? "Normalized" : "";
}

Operation tracking(const std::string& name, Second second)
{
    Operation op;
    op.name = name;
    op.second = second;
    op.exactness = Exactness::ourPaths;
    return op;
}

} // namespace

Operation make::flow(int count, const FlowParams& p)
{
    Operation op = tracking(text("flow", kindOf(p.flags), count), Second::nextFrame);
    op.prepare = [=](Inputs& in, RNG&) { in.points = cornersOf(in.src, count); };
    const auto calling = [p](auto function) -> Function {
        return [p, function](const Arguments& a) {
            function(a.src, a.second, a.points, a.state.points, a.state.status,
                     p.wantsErrors ? _OutputArray(a.state.errors) : _OutputArray(), p.window,
                     p.maxLevel, p.criteria, p.flags, p.minEig);
        };
    };
    op.ours = calling(oclfeat::calcOpticalFlowPyrLK);
#ifdef HAVE_OPENCV_VIDEO
    op.stock = calling(calcOpticalFlowPyrLK); // It ignores FLOW_NORMALIZED.
#endif
    return op;
}

Operation make::subPixel(int count, Size half, TermCriteria criteria)
{
    Operation op = tracking(text("subPix", count), Second::none);
    op.prepare = [=](Inputs& in, RNG&) { in.points = cornersOf(in.src, count); };
    const auto calling = [=](auto function) -> Function {
        return [=](const Arguments& a) {
            a.state.points = a.points;
            function(a.src, a.state.points, half, {-1, -1}, criteria);
        };
    };
    op.ours = calling(oclfeat::cornerSubPix);
    op.stock = calling(cornerSubPix);
    op.stockOnDevice = StockOnDevice::absent;
    return op;
}

namespace {

//! One camera's tracker ignores the other view; a reader without a sequence alternates the two.
Operation tracker(const std::string& name, Second second = Second::otherView)
{
    Operation op = tracking(name, second);
    op.isTracker = true;
    op.stockOnDevice = StockOnDevice::absent;
    op.ours = [p = trackerParams(name), second](const Arguments& a) {
        auto& object = a.state.kept([&] { return oclfeat::FeatureTracker::create(p); });
        if (second == Second::rightCamera)
            object.trackStereo(a.src, a.second, a.state.tracks);
        else
            object.track(a.src, a.state.tracks);
    };
    return op;
}

void takeCornersAndCentre(Inputs& in, RNG&)
{
    const Point2f last(in.src.size() - Size(1, 1));
    in.points = {{0, 0}, last, last / 2, {last.x, 0.5F}, {-9, last.y + 9}};
}

//! The points find their way back from a wrong guess, in one image whose parent is not read.
Operation flowOntoItself(int flags)
{
    Operation op = tracking(text("flow", kindOf(flags), "OntoItself"), Second::none);
    op.prepare = takeCornersAndCentre;
    const FlowParams p{{10, 5}, 3, {TermCriteria::COUNT, 3, 0}, flags | oclfeat::FLOW_USE_INITIAL};
    op.ours = [flow = make::flow(0, p).ours](const Arguments& a) {
        a.state.points = a.points;
        for (Point2f& guess : a.state.points)
            guess += Point2f(0.7F, 0.4F);
        const auto withoutParent = [&](auto header) {
            header.flags &= ~Mat::SUBMATRIX_FLAG;
            flow({header, header, a.points, a.dst, a.state});
        };
        a.src.isUMat() ? withoutParent(a.src.getUMat()) : withoutParent(a.src.getMat());
    };
    return op;
}

void refineCorners(Inputs& in, RNG&)
{
    oclfeat::cornerSubPix(in.src, in.points, {5, 5}, {-1, -1}, {TermCriteria::COUNT, 20, 0});
}

} // namespace

void addPointOperations(Table& table)
{
    using make::flow;
    table.add("tracking",
              {tracker("tracker"), tracker("trackerForward"), tracker("trackerPlain"),
               tracker("trackerPair", Second::rightCamera),
               tracker("trackerStereo", Second::rightCamera), flow(200), flow(1000), flow(10000),
               flow(200, normalizedFlow()), flow(1000, normalizedFlow()),
               flow(10000, normalizedFlow()),
               make::subPixel(200, {5, 5}, {TermCriteria::COUNT + TermCriteria::EPS, 40, 0.001})});

    Operation subPixel = make::subPixel(5, {1, 1}, {TermCriteria::COUNT, 3, 0});
    subPixel.prepare = makeRoom;
    table.add("tests",
              {checked(flowOntoItself(0)), checked(flowOntoItself(oclfeat::FLOW_NORMALIZED)),
               checked(preparing(subPixel, "", takeCornersAndCentre))});

    for (const Size window : {Size(21, 21), {7, 15}, {31, 31}, {45, 45}})
        for (const FlowParams& p : {FlowParams{window}, normalizedFlow(window)})
            table.add("answers", {preparing(flow(500, p), text(window.width), refineCorners)});
    for (const char* name : {"plainStereo", "defaultStereo", "rectifiedStereo"})
        table.add("answers", {tracker(name, Second::rightCamera)});
}

} // namespace catalogue
