// SPDX-License-Identifier: Apache-2.0
// One object on many threads, and in a child of fork().
#include "test_precomp.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace opencv_test {
namespace {

constexpr int threadCount = 4;

//! Two of each size.
std::vector<Mat> pictures()
{
    return {scene(rng, {200, 150}), scene(rng, {200, 150}), scene(rng, {130, 170}),
            scene(rng, {130, 170})};
}

Features detected(Feature2D& detector, InputArray image)
{
    if (detector.descriptorSize() > 0)
        return featuresOf(detector, image);
    Features found;
    detector.detect(image, found.keypoints);
    return found;
}

using SharedObject = TestWithParam<Memory>;

TEST_P(SharedObject, DetectsForEachThread)
{
    const Memory path = GetParam();
    const std::vector<Mat> images = pictures();
    for (const Ptr<Feature2D>& detector : everyDetector()) {
        std::array<Features, threadCount> expected;
        for (int n = 0; n < threadCount; ++n)
            expected[n] = detected(*detector, Placed(images[n], path).array());
        ASSERT_TRUE(ranIn(path));
        onThreads(threadCount, [&](int n) {
            for (int round = 0; round < 10 * soakFactor(); ++round) {
                ASSERT_TRUE(
                    sameFeatures(expected[n], detected(*detector, Placed(images[n], path).array())))
                    << detector->getDefaultName();
                ASSERT_TRUE(ranIn(path));
            }
        });
    }
}

TEST_P(SharedObject, MatchesForEachThread)
{
    const Mat rows = noise(rng, {32, 400}, CV_8UC1);
    oclfeat::BFMatcher matcher(NORM_HAMMING);
    Placed train(rows, GetParam());
    matcher.add(train.array());
    MatchLists unused;
    matcher.knnMatch(rows, unused, 2);
    ASSERT_TRUE(ranIn(GetParam()));
    onThreads(threadCount, [&](int n) {
        const Mat query = rows.rowRange(n * 50, n * 100 + 30);
        const MatchLists expected = reference::nearest(query, {rows}, {}, NORM_HAMMING, 2, false);
        for (int round = 0; round < 10; ++round) {
            MatchLists found;
            matcher.knnMatch(query, found, 2);
            ASSERT_TRUE(sameList(expected, found));
        }
    });
}

TEST_P(SharedObject, ACallSeesOneSetOfSettingsAndWholeLevels)
{
    const std::vector<Mat> images = pictures();
    const std::array<GridParams, 2> choices{GridParams(), orbSlamPreset()};
    const Ptr<GridDetector> detector = GridDetector::create();
    gridOf(Placed(images[0], GetParam()).array(), {});
    ASSERT_TRUE(ranIn(GetParam()));
    onThreads(threadCount, [&](int n) {
        const KeyPoints first = gridOf(images[n], choices[0]);
        const KeyPoints second = gridOf(images[n], choices[1]);
        for (int round = 0; round < 10; ++round) {
            detector->setParams(choices[(round + n) % 2]);
            KeyPoints found;
            detector->detect(Placed(images[n], GetParam()).array(), found);
            ASSERT_TRUE(sameList(first, found) || sameList(second, found));
            std::vector<Mat> levels;
            detector->getLevels(levels);
            ASSERT_TRUE(std::any_of(images.begin(), images.end(), [&](const Mat& image) {
                return bool{sameBits(image, levels.at(0))};
            }));
        }
    });
}

TEST_P(SharedObject, ATrackersCallsAreSerialised)
{
    constexpr int rounds = 10;
    const Mat image = pictures().front();
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    tracksOf(*tracker, GetParam(), image);
    std::array<std::atomic<int>, threadCount * rounds + 1> ages{};
    onThreads(threadCount, [&](int) {
        for (int round = 0; round < rounds; ++round) {
            Tracks tracks;
            tracker->track(Placed(image, GetParam()).array(), tracks);
            ++ages.at(tracks.at(0).age);
            std::vector<int64> ids;
            tracker->add(Points{tracks.back().point}, ids);
            tracker->drop({tracks.back().id, ids.at(0)});
            tracker->setParams(tracker->getParams());
        }
    });
    EXPECT_EQ(threadCount * rounds, std::count(ages.begin(), ages.end(), 1));
}

INSTANTIATE_TEST_CASE_P(Oclfeat, SharedObject, ValuesIn(bothPaths));

TEST(Oclfeat_SharedObject, AffineFeatureGivesWhatItGivesWithOpenCVsOrb)
{
    const auto keypointsWith = [](const Ptr<Feature2D>& orb, const Mat& image) {
        KeyPoints found;
        AffineFeature::create(orb, 2)->detect(image, found);
        const auto fields = [](const KeyPoint& k) {
            return std::tie(k.class_id, k.octave, k.pt.y, k.pt.x);
        };
        std::sort(found.begin(), found.end(),
                  [&](const KeyPoint& a, const KeyPoint& b) { return fields(a) < fields(b); });
        return found;
    };
    const int usual = getNumThreads();
    setNumThreads(threadCount);
    const Ptr<Feature2D> ours = oclfeat::ORB::create(100);
    for (const Mat& image : pictures()) {
        const KeyPoints expected = keypointsWith(cv::ORB::create(100), image);
        EXPECT_GT(expected.size(), 100U);
        EXPECT_TRUE(sameList(expected, keypointsWith(ours, image)));
    }
    setNumThreads(usual);
}

#ifndef _WIN32

void expectOnlyTheCpu(const UMat& image)
{
    const Mat frame = pictures().front();
    Mat half;
    UMat onDevice;
    EXPECT_TRUE(isRefused("fork", [&] { oclfeat::pyrDown(image, half); }));
    EXPECT_TRUE(isRefused("spawn", [&] { oclfeat::pyrDown(frame, onDevice); }));
    Mat pinned = oclfeat::pinnedMat(frame.size(), CV_8UC1);
    frame.copyTo(pinned);
    Tracks tracks;
    FeatureTracker::create()->track(pinned, tracks);
    EXPECT_TRUE(ranOnCpu());
    EXPECT_TRUE(sameList(DefinedTracker({}).track(frame), tracks));
    oclfeat::releaseScratch();
}

TEST(Oclfeat_Fork, AChildOfADevicesUserHasTheCpu)
{
    requireDevice();
    const Mat frame = pictures().front();
    const UMat image = uploaded(frame);
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    const Tracks before = tracksOf(*tracker, Memory::Device, frame);
    std::vector<Ptr<Feature2D>> detectors = everyDetector();
    const Features expected = detected(*detectors[0], image);
    detected(*detectors[1], image);
    expectInFork([&] {
        expectOnlyTheCpu(image);
        expectInFork([&] { expectOnlyTheCpu(uploaded(frame)); });
        EXPECT_TRUE(sameFeatures(expected, detected(*detectors[0], frame)));
        std::vector<Mat> levels;
        EXPECT_TRUE(isRefused(
            "fork", [&] { detectors[1].dynamicCast<GridDetector>()->getLevels(levels); }));
        detectors.clear();

        Tracks tracks;
        tracker->track(frame, tracks);
        EXPECT_NE(String::npos, oclfeat::lastFallbackReason().find("fork"));
        EXPECT_EQ(before.back().id + 1, tracks.at(0).id);
    });
    EXPECT_EQ(1, tracksOf(*tracker, Memory::Device, frame).at(0).age);
}

// OpenCV stops its spare threads only at the next loop, and would wait for ones that the child
// lacks.
TEST(Oclfeat_Fork, AChildDoesNotWaitForItsParentsThreads)
{
    const Mat frame = anyFrame();
    const int usual = getNumThreads();
    setNumThreads(usual + 3);
    const KeyPoints expected = fastOf(frame, 20);
    setNumThreads(usual + 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(50)); // Until they sleep.
    expectInFork([&] { EXPECT_TRUE(sameList(expected, fastOf(frame, 20))); });
    setNumThreads(usual);
}

TEST(Oclfeat_Fork, AChildUsesWhatAnotherThreadWasUsing)
{
    const Mat frame = pictures().front();
    const std::vector<Ptr<Feature2D>> detectors = everyDetector();
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    const OpenClScope onCpu(false);
    const auto useAll = [&] {
        std::vector<Features> found;
        found.reserve(detectors.size());
        for (const Ptr<Feature2D>& detector : detectors)
            found.push_back(detected(*detector, frame));
        return std::pair(found, tracksOf(*tracker, Memory::Host, frame));
    };
    const auto first = useAll();
    std::atomic<bool> goesOn{true};
    std::future<void> busy = std::async(std::launch::async, [&] {
        while (goesOn)
            useAll();
    });
    for (int n = 0; hasCase(n, 30); ++n)
        expectInFork([&] {
            const auto [found, tracks] = useAll();
            for (size_t i = 0; i < found.size(); ++i)
                EXPECT_TRUE(sameFeatures(first.first[i], found[i]));
            EXPECT_EQ(0, tracks.at(0).id);
            EXPECT_EQ(first.second[0].point, tracks.at(0).point);
        });
    goesOn = false;
    busy.get();
}

#endif

} // namespace
} // namespace opencv_test
