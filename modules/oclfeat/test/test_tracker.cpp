// SPDX-License-Identifier: Apache-2.0
// FeatureTracker against its definition.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! Each window, `normalize` and `anchor` compiles a program, so they come in few combinations.
TrackerParams randomParams()
{
    TrackerParams p;
    p.maxTracks = pick(rng, {0, 1, 12, 40, 300, 5000});
    p.detector.cellSize = pick(rng, {Size(32, 32), Size(9, 11), Size(70, 50)});
    p.detector.perCell = pick(rng, {1, 1, 6});
    p.detector.levels = pick(rng, {1, 1, 2, 6});
    p.detector.scaleFactor = pick(rng, {2.0, 2.0, 1.3});
    p.detector.gridPerLevel = oneIn(rng, 4);
    p.detector.minDistance = pick(rng, {0.F, 10.F});
    p.detector.trackRadius = pick(rng, {0.F, 10.F});
    p.detector.maxFeatures = 3; // Not used.
    p.detector.levelQuotas = oneIn(rng, 3);
    p.equalization = static_cast<oclfeat::Equalization>(rng.uniform(0, 3));
    p.clipLimit = pick(rng, {0.0, 3.0});
    p.claheTiles = pick(rng, {Size(8, 8), Size(3, 2)});
    p.normalize = !oneIn(rng, 3);
    p.winSize = p.normalize ? Size(21, 21) : Size(15, 15);
    p.anchor = !oneIn(rng, 4);
    p.maxDisparity = pick(rng, {0, 9, 256});
    p.rectified = oneIn(rng, 3);
    p.maxLevel = pick(rng, {0, 1, 3, 9});
    p.criteria.maxCount = pick(rng, {4, 30});
    p.minEigThreshold = pick(rng, {1e-4, 1e-2});
    p.backwardTolerance = pick(rng, {-1.F, 0.02F, 0.5F, INFINITY});
    p.mergeDistance = pick(rng, {0.F, 5.F, 14.F});
    p.subPixWindow = pick(rng, {0, 3});
    return p;
}

Mat inAnyColours(const Mat& grey)
{
    std::vector<Mat> planes{grey, grey / 2 + 30, grey + noise(rng, grey.size(), CV_8UC1) / 30,
                            noise(rng, grey.size(), CV_8UC1)};
    planes.resize(pick(rng, {1, 1, 1, 3, 4}));
    Mat image;
    merge(planes, image);
    return image;
}

Points roughPredictions(const Tracks& tracks)
{
    Points predicted;
    for (const Track& track : tracks)
        predicted.push_back(oneIn(rng, 20) ? Point2f(pick(rng, {NAN, 1e9F}), 5)
                                           : 2 * track.point - track.previous);
    return predicted;
}

