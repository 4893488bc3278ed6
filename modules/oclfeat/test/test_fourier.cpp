// SPDX-License-Identifier: Apache-2.0
// Dense kernels that are large enough to go through Fourier transforms on the CPU.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! The image's size and the kernel's. Together the cases have one tile, an odd and an even number
//! of them, and transforms whose sides are odd and even powers of two.
using Fourier = TestWithParam<std::pair<Size, Size>>;

TEST_P(Fourier, MeetsTheDefinition)
{
    const auto [size, window] = GetParam();
    const Mat kernel = noise(rng, window, CV_32FC1) / (20.0 * window.area());
    for (const auto& [type, ddepth] :
         {std::pair(CV_8UC1, CV_16S), {CV_8UC2, CV_8U}, {CV_8UC1, CV_32F}, {CV_32FC1, CV_32F}}) {
        const int border = pick(rng, {BORDER_CONSTANT, BORDER_REFLECT});
        const Operation op =
            make::convolve(type, ddepth, kernel, randomPoint(rng, window), 100, border);
        const Mat image = noise(rng, size, type);
        EXPECT_TRUE(meets(op.define({image}), resultOf(op, image, Memory::Host))) << op;
    }
}

TEST_P(Fourier, KeepsWholeSumsExact)
{
    const auto [size, window] = GetParam();
    const Operation op = make::convolve(CV_8UC1, CV_64F, noise(rng, window, CV_16SC1));
    const Mat image = noise(rng, size, CV_8UC1);
    EXPECT_TRUE(within(0, op.define({image}).value, resultOf(op, image, Memory::Host)));
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Fourier,
                        Values(std::pair(Size(40, 33), Size(25, 32)),
                               std::pair(Size(300, 41), Size(21, 21)),
                               std::pair(Size(131, 190), Size(31, 14)),
                               std::pair(Size(700, 13), Size(150, 4)),
                               std::pair(Size(13, 700), Size(4, 150))));

TEST(Oclfeat_Fourier, WholeSumsAreExactAtEveryDepthAndUpTo2To53)
{
    const auto uniform = [](Size size, int bits) {
        Mat values(size, CV_32SC1);
        rng.fill(values, RNG::UNIFORM, Scalar(1 << (bits - 1)), Scalar(1 << bits));
        return values;
    };
    for (const auto& [depth, bits] : {std::pair(CV_8S, 7), {CV_16U, 16}, {CV_32S, 24}}) {
        for (const int sumBits : {45, 53}) {
            // 31x31 weights add under 10 bits.
            Mat image;
            Mat kernel;
            uniform({150, 130}, bits).convertTo(image, depth);
            uniform({31, 31}, 10).convertTo(kernel, CV_64F, std::ldexp(1, sumBits - bits - 20), -1);
            const Operation op = make::convolve(depth, CV_64F, kernel);
            EXPECT_TRUE(within(0, op.define({image}).value, resultOf(op, image, Memory::Host)))
                << depthToString(depth) << " with sums of " << sumBits << " bits";
        }
    }
}

TEST(Oclfeat_Fourier, LargeWeightsOfBytesStillCancel)
{
    Mat_<double> kernel(noise(rng, {31, 31}, CV_32FC1) * 1000);
    kernel(15, 15) += 0.5 - sum(kernel)[0];
    const Mat result = resultOf(make::convolve(CV_8UC1, -1, kernel),
                                Mat(90, 120, CV_8UC1, Scalar(200)), Memory::Host);
    EXPECT_TRUE(within(1, Mat(result.size(), CV_8UC1, Scalar(100)), result));
}

} // namespace
} // namespace opencv_test
