// SPDX-License-Identifier: Apache-2.0
#include "perf_precomp.hpp"

namespace opencv_test {
namespace {

using CornerResponse = PathPerfTest<perf::MatType, int>;

PERF_TEST_P(CornerResponse, cornerHarris, pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(2, 3, 7)))
{
    const int block = get<3>(GetParam());
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::cornerHarris(src, dst, block, 3, 0.04); });
}

PERF_TEST_P(CornerResponse, cornerMinEigenVal,
            pathsAndSizes(Values(CV_8UC1, CV_32FC1), Values(3, 7)))
{
    const int block = get<3>(GetParam());
    timeCalls(scene(size(), get<2>(GetParam())),
              [&](auto& src, auto& dst) { oclfeat::cornerMinEigenVal(src, dst, block); });
}

PERF_TEST_P(CornerResponse, cornerHarrisFromGradients,
            pathsAndSizes(Values(CV_16SC1, CV_32FC1), Values(3, 7)))
{
    const Size block(get<3>(GetParam()), get<3>(GetParam()));
    Mat dx;
    Mat dy;
    Mat stacked;
    spatialGradient(scene(size(), CV_8UC1), dx, dy);
    vconcat(dx, dy, stacked);
    stacked.convertTo(stacked, get<2>(GetParam()));
    timeCalls(stacked, [&](auto& src, auto& dst) {
        oclfeat::cornerHarrisFromGradients(src.rowRange(0, dx.rows),
                                           src.rowRange(dx.rows, src.rows), dst, block, 0.04,
                                           Point(-1, -1), BORDER_DEFAULT | BORDER_ISOLATED);
    });
}

} // namespace
} // namespace opencv_test