//! Random calls on either path. They must give the CPU's tracks, and if `isComposed` those of the
//! definition too.
void expectRandomRuns(bool isComposed)
{
    const auto drawParams = [&] {
        return isComposed ? composable(randomParams()) : randomParams();
    };
    int followed = 0;
    int matched = 0;
    int anchored = 0;
    for (int run = 0; hasCase(run, 14); ++run) {
        DefinedTracker defined(drawParams());
        const TwinTrackers trackers(defined.params);
        const int oneOnCpuIn = pick(rng, {INT_MAX, INT_MAX, 3, 1});
        std::vector<Mat> frames = movingScene(rng, {rng.uniform(60, 200), rng.uniform(60, 150)}, 6);
        for (const Mat& frame : movingScene(rng, {rng.uniform(11, 90), rng.uniform(11, 90)}, 2))
            frames.push_back(frame);
        for (const Mat& frame : frames) {
            SCOPED_TRACE(text("run ", run, ", frame ", &frame - frames.data()));
            if (oneIn(rng, 4)) {
                std::vector<int64> ids{-1, 1000000};
                for (const Track& track : defined.tracks)
                    if (oneIn(rng, 3))
                        ids.insert(ids.begin(), 2, track.id);
                defined.drop(ids);
                trackers.drop(ids);
            }
            if (&frame != frames.data() && oneIn(rng, 4)) {
                const Points points = randomTracks(rng, frame.size(), pick(rng, {3, 60}));
                ASSERT_EQ(defined.add(points), trackers.add(points));
            }
            if (oneIn(rng, 8))
                trackers.setParams(defined.params = drawParams());
            const Mat left = inAnyColours(frame);
            const Mat right = oneIn(rng, 3) ? inAnyColours(moved(frame, {-3.5F, 0})) : Mat();
            const Mat mask = oneIn(rng, 3) ? discMask(rng, frame.size()) : Mat();
            const Points predicted = oneIn(rng, 3) ? roughPredictions(defined.tracks) : Points();
            const Memory path = oneIn(rng, oneOnCpuIn) ? Memory::Host : Memory::Device;
            const auto anywhere = [&](const Mat& extra) {
                return placedInNoise(rng, extra, pick(rng, {Memory::Host, path}));
            };
            const Mat list =
                predicted.empty() ? Mat() : column(predicted).reshape(pick(rng, {1, 2}));
            const Tracks tracks = tracksOf(*trackers.tested, path, left, right,
                                           anywhere(mask).array(), anywhere(list).array());
            ASSERT_TRUE(sameList(
                tracksOf(*trackers.onCpu, Memory::Host, left, right, mask, predicted), tracks))
                << path;
            const Tracks composed = defined.track(left, right, mask, predicted);
            if (isComposed) {
                ASSERT_TRUE(sameList(composed, tracks));
            }
            defined.adopt(tracks);
            for (const Track& track : tracks) {
                followed += track.age > 0 ? 1 : 0;
                matched += std::isnan(track.right.x) ? 0 : 1;
                anchored += isAnchored(track) ? 1 : 0;
            }
        }
    }
    EXPECT_GT(followed, 200);
    EXPECT_GT(matched, 100);
    EXPECT_TRUE(isComposed || anchored > 100) << anchored;
}

using TrackerForm = StyleTest;

TEST_P(TrackerForm, EqualsItsDefinition)
{
    expectRandomRuns(true);
}

TEST_P(TrackerForm, EqualsTheCpuWithAnchorsAndTheSearch)
{
    expectRandomRuns(false);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, TrackerForm, ValuesIn(bothForms));

//! The folders of the left and the right camera.
using Cameras = tuple<std::string, std::string>;
using TrackerSequence = TestWithParam<Cameras>;

TEST_P(TrackerSequence, EqualsItsDefinition)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const std::vector<Mat> left = greyFrames(get<0>(GetParam()));
    const std::vector<Mat> right = greyFrames(get<1>(GetParam()));
    for (const bool isStereo : {false, true}) {
        DefinedTracker defined(isStereo ? composable(trackerParams("trackerStereo"))
                                        : trackerParams("trackerPlain"));
        const TwinTrackers trackers(defined.params);
        for (size_t n = 0; n < left.size(); ++n) {
            const Mat other = isStereo ? right[n] : Mat();
            const Tracks expected = defined.track(left[n], other);
            ASSERT_TRUE(sameList(expected, trackers.track(Memory::Device, left[n], other)));
            ASSERT_EQ(200U, expected.size());
            EXPECT_TRUE(n == 0 || expected[70].age > 0);
        }
    }
}

TEST_P(TrackerSequence, MeetsItsDefinitionWithTheDefaults)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const std::vector<Mat> left = greyFrames(get<0>(GetParam()));
    const std::vector<Mat> right = greyFrames(get<1>(GetParam()));
    DefinedTracker defined({});
    const TwinTrackers trackers;
    Agreement agreement;
    for (size_t n = 0; n < std::min<size_t>(left.size(), 8); ++n) {
        const Tracks tracks = trackers.track(Memory::Device, left[n], right[n]);
        for (const Track& expected : defined.track(left[n], right[n])) {
            const auto isNear = [&](const Track& track) {
                return cv::norm(track.point - expected.point) <= 0.02 &&
                       (std::isnan(track.right.x) ? std::isnan(expected.right.x)
                                                  : cv::norm(track.right - expected.right) <= 0.05);
            };
            agreement.count(std::any_of(tracks.begin(), tracks.end(), isNear), expected.point,
                            " in frame ", n);
        }
        defined.adopt(tracks);
    }
    EXPECT_TRUE(agreement.reaches(0.98, 600));
}

