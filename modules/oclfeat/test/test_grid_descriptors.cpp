// SPDX-License-Identifier: Apache-2.0
// GridDetector's descriptors, and its quotas for levels.
#include "test_precomp.hpp"

#include <set>

namespace opencv_test {
namespace {

Features defined(const Mat& image, const GridParams& p, const Mat& mask)
{
    const std::vector<Mat> levels = reference::gridLevels(image, p);
    Features features{definedGrid(image, p, {}, mask), {}};
    for (KeyPoint& k : features.keypoints) {
        const Point pixel = Point2d(k.pt) / std::pow(p.scaleFactor, k.octave);
        k.angle = reference::orbAngle(levels[k.octave], pixel);
        features.descriptors.push_back(reference::orbDescriptor(levels[k.octave], pixel, k.angle));
    }
    return features;
}

TEST(Oclfeat_GridDescriptors, MeetTheDefinition)
{
    size_t found = 0;
    for (int n = 0; hasCase(n, 30); ++n) {
        const ShapeScope form = listForm(pick(rng, {oclfeat::TILE_REGISTERS, oclfeat::TILE_LOOPS}));
        const Size size(rng.uniform(7, n % 2 == 0 ? 30 : 200), rng.uniform(7, 120));
        const Mat image = oneIn(rng, 2) ? noise(rng, size, CV_8UC1) : scene(rng, size);
        const Mat mask = oneIn(rng, 3) ? discMask(rng, size) : Mat();
        GridParams p = withLevels(rng.uniform(1, 6));
        p.scaleFactor = pick(rng, {2.0, 1.2, 1.5});
        p.gridPerLevel = oneIn(rng, 2);
        p.perCell = 3;
        p.maxFeatures = 40;
        p.levelQuotas = oneIn(rng, 2);
        SCOPED_TRACE(text(size, " ", describe(p)));
        const Features expected = defined(image, p, mask);
        found += expected.keypoints.size();
        const Ptr<GridDetector> detector = GridDetector::create(p);
        for (const Memory memory : pathsAtHand()) {
            Placed src = placedInNoise(rng, image, memory);
            const Memory to = pick(rng, {Memory::Host, memory});
            EXPECT_TRUE(sameFeatures(expected, featuresOf(*detector, src.array(), mask, to)));
            EXPECT_TRUE(ranIn(memory));
            KeyPoints plain;
            detector->detect(src.array(), plain, mask);
            EXPECT_TRUE(sameFeatures(expected, describedBy(*detector, src.array(), plain, to)));
            EXPECT_TRUE(ranIn(memory));
        }
    }
    EXPECT_GT(found, 300U);
}

TEST(Oclfeat_GridDescriptors, ComputeKeepsEveryKeypointInItsPlace)
{
    const Mat image = noise(rng, {40, 30}, CV_8UC1);
    const GridParams p = withLevels(5); // The last two are too small.
    const Ptr<GridDetector> detector = GridDetector::create(p);
    const std::vector<Mat> levels = reference::gridLevels(image, p);
    const KeyPoints given{
        {39.7F, 29, 7, 5, 0, 1, 9}, {NAN, 3, 7, 5},  {0, 0, 7, NAN}, {40, 3, 7, 5},
        {8, 8, 7, 5, 0, 4},         {1e20F, 1, 7, 5}};
    Features expected{given, Mat::zeros(6, 32, CV_8UC1)};
    for (KeyPoint& k : expected.keypoints)
        k.angle = -1;
    for (const auto& [i, pixel] : {std::pair(0, Point(20, 14)), {2, Point()}}) {
        KeyPoint& k = expected.keypoints[i];
        k.angle = reference::orbAngle(levels[k.octave], pixel);
        reference::orbDescriptor(levels[k.octave], pixel, k.angle)
            .copyTo(expected.descriptors.row(i));
    }
    expected.keypoints[1].pt.x = 0;
    for (const Memory memory : pathsAtHand()) {
        Features found = describedBy(*detector, Placed(image, memory).array(), given, memory);
        EXPECT_TRUE(ranIn(memory));
        EXPECT_TRUE(std::isnan(std::exchange(found.keypoints[1].pt.x, 0)));
        EXPECT_TRUE(sameFeatures(expected, found));
        std::vector<Mat> own;
        detector->getLevels(own);
        EXPECT_TRUE(sameBits(image, own.at(0)));
    }
    EXPECT_TRUE(sameBits(Mat::zeros(6, 32, CV_8UC1),
                         describedBy(*detector, image(Rect(0, 0, 5, 5)), given).descriptors));
}

TEST(Oclfeat_GridDescriptors, AreOrbsInKindAndRefuseWhatOrbCannotDescribe)
{
    const Ptr<GridDetector> detector = GridDetector::create();
    EXPECT_EQ(32, detector->descriptorSize());
    EXPECT_EQ(CV_8U, detector->descriptorType());
    EXPECT_EQ(NORM_HAMMING, detector->defaultNorm());
    EXPECT_TRUE(isRefused("CV_16UC1", [&] { featuresOf(*detector, Mat::ones(50, 50, CV_16UC1)); }));
    EXPECT_TRUE(isRefused("octave 1", [&] {
        describedBy(*detector, Mat::ones(50, 50, CV_8UC1), {{9, 9, 7, 0, 0, 1}});
    }));
}

TEST(Oclfeat_GridDescriptors, AVeryLongListOfThem)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const Mat image = noise(rng, {700, 560}, CV_8UC1);
    GridParams p;
    p.threshold = 1;
    p.perCell = 1000;
    const Ptr<GridDetector> detector = GridDetector::create(p);
    const Features expected = featuresOf(*detector, image);
    ASSERT_GT(expected.keypoints.size(), 32768U);
    EXPECT_TRUE(sameFeatures(expected, featuresOf(*detector, uploaded(image))));
    EXPECT_TRUE(ranOnDevice());
}

TEST(Oclfeat_GridDescriptors, SurviveARotationByNinetyDegrees)
{
    const Mat frame = anyFrame();
    Mat rotated;
    rotate(frame, rotated, ROTATE_90_CLOCKWISE);
    const Ptr<GridDetector> detector = GridDetector::create(orbSlamPreset());
    const Features first = featuresOf(*detector, uploaded(frame));
    const Features second = featuresOf(*detector, uploaded(rotated));
    EXPECT_TRUE(ranOnDevice());
    std::vector<DMatch> matches;
    oclfeat::BFMatcher(NORM_HAMMING, true).match(first.descriptors, second.descriptors, matches);
    const auto isRight = [&](const DMatch& match) {
        const Point2f from = first.keypoints[match.queryIdx].pt;
        const Point2f to(frame.rows - 1.F - from.y, from.x);
        return cv::norm(second.keypoints[match.trainIdx].pt - to) < 4;
    };
    EXPECT_GT(std::count_if(matches.begin(), matches.end(), isRight), 400);
}

TEST(Oclfeat_LevelQuotas, AreOrbsShares)
{
    const Mat image = noise(rng, {640, 480}, CV_8UC1);
    const auto perLevel = [](const KeyPoints& keypoints) {
        std::vector<int> counts(8);
        for (const KeyPoint& k : keypoints)
            ++counts[k.octave];
        return counts;
    };
    GridParams p = orbSlamPreset();
    p.perCell = 30;
    p.fallbackThreshold = 0;
    p.threshold = 2;
    KeyPoints stock;
    ORB::create(1000, 1.2F, 8, 19, 0, 2, ORB::HARRIS_SCORE, 31, 2)->detect(image, stock);
    ASSERT_EQ(1000U, stock.size());
    for (const Memory memory : pathsAtHand()) {
        EXPECT_EQ(perLevel(stock), perLevel(gridOf(Placed(image, memory).array(), p)));
        EXPECT_TRUE(ranIn(memory));
    }
}

// Lists of many steps, with one cell or many, and shares from none to more than there are corners.
TEST(Oclfeat_LevelQuotas, MeetTheDefinitionOnLongLists)
{
    const Mat image = noise(rng, {260, 200}, CV_8UC1);
    for (int n = 0; hasCase(n, 16); ++n) {
        const ShapeScope form = listForm(bothForms[n % 2]);
        GridParams p = withLevels(3);
        p.scaleFactor = pick(rng, {2.0, 1.2});
        p.gridPerLevel = oneIn(rng, 2);
        p.cellSize = pick(rng, {Size(4, 5), Size(35, 35), Size(999, 999)});
        p.perCell = pick(rng, {3, 100000});
        p.maxFeatures = pick(rng, {2, 300, 4000, 1000000000});
        p.levelQuotas = true;
        expectGrid(image, p);
    }
}

// The CPU guesses from some rows of cells what the others must find.
TEST(Oclfeat_LevelQuotas, MeetTheDefinitionWhereRowsOfCellsDiffer)
{
    for (int n = 0; hasCase(n, 24); ++n) {
        Mat image = noise(rng, {120, 200}, CV_8UC1);
        for (int top = 0; top < image.rows; top += 40)
            image.rowRange(top, top + 40) *= pick(rng, {0.0, 0.1, 0.4, 1.0});
        GridParams p = orbSlamPreset();
        p.levels = 2;
        p.cellSize = {16, 20};
        p.margin = pick(rng, {3, 19});
        p.maxFeatures = pick(rng, {3, 20, 60, 150});
        expectGrid(image, p);
    }
}

// A model of ORB-SLAM3's extractor covers 65% of these cells on EuRoC's left camera and 70% on TUM.
TEST(Oclfeat_LevelQuotas, TheOrbSlamPresetCoversAsMuchAsThatSystem)
{
    for (const auto& [name, least] : {std::pair(eurocFrame, 0.65),
                                      {"euroc/cam0/1403715277962142976.png", 0.65},
                                      {"tum/1.png", 0.70},
                                      {"tum/2.png", 0.70}}) {
        const Mat frame = greyFrame(name);
        const KeyPoints keypoints = gridOf(uploaded(frame), orbSlamPreset());
        EXPECT_TRUE(ranOnDevice());
        std::set<std::pair<int, int>> covered;
        for (const KeyPoint& k : keypoints)
            covered.emplace(cvFloor(k.pt.x / 32), cvFloor(k.pt.y / 32));
        EXPECT_GE(covered.size(), least * divUp(frame.cols, 32) * divUp(frame.rows, 32)) << name;
    }
}

} // namespace
} // namespace opencv_test
