// SPDX-License-Identifier: Apache-2.0
// Small filters from bytes to bytes: weights in fixed point, and the kernel that packs them.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! A shape with which NVIDIA's GPUs and every CPU device multiply packed bytes.
ShapeScope packedShape()
{
    return {"denseBytes", {4, 2, 16, 4, oclfeat::TILE_REGISTERS}};
}

//! Noise, or pixels of 0 and 255, which give the largest sums.
Mat bytesFor(const Layout& layout, int channels)
{
    const Mat image = noise(rng, layout.parent, CV_8UC(channels));
    if (oneIn(rng, 2))
        cv::threshold(image, image, rng.uniform(0, 128), 255, THRESH_BINARY);
    return image;
}

//! Whole weights up to the largest that fit, or fractional ones that fixed point can hold.
Mat weightsOf(Size size)
{
    Mat weights(size, CV_32F);
    if (oneIn(rng, 2)) {
        rng.fill(weights, RNG::UNIFORM, -0.3 / size.area(), 1.5 / size.area());
    } else {
        Mat whole(size, CV_32S);
        const int most = pick(rng, {3, 32767 / size.area()});
        rng.fill(whole, RNG::UNIFORM, -most, most + 1);
        whole.convertTo(weights, CV_32F, pick(rng, {1.0, 0.5, 0x1p-14}));
    }
    return weights;
}

//! The channels and the kernel's size.
using ByteFilter = TestWithParam<tuple<int, Size>>;

TEST_P(ByteFilter, HasTheSameBitsOnBothPaths)
{
    const auto [channels, ksize] = GetParam();
    const ShapeScope shape = packedShape();
    for (int n = 0; hasCase(n, 24); ++n) {
        const Layout layout = Layout::random(rng, caseSize(rng, n));
        const Mat parent = bytesFor(layout, channels);
        const Operation op =
            make::convolve(parent.type(), -1, weightsOf(ksize),
                           {rng.uniform(0, ksize.width), rng.uniform(0, ksize.height)},
                           pick(rng, {0.0, 0.5, 100.3}), randomBorder(rng));
        SCOPED_TRACE(text(layout, ", ", op.arguments, ", ", op.weights));
        const Mat expected = op.resultIn(Memory::Host, parent(layout.roi), noArray());
        Placed src(parent, layout.roi, Memory::Device);
        EXPECT_TRUE(sameBits(expected, op.resultIn(Memory::Device, src.array(), noArray())));
        EXPECT_TRUE(ranOnDevice());
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, ByteFilter,
                        Values(make_tuple(1, Size(5, 5)), make_tuple(2, Size(4, 1)),
                               make_tuple(3, Size(5, 2)), make_tuple(4, Size(3, 3))));

using ByteBlur = ByteFilter;

TEST_P(ByteBlur, HasTheSameBitsOnBothPaths)
{
    const auto [channels, ksize] = GetParam();
    const ShapeScope shape = packedShape();
    for (int n = 0; hasCase(n, 24); ++n) {
        const Layout layout = Layout::random(rng, caseSize(rng, n));
        const Mat parent = bytesFor(layout, channels);
        const double sigmaX = rng.uniform(0.3, 3.0);
        const double sigmaY = rng.uniform(0.3, 3.0);
        const int border = randomBorder(rng);
        SCOPED_TRACE(text(layout, ", sigmas ", sigmaX, " and ", sigmaY, ", border ", border));
        Mat expected;
        UMat result;
        oclfeat::GaussianBlur(parent(layout.roi), expected, ksize, sigmaX, sigmaY, border);
        oclfeat::GaussianBlur(Placed(parent, layout.roi, Memory::Device).array(), result, ksize,
                              sigmaX, sigmaY, border);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameBits(expected, result));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, ByteBlur,
                        Values(make_tuple(1, Size(5, 7)), make_tuple(3, Size(7, 5)),
                               make_tuple(4, Size(3, 3))));

TEST(Oclfeat_FixedPoint, MovesNoSumByOverASixteenth)
{
    for (int n = 0; hasCase(n, 200); ++n) {
        Mat kernel(rng.uniform(1, 6), rng.uniform(1, 6), CV_64F);
        const double most = std::pow(2, rng.uniform(-6.0, 3.0));
        rng.fill(kernel, RNG::UNIFORM, -most, most);
        const Mat image = bytesFor(Layout::whole({40, 20}), 1);
        Mat exact;
        Mat result;
        cv::filter2D(Mat_<double>(image), exact, -1, kernel, {-1, -1}, 128);
        oclfeat::convolve(image, result, -1, kernel, {-1, -1}, 128);
        const Mat saturated = cv::min(cv::max(exact, 0), 255);
        EXPECT_LE(cv::norm(saturated, Mat_<double>(result), NORM_INF), 0.5 + 1.0 / 16) << kernel;
    }
}

// Rounding each weight by itself would darken these by 0.04, and so round some means down.
TEST(Oclfeat_FixedPoint, KeepsTheMeansOfASmoothImage)
{
    Mat image(40, 60, CV_8U);
    rng.fill(image, RNG::UNIFORM, 200, 256);
    Mat expected;
    Mat result;
    cv::blur(image, expected, {5, 5});
    oclfeat::convolve(image, result, -1, Mat(5, 5, CV_32F, Scalar(0.04)));
    EXPECT_TRUE(sameBits(expected, result));
}

} // namespace
} // namespace opencv_test
