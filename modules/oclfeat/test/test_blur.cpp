// SPDX-License-Identifier: Apache-2.0
// GaussianBlur against OpenCV's.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! The type and the kernel's size.
using Blur = TestWithParam<tuple<perf::MatType, Size>>;

TEST_P(Blur, IsTheCropOfOpenCVsResult)
{
    const int type = get<0>(GetParam());
    const Size ksize = get<1>(GetParam());
    const int depth = CV_MAT_DEPTH(type);
    for (int n = 0; hasCase(n, 24); ++n) {
        const Layout layout = Layout::random(rng, caseSize(rng, n));
        const Mat parent = noise(rng, layout.parent, type);
        const double sigmaX = pick(rng, {0.0, 0.1, rng.uniform(0.3, 1.0 + ksize.width), 1e9});
        const double sigmaY = oneIn(rng, 2) ? 0 : rng.uniform(0.3, 1.0 + ksize.height);
        const int border = randomBorder(rng);
        SCOPED_TRACE(text(layout, ", sigmas ", sigmaX, " and ", sigmaY, ", border ", border));

        // The border comes first, because OpenCV's blur does not take each at every size.
        const bool isIsolated = (border & BORDER_ISOLATED) != 0;
        const Point reach(ksize.width / 2, ksize.height / 2);
        Mat extended;
        cv::copyMakeBorder(isIsolated ? parent(layout.roi) : parent, extended, reach.y, reach.y,
                           reach.x, reach.x, border | BORDER_ISOLATED);
        Mat whole;
        cv::GaussianBlur(extended, whole, ksize, sigmaX, sigmaY, BORDER_CONSTANT);
        const Mat expected =
            whole(Rect(reach + (isIsolated ? Point() : layout.roi.tl()), layout.roi.size()));
        for (const Memory memory : pathsAtHand()) {
            Placed src(parent, layout.roi, memory);
            Placed apart(Mat(), memory);
            Placed& dst = oneIn(rng, 3) ? src : apart;
            oclfeat::GaussianBlur(src.array(), dst.array(), ksize, sigmaX, sigmaY, border);
            EXPECT_TRUE(ksize.width > 63 ? ranOnCpu() : ranIn(memory));
            EXPECT_EQ(type, dst.array().type());
            const double tolerance = depth == CV_8U ? 0 : depth == CV_32F ? 256e-5 : 1;
            EXPECT_TRUE(within(tolerance, expected, dst.pixels())) << memory;
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Blur,
                        Values(make_tuple(CV_8UC1, Size(3, 3)), make_tuple(CV_8UC1, Size(7, 7)),
                               make_tuple(CV_8UC3, Size(5, 5)), make_tuple(CV_8UC1, Size(1, 9)),
                               make_tuple(CV_8UC1, Size(23, 19)), make_tuple(CV_8UC2, Size(65, 3)),
                               make_tuple(CV_16UC1, Size(7, 7)), make_tuple(CV_16SC1, Size(3, 3)),
                               make_tuple(CV_32FC1, Size(7, 7))));

TEST(Oclfeat_Blur, TakesItsSizeFromSigma)
{
    const Mat image = anyFrame();
    for (const auto& [ksize, sigma] : {std::pair(Size(), 1.0), {Size(), 1.08}, {Size(7, 0), 0.92}})
        expectStockBits(make::gaussianBlur(CV_8UC1, ksize, sigma), image);
    const Mat_<float> floats = image;
    Mat expected;
    Mat result;
    cv::GaussianBlur(floats, expected, {}, 2.3, 0.7);
    oclfeat::GaussianBlur(floats, result, {}, 2.3, 0.7);
    EXPECT_TRUE(within(255e-5, expected, result));
}

} // namespace
} // namespace opencv_test
