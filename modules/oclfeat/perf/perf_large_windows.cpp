// SPDX-License-Identifier: Apache-2.0
// Kernels, blocks and radii so large that a plain loop over them would take seconds, on the CPU.
#include "perf_precomp.hpp"

namespace opencv_test {
namespace {

using oclfeat::GridDetector;

auto cpuAndStock()
{
    return Values(std::string("CPU"), std::string("StockCPU"));
}

Mat noise(Size size)
{
    Mat image(size, CV_8UC1);
    RNG(1).fill(image, RNG::UNIFORM, 0, 256);
    return image;
}

using LargeKernel = PathPerfTest<perf::MatType, int>;

PERF_TEST_P(LargeKernel, convolve,
            testing::Combine(cpuAndStock(), Values(perf::szQVGA, perf::sz1080p),
                             Values(CV_8UC1, CV_32FC1), Values(31, 101, 201)))
{
    const int side = get<3>(GetParam());
    Mat weights(side, side, CV_32F);
    RNG(1).fill(weights, RNG::UNIFORM, 0, 2.0 / (side * side));
    timeCalls(scene(size(), get<2>(GetParam())), [&](auto& src, auto& dst) {
        if (isStock())
            cv::filter2D(src, dst, -1, weights);
        else
            oclfeat::convolve(src, dst, -1, weights);
    });
}

using LargeBlock = PathPerfTest<int>;

// OpenCV has no grid, so its figure is that of the whole response.
PERF_TEST_P(LargeBlock, GridDetector,
            testing::Combine(cpuAndStock(), Values(Size(608, 342)), Values(63, 255)))
{
    GridDetector::Params params;
    params.response = oclfeat::RESPONSE_MIN_EIGEN;
    params.blockSize = get<2>(GetParam());
    const Ptr<GridDetector> detector = GridDetector::create(params);
    std::vector<KeyPoint> keypoints;
    timeCalls(noise(size()), [&](auto& src, auto& dst) {
        if (isStock())
            cv::cornerMinEigenVal(src, dst, params.blockSize);
        else
            detector->detect(src, keypoints);
    });
}

using LargeSigma = PathPerfTest<double>;

PERF_TEST_P(LargeSigma, laplacianOfGaussian,
            testing::Combine(Values(std::string("CPU")), Values(Size(2, 1)), Values(511.0)))
{
    timeCalls(noise(size()), [&](auto& src, auto& dst) {
        oclfeat::laplacianOfGaussian(src, dst, get<2>(GetParam()));
    });
}

using LargeRadius = PathPerfTest<int>;

// The tracks crowd into a tenth of the image.
PERF_TEST_P(LargeRadius, replenish,
            testing::Combine(Values(std::string("CPU")), Values(perf::sz1080p),
                             Values(10000, 100000, 1000000)))
{
    GridDetector::Params params;
    params.trackRadius = 300;
    const Ptr<GridDetector> detector = GridDetector::create(params);
    std::vector<Point2f> tracks(get<2>(GetParam()));
    RNG(1).fill(tracks, RNG::UNIFORM, Scalar(),
                Scalar(size().width, size().height) / std::sqrt(10));
    std::vector<KeyPoint> keypoints;
    timeCalls(noise(size()),
              [&](auto& src, auto& /*dst*/) { detector->replenish(src, tracks, keypoints); });
}

} // namespace
} // namespace opencv_test
