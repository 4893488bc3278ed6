// SPDX-License-Identifier: Apache-2.0
// calcOpticalFlowPyrLK with FLOW_NORMALIZED: against its definition, on both paths, and in use.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

struct RandomCase {
    RandomCase(Size window, Size size, int count)
        : p(normalizedFlow(window)),
          // Stark noise makes the largest sums.
          earlier(oneIn(rng, 4) ? Mat(noise(rng, size, CV_8UC1) > 127) : scene(rng, size)),
          starts(aroundTheEdges(size, window, count))
    {
        p.maxLevel = pick(rng, {0, 1, 3, 50});
        p.criteria.maxCount = pick(rng, {0, 1, 2, 5, 16, 16});
        p.criteria.epsilon = pick(rng, {1e-3, 0.01, 0.3});
        p.flags |= pick(rng, {0, 0, 4, 8, 12});
        p.minEig = pick(rng, {1e-6, 1e-4, 1e-2});
        const Point2f shift(rng.uniform(-3.F, 3.F), rng.uniform(-3.F, 3.F));
        moved(earlier, shift, 1).convertTo(later, -1, rng.uniform(0.4, 1.2), rng.uniform(0, 40));
        for (Point2f& start : starts) {
            if (oneIn(rng, 2))
                start = {rng.uniform(0.F, 1.F) * size.width, rng.uniform(0.F, 1.F) * size.height};
            guesses.push_back(start + shift + Point2f(rng.gaussian(1), rng.gaussian(1)));
        }
    }

    FlowParams p;
    Mat earlier;
    Mat later;
    Points starts;
    Points guesses;
};

void compareWithDefinition(const RandomCase& c, Agreement& agreement)
{
    const Flow expected = definedFlow(c.earlier, c.later, c.starts, c.p, c.guesses);
    const Flow flow = flowOf(c.earlier, c.later, c.starts, c.p, c.guesses);
    const bool hasEigenvalues = (c.p.flags & oclfeat::FLOW_MIN_EIGENVALUES) != 0;
    for (size_t i = 0; i < c.starts.size(); ++i) {
        if (expected.status[i] == 0 && flow.status[i] == 0)
            continue;
        // The library rounds the gain to 1,024ths.
        const double slack = hasEigenvalues ? 1e-4 * expected.errors[i] + 1e-6 : 0.06;
        agreement.count(expected.status[i] == flow.status[i] &&
                            cv::norm(expected.ends[i] - flow.ends[i]) <= 0.002 &&
                            std::abs(expected.errors[i] - flow.errors[i]) <= slack,
                        describe(c.p), ": ", c.starts[i], " gives ", flow.ends[i], ", expected ",
                        expected.ends[i]);
    }
}

//! The first cases are no larger than the window.
Size sizeOfCase(int n, Size window)
{
    return n < 3 ? Size(rng.uniform(1, window.width + 2), rng.uniform(1, window.height + 2))
                 : Size(rng.uniform(30, 200), rng.uniform(30, 160));
}

TEST(Oclfeat_NormalizedFlow, TheCpuMeetsItsDefinition)
{
    Agreement agreement;
    for (int n = 0; hasCase(n, 150); ++n) {
        const Size window(rng.uniform(3, 32), rng.uniform(3, 32));
        compareWithDefinition({window, sizeOfCase(n, window), 30}, agreement);
    }
    EXPECT_TRUE(agreement.reaches(0.99, 2000));
}

TEST(Oclfeat_NormalizedFlow, TheCpuMeetsItsDefinitionInLargeWindows)
{
    Agreement agreement;
    for (const auto& [window, cases] :
         {std::pair(Size(33, 70), 12), {{100, 5}, 12}, {{200, 200}, 3}})
        for (int n = 0; n < cases; ++n)
            compareWithDefinition({window, {420, 410}, 12}, agreement);
    EXPECT_TRUE(agreement.reaches(0.98, 150));
}

