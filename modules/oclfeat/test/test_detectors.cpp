// SPDX-License-Identifier: Apache-2.0
// fastNMS, FAST and goodFeaturesToTrack against their definitions and against OpenCV.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! Few distinct values, so that ties abound. Signed depths also get negative ones, and CV_32S gets
//! neighbours that a float cannot tell apart.
Mat randomScores(Size size, int depth)
{
    const bool isSigned = depth == CV_32S || depth == CV_32F;
    Mat_<int> steps(size);
    rng.fill(steps, RNG::UNIFORM, isSigned ? -2 : 0, pick(rng, {2, 4, 50}));
    const double top = depth == CV_8U ? 200 : depth == CV_16U ? 65000 : depth == CV_32S ? 2e9 : 0;
    if (oneIn(rng, 2))
        for (int& step : steps)
            step += step > 0 ? static_cast<int>(top) : 0;
    Mat scores;
    steps.convertTo(scores, depth, depth == CV_32F ? 0.125 : 1);
    return scores;
}

//! The scores' depth, and the tie rule.
using Suppression = TestWithParam<tuple<perf::MatDepth, int>>;

TEST_P(Suppression, MeetsTheDefinition)
{
    const auto ties = static_cast<oclfeat::Ties>(get<1>(GetParam()));
    for (int n = 0; hasCase(n, 24); ++n) {
        const Mat scores = randomScores(caseSize(rng, n), get<0>(GetParam()));
        std::vector<Point> candidates(pick(rng, {1, 7, 300, 5000}));
        for (Point& point : candidates)
            point = randomPoint(rng, scores.size());
        for (const Memory memory : pathsAtHand()) {
            SCOPED_TRACE(text(scores.size(), " ", memory, ", ", candidates.size(), " candidates"));
            Placed src = placedInNoise(rng, scores, memory);
            std::vector<Point> corners(1);
            oclfeat::fastNMS(src.array(), corners, noArray(), ties);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(sameList(
                reference::suppress(scores, reference::positivePixels(scores), ties), corners));
            oclfeat::fastNMS(src.array(), corners, candidates, ties);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(sameList(reference::suppress(scores, candidates, ties), corners));
        }
    }
}

INSTANTIATE_TEST_CASE_P(
    Oclfeat, Suppression,
    Values(make_tuple(CV_8U, oclfeat::TIES_DROP), make_tuple(CV_8U, oclfeat::TIES_FIRST),
           make_tuple(CV_16U, oclfeat::TIES_KEEP), make_tuple(CV_32S, oclfeat::TIES_FIRST),
           make_tuple(CV_32F, oclfeat::TIES_DROP), make_tuple(CV_32F, oclfeat::TIES_KEEP)));

TEST(Oclfeat_FastNMS, TakesAndGivesListsOfAnyKind)
{
    const Mat scores = noise(rng, {90, 50}, CV_8UC1);
    const std::vector<Point> all = reference::positivePixels(scores);
    const Mat expected = column(reference::suppress(scores, all, oclfeat::TIES_DROP));
    for (int mix = 0; mix < 4; ++mix) {
        const Memory from = bothPaths[mix % 2];
        const Memory to = bothPaths[mix / 2];
        SCOPED_TRACE(text(from, " to ", to));
        Placed src(scores, from);
        Placed corners(Mat(), to);
        oclfeat::fastNMS(src.array(), corners.array());
        EXPECT_TRUE(mix == 0 ? ranOnCpu() : ranOnDevice());
        EXPECT_TRUE(sameBits(expected, corners.pixels()));

        oclfeat::fastNMS(src.array(), corners.array(), placedInNoise(rng, column(all), to).array());
        EXPECT_TRUE(sameBits(expected, corners.pixels())) << "candidates in a ROI";

        const Mat parent = noise(rng, {3, expected.rows + 2}, CV_32SC2);
        const Rect roi(1, 1, 1, expected.rows);
        Placed part(parent.clone(), roi, to);
        oclfeat::fastNMS(src.array(), part.array());
        expected.copyTo(parent(roi));
        EXPECT_TRUE(sameBits(parent, part.parentPixels())) << "corners in a ROI";

        Placed list(column(all), to);
        oclfeat::fastNMS(src.array(), list.array(), list.array());
        EXPECT_TRUE(sameBits(expected, list.pixels())) << "the list filtered in place";

        oclfeat::fastNMS(src.array(), corners.array(), std::vector<Point>());
        EXPECT_TRUE(corners.pixels().empty()) << "an empty vector of candidates";
    }
}

