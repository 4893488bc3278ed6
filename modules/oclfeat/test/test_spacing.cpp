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

} // namespace
} // namespace opencv_test
