// SPDX-License-Identifier: Apache-2.0
// The very inputs on which other GPU implementations go wrong. Other files test each kind of fault
// at large.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

const Matx33f sharpen(0, -1, 0, -1, 5, -1, 0, -1, 0);

TEST(Oclfeat_KnownFault, FastHasNoCapAndOneAnswer)
{
    const Mat image = noise(rng, {640, 480}, CV_8UC1);
    for (const bool suppression : {true, false}) {
        KeyPoints expected;
        cv::FAST(image, expected, 20, suppression);
        ASSERT_GT(expected.size(), 25000U);
        for (int run = 0; run < 10; ++run) {
            ASSERT_TRUE(sameList(expected, fastOf(uploaded(image), 20, suppression))) << run;
            ASSERT_TRUE(ranOnDevice());
        }
    }
}

TEST(Oclfeat_KnownFault, GoodFeaturesHasNoCap)
{
    const Mat image = checkerboard({128, 128}, 3);
    const Points expected = definedFeatures(image, {});
    Points stock;
    cv::goodFeaturesToTrack(image, stock, 0, 0.01, 0);
    EXPECT_GE(expected.size(), stock.size());
    EXPECT_TRUE(sameList(expected, featuresOf(uploaded(image), {})));
    EXPECT_TRUE(ranOnDevice());
}

TEST(Oclfeat_KnownFault, PyrDownRoundsAsOnMat)
{
    requireDevice();
    for (const int border : {+BORDER_DEFAULT, BORDER_DEFAULT | BORDER_ISOLATED})
        expectStockBits(make::pyrDown(CV_8UC1, border), anyFrame());
}

TEST(Oclfeat_KnownFault, HarrisHasNoTileSeams)
{
    const UMat image = uploaded(noise(rng, {40, 40}, CV_8UC1));
    const Rect tile(10, 10, 20, 20);
    UMat whole;
    UMat part;
    oclfeat::cornerHarris(image, whole, 3, 3, 0.04);
    oclfeat::cornerHarris(image(tile), part, 3, 3, 0.04);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameBits(downloaded(whole)(tile), part));
}

TEST(Oclfeat_KnownFault, TheMaskIsNotShifted)
{
    const Mat image = noise(rng, {320, 240}, CV_8UC1);
    const Mat mask = discMask(rng, image.size());
    const Points corners = featuresOf(uploaded(image), {}, uploaded(mask));
    EXPECT_TRUE(ranOnDevice());
    EXPECT_GT(corners.size(), 1000U);
    for (const Point2f corner : corners)
        ASSERT_NE(0, mask.at<uchar>(corner)) << corner;
}

TEST(Oclfeat_KnownFault, FiltersInPlace)
{
    const Mat image = noise(rng, {300, 64}, CV_8UC1);
    Mat expected;
    cv::filter2D(image, expected, -1, sharpen);
    UMat inPlace = uploaded(image);
    oclfeat::convolve(inPlace, inPlace, -1, sharpen);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameBits(expected, inPlace));
}

TEST(Oclfeat_KnownFault, AMatRoiAtTheOriginKeepsItsParent)
{
    const Mat image = noise(rng, {64, 64}, CV_8UC1);
    Mat whole;
    cv::filter2D(image, whole, -1, sharpen);
    for (const Rect roi : {Rect(0, 0, 64, 20), Rect(0, 0, 30, 20)}) {
        UMat part;
        oclfeat::convolve(image(roi), part, -1, sharpen);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameBits(whole(roi), part)) << roi;
    }
}

TEST(Oclfeat_KnownFault, LaplacianFiveSurvivesTheCompiler)
{
    for (const Size size : {Size(752, 480), Size(752, 512)}) {
        const Mat image = noise(rng, size, CV_8UC1);
        Mat expected;
        cv::Laplacian(image, expected, CV_32F, 5);
        const Mat result = resultOf(make::laplacian(CV_8UC1, CV_32F, 5), image, Memory::Device);
        EXPECT_TRUE(within(0, expected, result)) << size;
    }
}

} // namespace
} // namespace opencv_test
