// SPDX-License-Identifier: Apache-2.0
// The distance rule of GridDetector's minDistance and of goodFeaturesToTrack.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! Each dot is one corner, and weaker than the one before.
Mat fadingDots(Size size, std::initializer_list<Point> places)
{
    Mat image = Mat::zeros(size, CV_8UC1);
    uchar level = 250;
    for (const Point place : places)
        image.at<uchar>(place) = level -= 10;
    return image;
}

//! Draws dots along a line, each stronger than the next. Their fates then form a chain.
void drawRamp(Mat& image, Point first, Point step, int dots)
{
    for (int n = 0; n < dots && Rect({}, image.size()).contains(first + n * step); ++n)
        image.at<uchar>(first + n * step) = saturate_cast<uchar>(250 - n);
}

//! Both detectors, on both paths, find just these.
void expectSpaced(const Mat& image, float distance, const Points& expected)
{
    GridParams p;
    p.perCell = 100;
    p.minDistance = distance;
    for (const Memory memory : pathsAtHand()) {
        SCOPED_TRACE(text(memory, ", minDistance ", distance));
        Placed src(image, memory);
        Points points;
        KeyPoint::convert(gridOf(src.array(), p), points);
        EXPECT_TRUE(ranIn(memory));
        EXPECT_TRUE(sameList(expected, points));
        EXPECT_TRUE(sameList(expected, featuresOf(src.array(), {0, 0.01, distance})));
        EXPECT_TRUE(ranIn(memory));
    }
}

TEST(Oclfeat_Spacing, APointAtTheVeryDistanceIsKept)
{
    const Mat image = fadingDots({60, 60}, {{20, 20}, {26, 28}});
    expectSpaced(image, 10, {{20, 20}, {26, 28}});
    expectSpaced(image, std::nextafter(10.F, 11.F), {{20, 20}});
}

TEST(Oclfeat_Spacing, APointThatIsPassedOverHindersNoOther)
{
    expectSpaced(fadingDots({70, 30}, {{10, 10}, {18, 10}, {26, 10}, {34, 10}}), 10,
                 {{10, 10}, {26, 10}});
}

// 20001^2 - 1 = 20000^2 + 200^2, and floats cannot tell the two squares apart.
TEST(Oclfeat_Spacing, IsExactWhereFloatsAreNot)
{
    expectSpaced(fadingDots({20030, 220}, {{10, 10}, {20010, 210}}), 20001, {{10, 10}});
    expectSpaced(fadingDots({20030, 220}, {{10, 10}, {20011, 10}}), 20001, {{10, 10}, {20011, 10}});
}

// Positions on the upper levels have fractions. Each limit is one float from a real distance.
TEST(Oclfeat_Spacing, IsExactBetweenLevels)
{
    const Mat image = scene(rng, {120, 90});
    GridParams p = withLevels(4);
    p.scaleFactor = 1.2;
    p.gridPerLevel = true;
    const KeyPoints all = gridOf(image, p);
    ASSERT_GT(all.size(), 12U);
    for (size_t other = 1; other <= 12; ++other) {
        const auto distance =
            static_cast<float>(cv::norm(Point2d(all[0].pt) - Point2d(all[other].pt)));
        for (const float towards : {0.F, distance, 1000.F}) {
            p.minDistance = std::nextafter(distance, towards);
            expectGrid(image, p);
        }
    }
}

TEST(Oclfeat_Spacing, ComesBeforeTheCutToMaxFeatures)
{
    const Mat image = anyFrame();
    GridParams p = withLevels(1, {divUp(image.cols, 5), divUp(image.rows, 5)});
    p.perCell = 9;
    p.minDistance = 10;
    KeyPoints spaced = gridOf(uploaded(image), p);
    ASSERT_GT(spaced.size(), 40U);
    for (size_t i = 0; i < spaced.size(); ++i)
        for (size_t j = 0; j < i; ++j)
            ASSERT_GE(cv::norm(spaced[i].pt - spaced[j].pt), 10);
    p.maxFeatures = 40;
    spaced.resize(40);
    EXPECT_TRUE(sameList(spaced, gridOf(uploaded(image), p)));
    expectGrid(image, p, randomTracks(rng, image.size(), 100));
}

TEST(Oclfeat_Spacing, GoodFeaturesInTheDevicesOtherForm)
{
    const ShapeScope form = listForm(otherTileStyle());
    const Mat image = noise(rng, {640, 480}, CV_8UC1);
    for (const FeatureParams& p :
         {FeatureParams{0, 0.001, 0}, {0, 0.001, 4}, {300, 0.01, 25}, {5, 0.01, 1}})
        expectFeatures(image, p);
}

using GoodFeaturesApart = ListFormTest;

// A GPU decides tiles. Chains end within a tile's halo, within a wider one, or beyond all of them.
TEST_P(GoodFeaturesApart, InChainsOfAnyLength)
{
    for (const int dots : {3, 6, 9, 14, 20, 30, 100}) {
        Mat image = Mat::zeros(230, 610, CV_8UC1);
        for (int chain = 0; chain < 8; ++chain) {
            const Point step = pick<Point>(rng, {{9, 0}, {0, 9}, {7, 7}, {6, -7}, {5, 0}});
            drawRamp(image, randomPoint(rng, image.size()), step * pick(rng, {-1, 1}), dots);
        }
        expectFeatures(image, {0, 0.01, 10});
        expectFeatures(image, {dots, 0.01, 10});
    }
}

TEST_P(GoodFeaturesApart, BesideAPlateau)
{
    Mat image = scene(rng, {200, 150});
    for (const int side : {12, 30, 90}) {
        // Every block holds the same gradients, so each pixel is a peak.
        const Mat plateau =
            repeat(Mat_<uchar>({3, 3}, {255, 0, 0, 0, 0, 0, 0, 0, 0}), side / 3, side / 3);
        plateau.copyTo(image(Rect({35, 40}, plateau.size())));
        for (const double distance : {1.5, 10.0, 1e9})
            expectFeatures(image, {0, 0.001, distance});
    }
}

TEST_P(GoodFeaturesApart, InRandomImages)
{
    for (int trial = 0; trial < 20 && !HasFailure(); ++trial) {
        const Size size(rng.uniform(3, 300), rng.uniform(3, 200));
        const Mat image = oneIn(rng, 2) ? scene(rng, size) : noise(rng, size, CV_8UC1);
        expectFeatures(image, {pick(rng, {0, 10, 300}), 0.001, rng.uniform(1.0, 20.0)},
                       oneIn(rng, 3) ? discMask(rng, size) : Mat());
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, GoodFeaturesApart, ValuesIn(bothForms));

} // namespace
} // namespace opencv_test