INSTANTIATE_TEST_CASE_P(Oclfeat, TrackerSequence,
                        Values(Cameras("euroc/cam0", "euroc/cam1"),
                               Cameras("kitti/image_l", "kitti/image_r"),
                               Cameras("synthetic", "synthetic")));

class Oclfeat_Tracker : public testing::Test {
protected:
    void expectFrame(Memory path, const Mat& frame)
    {
        EXPECT_TRUE(sameList(defined.track(frame), tracksOf(*tracker, path, frame)));
    }

    const std::vector<Mat> frames = movingScene(rng, {200, 150}, 6);
    DefinedTracker defined{composable()};
    const Ptr<FeatureTracker> tracker = FeatureTracker::create(defined.params);
    const TwinTrackers defaults;
    Tracks tracks;
};

TEST_F(Oclfeat_Tracker, MeasuresAKnownMotion)
{
    const Point2f motion(3, -2);
    const Point2f disparity(-6, 0);
    defaults.track(Memory::Device, frames[0]);
    int inner = 0;
    for (const Track& track : defaults.track(Memory::Device, moved(frames[0], motion),
                                             moved(frames[0], motion + disparity))) {
        if (track.age == 1 && Rect2f(20, 20, 160, 110).contains(track.point)) {
            EXPECT_LT(cv::norm(track.point - track.previous - motion), 0.05);
            EXPECT_LT(cv::norm(track.right - track.point - disparity), 0.05);
            ++inner;
        }
    }
    EXPECT_GT(inner, 10);
}

TEST_F(Oclfeat_Tracker, KeepsThroughAStepOfExposureWhatPlainFlowLoses)
{
    const Point2f motion(3, -2);
    const auto shareKept = [&](const char* name, Memory path, const Mat& next) {
        const Ptr<FeatureTracker> stepped = FeatureTracker::create(trackerParams(name));
        const size_t before = tracksOf(*stepped, path, frames[0]).size();
        double kept = 0;
        for (const Track& track : tracksOf(*stepped, path, next))
            kept += cv::norm(track.point - track.previous - motion) < 0.1 ? 1 : 0;
        return kept / before;
    };
    for (const auto& [gain, offset] : {std::pair(0.5, 0), {0.6, 60}}) {
        const Mat next = moved(frames[0], motion) * gain + offset;
        EXPECT_LT(shareKept("trackerPlain", Memory::Host, next), 0.2) << gain;
        for (const Memory path : pathsAtHand())
            EXPECT_GT(shareKept("tracker", path, next), 0.8) << gain;
    }
}

TEST_F(Oclfeat_Tracker, TakesAMatOnAGpuAndLetsItBeOverwritten)
{
    requireDevice();
    const bool isGpu = (cv::ocl::Device::getDefault().type() & cv::ocl::Device::TYPE_GPU) != 0;
    const Mat parent(170, 230, CV_8UC1);
    for (const Mat& image :
         {parent(Rect(3, 5, 200, 150)), oclfeat::pinnedMat({200, 150}, CV_8UC1)}) {
        for (const Mat& frame : frames) {
            frame.copyTo(image);
            defaults.tested->track(image, tracks);
            EXPECT_TRUE(isGpu ? ranOnDevice() : ranOnCpu());
            Mat(image).setTo(0);
            EXPECT_TRUE(sameList(tracksOf(*defaults.onCpu, Memory::Host, frame), tracks));
        }
    }
}

TEST_F(Oclfeat_Tracker, OneUMatOfAPairIsEnough)
{
    for (const Mat& frame : frames) {
        const Mat left = inAnyColours(frame);
        const Mat right = inAnyColours(moved(frame, {-2, 0}));
        const bool leftIsMat = oneIn(rng, 2);
        defaults.tested->trackStereo(
            placedInNoise(rng, left, leftIsMat ? Memory::Host : Memory::Device).array(),
            placedInNoise(rng, right, leftIsMat ? Memory::Device : Memory::Host).array(), tracks);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameList(tracksOf(*defaults.onCpu, Memory::Host, left, right), tracks));
    }
}

TEST_F(Oclfeat_Tracker, ClearEndsEveryTrackAndIdsGoOn)
{
    for (const Memory path : pathsAtHand()) {
        expectFrame(path, frames[0]);
        tracker->clear();
        defined.tracks.clear();
        expectFrame(path, frames[1]);
        EXPECT_GT(defined.tracks.front().id, 10);
    }
}

