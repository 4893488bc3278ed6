// SPDX-License-Identifier: Apache-2.0
// oclfeat::ORB against cv::ORB on a Mat.
#include "test_precomp.hpp"

#include <numeric>

namespace opencv_test {
namespace {

struct OrbParams {
    template <typename Class>
    Ptr<cv::ORB> create() const
    {
        return Class::create(features, scale, levels, edge, firstLevel, compared, score, patch,
                             fastThreshold);
    }

    bool suitDevice() const { return firstLevel == 0 && compared == 2 && patch == 31; }

    int features = 1000;
    float scale = 1.2F;
    int levels = 8;
    int edge = 31;
    int firstLevel = 0;
    int compared = 2;
    ORB::ScoreType score = ORB::HARRIS_SCORE;
    int patch = 31;
    int fastThreshold = 20;
};

std::string describe(const OrbParams& p)
{
    return text("ORB::create(", p.features, ", ", p.scale, ", ", p.levels, ", ", p.edge, ", ",
                p.firstLevel, ", ", p.compared, ", ", static_cast<int>(p.score), ", ", p.patch,
                ", ", p.fastThreshold, ")");
}

bool stockFuses()
{
    return checkHardwareSupport(CV_CPU_AVX2) && getCPUFeaturesLine().find("AVX2") != String::npos;
}

Features inOurOrder(const Features& found)
{
    std::vector<int> order(found.keypoints.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](int i) {
        const KeyPoint& k = found.keypoints[i];
        return std::tuple(k.octave, -k.response, k.pt.y, k.pt.x);
    };
    std::sort(order.begin(), order.end(), [&](int a, int b) { return rank(a) < rank(b); });
    Features sorted;
    for (const int i : order) {
        sorted.keypoints.push_back(found.keypoints[i]);
        sorted.descriptors.push_back(found.descriptors.row(i));
    }
    return sorted;
}

//! The keypoint's level, and its pixel there.
std::pair<Mat, Point> siteOf(const Mat& grey, float scaleFactor, const KeyPoint& keypoint)
{
    Mat level = grey;
    float shrink = 1;
    for (int n = 1; n <= keypoint.octave; ++n) {
        shrink = 1 / static_cast<float>(std::pow(double{scaleFactor}, n));
        cv::resize(level.clone(), level, Size(Size2f(grey.size()) * shrink), 0, 0,
                   INTER_LINEAR_EXACT);
    }
    return {level, keypoint.pt * shrink};
}

//! An OpenCV without AVX2 blurs a rare pixel otherwise. A descriptor of such an OpenCV that differs
//! from ours must be the definition's without fusing, and ours that with it.
AssertionResult equalsStock(const Features& stock, const Features& ours, const Mat& grey,
                            const OrbParams& p)
{
    Features expected{stock.keypoints, stock.descriptors.clone()};
    const bool mayDiffer =
        !stockFuses() && p.suitDevice() && sameList(stock.keypoints, ours.keypoints);
    for (int i = 0; mayDiffer && i < ours.descriptors.rows; ++i) {
        if (sameBits(stock.descriptors.row(i), ours.descriptors.row(i)))
            continue;
        const float angle = stock.keypoints[i].angle;
        const auto [level, pixel] = siteOf(grey, p.scale, stock.keypoints[i]);
        if (sameBits(reference::orbDescriptor(level, pixel, angle, false),
                     stock.descriptors.row(i)))
            reference::orbDescriptor(level, pixel, angle).copyTo(expected.descriptors.row(i));
    }
    return sameFeatures(expected, ours);
}

//! On both paths, with the images as random ROIs. Gives the number of keypoints.
size_t expectOrb(const Mat& image, const OrbParams& p, const Mat& mask = Mat())
{
    SCOPED_TRACE(text(image.size(), " ", typeToString(image.type()),
                      mask.empty() ? " " : ", mask, ", describe(p)));
    const Mat grey = greyOf(image);
    const Features stock =
        inOurOrder(featuresOf(*p.create<cv::ORB>(), grey, mask.empty() ? mask : Mat(mask != 0)));
    const Ptr<cv::ORB> orb = p.create<oclfeat::ORB>();
    for (const Memory memory : pathsAtHand()) {
        const Memory extras = oneIn(rng, 2) ? Memory::Host : memory;
        Placed src = placedInNoise(rng, image, memory);
        Placed allowed = placedInNoise(rng, mask, extras);
        EXPECT_TRUE(
            equalsStock(stock, featuresOf(*orb, src.array(), allowed.array(), extras), grey, p))
            << memory;
        const bool hasRoom = std::min(image.cols, image.rows) > 2 * std::max(p.edge, 3);
        EXPECT_TRUE(ranIn(p.suitDevice() && hasRoom ? memory : Memory::Host));
    }
    return stock.keypoints.size();
}

OrbParams randomParams()
{
    OrbParams p;
    p.features = pick(rng, {0, 1, 7, 100, 500, 500, 100000});
    p.scale = pick(rng, {1.2F, 1.2F, 1.001F, 1.1F, 1.5F, 2.F});
    p.levels = rng.uniform(1, p.scale < 1.3F ? 10 : 5);
    p.edge = pick(rng, {0, 3, 4, 11, 19, 31});
    p.score = pick(rng, {ORB::HARRIS_SCORE, ORB::FAST_SCORE});
    p.fastThreshold = pick(rng, {0, 5, 20, 20, 70});
    return p;
}

Mat randomImage()
{
    const Size size(rng.uniform(20, 300), rng.uniform(20, 200));
    if (oneIn(rng, 6))
        return noise(rng, size, pick(rng, {CV_8UC1, CV_8UC3, CV_8UC4}));
    return oneIn(rng, 8) ? dots(size, rng.uniform(4, 9)) : scene(rng, size);
}

using OrbForm = ListFormTest;

TEST_P(OrbForm, EqualsOpenCV)
{
    size_t found = 0;
    for (int n = 0; hasCase(n, 60); ++n) {
        const Mat image = randomImage();
        found +=
            expectOrb(image, randomParams(), oneIn(rng, 2) ? discMask(rng, image.size()) : Mat());
    }
    EXPECT_GT(found, 3000U);
}

TEST_P(OrbForm, ComputeEqualsOpenCV)
{
    size_t kept = 0;
    for (int n = 0; hasCase(n, 30); ++n) {
        const Mat image = randomImage();
        const Size2f last(image.size() - Size(1, 1));
        const OrbParams p = randomParams();
        SCOPED_TRACE(text(image.size(), " ", describe(p)));
        KeyPoints given(rng.uniform(0, 90));
        for (KeyPoint& k : given)
            k = {rng.uniform(0.F, last.width),
                 oneIn(rng, 9) ? last.height : rng.uniform(0.F, last.height),
                 9,
                 pick(rng, {-1.F, 30.F * rng.uniform(0, 13), rng.uniform(-4000.F, 4000.F)}),
                 rng.uniform(0.F, 1.F),
                 rng.uniform(0, 4),
                 rng.uniform(0, 99)};
        const Features stock = describedBy(*p.create<cv::ORB>(), greyOf(image), given);
        kept += stock.keypoints.size();
        for (const Memory memory : pathsAtHand()) {
            Placed src = placedInNoise(rng, image, memory);
            const Features ours = describedBy(*p.create<oclfeat::ORB>(), src.array(), given,
                                              pick(rng, {Memory::Host, memory}));
            EXPECT_TRUE(equalsStock(stock, ours, greyOf(image), p)) << memory;
            EXPECT_TRUE(ranIn(stock.keypoints.empty() ? Memory::Host : memory));
        }
    }
    EXPECT_GT(kept, 300U);
}

// Far more tie than the first attempt has room for, and than one run of the sort.
TEST_P(OrbForm, KeepsEveryTie)
{
    for (const ORB::ScoreType score : {ORB::HARRIS_SCORE, ORB::FAST_SCORE}) {
        OrbParams p;
        p.features = 10;
        p.levels = 2;
        p.score = score;
        EXPECT_GT(expectOrb(dots({520, 480}, 4), p), 10000U);
    }
}

// The CPU estimates the blur. In faint images many comparisons are then too close to call, and in
// bright ones the estimates are largest and least exact.
TEST_P(OrbForm, DescribesFaintAndBrightImagesByTheDefinition)
{
    for (const Range values : {Range(0, 2), {127, 129}, {254, 256}, {250, 256}, {255, 256}}) {
        Mat image(70, 80, CV_8UC1);
        rng.fill(image, RNG::UNIFORM, values.start, values.end);
        Features expected;
        for (int n = 0; n < 40; ++n) {
            const Point pixel = randomPoint(rng, image.size());
            const float angle = rng.uniform(0.F, 360.F);
            expected.keypoints.emplace_back(pixel, 31, angle);
            expected.descriptors.push_back(reference::orbDescriptor(image, pixel, angle));
        }
        const Ptr<ORB> orb = oclfeat::ORB::create(500, 1.2F, 1, 0);
        for (const Memory memory : pathsAtHand())
            EXPECT_TRUE(sameFeatures(
                expected, describedBy(*orb, Placed(image, memory).array(), expected.keypoints)))
                << memory << ", from " << values.start;
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, OrbForm, ValuesIn(bothForms));

//! A folder of the data.
using OrbOnPictures = TestWithParam<std::string>;

TEST_P(OrbOnPictures, EqualsOpenCV)
{
    applyTestTag(CV_TEST_TAG_LONG);
    std::vector<String> files;
    glob(requiredDataFile(GetParam()), files, true);
    size_t found = 0;
    for (size_t i = 0; i < files.size() && !HasFailure(); ++i) {
        SCOPED_TRACE(files[i]);
        Mat image = imread(files[i], IMREAD_ANYCOLOR | IMREAD_ANYDEPTH);
        if (image.empty() || std::min(image.cols, image.rows) < 4) // OpenCV fails on those.
            continue;
        if (image.depth() != CV_8U) // Their high bytes alone have no corners.
            cv::normalize(image, image, 0, 255, NORM_MINMAX, CV_8U);
        OrbParams p;
        p.score = i % 3 == 2 ? ORB::FAST_SCORE : ORB::HARRIS_SCORE;
        found += expectOrb(image, p, i % 4 == 3 ? discMask(rng, image.size()) : Mat());
    }
    EXPECT_GT(found, 500U);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, OrbOnPictures,
                        Values("chessboard", "euroc", "expected", "formats", "kitti", "oxford",
                               "photos", "sixteen_bit", "tum"));

TEST(Oclfeat_Orb, EqualsOpenCVOnASyntheticScene)
{
    EXPECT_GT(expectOrb(scene(rng, {400, 300}), {}), 500U);
}

// Threads share each level's rows, and what one has found raises the others' thresholds.
TEST(Oclfeat_Orb, EqualsOpenCVOnAnyNumberOfThreads)
{
    const int usual = getNumThreads();
    for (int n = 0; hasCase(n, 8); ++n) {
        setNumThreads(pick(rng, {1, 2, 5, 16}));
        const Size size(rng.uniform(300, 700), rng.uniform(300, 500));
        expectOrb(oneIn(rng, 4) ? noise(rng, size, CV_8UC1) : scene(rng, size), randomParams(),
                  oneIn(rng, 2) ? discMask(rng, size) : Mat());
    }
    setNumThreads(usual);
}

TEST(Oclfeat_Orb, DescriptorsMeetTheDefinition)
{
    const Mat frame = anyFrame();
    const Features found = featuresOf(*oclfeat::ORB::create(200, 1.2F, 1, 3), uploaded(frame));
    EXPECT_TRUE(ranOnDevice());
    ASSERT_GE(found.descriptors.rows, 200);
    for (int i = 0; i < found.descriptors.rows; ++i) {
        const KeyPoint& k = found.keypoints[i];
        ASSERT_EQ(reference::orbAngle(frame, k.pt), k.angle);
        ASSERT_TRUE(
            sameBits(reference::orbDescriptor(frame, k.pt, k.angle), found.descriptors.row(i)));
    }
}

TEST(Oclfeat_Orb, BlursWithFusedMultiplications)
{
    const Point centre(32, 32);
    const auto [first, second] = reference::orbPattern().front();
    Mat image(64, 64, CV_8UC1);
    Mat window = image(Rect(centre + first - Point(3, 3), Size(7, 7)));
    const auto blurred = [&](bool isFused) { return reference::orbBlur(window, {3, 3}, isFused); };
    image.setTo(0);
    while (blurred(true) == blurred(false))
        rng.fill(window, RNG::UNIFORM, 0, 256);
    image(Rect(centre + second - Point(3, 3), Size(7, 7)))
        .setTo(std::max(blurred(true), blurred(false)));

    const Mat expected = reference::orbDescriptor(image, centre, 0);
    ASSERT_FALSE(sameBits(expected, reference::orbDescriptor(image, centre, 0, false)));
    for (const Memory memory : pathsAtHand()) {
        const Features found =
            describedBy(*oclfeat::ORB::create(), Placed(image, memory).array(), {{centre, 31, 0}});
        EXPECT_TRUE(sameBits(expected, found.descriptors)) << memory;
        EXPECT_TRUE(ranIn(memory));
    }
}

TEST(Oclfeat_Orb, OtherSettingsRunOnTheCpuInOurOrder)
{
    requireDevice();
    const Mat image = scene(rng, {200, 160});
    std::vector<OrbParams> others(4, {200, 1.2F, 4, 19});
    others[0].compared = 3;
    others[1].compared = 4;
    others[2].patch = 19;
    others[3].firstLevel = 1;
    for (const OrbParams& p : others) {
        EXPECT_GT(expectOrb(image, p, discMask(rng, image.size())), 50U);
        EXPECT_NE(String::npos, oclfeat::lastFallbackReason().find("WTA_K"));
        const KeyPoints given{{90, 80, 31, 10, 0, 2}, {3, 3, 31, 0}, {70, 60, 31, 99}};
        EXPECT_TRUE(sameFeatures(describedBy(*p.create<cv::ORB>(), image, given),
                                 describedBy(*p.create<oclfeat::ORB>(), uploaded(image), given)));
        EXPECT_EQ(p.create<cv::ORB>()->defaultNorm(), p.create<oclfeat::ORB>()->defaultNorm());
    }
}

TEST(Oclfeat_Orb, AMaskOfOnesIsOneOf255)
{
    const Mat frame = anyFrame();
    const Ptr<ORB> orb = oclfeat::ORB::create();
    const Features expected = featuresOf(*orb, frame);
    ASSERT_EQ(7, expected.keypoints.back().octave);
    for (const Memory memory : pathsAtHand())
        for (const int value : {1, 255}) {
            Placed mask(Mat(frame.size(), CV_8UC1, Scalar(value)), memory);
            EXPECT_TRUE(sameFeatures(
                expected, featuresOf(*orb, Placed(frame, memory).array(), mask.array())));
            EXPECT_TRUE(ranIn(memory));
        }
}

TEST(Oclfeat_Orb, OneListInAHundredRuns)
{
    const Mat frame = anyFrame()(Rect(200, 100, 320, 240)).clone();
    const auto create = [] { return oclfeat::ORB::create(300); };
    ASSERT_GT(featuresOf(*create(), frame).keypoints.size(), 50U);
    expectRepeats(make::describing("ORB", create), frame, 100);
}

TEST(Oclfeat_Orb, SmallAndFlatImagesHaveNothing)
{
    for (const Mat& image : {Mat(), noise(rng, {1, 1}, CV_8UC1), noise(rng, {30, 30}, CV_8UC1),
                             noise(rng, {500, 2}, CV_8UC3), Mat(200, 300, CV_8UC1, Scalar(90))})
        for (const Memory memory : pathsAtHand())
            for (const int compared : {2, 3}) {
                KeyPoints keypoints(3);
                Placed descriptors(Mat::ones(3, 32, CV_8UC1), memory);
                oclfeat::ORB::create(500, 1.2F, 8, 31, 0, compared)
                    ->detectAndCompute(Placed(image, memory).array(), noArray(), keypoints,
                                       descriptors.array());
                EXPECT_TRUE(keypoints.empty()) << image.size();
                EXPECT_TRUE(descriptors.array().empty()) << image.size();
            }
}

TEST(Oclfeat_Orb, LevelsMayRunOutOfPixels)
{
    const Mat image = scene(rng, {200, 150});
    const Ptr<ORB> orb = oclfeat::ORB::create(INT_MAX, 2, 64);
    const Features expected = featuresOf(*oclfeat::ORB::create(100000, 2, 3), image);
    ASSERT_FALSE(expected.keypoints.empty());
    for (const Memory memory : pathsAtHand()) {
        EXPECT_TRUE(sameFeatures(expected, featuresOf(*orb, Placed(image, memory).array())));
        EXPECT_TRUE(ranIn(memory));
    }
}

TEST(Oclfeat_Orb, OneObjectFollowsItsSettingsAndImages)
{
    const Ptr<ORB> orb = oclfeat::ORB::create();
    Mat image = scene(rng, {160, 120});
    for (int n = 0; n < 30; ++n) {
        if (oneIn(rng, 3))
            image = randomImage();
        OrbParams p = randomParams();
        if (oneIn(rng, 2)) {
            p.scale = static_cast<float>(orb->getScaleFactor());
            p.levels = orb->getNLevels();
        }
        orb->setMaxFeatures(p.features);
        orb->setScaleFactor(p.scale);
        orb->setNLevels(p.levels);
        orb->setEdgeThreshold(p.edge);
        orb->setScoreType(p.score);
        orb->setFastThreshold(p.fastThreshold);
        const Mat mask = oneIn(rng, 2) ? discMask(rng, image.size()) : Mat();
        const Features expected = featuresOf(*p.create<oclfeat::ORB>(), image, mask);
        const Memory to = pick(rng, {Memory::Host, Memory::Device});
        ASSERT_TRUE(sameFeatures(expected, featuresOf(*orb, uploaded(image), mask, to)));
        KeyPoints alone;
        orb->detect(uploaded(image), alone, mask);
        ASSERT_TRUE(sameList(expected.keypoints, alone));
    }
}

TEST(Oclfeat_Orb, ComputeDropsWhatCannotBeRead)
{
    const Mat frame = anyFrame();
    const Ptr<ORB> orb = oclfeat::ORB::create(500, 1.2F, 8, 0);
    const KeyPoint good(99, 88, 31, 12, 0, 1);
    const Features expected = describedBy(*orb, frame, {good});
    const KeyPoints given{{NAN, 5, 31, 0},    {5, INFINITY, 31, 0}, good,
                          {-3e9F, 50, 31, 0}, {50, 50, 31, NAN},    {50, 50, 31, 1e30F}};
    for (const Memory memory : pathsAtHand()) {
        EXPECT_TRUE(
            sameFeatures(expected, describedBy(*orb, Placed(frame, memory).array(), given)));
        EXPECT_TRUE(ranIn(memory));
    }
}

TEST(Oclfeat_Orb, WithoutAnEdgeThresholdComputeKeepsPointsOnAndPastTheEdge)
{
    const Mat image = scene(rng, {120, 100});
    KeyPoints given;
    for (const int octave : {0, 1, 3})
        for (const Point2f at : {Point2f(119.7F, 50), {60, 99.5F}, {-0.7F, -1}, {119.99F, 99.9F}})
            given.emplace_back(at, 31, rng.uniform(0.F, 360.F), 0, octave);
    for (const int compared : {2, 3}) {
        OrbParams p;
        p.edge = 0;
        p.compared = compared;
        const Features expected = describedBy(*p.create<cv::ORB>(), image, given);
        for (const Memory memory : pathsAtHand()) {
            const Features found =
                describedBy(*p.create<oclfeat::ORB>(), Placed(image, memory).array(), given);
            EXPECT_TRUE(p.suitDevice() ? ranIn(memory) : ranOnCpu());
            ASSERT_TRUE(sameList(given, found.keypoints));
            // A blur that does not fuse may tip a few comparisons.
            EXPECT_LE(cv::norm(expected.descriptors, found.descriptors, NORM_HAMMING),
                      stockFuses() ? 0 : 4);
        }
    }
}

TEST(Oclfeat_Orb, UnusualSettingsWorkOrAreRefusedByName)
{
    int refused = 0;
    for (int n = 0; hasCase(n, 300); ++n) {
        const OrbParams p{pick(rng, {0, 1, 50}), pick(rng, {0.5F, 0.99F, 1.F, 1.2F, 3.F}),
                          rng.uniform(1, 6),     pick(rng, {0, 2, 31}),
                          rng.uniform(0, 4),     rng.uniform(2, 5),
                          ORB::HARRIS_SCORE,     pick(rng, {2, 9, 31, 70})};
        const Mat image = scene(rng, {rng.uniform(1, 90), rng.uniform(1, 90)});
        try {
            featuresOf(*p.create<oclfeat::ORB>(), image);
        } catch (const cv::Exception& error) {
            EXPECT_EQ(0U, error.err.find("ORB: ")) << describe(p) << image.size() << error.what();
            ++refused;
        }
    }
    EXPECT_GT(refused, 10);
    EXPECT_LT(refused, 200 * soakFactor());
}

TEST(Oclfeat_Orb, RefusalsNameTheCauseAndChangeNothing)
{
    const UMat image = uploaded(scene(rng, {120, 100}));
    const Ptr<ORB> orb = oclfeat::ORB::create();
    KeyPoints keypoints{{60, 50, 31, 5, 0, 40}};
    Mat descriptors = Mat::ones(2, 2, CV_8UC1);
    Mat_<float> floats;
    Matx<uchar, 999, 32> fixed;
    const auto detectIn = [&](InputArray src, InputArray mask, OutputArray rows) {
        orb->detectAndCompute(src, mask, keypoints, rows);
    };
    const std::pair<const char*, std::function<void()>> cases[] = {
        {"CV_16UC1", [&] { detectIn(Mat::zeros(99, 99, CV_16UC1), noArray(), descriptors); }},
        {"mask", [&] { detectIn(image, Mat::ones(9, 9, CV_8UC1), descriptors); }},
        {"descriptors", [&] { detectIn(image, noArray(), floats); }},
        {"fixed to 32x999", [&] { detectIn(image, noArray(), fixed); }},
        {"octave 40", [&] { orb->compute(image, keypoints, descriptors); }},
        {"firstLevel", [&] { oclfeat::ORB::create(9, 2, 8, 31, 30)->detect(image, keypoints); }},
        {"fewer levels",
         [&] { oclfeat::ORB::create(9, 2, 30, 31, 0, 3)->detect(image, keypoints); }},
        {"level 0 of a 2x13 image has no pixels",
         [&] {
             oclfeat::ORB::create(9, 0.5F, 5, 2, 2, 2, ORB::HARRIS_SCORE, 70)
                 ->detect(image(Rect(0, 0, 2, 13)), keypoints);
         }},
        {"scaleFactor is 0.5", [&] { oclfeat::ORB::create(9, 0.5F)->detect(image, keypoints); }},
        {"no descriptors",
         [&] {
             oclfeat::FastFeatureDetector::create()->detectAndCompute(image, noArray(), keypoints,
                                                                      descriptors);
         }},
        {"no descriptors",
         [&] { oclfeat::GFTTDetector::create()->compute(image, keypoints, descriptors); }},
        {"nfeatures", [&] { orb->setMaxFeatures(-1); }},
        {"scaleFactor", [&] { orb->setScaleFactor(NAN); }},
        {"nlevels", [&] { orb->setNLevels(0); }},
        {"edgeThreshold", [&] { orb->setEdgeThreshold(-1); }},
        {"firstLevel", [&] { orb->setFirstLevel(-1); }},
        {"WTA_K", [&] { orb->setWTA_K(5); }},
        {"patchSize", [&] { orb->setPatchSize(1); }}};
    for (const auto& [cause, call] : cases) {
        EXPECT_TRUE(isRefused(cause, call));
        EXPECT_EQ(1U, keypoints.size());
        EXPECT_EQ(Size(2, 2), descriptors.size());
    }
    EXPECT_TRUE(sameFeatures(featuresOf(*oclfeat::ORB::create(), image), featuresOf(*orb, image)));
}

} // namespace
} // namespace opencv_test
