// SPDX-License-Identifier: Apache-2.0
#include "perf_precomp.hpp"

namespace opencv_test {
namespace {

int thresholdFor(int type)
{
    return type == CV_16UC1 ? 20 * 257 : 20;
}

using Fast = PathPerfTest<perf::MatType>;

PERF_TEST_P(Fast, fastScore, pathsAndSizes(Values(CV_8UC1, CV_16UC1)))
{
    const int type = get<2>(GetParam());
    timeCalls(scene(size(), type),
              [&](auto& src, auto& dst) { oclfeat::fastScore(src, dst, thresholdFor(type)); });
}

PERF_TEST_P(Fast, fastNMS, pathsAndSizes(Values(CV_8UC1, CV_16UC1)))
{
    const int type = get<2>(GetParam());
    Mat scores;
    oclfeat::fastScore(scene(size(), type), scores, thresholdFor(type));
    ASSERT_GT(countNonZero(scores), 0);
    timeCalls(scores, [](auto& src, auto& dst) { oclfeat::fastNMS(src, dst); });
}

PERF_TEST_P(Fast, FAST, pathsAndSizes(Values(CV_8UC1, CV_16UC1)))
{
    const int type = get<2>(GetParam());
    std::vector<KeyPoint> keypoints;
    timeCalls(scene(size(), type),
              [&](auto& src, auto& /*dst*/) { oclfeat::FAST(src, keypoints, thresholdFor(type)); });
    EXPECT_FALSE(keypoints.empty());
}

using GoodFeatures = PathPerfTest<int, bool>;

PERF_TEST_P(GoodFeatures, goodFeaturesToTrack, pathsAndSizes(Values(150, 1000), testing::Bool()))
{
    const int count = get<2>(GetParam());
    const bool harris = get<3>(GetParam());
    std::vector<Point2f> corners;
    timeCalls(scene(size(), CV_8UC1), [&](auto& src, auto& /*dst*/) {
        oclfeat::goodFeaturesToTrack(src, corners, count, 0.01, 10, noArray(), 3, harris);
    });
    EXPECT_FALSE(corners.empty());
}

using Grid = PathPerfTest<int, double>;

Ptr<oclfeat::GridDetector> gridDetector(int levels, double scaleFactor)
{
    oclfeat::GridDetector::Params params;
    params.levels = levels;
    params.scaleFactor = scaleFactor;
    return oclfeat::GridDetector::create(params);
}

PERF_TEST_P(Grid, detect, pathsAndSizes(Values(4, 8), Values(2.0, 1.2)))
{
    const auto detector = gridDetector(get<2>(GetParam()), get<3>(GetParam()));
    std::vector<KeyPoint> keypoints;
    timeCalls(scene(size(), CV_8UC1),
              [&](auto& src, auto& /*dst*/) { detector->detect(src, keypoints); });
    EXPECT_FALSE(keypoints.empty());
}

PERF_TEST_P(Grid, detectStereo, pathsAndSizes(Values(4), Values(2.0)))
{
    const auto detector = gridDetector(get<2>(GetParam()), get<3>(GetParam()));
    std::vector<std::vector<KeyPoint>> keypoints;
    timeCalls(scene(size(), CV_8UC1), [&](auto& src, auto& /*dst*/) {
        detector->detect(std::vector{src, src}, keypoints);
    });
    EXPECT_EQ(2U, keypoints.size());
}

PERF_TEST_P(Grid, replenish, pathsAndSizes(Values(1, 4), Values(2.0)))
{
    const auto detector = gridDetector(get<2>(GetParam()), get<3>(GetParam()));
    const Mat image = scene(size(), CV_8UC1);
    std::vector<KeyPoint> keypoints;
    detector->detect(image, keypoints);
    keypoints.resize(keypoints.size() / 2);
    std::vector<Point2f> tracked;
    KeyPoint::convert(keypoints, tracked);
    timeCalls(image,
              [&](auto& src, auto& /*dst*/) { detector->replenish(src, tracked, keypoints); });
    EXPECT_FALSE(keypoints.empty());
}

} // namespace
} // namespace opencv_test