TEST(Oclfeat_FastNMS, KeepsAWholePlateau)
{
    const Mat scores(300, 400, CV_16UC1, Scalar(9));
    for (const Memory memory : pathsAtHand()) {
        std::vector<Point> corners;
        oclfeat::fastNMS(Placed(scores, memory).array(), corners, noArray(), oclfeat::TIES_KEEP);
        EXPECT_TRUE(ranIn(memory));
        EXPECT_TRUE(sameList(reference::positivePixels(scores), corners)) << memory;
    }
}

Mat randomPicture(Size size, int depth)
{
    const int kind = rng.uniform(0, 4);
    const Mat picture = kind == 0 ? noise(rng, size, CV_8UC1) : scene(rng, size);
    return deepened(rng, kind == 1 ? Mat(picture & 0xC0) : picture, depth);
}

//! The image's depth, and the arc.
using Fast = TestWithParam<tuple<perf::MatDepth, int>>;

TEST_P(Fast, MeetsTheDefinition)
{
    const int depth = get<0>(GetParam());
    for (int n = 0; hasCase(n, 36); ++n) {
        const BufferPoolScope pool(oneIn(rng, 2));
        const Mat image = randomPicture(caseSize(rng, n), depth);
        const int level = pick(rng, {0, 1, 5, 20, 20, 63, 64, 127, 255});
        const bool suppression = !oneIn(rng, 3);
        expectFast(image, depth == CV_8U ? level : level * 257, suppression, get<1>(GetParam()));
    }
}

// The CPU takes a row 64 vectors at a time, and pads an image that is narrower than a vector.
TEST_P(Fast, MeetsTheDefinitionInLongAndShortRows)
{
    const int depth = get<0>(GetParam());
    for (const Size size : {Size(518, 9),
                            {1030, 9},
                            {1031, 8},
                            {2054, 8},
                            {2055, 9},
                            {4103, 8},
                            {21, 90},
                            {37, 90},
                            {38, 9},
                            {69, 90},
                            {70, 9},
                            {71, 9}})
        expectFast(randomPicture(size, depth), depth == CV_8U ? 5 : 5 * 257, !oneIn(rng, 3),
                   get<1>(GetParam()));
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Fast,
                        Values(make_tuple(CV_8U, 9), make_tuple(CV_8U, 10), make_tuple(CV_16U, 11),
                               make_tuple(CV_8U, 12)));

TEST(Oclfeat_ShortRings, EqualOpenCV)
{
    size_t found = 0;
    for (int n = 0; hasCase(n, 72); ++n) {
        const Mat image = randomPicture(caseSize(rng, n / 2), CV_8U);
        const auto type =
            n % 2 == 0 ? FastFeatureDetector::TYPE_5_8 : FastFeatureDetector::TYPE_7_12;
        const int threshold = pick(rng, {0, 1, 5, 20, 63, 64, 128, 255});
        const bool suppression = oneIn(rng, 2);
        KeyPoints expected;
        KeyPoints keypoints;
        cv::FAST(image, expected, threshold, suppression, type);
        oclfeat::FAST(placedInNoise(rng, image, Memory::Host).array(), keypoints, threshold,
                      suppression, type);
        EXPECT_TRUE(sameList(expected, keypoints))
            << image.size() << ", type " << static_cast<int>(type) << ", threshold " << threshold;
        found += expected.size();
    }
    EXPECT_GT(found, 1000U);
}

