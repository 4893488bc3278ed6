// SPDX-License-Identifier: Apache-2.0
#include "perf_precomp.hpp"

namespace opencv_test {
namespace {

using Filter = PathPerfTest<perf::MatType, int>;

PERF_TEST_P(Filter, convolve,
            pathsAndSizes(Values(CV_8UC1, CV_8UC3, CV_32FC1), Values(3, 5, 9, 17)))
{
    const int side = get<3>(GetParam());
    Mat weights(side, side, CV_32F);
    RNG(1).fill(weights, RNG::UNIFORM, 0, 2.0 / (side * side));
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::convolve(src, dst, -1, weights); });
}

PERF_TEST_P(Filter, convolveSeparable, pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(9, 31)))
{
    const Mat taps = getGaussianKernel(get<3>(GetParam()), 0, CV_32F);
    const Mat weights = taps * taps.t();
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::convolve(src, dst, -1, weights); });
}

PERF_TEST_P(Filter, GaussianBlur, pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(3, 7)))
{
    const int side = get<3>(GetParam());
    timeCalls(scene(size(), get<2>(GetParam())), [&](auto& src, auto& dst) {
        oclfeat::GaussianBlur(src, dst, {side, side}, 0);
    });
}

PERF_TEST_P(Filter, Sobel, pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(3, 5)))
{
    const int ksize = get<3>(GetParam());
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::Sobel(src, dst, CV_32F, 1, 0, ksize); });
}

PERF_TEST_P(Filter, laplacian, pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(1, 3, 5)))
{
    const int ksize = get<3>(GetParam());
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::laplacian(src, dst, CV_32F, ksize); });
}

PERF_TEST_P(Filter, laplacianOfGaussian, pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(1, 2)))
{
    const double sigma = get<3>(GetParam());
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::laplacianOfGaussian(src, dst, sigma); });
}

using Energy = PathPerfTest<perf::MatType>;

PERF_TEST_P(Energy, laplacianEnergy, pathsAndSizes(Values(CV_8UC1, CV_8UC3, CV_8UC4)))
{
    timeCalls(scene(size(), get<2>(GetParam())),
              [](auto& src, auto& dst) { oclfeat::laplacianEnergy(src, dst); });
}

using Pyramid = PathPerfTest<perf::MatType>;

PERF_TEST_P(Pyramid, pyrDown, pathsAndSizes(Values(CV_8UC1, CV_8UC3, CV_16UC1, CV_32FC1)))
{
    timeCalls(scene(size(), get<2>(GetParam())),
              [](auto& src, auto& dst) { oclfeat::pyrDown(src, dst); });
}

PERF_TEST_P(Pyramid, pyrDownArmCompute, pathsAndSizes(Values(CV_8UC1)))
{
    timeCalls(scene(size(), get<2>(GetParam())), [](auto& src, auto& dst) {
        oclfeat::pyrDown(src, dst, Size(), BORDER_REPLICATE, oclfeat::PYR_ARM_COMPUTE);
    });
}

PERF_TEST_P(Pyramid, buildPyramid, pathsAndSizes(Values(CV_8UC1, CV_32FC1)))
{
    std::tuple<std::vector<Mat>, std::vector<UMat>> levels;
    timeCalls(scene(size(), get<2>(GetParam())), [&](auto& src, auto& /*dst*/) {
        using Image = std::decay_t<decltype(src)>;
        oclfeat::buildPyramid(src, std::get<std::vector<Image>>(levels), 4);
    });
}

} // namespace
} // namespace opencv_test