TEST_F(Oclfeat_Tracker, BlankAndTinyFramesHaveNoTracks)
{
    for (const Memory path : pathsAtHand()) {
        expectFrame(path, frames[0]);
        for (int n = 0; n < 3; ++n)
            expectFrame(path, Mat::zeros(frames[0].size(), CV_8UC1));
        EXPECT_TRUE(defined.tracks.empty());
        expectFrame(path, frames[0]);
        const Mat tiny = noise(rng, {6, 1}, CV_8UC1);
        tracker->track(Placed(tiny, path).array(), tracks);
        EXPECT_TRUE(defined.track(tiny).empty() && tracks.empty());
    }
}

TEST_F(Oclfeat_Tracker, AFlatFrameEndsEveryTrack)
{
    for (const Memory path : pathsAtHand()) {
        for (const int grey : {0, 90, 255}) {
            EXPECT_EQ(0, defaults.track(path, frames[0]).at(0).age);
            EXPECT_TRUE(defaults.track(path, Mat(frames[0].size(), CV_8UC1, Scalar(grey))).empty());
            defaults.add(Points{{50, 50}});
        }
    }
}

TEST_F(Oclfeat_Tracker, PointsStayInsideSmallAndBurntOutFrames)
{
    TrackerParams p;
    p.backwardTolerance = -1;
    p.minEigThreshold = p.mergeDistance = 0;
    defaults.setParams(p);
    for (const Size size : {Size(7, 7), {20, 9}, {24, 24}, {70, 50}}) {
        for (const Mat& frame : movingScene(rng, size, 5)) {
            const Mat burnt = frame * pick(rng, {1, 3});
            for (const Track& track : defaults.track(pathsAtHand().back(), burnt, frame)) {
                EXPECT_TRUE(isInside(frame, track.point)) << spelled(track);
                EXPECT_LE(std::abs(track.quality), 1) << spelled(track);
            }
            defaults.add(aroundTheEdges(size, {3, 3}, 20));
        }
    }
}

TEST_F(Oclfeat_Tracker, ADeepFramesErrorGivesALineThatWorks)
{
    Mat image = deepened(rng, frames[0], CV_16U) / 16;
    EXPECT_TRUE(isRefused("normalize(image, image, 0, 255, NORM_MINMAX, CV_8U)",
                          [&] { tracker->track(image, tracks); }));
    cv::normalize(image, image, 0, 255, NORM_MINMAX, CV_8U);
    EXPECT_GT(tracksOf(*tracker, Memory::Host, image).size(), 20U);
}

TEST_F(Oclfeat_Tracker, FewerMaxTracksEndNone)
{
    for (const Memory path : pathsAtHand()) {
        for (const int most : {200, 2, 2, 0}) {
            defined.params.maxTracks = most;
            tracker->setParams(defined.params);
            expectFrame(path, frames[0]);
            EXPECT_GT(defined.tracks.size(), 20U);
        }
    }
}

TEST_F(Oclfeat_Tracker, ANanPredictionIsNone)
{
    for (const Memory path : pathsAtHand()) {
        const Ptr<FeatureTracker> plain = FeatureTracker::create();
        const Ptr<FeatureTracker> told = FeatureTracker::create();
        tracksOf(*plain, path, frames[0]);
        Points predicted(tracksOf(*told, path, frames[0]).size(), {NAN, NAN});
        predicted[0].x = predicted[1].y = 150;
        const Tracks expected = tracksOf(*plain, path, frames[1]);
        EXPECT_EQ(1, expected[expected.size() / 3].age);
        EXPECT_TRUE(
            sameList(expected, tracksOf(*told, path, frames[1], Mat(), noArray(), predicted)));
    }
}

TEST_F(Oclfeat_Tracker, TakesMoreFromEachCellToReachMaxTracks)
{
    defined.params.maxTracks = 1000;
    for (const Memory path : pathsAtHand()) {
        tracker->setParams(defined.params);
        tracker->clear();
        defined.tracks.clear();
        const std::vector<Mat> large = greyFrames(orSynthetic("euroc/cam0"));
        for (const Mat& frame : {large[0], large[1]}) {
            expectFrame(path, frame);
            EXPECT_GT(defined.tracks.size(), 900U);
        }
    }
}