//! The image's depth, the block size, and whether Harris ranks.
using GoodFeatures = TestWithParam<tuple<perf::MatDepth, int, bool>>;

TEST_P(GoodFeatures, MeetsTheDefinition)
{
    for (int n = 0; hasCase(n, 36); ++n) {
        const BufferPoolScope pool(oneIn(rng, 2));
        const Mat image = randomPicture(caseSize(rng, n), get<0>(GetParam()));
        const FeatureParams p{pick(rng, {0, 0, 1, 10, 150, 100000}),
                              pick(rng, {1e-6, 0.01, 0.01, 0.3, 1.0}),
                              pick(rng, {0.0, 0.5, 1.0, 1.5, 2.0, 5.0, 7.3, 10.0, 30.0, 500.0}),
                              get<1>(GetParam()),
                              get<2>(GetParam()),
                              pick(rng, {0.04, 0.1})};
        expectFeatures(image, p, oneIn(rng, 2) ? discMask(rng, image.size()) : Mat());
    }
}

// The CPU searches with the best response so far, and this one comes late or can be no corner.
TEST_P(GoodFeatures, TheBestResponseMayLieOnAnyEdge)
{
    const FeatureParams p{0, 0.05, 0, get<1>(GetParam()), get<2>(GetParam())};
    for (const Size size : {Size(16, 9), Size(17, 20), Size(47, 12), Size(320, 240)}) {
        const Point last(size - Size(1, 1));
        for (const Point dot :
             {Point(0, 4), Point(5, 0), Point(last.x, 4), Point(5, last.y), last}) {
            Mat image = noise(rng, size, CV_8UC1) / 4;
            image.at<uchar>(dot) = 255;
            image.convertTo(image, get<0>(GetParam()));
            expectFeatures(image, p);
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, GoodFeatures,
                        Values(make_tuple(CV_8U, 3, false), make_tuple(CV_8U, 3, true),
                               make_tuple(CV_8U, 7, false), make_tuple(CV_16U, 2, true),
                               make_tuple(CV_32F, 3, false)));

TEST(Oclfeat_GoodFeatures, GivesListsOfAnyKind)
{
    const Mat image = scene(rng, {160, 120});
    const Points expected = definedFeatures(image, {50, 0.01, 5});
    ASSERT_EQ(50U, expected.size());
    for (const Memory from : pathsAtHand()) {
        Placed src(image, from);
        std::vector<Point> whole;
        oclfeat::goodFeaturesToTrack(src.array(), whole, 50, 0.01, 5);
        EXPECT_TRUE(sameList(std::vector<Point>(expected.begin(), expected.end()), whole));
        for (const Memory to : pathsAtHand()) {
            Placed corners(Mat(), to);
            oclfeat::goodFeaturesToTrack(src.array(), corners.array(), 50, 0.01, 5);
            EXPECT_TRUE(ranIn(from == to ? from : Memory::Device));
            EXPECT_TRUE(sameBits(column(expected), corners.pixels())) << from << " to " << to;
        }
    }
}

TEST(Oclfeat_Detectors, LargeBlocksFallBack)
{
    const FeatureParams features{0, 0.01, 3, oclfeat::MAX_DEVICE_BLOCK_SIZE + 2};
    GridParams grid = svoParams();
    grid.blockSize = oclfeat::MAX_DEVICE_BLOCK_SIZE + 1;
    for (const Operation& op : {make::goodFeatures(features), make::grid("grid", grid)})
        EXPECT_TRUE(Job(op, Size(160, 120)).isRightOnCpu());
}

TEST(Oclfeat_Detectors, SixteenBitFrame)
{
    Mat image = greyFrame(orSynthetic("sixteen_bit/thermal/moving_car.png"));
    image.convertTo(image, CV_16U);
    ASSERT_FALSE(fastOf(image, 20, true, 11).empty());
    expectFast(image, 20, true, 11);
    expectFeatures(image, {200, 0.001, 5, 2, true});
}

TEST(Oclfeat_Detectors, EverySizeUpToNine)
{
    GridParams pyramid = withLevels(3);
    pyramid.threshold = 1;
    for (int height = 1; height <= 9; ++height)
        for (int width = 1; width <= 9 && !HasFailure(); ++width) {
            const Mat image = noise(rng, {width, height}, CV_8UC1);
            expectFast(image, 1, true);
            expectFeatures(image, {});
            expectGrid(image, pyramid);
        }
}

TEST(Oclfeat_Detectors, AnEmptyImageHasNoCorners)
{
    for (const Memory memory : pathsAtHand()) {
        Placed nothing(Mat(), memory);
        EXPECT_TRUE(fastOf(nothing.array(), 20).empty());
        EXPECT_TRUE(featuresOf(nothing.array(), {}).empty());
        EXPECT_TRUE(gridOf(nothing.array(), {}).empty());
        EXPECT_TRUE(gridOf(nothing.array(), {}, {{1, 1}}).empty());
    }
}

using HardInput = TestWithParam<DetectorInput>;

TEST_P(HardInput, Fast)
{
    const Mat image = GetParam().make();
    expectFast(image, 20, true);
    expectFast(image, 0, false);
    expectFast(image, 7, true, 12);
}

TEST_P(HardInput, GoodFeatures)
{
    const Mat image = GetParam().make();
    expectFeatures(image, {0, 0.001, 0});
    expectFeatures(image, {1000, 0.01, 10});
    expectFeatures(image, {0, 1e-4, 3, 3, true});
    expectFeatures(image, {150, 0.01, 30}, discMask(rng, image.size()));
    expectFeatures(image, {}, Mat::zeros(image.size(), CV_8UC1));
}

// OpenCV selects by the same definition, so the lists differ only through the responses' rounding.
TEST_P(HardInput, GoodFeaturesSelectsAsOpenCVDoes)
{
    const Mat image = GetParam().make();
    const Mat mask = discMask(rng, image.size());
    Mat response;
    cv::cornerMinEigenVal(image, response, 3);
    for (const double minDistance : {0.0, 2.5, 10.0}) {
        Points stock;
        cv::goodFeaturesToTrack(image, stock, 2000, 0.01, minDistance, mask);
        EXPECT_TRUE(
            sameList(stock, reference::goodFeatures(response, 2000, 0.01, minDistance, mask)))
            << "minDistance " << minDistance;
    }
}

TEST_P(HardInput, OneAnswerInAHundredRepeats)
{
    const Mat whole = GetParam().make();
    const Mat image = whole(Rect(0, 0, 256, 192) & Rect(Point(), whole.size()));
    GridParams p = withLevels(3);
    p.perCell = 3;
    for (const Operation& op :
         {make::fast(CV_8UC1, 20), make::goodFeatures({300, 0.01, 4}), make::grid("grid", p)})
        expectRepeats(op, image, 100);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, HardInput, ValuesIn(detectorInputs()), NameOfParam());

TEST(Oclfeat_GoodFeatures, FindsOpenCVsCornersInAFrame)
{
    const Mat image = anyFrame();
    Mat response;
    cv::cornerMinEigenVal(image, response, 3);
    const double rounding = 1e-5 * cv::norm(response, NORM_INF);
    Points stock;
    cv::goodFeaturesToTrack(image, stock, 500, 0.01, 10);
    const Points ours = featuresOf(uploaded(image), {500, 0.01, 10});
    EXPECT_TRUE(ranOnDevice());
    ASSERT_EQ(stock.size(), ours.size());
    for (size_t rank = 0; rank < ours.size(); ++rank)
        ASSERT_NEAR(response.at<float>(stock[rank]), response.at<float>(ours[rank]), rounding)
            << "rank " << rank << ": " << ours[rank] << ", OpenCV has " << stock[rank];
}

} // namespace
} // namespace opencv_test
