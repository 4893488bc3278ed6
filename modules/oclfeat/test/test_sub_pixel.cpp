// SPDX-License-Identifier: Apache-2.0
// cornerSubPix: near OpenCV's, and the same on both paths.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

struct Refinement {
    Points operator()(InputArray image, Points points) const
    {
        oclfeat::cornerSubPix(image, points, half, zeroZone, criteria);
        return points;
    }

    Size half{5, 5};
    Size zeroZone{-1, -1};
    TermCriteria criteria{TermCriteria::COUNT + TermCriteria::EPS, 40, 0.001};
};

//! The CPU's answer, which the device must give too.
Points onBothPaths(const Refinement& refine, const Mat& image, const Points& points)
{
    Points expected = refine(placedInNoise(rng, image, Memory::Host).array(), points);
    EXPECT_TRUE(ranOnCpu());
    const Points onDevice = refine(placedInNoise(rng, image, Memory::Device).array(), points);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameBits(Mat(expected), Mat(onDevice))) << refine.half << ", " << image.size();
    return expected;
}

int nearOpenCVs(const Refinement& refine, const Mat& image, Points starts, const Points& ours)
{
    cv::cornerSubPix(image, starts, refine.half, refine.zeroZone, refine.criteria);
    int near = 0;
    for (size_t i = 0; i < starts.size(); ++i)
        near += cv::norm(starts[i] - ours[i]) <= 0.01 ? 1 : 0;
    return near;
}

//! The depth, and the half-window.
using SubPixel = TestWithParam<tuple<int, int>>;

TEST_P(SubPixel, CornersOfFramesEndNearOpenCVs)
{
    const auto [depth, half] = GetParam();
    const Refinement refine{{half, half}};
    int near = 0;
    int count = 0;
    int shifted = 0;
    for (const char* name :
         {eurocFrame, kittiFrame, "kitti/image_r/000009.png", "chessboard/left01.jpg"}) {
        Mat image = greyFrame(orSynthetic(name));
        const Points corners = cornersOf(image, 600);
        image.convertTo(image, depth, depth == CV_8U ? 1 : 1 / 255.0);
        const Points refined = onBothPaths(refine, image, corners);
        near += nearOpenCVs(refine, image, corners, refined);
        count += static_cast<int>(corners.size());
        for (size_t i = 0; i < corners.size(); ++i)
            shifted += cv::norm(corners[i] - refined[i]) > 0.01 ? 1 : 0;
    }
    std::cout << near << " of " << count << " are within 0.01 pixels\n";
    EXPECT_GE(near, 0.995 * count);
    EXPECT_GT(shifted, count / 3);
}

