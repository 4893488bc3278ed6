// SPDX-License-Identifier: Apache-2.0
// A device that fails in the middle of a FeatureTracker frame.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! A stereo sequence with every stage in use, a mask, a drop, an added track and predictions.
class Sequence {
public:
    static constexpr int FRAMES = 4;

    explicit Sequence(int subPixWindow)
    {
        params.equalization = oclfeat::EQUALIZE_CLAHE;
        params.subPixWindow = subPixWindow;
        left = movingScene(rng, {120, 90}, FRAMES);
        mask = discMask(rng, left[0].size());
        const Ptr<FeatureTracker> onCpu = FeatureTracker::create(params);
        for (const Mat& frame : left) {
            const Mat other = moved(frame, {-3, 0});
            right.push_back(uploaded(other));
            const int n = static_cast<int>(expected.size());
            Points& points = predicted.emplace_back();
            for (const Track& track : n > 0 ? expected.back() : Tracks())
                if (track.id != n)
                    points.push_back(track.point + Point2f(1, 0));
            if (n == 2)
                points.push_back(added[0]);
            edit(*onCpu, n);
            expected.push_back(tracksOf(*onCpu, Memory::Host, frame, other, mask, points));
        }
    }

    //! Comes between frames n - 1 and n.
    void edit(FeatureTracker& tracker, int n) const
    {
        tracker.drop({n});
        std::vector<int64> ids;
        tracker.add(n == 2 ? added : Points(), ids);
    }

    void run(FeatureTracker& tracker, int n, Tracks& tracks) const
    {
        tracker.trackStereo(left[n], right[n], tracks, mask, predicted[n]);
    }

    //! Each frame is followed by the edit for the next.
    void expectOnDevice(FeatureTracker& tracker, int begin, int end) const
    {
        for (int n = begin; n < end; ++n) {
            Tracks tracks;
            run(tracker, n, tracks);
            EXPECT_TRUE(ranOnDevice());
            EXPECT_TRUE(sameList(expected[n], tracks)) << "frame " << n;
            edit(tracker, n + 1);
        }
    }

    TrackerParams params;
    std::vector<Tracks> expected;

private:
    const Points added{{60.5F, 45.25F}};
    std::vector<Mat> left;
    std::vector<UMat> right;
    Mat mask;
    std::vector<Points> predicted;
};

//! Fails each call of one kind singly, in the first frame and in a later one; gives their number.
int expectNothingLost(const char* name, DriverCall kind, bool isStrict)
{
    int faults = 0;
    for (const auto& [failingFrame, subPixWindow] : {std::pair(0, 0), {2, 0}, {2, 3}}) {
        const Sequence sequence(subPixWindow);
        for (int failing = 0;; ++failing, ++faults) {
            SCOPED_TRACE(text(name, " ", failing, " of frame ", failingFrame));
            oclfeat::releaseScratch();
            const Ptr<FeatureTracker> tracker = FeatureTracker::create(sequence.params);
            sequence.expectOnDevice(*tracker, 0, failingFrame);
            Tracks tracks(1);
            int next = failingFrame + 1;
            {
                const StrictScope strict(isStrict);
                const DriverWatch watch(kind, failing, failing);
                try {
                    sequence.run(*tracker, failingFrame, tracks);
                    if (watch.calls() <= failing)
                        break;
                    EXPECT_FALSE(isStrict);
                    EXPECT_TRUE(ranOnCpu());
                    EXPECT_TRUE(sameList(sequence.expected[failingFrame], tracks));
                    sequence.edit(*tracker, next);
                } catch (const cv::Exception&) {
                    EXPECT_TRUE(isStrict);
                    EXPECT_EQ(1U, tracks.size());
                    next = failingFrame;
                }
            }
            sequence.expectOnDevice(*tracker, next, Sequence::FRAMES);
        }
    }
    return faults;
}

//! Whether strict mode is on, in which the frame is refused and given again.
using TrackerFault = TestWithParam<bool>;

TEST_P(TrackerFault, LosesNothing)
{
    EXPECT_GT(expectNothingLost("failed launch", DriverCall::Launch, GetParam()), 30);
    EXPECT_GT(expectNothingLost("aborted kernel", DriverCall::SilentLaunch, GetParam()), 30);
    EXPECT_GE(expectNothingLost("failed transfer", DriverCall::Transfer, GetParam()), 9)
        << "each frame uploads at least three times";
    EXPECT_GT(expectNothingLost("failed allocation", DriverCall::Allocate, GetParam()), 10);
    EXPECT_GE(expectNothingLost("failed wait", DriverCall::Finish, GetParam()), 3);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, TrackerFault, testing::Bool());

TEST(Oclfeat_TrackerFault, TracksEndOnlyIfTheLastFrameIsLost)
{
    const Sequence sequence(0);
    const Ptr<FeatureTracker> tracker = FeatureTracker::create(sequence.params);
    sequence.expectOnDevice(*tracker, 0, 2);
    Tracks tracks;
    const DriverWatch watch(DriverCall::Transfer, 0, 1); // The upload, and then the way back.
    sequence.run(*tracker, 2, tracks);
    EXPECT_TRUE(ranOnCpu());
    EXPECT_NE(std::string::npos, oclfeat::lastFallbackReason().find("every track has ended"));
    ASSERT_FALSE(tracks.empty());
    EXPECT_EQ(sequence.expected[1].back().id + 2, tracks.front().id);
    EXPECT_EQ(0, tracks.front().age);
}

} // namespace
} // namespace opencv_test
