// SPDX-License-Identifier: Apache-2.0
// calcOpticalFlowPyrLK against OpenCV's on Mat, bit for bit.
#include "test_precomp.hpp"

// Other processors' builds of OpenCV add in another order.
#if defined HAVE_OPENCV_VIDEO && (defined __x86_64__ || defined _M_X64)
#include <opencv2/video/tracking.hpp>

namespace opencv_test {
namespace {

static_assert(int{oclfeat::FLOW_USE_INITIAL} == OPTFLOW_USE_INITIAL_FLOW);
static_assert(int{oclfeat::FLOW_MIN_EIGENVALUES} == OPTFLOW_LK_GET_MIN_EIGENVALS);

Flow stockFlow(InputArray earlier, InputArray later, const Points& starts, const FlowParams& p = {},
               const Points& guesses = {})
{
    // OpenCV leaves some errors unwritten, which are 0 in a new vector, as ours are.
    return flowOf(earlier, later, starts, p, guesses, &Operation::stock);
}

//! On both paths, with the images as random ROIs, whose parents OpenCV reads.
Flow expectStockFlow(const Mat& earlier, const Mat& later, const Points& starts,
                     const FlowParams& p = {}, const Points& guesses = {})
{
    const Mat before = placedInNoise(rng, earlier, Memory::Host).array().getMat();
    const Mat after = placedInNoise(rng, later, Memory::Host).array().getMat();
    Flow expected = stockFlow(before, after, starts, p, guesses);
    for (const Memory path : pathsAtHand()) {
        const Flow flow = path == Memory::Host
                              ? flowOf(before, after, starts, p, guesses)
                              : flowOf(copyWithParent<UMat>(before), copyWithParent<UMat>(after),
                                       starts, p, guesses);
        EXPECT_TRUE(ranIn(path));
        EXPECT_TRUE(sameFlow(expected, flow))
            << path << ", " << earlier.size() << ", " << describe(p);
    }
    return expected;
}

FlowParams randomParams(Size window)
{
    return {window,
            pick(rng, {0, 1, 2, 3, 50}),
            {rng.uniform(0, 4), pick(rng, {-1, 0, 1, 5, 30, 500}),
             pick(rng, {-1.0, 0.0, 1e-3, 0.01, 0.3, 20.0})},
            pick(rng, {0, 4, 8, 12}),
            pick(rng, {-1.0, 0.0, 1e-4, 1e-2}),
            !oneIn(rng, 3)};
}

struct RandomCase {
    RandomCase(Size window, int n)
        : p(randomParams(window)),
          size(n < 3 ? Size(rng.uniform(1, window.width + 2), rng.uniform(1, window.height + 2))
                     : Size(rng.uniform(20, 200), rng.uniform(20, 160))),
          // Stark noise makes the largest terms, whose sums round the most.
          earlier(oneIn(rng, 3) ? Mat(noise(rng, size, CV_8UC1) > 127) : scene(rng, size)),
          later(moved(earlier, {rng.uniform(-4.F, 4.F), rng.uniform(-4.F, 4.F)}, 2)),
          starts(aroundTheEdges(size, window, 40)), guesses(starts)
    {
        for (Point2f& guess : guesses)
            guess += Point2f(rng.uniform(-5.F, 5.F), rng.uniform(-5.F, 5.F));
    }

