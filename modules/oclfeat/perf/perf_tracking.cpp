// SPDX-License-Identifier: Apache-2.0
#include "perf_precomp.hpp"

#ifdef HAVE_OPENCV_VIDEO
#include <opencv2/video/tracking.hpp>
#endif

namespace opencv_test {
namespace {

using Points = std::vector<Point2f>;

/// Two views of one scene, a few pixels apart, one above the other.
Mat twoViews(Size size)
{
    const Mat whole = scene(size + Size(3, 2), CV_8UC1);
    Mat views;
    vconcat(whole(Rect({}, size)), whole(Rect({3, 2}, size)), views);
    return views;
}

template <typename Image>
Image viewOf(const Image& views, int which)
{
    return views.rowRange(which * views.rows / 2, (which + 1) * views.rows / 2);
}

Points cornersOf(const Mat& image, int count)
{
    Points corners;
    oclfeat::goodFeaturesToTrack(image, corners, count, 0.001, 5);
    return corners;
}

using Histogram = PathPerfTest<>;

PERF_TEST_P(Histogram, equalizeHist, withStock())
{
    timeCalls(scene(size(), CV_8UC1), isStock() ? cv::equalizeHist : oclfeat::equalizeHist);
}

PERF_TEST_P(Histogram, CLAHE, withStock())
{
    const Ptr<CLAHE> clahe = isStock() ? cv::createCLAHE(3) : oclfeat::createCLAHE(3);
    timeCalls(scene(size(), CV_8UC1), [&](auto& src, auto& dst) { clahe->apply(src, dst); });
}

using PointCount = PathPerfTest<int>;

PERF_TEST_P(PointCount, cornerSubPix, withStock(Values(200)))
{
    const Mat image = scene(size(), CV_8UC1);
    const Points corners = cornersOf(image, get<2>(GetParam()));
    const auto refine = isStock() ? cv::cornerSubPix : oclfeat::cornerSubPix;
    Points refined;
    timeCalls(image, [&](auto& src, auto& /*dst*/) {
        refined = corners;
        refine(src, refined, {5, 5}, {-1, -1},
               {TermCriteria::COUNT + TermCriteria::EPS, 40, 0.001});
    });
    EXPECT_NE(corners, refined);
}

#ifdef HAVE_OPENCV_VIDEO
PERF_TEST_P(PointCount, calcOpticalFlowPyrLK, withStock(Values(200, 1000)))
{
    const Mat views = twoViews(size());
    const Points corners = cornersOf(viewOf(views, 0), get<2>(GetParam()));
    const auto flow = isStock() ? cv::calcOpticalFlowPyrLK : oclfeat::calcOpticalFlowPyrLK;
    const oclfeat::FeatureTracker::Params usual;
    Points ends;
    std::vector<uchar> status;
    timeCalls(views, [&](auto& src, auto& errors) {
        flow(viewOf(src, 0), viewOf(src, 1), corners, ends, status, errors, usual.winSize,
             usual.maxLevel, usual.criteria, 0, usual.minEigThreshold);
    });
    EXPECT_GT(countNonZero(status), 150);
}
#endif

/// Whether it is stereo, with CLAHE and refinement. oclfeat_benchmark has stock's steps beside it.
using Tracker = PathPerfTest<bool>;

PERF_TEST_P(Tracker, track, pathsAndSizes(testing::Bool()))
{
    const bool isStereo = get<2>(GetParam());
    oclfeat::FeatureTracker::Params params;
    params.equalization = isStereo ? oclfeat::EQUALIZE_CLAHE : oclfeat::EQUALIZE_NONE;
    params.subPixWindow = isStereo ? 5 : 0;
    const auto tracker = oclfeat::FeatureTracker::create(params);
    std::vector<oclfeat::Track> tracks;
    int which = 0;
    const bool hadOpenCL = cv::ocl::useOpenCL();
    timeCalls(twoViews(size()), [&](auto& src, auto& /*dst*/) {
        cv::ocl::setUseOpenCL(_InputArray(src).isUMat()); // On a GPU it would take a Mat too.
        which = 1 - which;
        if (isStereo)
            tracker->trackStereo(viewOf(src, which), viewOf(src, 1 - which), tracks);
        else
            tracker->track(viewOf(src, which), tracks);
    });
    cv::ocl::setUseOpenCL(hadOpenCL);
    ASSERT_EQ(200U, tracks.size());
    EXPECT_GT(tracks.front().age, 0);
}

} // namespace
} // namespace opencv_test