TEST(Oclfeat_NormalizedFlow, TheCpuGivesTheSameBitsWithoutAvx2)
{
    for (int n = 0; hasCase(n, 60); ++n) {
        const Size window(rng.uniform(3, 70), rng.uniform(3, 70));
        const RandomCase c(window, sizeOfCase(n, window), 20);
        const Flow expected = flowOf(c.earlier, c.later, c.starts, c.p, c.guesses);
        setUseOptimized(false);
        const Flow flow = flowOf(c.earlier, c.later, c.starts, c.p, c.guesses);
        setUseOptimized(true);
        EXPECT_TRUE(sameFlow(expected, flow)) << describe(c.p);
    }
}

using NormalizedWindow = TestWithParam<tuple<Size, oclfeat::TileStyle>>;

TEST_P(NormalizedWindow, TheDeviceEqualsTheCpu)
{
    const Size window = get<0>(GetParam());
    const ShapeScope shapes(get<1>(GetParam()));
    int found = 0;
    for (int n = 0; hasCase(n, 25); ++n) {
        RandomCase c(window, sizeOfCase(n, window), 40);
        c.p.minEig = oneIn(rng, 4) ? -1 : c.p.minEig;
        c.p.criteria.epsilon = oneIn(rng, 4) ? 0 : c.p.criteria.epsilon;
        c.p.wantsErrors = !oneIn(rng, 3);
        c.starts[0].x = c.guesses[1].y = pick(rng, {NAN, INFINITY, -3e38F, 1e9F});
        // One image always has a parent to read, so that one program serves every case.
        const Mat before = asUnalignedRoi(c.earlier);
        const Mat after = placedInNoise(rng, c.later, Memory::Host).array().getMat();
        const Flow expected = flowOf(before, after, c.starts, c.p, c.guesses);
        const Flow flow = flowOf(copyWithParent<UMat>(before), copyWithParent<UMat>(after),
                                 c.starts, c.p, c.guesses);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameFlow(expected, flow)) << before.size() << ", " << describe(c.p);
        EXPECT_EQ(0, flow.status[0]);
        EXPECT_TRUE(flow.status[1] == 0 || (c.p.flags & oclfeat::FLOW_USE_INITIAL) == 0);
        found += countNonZero(flow.status);
    }
    EXPECT_GT(found, 200);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, NormalizedWindow,
                        Combine(Values(Size(3, 3), Size(21, 21), Size(31, 31), Size(10, 24)),
                                ValuesIn(bothForms)));

class Oclfeat_NormalizedFlowCase : public testing::Test {
protected:
    //! The CPU's answer, which the device must give too.
    static Flow follow(const Mat& from, const Mat& to, const Points& points,
                       const FlowParams& p = normalizedFlow())
    {
        Flow expected = flowOf(from, to, points, p);
        if (!isWithoutDevice()) {
            EXPECT_TRUE(sameFlow(
                expected, flowOf(copyWithParent<UMat>(from), copyWithParent<UMat>(to), points, p)));
            EXPECT_TRUE(ranOnDevice());
        }
        EXPECT_TRUE(checkRange(expected.ends) && checkRange(expected.errors));
        return expected;
    }

    const Mat earlier = scene(rng, {320, 240});
    const Point2f motion{7, -4};
    const Mat later = moved(earlier, motion);
    const Rect inner{30, 30, 260, 180};
    const Points starts = Mat(Mat(cornersOf(earlier(inner).clone(), 50)) + Scalar(30.3, 30.6));
};

TEST_F(Oclfeat_NormalizedFlowCase, FollowsThroughAnyGainAndOffset)
{
    for (const auto& [gain, offset] : {std::pair(1.0, 0), {0.5, 0}, {0.6, 60}, {0.15, 200}}) {
        const Flow flow = follow(earlier, later * gain + offset, starts);
        int right = 0;
        for (size_t i = 0; i < starts.size(); ++i)
            right += flow.status[i] != 0 && cv::norm(flow.ends[i] - starts[i] - motion) < 0.05 &&
                     flow.errors[i] < 0.5 / gain;
        EXPECT_GE(right, 48) << gain;
    }
}

