// SPDX-License-Identifier: Apache-2.0
// The tracker's stereo search: against its definition, and in use.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! A darker view, in which each band of rows has a disparity of its own and may be off its row.
Mat rightView(const Mat& left)
{
    Mat right(left.size(), CV_8UC1);
    for (int y = 0; y < left.rows; y += 30) {
        const Range band(y, std::min(y + 30, left.rows));
        const Point2f shift(pick(rng, {0.6F, -3.F, -20.F, -60.F}) * rng.uniform(0.5F, 1.F),
                            pick(rng, {0.F, 0.F, rng.uniform(-2.F, 2.F)}));
        moved(left, shift).rowRange(band).convertTo(right.rowRange(band), -1, 0.8);
    }
    return right;
}

//! Draws every setting of the search that is not compiled into a kernel.
TrackerParams randomParams()
{
    TrackerParams p;
    p.maxTracks = 40;
    p.maxDisparity = pick(rng, {0, 1, 15, 45, 256, 100000});
    p.rectified = oneIn(rng, 3);
    p.maxLevel = pick(rng, {0, 1, 4, 4});
    p.backwardTolerance = pick(rng, {-1.F, 0.5F, 0.5F});
    p.subPixWindow = pick(rng, {0, 3});
    return p;
}

Mat randomView()
{
    const Size size(rng.uniform(20, 400), rng.uniform(20, 120));
    // In a repeated picture many disparities are equally good.
    return oneIn(rng, 5) ? repeat(scene(rng, {16, size.height}), 1, size.width / 16)
                         : scene(rng, size);
}

TEST(Oclfeat_Stereo, TheCpuMeetsItsDefinition)
{
    Agreement agreement;
    for (int n = 0; hasCase(n, 100); ++n) {
        DefinedTracker defined(randomParams());
        defined.params.normalize = !oneIn(rng, 4);
        const Mat left = randomView();
        const Mat right = rightView(left);
        const Tracks expected = defined.track(left, right);
        const Tracks tracks =
            tracksOf(*FeatureTracker::create(defined.params), Memory::Host, left, right);
        ASSERT_EQ(expected.size(), tracks.size());
        for (size_t i = 0; i < tracks.size(); ++i)
            if (!std::isnan(expected[i].right.x) || !std::isnan(tracks[i].right.x))
                agreement.count(expected[i].right == tracks[i].right, "case ", n, ": ",
                                tracks[i].point, " gives ", tracks[i].right, ", expected ",
                                expected[i].right);
    }
    EXPECT_TRUE(agreement.reaches(0.998, 1200));
}

using StereoForm = StyleTest;

TEST_P(StereoForm, TheDeviceEqualsTheCpu)
{
    for (int n = 0; hasCase(n, 25); ++n) {
        const Mat left = randomView();
        TwinTrackers(randomParams()).track(Memory::Device, left, rightView(left));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, StereoForm, ValuesIn(bothForms));

class StereoCase : public TestWithParam<Memory> {
protected:
    //! Of the points that a darker right image shows at this offset, the share that is found there.
    double shareFoundAt(Point2f offset) const
    {
        int visible = 0;
        int found = 0;
        for (const Track& track : tracksOf(*FeatureTracker::create(params), GetParam(), left,
                                           moved(left, offset) * 0.7)) {
            if (Rect2f(12, 12, 476, 126).contains(track.point + offset)) {
                ++visible;
                found += cv::norm(track.right - track.point - offset) < 0.2 ? 1 : 0;
            }
        }
        EXPECT_GT(visible, 30);
        return static_cast<double>(found) / visible;
    }

    TrackerParams params;
    const Mat left = scene(rng, {500, 150});
};

TEST_P(StereoCase, AWideDisparityIsFoundUpToTheLimit)
{
    EXPECT_GT(shareFoundAt({-201, 0}), 0.9);
    for (const int most : {0, 150}) {
        params.maxDisparity = most;
        EXPECT_LT(shareFoundAt({-201, 0}), 0.1);
    }
}

TEST_P(StereoCase, RectifiedRefusesAMatchOffItsRowOrToTheRight)
{
    for (const bool rectified : {false, true}) {
        params.rectified = rectified;
        EXPECT_GT(shareFoundAt({-5, 1}), 0.9);
        EXPECT_GT(shareFoundAt({0.25F, -1}), 0.9);
        for (const Point2f offset : {Point2f(-5, 2), {-5, -2}, {1, 0}})
            EXPECT_NEAR(rectified ? 0 : 1, shareFoundAt(offset), rectified ? 0 : 0.1) << offset;
    }
}

TEST_P(StereoCase, AFlatRightImageMatchesNothingAndEndsNoTrack)
{
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    tracksOf(*tracker, GetParam(), left);
    for (const int grey : {0, 255}) {
        const Tracks tracks =
            tracksOf(*tracker, GetParam(), left, Mat(left.size(), CV_8UC1, Scalar(grey)));
        EXPECT_GT(tracks.at(50).age, 0);
        for (const Track& track : tracks)
            EXPECT_TRUE(std::isnan(track.right.x) && std::isnan(track.right.y)) << spelled(track);
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, StereoCase, ValuesIn(bothPaths),
                        testing::PrintToStringParamName());

} // namespace
} // namespace opencv_test
