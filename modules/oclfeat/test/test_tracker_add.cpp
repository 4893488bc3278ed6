// SPDX-License-Identifier: Apache-2.0
// Tracks that the caller starts with FeatureTracker::add.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using Ids = std::vector<int64>;

//! A tracker that detects nothing, and a scene that moves by whole pixels.
class AddedTracks : public TestWithParam<Memory> {
protected:
    void SetUp() override
    {
        params.maxTracks = 0;
        tracker->setParams(params);
    }

    Tracks track(const Mat& frame, InputArray predicted = noArray())
    {
        return tracksOf(*tracker, GetParam(), frame, Mat(), noArray(), predicted);
    }

    Ids add(InputArray points, int camera = 0)
    {
        Ids ids(9);
        tracker->add(points, ids, camera);
        return ids;
    }

    static void expectFollowed(const Tracks& tracks, const Ids& ids, const Points& starts,
                               Point2f shift)
    {
        ASSERT_EQ(ids.size(), tracks.size());
        for (size_t i = 0; i < ids.size(); ++i) {
            EXPECT_EQ(ids[i], tracks[i].id);
            EXPECT_EQ(starts[i], tracks[i].previous);
            EXPECT_LT(cv::norm(tracks[i].point - starts[i] - shift), 0.05);
        }
    }

    TrackerParams params;
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    const Mat first = scene(rng, {160, 120}) / 2 + noise(rng, {160, 120}, CV_8UC1) / 4;
    const Point2f motion{1, -1};
    const Mat second = moved(first, motion);
    const Point2f a{30, 40};
    const Point2f b{70.25F, 60.5F};
    const Point2f c{100, 90};
};

TEST_P(AddedTracks, AreTheOnlyOnesWithoutMaxTracks)
{
    EXPECT_TRUE(track(first).empty());
    EXPECT_EQ(Ids({0, 1}), add(Points{a, b}));
    EXPECT_EQ(Ids(), add(Points()));
    EXPECT_EQ(Ids({2}), add(Points{c}));
    const Tracks tracks = tracksOf(*tracker, GetParam(), second, first);
    expectFollowed(tracks, {0, 1, 2}, {a, b, c}, motion);
    EXPECT_EQ(1, tracks.at(1).age);
    EXPECT_LT(cv::norm(tracks.at(1).right - b), 0.05);
}

TEST_P(AddedTracks, OutsideTheImageGetNoId)
{
    track(first);
    EXPECT_EQ(Ids({-1, 0, -1, -1, 1, -1, -1, -1}), add(Points{{-0.01F, 5},
                                                              {0, 0},
                                                              {159.01F, 5},
                                                              {5, 119.01F},
                                                              {159, 119},
                                                              {NAN, 5},
                                                              {5, NAN},
                                                              {INFINITY, 5}}));
    expectFollowed(track(first), {0, 1}, {{0, 0}, {159, 119}}, {});
}

TEST_P(AddedTracks, MayComeInAnyKindOfList)
{
    track(first);
    add(placedInNoise(rng, column(Points{a, b}), GetParam()).array());
    add(placedInNoise(rng, Mat(Matx12f(c.x, c.y)), GetParam()).array());
    expectFollowed(track(second), {0, 1, 2}, {a, b, c}, motion);
}

TEST_P(AddedTracks, AreRefusedWithoutAChange)
{
    EXPECT_TRUE(isRefused("call track first", [&] { add(Points{a}); }));
    track(first);
    add(Points{a});
    EXPECT_TRUE(isRefused("camera", [&] { add(Points{b}, 1); }));
    EXPECT_TRUE(isRefused("points", [&] { add(Mat::zeros(3, 3, CV_32FC1)); }));
    EXPECT_TRUE(isRefused("131072", [&] { add(Points(oclfeat::MAX_TRACKS, b)); }));
    EXPECT_EQ(Ids({1}), add(Points{c}));
    expectFollowed(track(second), {0, 1}, {a, c}, motion);
    EXPECT_EQ(oclfeat::MAX_TRACKS - 1, add(Points(oclfeat::MAX_TRACKS - 2, b)).back());
}

TEST_P(AddedTracks, StartInTheLastFrameAfterClear)
{
    track(first);
    add(Points{a});
    track(second);
    tracker->clear();
    EXPECT_EQ(Ids({1}), add(Points{b}));
    expectFollowed(track(first), {1}, {b}, -motion);
}

TEST_P(AddedTracks, StartInTheLastFrameAfterAChangeOfPathOrSettings)
{
    for (const Memory path : pathsAtHand()) {
        tracker->clear();
        tracksOf(*tracker, path, first);
        tracker->setParams(params);
        const Ids ids = add(Points{a, b});
        expectFollowed(track(second), ids, {a, b}, motion);
    }
}

TEST_P(AddedTracks, EndWithATinyFrame)
{
    track(first);
    Tracks tracks;
    tracker->track(Placed(first(Rect(0, 0, 5, 5)), GetParam()).array(), tracks);
    EXPECT_EQ(Ids({-1, 0}), add(Points{a, {2, 2}}));
    EXPECT_TRUE(track(first).empty());
    add(Points{a});
    expectFollowed(track(second), {1}, {a}, motion);
}

TEST_P(AddedTracks, MayExceedMaxTracksAndYieldToOlderOnes)
{
    params.maxTracks = 1;
    tracker->setParams(params);
    const Point2f detected = track(first).at(0).point;
    const Point2f distant = cv::norm(detected - a) > 20 ? a : c;
    EXPECT_EQ(Ids({1, 2}), add(Points{detected, distant}));
    expectFollowed(track(first), {0, 2}, {detected, distant}, {});
}

TEST_P(AddedTracks, ArePredictedAfterTheOthers)
{
    params.maxLevel = 0;
    tracker->setParams(params);
    track(first);
    add(Points{a, c});
    track(first);
    tracker->drop({0});
    add(Points{b, a});
    tracker->drop({2});
    const Point2f leap(30, 0);
    const Mat distant = moved(first, leap);
    EXPECT_TRUE(isRefused("2 live tracks", [&] { track(distant, Points{c}); }));
    expectFollowed(track(distant, Points{c + leap, a + leap}), {1, 3}, {c, a}, leap);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, AddedTracks, ValuesIn(bothPaths),
                        testing::PrintToStringParamName());

} // namespace
} // namespace opencv_test