TEST_F(Oclfeat_NormalizedFlowCase, AStillImageGivesNoMotion)
{
    Points points = starts;
    for (Point2f& point : points)
        point += Point2f(rng.uniform(0.F, 1.F), rng.uniform(0.F, 1.F));
    const Flow flow = follow(earlier, earlier, points);
    EXPECT_EQ(50, countNonZero(flow.status));
    EXPECT_TRUE(within(1e-4, column(points), column(flow.ends)));
}

TEST_F(Oclfeat_NormalizedFlowCase, AFlatWindowIsLost)
{
    FlowParams p = normalizedFlow();
    p.minEig = 0;
    for (const int grey : {0, 90, 255}) {
        const Mat flat(earlier.size(), CV_8UC1, Scalar(grey));
        for (const auto& [from, to] : {std::pair(flat, later), {earlier, flat}, {flat, flat}}) {
            const Flow flow = follow(from, to, starts, p);
            EXPECT_EQ(0, countNonZero(flow.status) + countNonZero(flow.errors)) << grey;
        }
    }
}

TEST_F(Oclfeat_NormalizedFlowCase, EdgesAndTinyImagesGiveFinitePoints)
{
    for (const Size size : {Size(1, 1), {2, 30}, {9, 7}, {21, 21}, {44, 43}}) {
        const Rect box({50, 50}, size);
        Points points = aroundTheEdges(size, {21, 21}, 40);
        points[0] = {-12, 0};
        EXPECT_EQ(0, follow(earlier(box).clone(), later(box).clone(), points).status[0]);
    }
}

TEST_F(Oclfeat_NormalizedFlowCase, ReadsAroundABox)
{
    const Mat shifted = moved(earlier, {0.7F, 0.4F});
    const Rect box(100, 80, 9, 9);
    FlowParams p = normalizedFlow();
    p.maxLevel = 0;
    const Flow whole = follow(earlier, shifted, {Point2f(box.tl())}, p);
    const Flow part = follow(earlier(box), shifted(box), {{0, 0}}, p);
    EXPECT_EQ(1, part.status[0]);
    EXPECT_LT(cv::norm(whole.ends[0] - Point2f(box.tl()) - part.ends[0]), 1e-4);
}

TEST_F(Oclfeat_NormalizedFlowCase, TakesGivenLevels)
{
    const Points points = aroundTheEdges(earlier.size(), {21, 21}, 100);
    const Flow expected = follow(earlier, later, points);
    std::vector<Mat> before;
    std::vector<UMat> after;
    oclfeat::buildPyramid(earlier, before, 9);
    EXPECT_TRUE(sameFlow(expected, flowOf(before, later, points, normalizedFlow())));
    oclfeat::buildPyramid(uploaded(later), after, 3);
    EXPECT_TRUE(sameFlow(expected, flowOf(before, after, points, normalizedFlow())));
    EXPECT_TRUE(ranOnDevice());

    // As in cv::buildOpticalFlowPyramid's levels, padding that reflects changes nothing.
    for (Mat& level : before) {
        Mat padded;
        cv::copyMakeBorder(level, padded, 21, 21, 21, 21, BORDER_REFLECT_101);
        level = padded(Rect({21, 21}, level.size()));
    }
    const Flow unpadded = follow(earlier, later, starts);
    EXPECT_TRUE(sameFlow(unpadded, flowOf(before, later, starts, normalizedFlow())));
    EXPECT_TRUE(sameFlow(unpadded, flowOf(before, after, starts, normalizedFlow())));
}

TEST_F(Oclfeat_NormalizedFlowCase, AWideWindowFallsBack)
{
    const FlowParams wide = normalizedFlow({32, 9});
    const Flow expected = flowOf(earlier, later, starts, wide);
    EXPECT_TRUE(sameFlow(expected, flowOf(uploaded(earlier), uploaded(later), starts, wide)));
    EXPECT_TRUE(ranOnCpu());
}

} // namespace
} // namespace opencv_test