// The CPU reads whole vectors from the image where they fit, and otherwise from a copy.
TEST_P(SubPixel, AStepIsOpenCVsInEveryColumn)
{
    const auto [depth, half] = GetParam();
    Mat image;
    noise(rng, {70, 2 * half + 5}, CV_8UC1).convertTo(image, depth);
    Points points;
    for (int x = 3; x < image.cols - 3; ++x)
        points.push_back(Point2f(Point(x, half + 2)) + Point2f(0.25F, 0.5F));
    for (const int width : {half, half + 1}) {
        const Refinement refine{{std::min(width, 15), half}, {-1, -1}, {TermCriteria::COUNT, 1, 0}};
        EXPECT_EQ(static_cast<int>(points.size()),
                  nearOpenCVs(refine, image, points, onBothPaths(refine, image, points)));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, SubPixel,
                        Values(make_tuple(CV_8U, 3), make_tuple(CV_8U, 5), make_tuple(CV_8U, 15),
                               make_tuple(CV_32F, 5)));

TEST(Oclfeat_SubPixel, ZeroZonesAndCriteriaAreOpenCVs)
{
    const Mat image = moved(scene(rng, {200, 150}), {0.3F, 0.6F}, 10);
    const Points corners = cornersOf(image, 50);
    for (const oclfeat::TileStyle style : bothForms) {
        const ShapeScope shapes(style);
        for (int n = 0; hasCase(n, 20); ++n) {
            // With the corner hidden a point wanders, and each step magnifies the last one's
            // rounding.
            const Refinement hidden{{4, 7},
                                    {rng.uniform(-1, 5), rng.uniform(-1, 8)},
                                    {TermCriteria::COUNT, pick(rng, {-1, 1, 2}), 0}};
            const Refinement stopped{{4, 7},
                                     {-1, -1},
                                     {rng.uniform(0, 4), pick(rng, {-1, 1, 3, 500}),
                                      pick(rng, {-1.0, 0.001, 0.1, 1e300})}};
            for (const Refinement& refine : {hidden, stopped})
                EXPECT_GE(nearOpenCVs(refine, image, corners, onBothPaths(refine, image, corners)),
                          49);
        }
    }
}

TEST(Oclfeat_SubPixel, FindsAKnownCornerAtAnyContrast)
{
    for (const double white : {1e-3, 1.0, 1e12}) {
        Mat image;
        checkerboard({40, 40}, 20).convertTo(image, CV_32F, white / 255);
        GaussianBlur(image, image, {5, 5}, 1);
        const Point2f found = onBothPaths({}, image, {{18.2F, 21}})[0];
        EXPECT_LT(cv::norm(found - Point2f(19.5F, 19.5F)), 0.01) << white;
    }
}

TEST(Oclfeat_SubPixel, WildPointsStayAsTheyAre)
{
    const Points wild{{NAN, NAN}, {20, NAN}, {INFINITY, 3}, {1e9F, 1e9F}, {-0.5F, 9}, {9, 40}};
    EXPECT_TRUE(sameBits(Mat(wild), Mat(onBothPaths({}, scene(rng, {50, 40}), wild))));
    const Points inner{{20.3F, 17}};
    for (const Mat& blank : {Mat(40, 50, CV_8UC1, Scalar(9)), Mat(40, 50, CV_32FC1, Scalar(NAN))})
        EXPECT_TRUE(sameList(inner, onBothPaths({}, blank, inner)));
    EXPECT_TRUE(Refinement()(uploaded(scene(rng, {50, 40})), {}).empty());
}

TEST(Oclfeat_SubPixel, PointsOnTheEdgeStayInside)
{
    for (const Size size : {Size(15, 15), Size(64, 47)}) {
        Points edge;
        const Point2f last(size - Size(1, 1));
        for (int n = 0; n <= 100; ++n) {
            const Point2f along = last * (n / 100.0);
            edge.insert(edge.end(),
                        {{along.x, 0}, {0, along.y}, {along.x, last.y}, {last.x, along.y}});
        }
        for (const Point2f point : onBothPaths({}, moved(scene(rng, size), {}, 30), edge))
            EXPECT_TRUE(Rect2f({}, Size2f(size)).contains(point)) << point;
    }
}

TEST(Oclfeat_SubPixel, CornersMayLieAnywhereInAnyShape)
{
    const Mat image = scene(rng, {90, 70});
    const Refinement refine;
    const Points corners = cornersOf(image, 10);
    const Mat expected = column(refine(image, corners));
    for (const Memory memory : pathsAtHand()) {
        for (const auto& [channels, rows] : {std::pair(2, 10), {2, 1}, {1, 10}}) {
            Placed list = placedInNoise(rng, Mat(corners).reshape(channels, rows), memory);
            oclfeat::cornerSubPix(image, list.array(), refine.half, refine.zeroZone,
                                  refine.criteria);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(sameBits(expected.reshape(channels, rows), list.pixels()));
        }
    }
}

TEST(Oclfeat_SubPixel, ALargeWindowFallsBack)
{
    const Mat image = moved(checkerboard({200, 160}, 40), {0.3F, 0.1F}, 3);
    const Refinement refine{{16, 20}};
    const Points corners = cornersOf(image(Rect(0, 0, 180, 140)), 6);
    const Points refined = refine(uploaded(image), corners);
    EXPECT_TRUE(ranOnCpu());
    EXPECT_EQ(6, nearOpenCVs(refine, image, corners, refined));
}

} // namespace
} // namespace opencv_test
