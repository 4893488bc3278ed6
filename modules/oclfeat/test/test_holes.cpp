// SPDX-License-Identifier: Apache-2.0
// Float images with NaNs, infinities and huge values, as depth maps have.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

TEST(Oclfeat_Comparison, ANanIsMetOnlyByANan)
{
    const auto agree = [](float expected, float actual) -> bool {
        return within(1, Mat_<float>(1, 1, expected), Mat_<float>(1, 1, actual));
    };
    EXPECT_TRUE(agree(NAN, NAN));
    EXPECT_TRUE(agree(INFINITY, INFINITY));
    EXPECT_FALSE(agree(NAN, 0));
    EXPECT_FALSE(agree(0, NAN));
    EXPECT_FALSE(agree(INFINITY, -INFINITY));
}

using NotANumber = TestWithParam<Variant>;

TEST_P(NotANumber, ReachesOnlyItsWindows)
{
    for (int n = 0; n < 6 && !HasFailure(); ++n) {
        Trial trial(GetParam(), Layout::random(rng, {150, 70}));
        SCOPED_TRACE(trial);
        const Mat_<float> values = trial.parent(trial.layout.roi).reshape(1);
        for (const Point at : {Point(0, 0), Point{rng.uniform(40, 110), rng.uniform(20, 50)}})
            values.row(at.y).col(at.x).setTo(NAN);
        const reference::Answer answer = trial.answer();
        for (const Memory memory : pathsAtHand()) {
            const Mat result = trial.run(memory, memory);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(meets(answer, result)) << memory;
            EXPECT_FALSE(checkRange(result)) << "the NaN vanished";
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, NotANumber,
                        Values(variantOfFamily("denseSmall"), variantOfFamily("denseMedium"),
                               variantOfFamily("separableLarge"), twoPassVariant(),
                               gaussianVariant(CV_32FC4, 3), energyVariant(CV_32FC3),
                               laplacianVariant(CV_32FC1, CV_32F, 1),
                               laplacianVariant(CV_32FC1, CV_32F, 3),
                               sobelVariant(CV_32FC1, CV_32F, 5),
                               sobelVariant(CV_32FC1, CV_32F, 19), pyrDownVariant(CV_32FC1),
                               minEigenVariant(CV_32FC1, 3, 3), minEigenVariant(CV_32FC1, 1, 1),
                               harrisVariant(CV_32FC1, 4, 5), harrisVariant(CV_32FC1, 12, 3),
                               gradientsVariant(CV_32FC1, {4, 3})),
                        NameOfParam());

TEST(Oclfeat_Holes, OneNanReachesFiveResultsOfALaplacian)
{
    Mat image = Mat::ones(5, 5, CV_32FC1);
    image.at<float>(2, 2) = NAN;
    const auto isNan = [](float value) { return std::isnan(value); };
    for (const Memory memory : pathsAtHand()) {
        const Mat_<float> result = resultOf(make::laplacian(CV_32FC1, -1, 1), image, memory);
        EXPECT_EQ(5, std::count_if(result.begin(), result.end(), isNan));
        const Operation scaledByZero = make::laplacian(CV_32FC1, -1, 1, 0, 7);
        EXPECT_TRUE(sameBits(Mat(5, 5, CV_32FC1, 7.0), resultOf(scaledByZero, image, memory)));
    }
}

//! A ring, so that most of its weights are 0, with both signs.
Mat ringKernel(int side)
{
    Mat kernel = noise(rng, {side, side}, CV_32FC1) / 256;
    Mat ring = Mat::zeros(side, side, CV_8UC1);
    circle(ring, {side / 2, side / 2}, side / 3, 255, side / 4 + 1);
    kernel.setTo(0, ring == 0);
    return kernel;
}

//! The side of the kernel. The largest goes through Fourier transforms on the CPU.
using Holes = TestWithParam<int>;

TEST_P(Holes, LeaveEveryOtherResultAsItWas)
{
    const Operation op = make::convolve(CV_32FC1, -1, ringKernel(GetParam()));
    const Mat clean = noise(rng, {300, 130}, CV_32FC1);
    Mat_<float> image = clean.clone();
    image(20, 20) = image(129, 299) = NAN;
    image(100, 40) = image(101, 43) = INFINITY;
    image(98, 44) = image(10, 200) = -INFINITY;
    const reference::Answer answer = op.define({image});
    for (const Memory memory : pathsAtHand()) {
        const bool suitsDevice = memory == Memory::Device && GetParam() < 64;
        const ShapeScope shape("denseMedium", {4, 4, 16, 4, oclfeat::TILE_STAGED});
        const Mat result = op.resultIn(memory, Placed(image, memory).array());
        EXPECT_TRUE(suitsDevice ? ranOnDevice() : ranOnCpu());
        EXPECT_TRUE(meets(answer, result));

        if (!suitsDevice)
            continue;
        Mat expected = result.clone();
        resultOf(op, clean, memory).copyTo(expected, cv::abs(answer.value) <= FLT_MAX);
        EXPECT_TRUE(sameBits(expected, result));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Holes, Values(7, 65));

TEST(Oclfeat_Holes, AHugeValueSwampsOnlyItsWindows)
{
    const Operation op = make::convolve(CV_32FC1, -1, ringKernel(65));
    Mat_<float> image = noise(rng, {200, 150}, CV_32FC1);
    const double ordinaryBound = op.define({image}).bound;
    image(40, 40) = 1e30F;
    const reference::Answer answer = op.define({image});
    Mat result = resultOf(op, image, Memory::Host);
    EXPECT_TRUE(meets(answer, result));
    const Mat isSwamped = cv::abs(answer.value) > 1e10;
    EXPECT_TRUE(within(ordinaryBound, answer.value.clone().setTo(0, isSwamped),
                       result.setTo(0, isSwamped)));
}

} // namespace
} // namespace opencv_test
