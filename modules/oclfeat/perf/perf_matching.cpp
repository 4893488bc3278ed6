// SPDX-License-Identifier: Apache-2.0
#include "perf_precomp.hpp"

namespace opencv_test {
namespace {

using testing::Values;

//! The number of features.
using Orb = PathPerfTest<int>;

PERF_TEST_P(Orb, detectAndCompute, withStock(Values(1000, 5000)))
{
    const int features = get<2>(GetParam());
    const Ptr<cv::ORB> orb =
        isStock() ? cv::ORB::create(features) : Ptr<cv::ORB>(oclfeat::ORB::create(features));
    std::vector<KeyPoint> keypoints;
    timeCalls(scene(size(), CV_8UC1),
              [&](auto& src, auto& dst) { orb->detectAndCompute(src, noArray(), keypoints, dst); });
    EXPECT_FALSE(keypoints.empty());
}

using GridDescriptors = PathPerfTest<int>;

PERF_TEST_P(GridDescriptors, detectAndCompute, pathsAndSizes(Values(1000)))
{
    oclfeat::GridDetector::Params params;
    params.levels = 8;
    params.scaleFactor = 1.2;
    params.gridPerLevel = true;
    params.perCell = 4;
    params.maxFeatures = get<2>(GetParam());
    params.levelQuotas = true;
    const auto detector = oclfeat::GridDetector::create(params);
    std::vector<KeyPoint> keypoints;
    timeCalls(scene(size(), CV_8UC1), [&](auto& src, auto& dst) {
        detector->detectAndCompute(src, noArray(), keypoints, dst);
    });
    EXPECT_FALSE(keypoints.empty());
}

//! The size is that of the descriptors, which are matched with themselves. Then comes crossCheck.
using Hamming = PathPerfTest<bool>;

PERF_TEST_P(
    Hamming, knnMatch,
    testing::Combine(testing::ValuesIn(std::vector<std::string>{"OpenCL", "CPU", "StockCPU"}),
                     Values(Size(32, 1000), Size(32, 5000), Size(61, 1000)), testing::Bool()))
{
    const bool crossCheck = get<2>(GetParam());
    const Ptr<cv::BFMatcher> matcher =
        isStock() ? cv::BFMatcher::create(NORM_HAMMING, crossCheck)
                  : Ptr<cv::BFMatcher>(oclfeat::BFMatcher::create(NORM_HAMMING, crossCheck));
    Mat descriptors(size(), CV_8UC1);
    RNG(1).fill(descriptors, RNG::UNIFORM, 0, 256);
    std::vector<std::vector<DMatch>> matches;
    timeCalls(descriptors, [&](auto& src, auto& /*dst*/) {
        matches.clear();
        matcher->knnMatch(src, src, matches, crossCheck ? 1 : 2);
    });
    EXPECT_EQ(descriptors.rows, static_cast<int>(matches.size()));
}

} // namespace
} // namespace opencv_test
