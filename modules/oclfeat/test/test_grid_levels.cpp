// SPDX-License-Identifier: Apache-2.0
// GridDetector::getLevels.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

Ptr<GridDetector> detectorWith(int levels, double scaleFactor = 2)
{
    GridParams p = withLevels(levels);
    p.scaleFactor = scaleFactor;
    return GridDetector::create(p);
}

void detect(GridDetector& detector, InputArray image)
{
    KeyPoints keypoints;
    detector.detect(image, keypoints);
}

//! As Mats and as UMats.
void expectLevelsOf(const Mat& image, const GridDetector& detector, const GridParams& p)
{
    std::vector<Mat> expected = reference::gridLevels(image, p);
    while (!expected.empty() && std::min(expected.back().cols, expected.back().rows) < 7)
        expected.pop_back();
    const auto check = [&](auto levels) {
        detector.getLevels(levels);
        ASSERT_EQ(expected.size(), levels.size());
        for (size_t i = 0; i < levels.size(); ++i)
            EXPECT_TRUE(sameBits(expected[i], levels[i])) << "level " << i;
    };
    check(std::vector<Mat>(2));
    check(std::vector<UMat>(2));
}

TEST(Oclfeat_GridLevels, AreOpenCVsAndOutlastTheImage)
{
    for (int n = 0; hasCase(n, 48); ++n) {
        const ShapeScope form = listForm(pick(rng, {oclfeat::TILE_LOOPS, oclfeat::TILE_REGISTERS}));
        const Size size = n == 0 ? Size(1300, 900) : Size(rng.uniform(5, 400), rng.uniform(5, 300));
        const Mat image = noise(rng, size, oneIn(rng, 3) ? CV_16UC1 : CV_8UC1);
        const Ptr<GridDetector> detector = detectorWith(
            pick(rng, {1, 3, 8, 20}),
            n == 0 ? 1.2 : pick(rng, {2.0, 1.2, 1.01, rng.uniform(1.1, 2.0), 3.3, 9.0}));
        for (const Memory memory : pathsAtHand()) {
            SCOPED_TRACE(text(size, " ", memory, ", ", describe(detector->getParams())));
            Placed src = placedInNoise(rng, image, memory);
            detect(*detector, src.array());
            EXPECT_TRUE(ranIn(memory));
            src.array().setTo(0);
            expectLevelsOf(image, *detector, detector->getParams());
        }
    }
}

// On the CPU a thread takes a band of rows through all levels, 32 columns at a time.
TEST(Oclfeat_GridLevels, AreOpenCVsInAnyNumberOfBands)
{
    const int usual = getNumThreads();
    for (int n = 0; hasCase(n, 24); ++n) {
        setNumThreads(pick(rng, {1, 2, 5, 16}));
        const int cols = pick(rng, {33, 39, 64, 77, rng.uniform(100, 700)});
        const Mat values = noise(rng, {cols, rng.uniform(100000, 300000) / cols}, CV_8UC1);
        const Mat image = oneIn(rng, 2) ? values : Mat(values > 127);
        const Ptr<GridDetector> detector = detectorWith(
            pick(rng, {2, 8, 20}), pick(rng, {1.001, 1.2, 1.5, 1.99, 2.01, rng.uniform(1.0, 2.2)}));
        SCOPED_TRACE(text(image.size(), ", ", describe(detector->getParams())));
        detect(*detector, placedInNoise(rng, image, Memory::Host).array());
        expectLevelsOf(image, *detector, detector->getParams());
    }
    setNumThreads(usual);
}

TEST(Oclfeat_GridLevels, AreCopies)
{
    const Mat first = noise(rng, {90, 70}, CV_8UC1);
    const Ptr<GridDetector> detector = detectorWith(2);
    for (const Memory memory : pathsAtHand()) {
        std::vector<Mat> onHost;
        std::vector<UMat> onDevice;
        detect(*detector, Placed(first, memory).array());
        detector->getLevels(onHost);
        detector->getLevels(onDevice);
        EXPECT_TRUE(ranIn(memory));
        detect(*detector, Placed(noise(rng, first.size(), CV_8UC1), memory).array());
        EXPECT_TRUE(sameBits(first, onHost.at(0)));
        EXPECT_TRUE(sameBits(first, onDevice.at(0)));
    }
}

TEST(Oclfeat_GridLevels, AreThoseOfTheLastImage)
{
    const Ptr<GridDetector> detector = detectorWith(3);
    const GridParams p = detector->getParams();
    std::vector<Mat> levels(1);
    detector->getLevels(levels);
    EXPECT_TRUE(levels.empty()) << "before the first";

    const Mat left = noise(rng, {90, 70}, CV_8UC1);
    const Mat right = noise(rng, {90, 70}, CV_8UC1);
    std::vector<KeyPoints> lists;
    detector->detect(std::vector<UMat>{uploaded(left), uploaded(right)}, lists);
    expectLevelsOf(right, *detector, p);

    EXPECT_THROW(detect(*detector, uploaded(Mat::ones(left.size(), CV_8UC2))), cv::Exception);
    {
        const StrictScope strict;
        const UMat viewed = uploaded(left);
        const Mat view = viewed.getMat(ACCESS_READ);
        EXPECT_THROW(detect(*detector, viewed), cv::Exception);
    }
    detector->setParams({});
    expectLevelsOf(right, *detector, p);

    for (const Mat& nothing : {Mat(), noise(rng, {6, 40}, CV_8UC1)}) {
        detect(*detector, uploaded(left));
        detect(*detector, uploaded(nothing));
        levels.resize(1);
        detector->getLevels(levels);
        EXPECT_TRUE(levels.empty()) << nothing.size();
    }
}

TEST(Oclfeat_GridLevels, ComeFromAnotherContextOrQueue)
{
    const Mat image = noise(rng, {90, 70}, CV_8UC1);
    const Ptr<GridDetector> detector = detectorWith(3);
    detect(*detector, uploaded(image));
    for (const auto& context :
         {secondContext(), cv::ocl::OpenCLExecutionContext::getCurrent().cloneWithNewQueue()}) {
        const cv::ocl::OpenCLExecutionContextScope scope(context);
        expectLevelsOf(image, *detector, detector->getParams());
    }
}

TEST(Oclfeat_GridLevels, RefuseADestinationThatCannotTakeThem)
{
    const Ptr<GridDetector> detector = detectorWith(2);
    detect(*detector, noise(rng, {40, 40}, CV_8UC1));
    Mat single;
    std::vector<Mat1f> floats(1);
    EXPECT_THROW(detector->getLevels(single), cv::Exception);
    EXPECT_THROW(detector->getLevels(floats), cv::Exception);
    EXPECT_EQ(1U, floats.size());
}

} // namespace
} // namespace opencv_test
