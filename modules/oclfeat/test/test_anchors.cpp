// SPDX-License-Identifier: Apache-2.0
// The tracker's anchors: against their definition, and in use.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

Mat warped(const Mat& image, const Matx23d& motion)
{
    Mat result;
    warpAffine(image, result, motion, image.size(), INTER_CUBIC, BORDER_REFLECT_101);
    return result;
}

Mat softScene(Size size)
{
    Mat image = scene(rng, size);
    GaussianBlur(image, image, {}, 1);
    return image;
}

//! A camera that rolls and zooms, under a changing exposure and at times a veil.
std::vector<Mat> hardSequence(double zoom)
{
    const Mat still = softScene({240, 180});
    std::vector<Mat> frames(16);
    Mat veil;
    for (int n = 0; n < 16; ++n) {
        if (n % 4 == 0)
            veil = softScene(still.size());
        const double share = pick(rng, {0.0, 0.0, 0.2, 0.4});
        addWeighted(warped(still, motionOf(still.size(), {}, 1.5 * n, std::pow(zoom, n))),
                    (1 - share) * rng.uniform(0.6, 1.0), veil, share, 0, frames[n]);
    }
    return frames;
}

//! The last two reach extreme shapes.
constexpr double zooms[] = {1, 1.02, 1.07, 0.94};

TEST(Oclfeat_Anchors, TheCpuMeetsTheirDefinition)
{
    Agreement agreement;
    int poor = 0;
    for (int run = 0; hasCase(run, 8); ++run) {
        DefinedTracker defined({});
        defined.params.backwardTolerance = run % 2 == 0 ? 0.5F : -1;
        const Ptr<FeatureTracker> tracker = FeatureTracker::create(defined.params);
        for (const Mat& frame : hardSequence(zooms[run / 2 % 4])) {
            const Mat mask = oneIn(rng, 4) ? discMask(rng, frame.size()) : Mat();
            const Tracks tracks = tracksOf(*tracker, Memory::Host, frame, Mat(), mask);
            for (const Track& expected : defined.track(frame, Mat(), mask)) {
                const auto isNear = [&](const Track& track) {
                    return track.age == expected.age &&
                           cv::norm(track.point - expected.point) <= 0.02 &&
                           std::abs(track.quality - expected.quality) <= 0.003;
                };
                agreement.count(std::any_of(tracks.begin(), tracks.end(), isNear), "track ",
                                expected.id, " of run ", run, " at age ", expected.age);
                poor += expected.quality < 0.8 ? 1 : 0;
            }
            defined.adopt(tracks);
        }
    }
    EXPECT_TRUE(agreement.reaches(0.99, 10000));
    EXPECT_GT(poor, 1000);
}

using AnchorForm = StyleTest;

TEST_P(AnchorForm, TheDeviceEqualsTheCpuOnHardSequences)
{
    for (const double zoom : zooms) {
        TrackerParams p;
        p.maxTracks = 60;
        p.backwardTolerance = -1;
        const TwinTrackers trackers(p);
        for (const Mat& frame : hardSequence(zoom)) {
            trackers.track(oneIn(rng, 6) ? Memory::Host : Memory::Device, frame);
            ASSERT_FALSE(HasFailure()) << "zoom " << zoom;
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, AnchorForm, ValuesIn(bothForms));

TEST(Oclfeat_Anchors, StopTheDriftOfZoomAndRoll)
{
    const Mat still = softScene({240, 180});
    const auto medianDrift = [&](bool anchor) {
        TrackerParams p;
        p.anchor = anchor;
        const Ptr<FeatureTracker> tracker = FeatureTracker::create(p);
        const Points first = pointsOf(tracksOf(*tracker, Memory::Host, still));
        Matx23d motion;
        Tracks tracks;
        for (int n = 1; n <= 60; ++n) {
            motion = motionOf(still.size(), {}, 0.5 * n, 1 + 0.006 * n);
            tracks = tracksOf(*tracker, Memory::Host, warped(still, motion));
        }
        std::vector<double> drifts;
        for (const Track& track : tracks)
            if (track.age == 60)
                drifts.push_back(cv::norm(motion * Vec3d(first[track.id].x, first[track.id].y, 1) -
                                          Vec2d(track.point.x, track.point.y)));
        EXPECT_GT(drifts.size(), first.size() / 3);
        std::sort(drifts.begin(), drifts.end());
        return drifts.at(drifts.size() / 2);
    };
    EXPECT_LT(medianDrift(true), 0.2);
    EXPECT_GT(medianDrift(false), 2);
}

//! One track in a still scene, whose patch can be half covered.
class AnchorCase : public TestWithParam<Memory> {
protected:
    //! Not SetUp, which cannot skip a test.
    void start()
    {
        params.maxTracks = 0;
        params.backwardTolerance = -1;
        params.criteria.maxCount = 0; // The point stays where it is.
        trackers.setParams(params);
        noise(rng, {20, 10}, CV_8UC1).copyTo(covered(Rect(31, 31, 20, 10)));
        trackers.track(GetParam(), clear);
        trackers.add(Points{{40, 40}});
    }

    float qualityIn(const Mat& frame) const
    {
        return trackers.track(GetParam(), frame).at(0).quality;
    }

    TrackerParams params;
    const TwinTrackers trackers;
    const Mat clear = noise(rng, {80, 80}, CV_8UC1);
    const Mat covered = clear.clone();
};

TEST_P(AnchorCase, APatchOutlastsTwoBadFrames)
{
    start();
    for (int round = 0; round < 2; ++round) {
        EXPECT_LT(qualityIn(covered), 0.8);
        EXPECT_LT(qualityIn(covered), 0.8);
        EXPECT_GT(qualityIn(clear / 2), 0.999);
    }
}

TEST_P(AnchorCase, APatchIsRenewedAfterThree)
{
    start();
    for (int n = 0; n < 3; ++n)
        EXPECT_LT(qualityIn(covered), 0.8);
    EXPECT_GT(qualityIn(covered), 0.999);
    EXPECT_LT(qualityIn(clear), 0.8);
}

TEST_P(AnchorCase, APatchOutlastsNewSettingsUnlessAnchorsAreOff)
{
    start();
    EXPECT_LT(qualityIn(covered), 0.8);
    params.mergeDistance = 3;
    trackers.setParams(params);
    EXPECT_LT(qualityIn(covered), 0.8);
    params.anchor = false;
    trackers.setParams(params);
    EXPECT_EQ(1, qualityIn(covered));
    params.anchor = true;
    trackers.setParams(params);
    EXPECT_LT(qualityIn(clear), 0.8);
}

TEST_P(AnchorCase, APatchNeedsRoom)
{
    start();
    trackers.add(Points{{11, 11}, {10.9F, 30}, {67.9F, 67.9F}, {30, 68}});
    const Tracks tracks = trackers.track(GetParam(), noise(rng, clear.size(), CV_8UC1));
    ASSERT_EQ(5U, tracks.size());
    for (size_t i = 1; i < tracks.size(); ++i)
        EXPECT_EQ(i % 2 == 1, isAnchored(tracks[i])) << tracks[i].point;
}

TEST_P(AnchorCase, AFlatFrameMovesNoPoint)
{
    for (const int grey : {0, 255}) {
        trackers.drop({0});
        start();
        const Track track =
            trackers.track(GetParam(), Mat(clear.size(), CV_8UC1, Scalar(grey))).at(0);
        EXPECT_EQ(Point2f(40, 40), track.point);
        EXPECT_EQ(0, track.quality);
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, AnchorCase, ValuesIn(bothPaths),
                        testing::PrintToStringParamName());

} // namespace
} // namespace opencv_test