    FlowParams p;
    Size size;
    Mat earlier;
    Mat later;
    Points starts;
    Points guesses;
};

//! The window, and whether the kernel has the form that the device does not use by default.
using FlowWindow = TestWithParam<tuple<Size, bool>>;

TEST_P(FlowWindow, EqualsOpenCV)
{
    const oclfeat::TileStyle own = oclfeat::getShape("fastScore").style;
    const ShapeScope shapes(get<1>(GetParam()) ? otherTileStyle() : own);
    int found = 0;
    for (int n = 0; hasCase(n, 25); ++n) {
        const RandomCase c(get<0>(GetParam()), n);
        found += countNonZero(expectStockFlow(c.earlier, c.later, c.starts, c.p, c.guesses).status);
    }
    EXPECT_GT(found, 50);
}

// Between them: no whole run, none left over, and more than four columns left over.
INSTANTIATE_TEST_CASE_P(Oclfeat, FlowWindow,
                        Combine(Values(Size(3, 3), Size(15, 15), Size(21, 21), Size(24, 24),
                                       Size(31, 31), Size(10, 27)),
                                testing::Bool()));

TEST(Oclfeat_Flow, RandomWindowsEqualOpenCV)
{
    for (int windows = 0; hasCase(windows, 2); ++windows) {
        const Size window(rng.uniform(3, 32), rng.uniform(3, 32));
        for (int n = 2; n < 8; ++n) {
            const RandomCase c(window, n);
            expectStockFlow(c.earlier, c.later, c.starts, c.p, c.guesses);
        }
    }
}

TEST(Oclfeat_Flow, TheCpuTakesAnyWindowAndChannels)
{
    for (int n = 0; hasCase(n, 120); ++n) {
        RandomCase c({rng.uniform(3, 70), rng.uniform(3, 70)}, n % 20);
        const int channels = pick(rng, {1, 1, 2, 3, 4, 9});
        for (Mat* image : {&c.earlier, &c.later}) {
            std::vector<Mat> planes(channels);
            for (int channel = 0; channel < channels; ++channel)
                planes[channel] = *image / (1 + channel);
            merge(planes, *image = Mat());
        }
        if (const Rect box({3, 2}, c.size - Size(9, 7)); n % 3 == 0 && !box.empty()) {
            c.earlier = c.earlier(box);
            c.later = c.later(box);
        }
        const Flow expected = stockFlow(c.earlier, c.later, c.starts, c.p, c.guesses);
        setUseOptimized(n % 4 != 0); // Without, as on a processor that has no AVX2.
        const Flow flow = flowOf(c.earlier, c.later, c.starts, c.p, c.guesses);
        setUseOptimized(true);
        EXPECT_TRUE(sameFlow(expected, flow))
            << c.size << ", " << channels << ", " << describe(c.p);
    }
}

TEST(Oclfeat_Flow, TheCpuReflectsASmallImageManyTimes)
{
    for (int n = 0; hasCase(n, 40); ++n) {
        const Size size(rng.uniform(1, 9), rng.uniform(1, 9));
        const Mat earlier = noise(rng, size, pick(rng, {CV_8UC1, CV_8UC3}));
        const Mat later = earlier * 0.9 + noise(rng, size, earlier.type()) * 0.1;
        FlowParams p{{rng.uniform(3, 40), rng.uniform(3, 40)}};
        p.minEig = 0;
        const Points starts{{0, 0}, Point2f(size) * 0.4F, {-2.5F, 6.25F}};
        EXPECT_TRUE(
            sameFlow(stockFlow(earlier, later, starts, p), flowOf(earlier, later, starts, p)))
            << size << ", " << describe(p);
    }
}

// The last bilinear weight is what the rounded others leave, so it can be -1. At a whole pixel the
// first has 15 bits. Black and white then take the CPU's 16-bit sums to their limits.
TEST(Oclfeat_Flow, TheCpuTakesExtremeWeightsAndPixels)
{
    Points fractions{{0, 0}, {0.5F, 0}, {0, 0.5F}};
    for (int x = 1; x < 4000; ++x) {
        const Point2f after = Point2f(Point(x % 200, x / 200)) * 0x1p-16F;
        const Point2f before = Point2f(1, 1) - after;
        const auto weight = [](float a, float b) { return cvRound(a * b * 16384); };
        if (weight(before.x, before.y) + weight(after.x, before.y) + weight(before.x, after.y) >
            16384)
            fractions.push_back(after);
    }
    ASSERT_GT(fractions.size(), 5U);
    Points starts;
    for (const Point2f fraction : fractions)
        starts.push_back(Point2f(Point(rng.uniform(0, 100), rng.uniform(0, 100))) + fraction);
    const Mat earlier = noise(rng, {100, 100}, CV_8UC1) > 127;
    const Mat later = ~earlier;
    // The largest window's residual passes 2^24, and its points take their steps one at a time.
    for (const Size window : {Size(5, 5), Size(21, 21), Size(95, 95)}) {
        const FlowParams p{window, 0, {TermCriteria::COUNT, 2, 0}};
        EXPECT_TRUE(
            sameFlow(stockFlow(earlier, later, starts, p), flowOf(earlier, later, starts, p)))
            << window;
    }
}

TEST(Oclfeat_Flow, TheCpuTakesListsOfAnyLength)
{
    const std::vector<Mat> frames = movingScene(rng, {120, 90}, 2);
    for (const int count : {1, 2, 3, 4, 5, 64, 65, 131}) {
        const Points starts = aroundTheEdges(frames[0].size(), {21, 21}, count);
        EXPECT_TRUE(
            sameFlow(stockFlow(frames[0], frames[1], starts), flowOf(frames[0], frames[1], starts)))
            << count;
    }
}

TEST(Oclfeat_Flow, WhatTheDeviceDoesNotTakeFallsBack)
{
    const std::vector<Mat> frames = movingScene(rng, {120, 90}, 2);
    const Points starts = cornersOf(frames[0], 20);
    const FlowParams wide{{32, 9}};
    EXPECT_TRUE(sameFlow(stockFlow(frames[0], frames[1], starts, wide),
                         flowOf(uploaded(frames[0]), uploaded(frames[1]), starts, wide)));
    EXPECT_TRUE(ranOnCpu());
    const Mat colour = noise(rng, {120, 90}, CV_8UC3);
    EXPECT_TRUE(sameFlow(stockFlow(colour, moved(colour, {1, 1}), starts),
                         flowOf(uploaded(colour), uploaded(moved(colour, {1, 1})), starts)));
    EXPECT_TRUE(ranOnCpu());
}

using FlowSequence = TestWithParam<std::string>;

TEST_P(FlowSequence, EqualsOpenCV)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const std::vector<Mat> frames = greyFrames(GetParam());
    for (size_t n = 1; n < frames.size(); ++n) {
        const Points starts = cornersOf(frames[n - 1], 200);
        for (const int side : {15, 21, 24}) {
            FlowParams p{{side, side}};
            const Flow first = expectStockFlow(frames[n - 1], frames[n], starts, p);
            EXPECT_GT(countNonZero(first.status), 100);
            p.flags = OPTFLOW_USE_INITIAL_FLOW;
            p.maxLevel = 1;
            expectStockFlow(frames[n], frames[n - 1], first.ends, p, starts);
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, FlowSequence, Values("euroc/cam0", "kitti/image_l", "synthetic"));

class Oclfeat_FlowCase : public testing::Test {
protected:
    const Mat earlier = scene(rng, {320, 240});
    const Mat later = moved(earlier, {2.3F, -1.6F}, 1);
    const Points starts = cornersOf(earlier, 50);
};

TEST_F(Oclfeat_FlowCase, AnExactGuessNeedsNoPyramid)
{
    const Point2f shift(30, 0);
    Points inner;
    Points guesses;
    for (const Point2f point : starts) {
        if (Rect2f(12, 12, 260, 216).contains(point)) {
            inner.push_back(point);
            guesses.push_back(point + shift);
        }
    }
    FlowParams p;
    p.maxLevel = 0;
    p.flags = OPTFLOW_USE_INITIAL_FLOW;
    const Flow flow = expectStockFlow(earlier, moved(earlier, shift), inner, p, guesses);
    ASSERT_GT(inner.size(), 20U);
    EXPECT_EQ(static_cast<int>(inner.size()), countNonZero(flow.status));
    EXPECT_TRUE(sameList(guesses, flow.ends));
}

TEST_F(Oclfeat_FlowCase, AThresholdOfTenFindsNone)
{
    FlowParams p;
    p.minEig = 10;
    EXPECT_EQ(0, countNonZero(expectStockFlow(earlier, later, starts, p).status));
}

TEST_F(Oclfeat_FlowCase, WildPointsAreLostAndDisturbNoOther)
{
    const Points points{{NAN, NAN}, {1e9F, 1e9F},   {-5, 100},      starts[0],
                        {NAN, 50},  {50, INFINITY}, {-3e38F, 3e38F}};
    const Flow flow = expectStockFlow(earlier, later, points);
    EXPECT_EQ(std::vector<uchar>({0, 0, flow.status[2], 1, 0, 0, 0}), flow.status);
    FlowParams p;
    p.flags = OPTFLOW_USE_INITIAL_FLOW;
    const Points sane(points.size(), starts[0]);
    expectStockFlow(earlier, later, sane, p, points);

    // Without a step OpenCV never looks at the guess, and calls a NaN found.
    p.criteria.maxCount = 0;
    p.wantsErrors = false;
    for (const Memory path : pathsAtHand())
        EXPECT_EQ(std::vector<uchar>({0, 1, 1, 1, 0, 0, 1}),
                  flowOf(Placed(earlier, path).array(), later, sane, p, points).status);
}

TEST_F(Oclfeat_FlowCase, NoPointsGiveEmptyOutputs)
{
    for (const Memory path : pathsAtHand()) {
        Points ends(3);
        UMat status(3, 1, CV_8UC1);
        Mat errors(3, 1, CV_32FC1);
        oclfeat::calcOpticalFlowPyrLK(Placed(earlier, path).array(), Placed(later, path).array(),
                                      Points(), ends, status, errors);
        EXPECT_TRUE(ends.empty() && status.empty() && errors.empty());
    }
}

// Two neighbouring doubles for epsilon give OpenCV different answers, and so must give ours.
TEST_F(Oclfeat_FlowCase, AStepIsMeasuredInDoubles)
{
    int boundaries = 0;
    for (size_t i = 0; i < 12; ++i) {
        const Points point{starts[i]};
        const auto paramsFor = [](double epsilon) {
            return FlowParams{{21, 21}, 0, {TermCriteria::COUNT + TermCriteria::EPS, 2, epsilon}};
        };
        const Flow oneStep = stockFlow(earlier, later, point, paramsFor(10));
        double low = 0;
        double high = 10;
        while (std::nextafter(low, high) < high) {
            const double middle = (low + high) / 2;
            (sameFlow(oneStep, stockFlow(earlier, later, point, paramsFor(middle))) ? high : low) =
                middle;
        }
        expectStockFlow(earlier, later, point, paramsFor(high));
        if (!sameFlow(oneStep, expectStockFlow(earlier, later, point, paramsFor(low))))
            ++boundaries;
    }
    EXPECT_GT(boundaries, 8);
}

TEST_F(Oclfeat_FlowCase, ReadsAroundABoxAndAroundEachLevel)
{
    const FlowParams p;
    // The device runs if any argument is a UMat, and uploads what it needs of a Mat's parent.
    const auto expectStock = [&](InputArray from, InputArray to, const Points& points) {
        const Flow expected = stockFlow(from, to, points);
        EXPECT_GT(countNonZero(expected.status), 20);
        EXPECT_TRUE(sameFlow(expected, flowOf(from, to, points)));
        Flow flow;
        oclfeat::calcOpticalFlowPyrLK(from, to, uploaded(Mat(points)), flow.ends, flow.status,
                                      flow.errors);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameFlow(expected, flow));
    };
    for (const Rect box : {Rect(100, 80, 64, 64), Rect(5, 0, 180, 130)}) {
        const Points points = aroundTheEdges(box.size(), p.window, 200);
        expectStock(earlier(box), later(box), points);
        expectStock(earlier(box).clone(), later(box), points);
        for (const int border : {BORDER_REFLECT_101, BORDER_CONSTANT, BORDER_REPLICATE}) {
            std::vector<Mat> before;
            std::vector<Mat> after;
            buildOpticalFlowPyramid(earlier(box), before, p.window, 3, true, border);
            buildOpticalFlowPyramid(later(box), after, {25, 31}, 3, false, border);
            expectStock(before, after, points);
            expectStock(before, later(box), points);
            expectStock(before[0], later(box), points);
        }
    }
}

TEST_F(Oclfeat_FlowCase, TakesEveryKindOfPyramid)
{
    const Flow expected = stockFlow(earlier, later, starts);
    const auto onDevice = [](const std::vector<Mat>& levels) {
        std::vector<UMat> copies(levels.size());
        std::transform(levels.begin(), levels.end(), copies.begin(), uploaded);
        return copies;
    };
    std::array<std::vector<Mat>, 3> before;
    std::array<std::vector<Mat>, 3> after;
    for (auto [image, pyramids] : {std::pair(&earlier, &before), {&later, &after}}) {
        oclfeat::buildPyramid(*image, (*pyramids)[0], 9); // Most are too small for the window.
        buildOpticalFlowPyramid(*image, (*pyramids)[1], {21, 21}, 3, false);
        buildOpticalFlowPyramid(*image, (*pyramids)[2], {21, 21}, 5, true);
    }
    FlowParams p;
    p.maxLevel = 7;
    for (const std::vector<Mat>& from : before) {
        for (const std::vector<Mat>& to : after) {
            EXPECT_TRUE(sameFlow(expected, flowOf(from, to, starts, p)));
            EXPECT_TRUE(sameFlow(expected, flowOf(onDevice(from), onDevice(to), starts, p)));
            EXPECT_TRUE(ranOnDevice());
        }
        EXPECT_TRUE(sameFlow(expected, flowOf(from, later, starts)));
        EXPECT_TRUE(sameFlow(expected, flowOf(from, uploaded(later), starts)));
        EXPECT_TRUE(ranOnDevice());
    }

    p.maxLevel = 1;
    const Flow shallow = stockFlow(earlier, later, starts, p);
    EXPECT_TRUE(sameFlow(shallow, flowOf(onDevice(before[2]), after[0], starts, p)));
    before[0].resize(2);
    EXPECT_TRUE(sameFlow(shallow, flowOf(onDevice(before[0]), later, starts)));
    EXPECT_TRUE(ranOnDevice());
}

TEST_F(Oclfeat_FlowCase, ListsMayLieAnywhereInAnyShape)
{
    const int count = static_cast<int>(starts.size());
    for (int n = 0; n < 60; ++n) {
        FlowParams p;
        p.flags = pick<int>(rng, {0, OPTFLOW_USE_INITIAL_FLOW});
        const Flow expected = stockFlow(earlier, later, starts, p, starts);
        const auto anywhere = [&](const Mat& list, bool isNeeded) {
            const Memory memory = pick(rng, {Memory::Host, Memory::Device, Memory::Device});
            const Mat shaped = list.reshape(oneIn(rng, 3) ? 1 : 0, count);
            return isNeeded || oneIn(rng, 2)
                       ? placedInNoise(rng, oneIn(rng, 3) ? list.reshape(0, 1) : shaped, memory)
                       : Placed(Mat(), memory);
        };
        Placed points = anywhere(Mat(starts), true);
        Placed ends = oneIn(rng, 5) ? points : anywhere(Mat(starts), p.flags != 0);
        Placed status = anywhere(Mat::zeros(count, 1, CV_8UC1), false);
        Placed errors = anywhere(Mat::zeros(count, 1, CV_32FC1), false);
        const Size shape = (ends.array().empty() ? points : ends).array().size();
        const Memory path = pick(rng, {Memory::Host, Memory::Device});
        oclfeat::calcOpticalFlowPyrLK(Placed(earlier, path).array(), later, points.array(),
                                      ends.array(), status.array(), errors.array(), p.window,
                                      p.maxLevel, p.criteria, p.flags);
        EXPECT_TRUE(path == Memory::Host || ranOnDevice());
        EXPECT_EQ(shape, ends.array().size());
        EXPECT_TRUE(sameFlow(expected, {ends.pixels().clone().reshape(2, count),
                                        status.pixels().clone(), errors.pixels().clone()}));
    }
}

TEST_F(Oclfeat_FlowCase, ALongListIsTransferred)
{
    const FlowParams quick{{3, 3}, 0, {TermCriteria::COUNT, 2, 0}};
    for (const int count : {9000, 270000})
        expectStockFlow(earlier, later, aroundTheEdges(earlier.size(), {3, 3}, count), quick);
}

// The calls of VINS-Fusion's trackImage, of which any may be ours.
TEST(Oclfeat_Flow, VinsFusionKeepsItsTracks)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const std::vector<Mat> left = greyFrames(orSynthetic("kitti/image_l"));
    const std::vector<Mat> right = greyFrames(orSynthetic("kitti/image_r"));
    enum Call { FORWARD, BACKWARD, DETECT, STEREO, STEREO_BACKWARD, CALLS };
    const auto run = [&](int switched, Memory path) {
        const auto isOurs = [&](Call call) { return (switched >> call & 1) != 0; };
        const auto follow = [&](Call call, const Mat& from, const Mat& to, const Points& points,
                                const FlowParams& p = {}, const Points& guesses = {}) {
            if (points.empty())
                return Flow();
            if (!isOurs(call))
                return stockFlow(from, to, points, p, guesses);
            Flow flow = flowOf(Placed(from, path).array(), to, points, p, guesses);
            EXPECT_TRUE(ranIn(path));
            return flow;
        };
        const auto returning = [](const Points& starts, const Flow& there, const Flow& back) {
            Points kept;
            for (size_t i = 0; i < starts.size(); ++i)
                if (there.status[i] && back.status[i] && cv::norm(starts[i] - back.ends[i]) <= 0.5)
                    kept.push_back(there.ends[i]);
            return kept;
        };
        FlowParams backward;
        backward.maxLevel = 1;
        backward.flags = OPTFLOW_USE_INITIAL_FLOW;
        Points history;
        Points live;
        for (size_t n = 0; n < left.size(); ++n) {
            const Mat& before = left[std::max<size_t>(n, 1) - 1];
            const Flow there = follow(FORWARD, before, left[n], live);
            const Points followed = returning(
                live, there, follow(BACKWARD, left[n], before, there.ends, backward, live));
            Mat mask(left[n].size(), CV_8UC1, Scalar(255));
            live.clear();
            for (const Point2f point : followed) {
                if (Rect({1, 1}, mask.size() - Size(2, 2)).contains(Point(point)) &&
                    mask.at<uchar>(point) != 0) {
                    live.push_back(point);
                    circle(mask, point, 30, 0, FILLED);
                }
            }
            Points fresh;
            const int wanted = 200 - static_cast<int>(live.size());
            if (wanted > 0 && isOurs(DETECT))
                fresh = featuresOf(Placed(left[n], path).array(), {wanted, 0.01, 30}, mask);
            else if (wanted > 0)
                cv::goodFeaturesToTrack(left[n], fresh, wanted, 0.01, 30, mask);
            live.insert(live.end(), fresh.begin(), fresh.end());
            const Flow across = follow(STEREO, left[n], right[n], live);
            for (const Points& points :
                 {live,
                  returning(live, across, follow(STEREO_BACKWARD, right[n], left[n], across.ends))})
                history.insert(history.end(), points.begin(), points.end());
        }
        return history;
    };
    const Points stock = run(0, Memory::Host);
    ASSERT_GT(stock.size(), 100 * left.size());
    for (const Memory path : pathsAtHand())
        for (int calls = 1; calls <= CALLS; ++calls)
            EXPECT_TRUE(sameList(stock, run((1 << calls) - 1, path))) << path << ", " << calls;
}

} // namespace
} // namespace opencv_test

#else

namespace opencv_test {

TEST(Oclfeat_Flow, EqualsOpenCV)
{
    throw SkipTestException("the reference is the video module of an x86 OpenCV");
}

} // namespace opencv_test

#endif