TEST_F(Oclfeat_Tracker, OpenCellsGrowForAFrameOfNoise)
{
    requireDevice();
    defined.params.maxTracks = 5000;
    defined.params.detector.minDistance = defined.params.detector.trackRadius = 0;
    tracker->setParams(defined.params);
    oclfeat::releaseScratch();
    Mat frame = Mat::zeros(frames[0].size(), CV_8UC1);
    const Rect corner(0, 0, 20, 20);
    noise(rng, corner.size(), CV_8UC1).copyTo(frame(corner));
    expectFrame(Memory::Device, frame);
    const size_t before = oclfeat::scratchBytes();
    for (int n = 0; n < 2; ++n)
        expectFrame(Memory::Device, noise(rng, frame.size(), CV_8UC1));
    EXPECT_GT(oclfeat::scratchBytes(), before + frame.total() * 4);
    EXPECT_GT(defined.tracks.size(), frame.total() / 13);
}

TEST_F(Oclfeat_Tracker, MovesBetweenContextsAndQueues)
{
    const auto main = cv::ocl::OpenCLExecutionContext::getCurrent();
    const Mat* frame = frames.data();
    for (const auto& context : {main, secondContext(), main.cloneWithNewQueue(), main}) {
        const cv::ocl::OpenCLExecutionContextScope scope(context);
        tracks = defaults.track(Memory::Device, *frame++);
    }
    EXPECT_EQ(3, tracks.front().age);
}

// It has a GPU's largest groups. Oclgrind's tests have the smallest.
TEST_F(Oclfeat_Tracker, TheDevicesWidestWindowEqualsTheCpu)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const ShapeScope form = listForm(oclfeat::TILE_REGISTERS);
    TrackerParams p;
    p.winSize = {oclfeat::MAX_DEVICE_WINDOW_SIZE, oclfeat::MAX_DEVICE_WINDOW_SIZE};
    defaults.setParams(p);
    for (const Mat& frame : frames)
        tracks = defaults.track(Memory::Device, frame, moved(frame, {-9, 0}));
    EXPECT_GT(std::count_if(tracks.begin(), tracks.end(), isAnchored), 10);
}

TEST_F(Oclfeat_Tracker, WhatTheDeviceDoesNotTakeFallsBack)
{
    std::array<TrackerParams, 3> beyond;
    beyond[0].winSize = {33, 21};
    beyond[1].subPixWindow = 16;
    beyond[2].detector.response = oclfeat::RESPONSE_HARRIS;
    beyond[2].detector.blockSize = 33;
    defaults.track(Memory::Device, frames[0]);
    for (size_t n = 0; n < beyond.size(); ++n) {
        defaults.setParams(beyond[n]);
        defaults.tested->track(uploaded(frames[n + 1]), tracks);
        EXPECT_TRUE(ranOnCpu());
        EXPECT_TRUE(sameList(tracksOf(*defaults.onCpu, Memory::Host, frames[n + 1]), tracks));
    }
}

TEST_F(Oclfeat_Tracker, KeepsTheMostTracks)
{
    applyTestTag(CV_TEST_TAG_LONG);
    requireDevice();
    TrackerParams p;
    p.maxTracks = oclfeat::MAX_TRACKS;
    p.detector.cellSize = {64, 64};
    p.detector.perCell = 1000;
    p.detector.minDistance = p.detector.trackRadius = p.mergeDistance = 1;
    p.winSize = {4, 7};
    p.maxDisparity = 2;
    p.maxLevel = 0;
    p.criteria.maxCount = 1;
    const Mat frame = noise(rng, {1300, 1200}, CV_8UC1);
    std::vector<Tracks> results;
    for (const Memory path : pathsAtHand()) {
        const Ptr<FeatureTracker> large = FeatureTracker::create(p);
        tracksOf(*large, path, frame);
        results.push_back(tracksOf(*large, path, frame, frame));
    }
    ASSERT_EQ(size_t{oclfeat::MAX_TRACKS}, results[0].size());
    EXPECT_EQ(1, results[0][100000].age);
    EXPECT_TRUE(sameList(results[0], results[1]));
}

} // namespace
} // namespace opencv_test
