// SPDX-License-Identifier: Apache-2.0
// Every kernel on tiny images in buffers of exactly their size. Disabled in a normal run:
// oclgrind.sh runs these under a simulator that checks each access.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

constexpr Memory exact = Memory::ExactDevice;

template <typename Base>
class Simulated : public Base {
protected:
    // Oclgrind gives a new buffer a freed one's address, and with it a stale record of which bytes
    // were written.
    void SetUp() override { keepEveryBuffer(); }
};

void expectRight(const Variant& variant, Size size, Anchors anchors, Point origin = {})
{
    const Trial trial(variant, {size + Size(origin), Rect(origin, size)}, anchors);
    const Mat result = trial.runInto(Layout::whole(trial.dstSize), exact, exact);
    EXPECT_TRUE(ranOnDevice()) << trial;
    EXPECT_TRUE(meets(trial.answer(), result)) << trial;
}

//! A small image with a tile that touches no side, and a last row of tiles that is cut short.
Size aroundATile(const oclfeat::Shape& shape, bool aligned)
{
    const int width = 2 * shape.cols + 9;
    return {aligned ? (width + 31) / 32 * 32 : width, shape.rows + 1};
}

using DISABLED_SafeShape = Simulated<TestWithParam<FamilyShape>>;

TEST_P(DISABLED_SafeShape, StaysInBounds)
{
    const FamilyShape& candidate = GetParam();
    const Variant variant = variantOfFamily(candidate.family);
    const ShapeScope shape(candidate.family, candidate.shape);
    expectRight(variant, aroundATile(candidate.shape, false), Anchors::Any);
    expectRight(variant, {1, 1}, Anchors::Any);
    if (candidate.shape.style != oclfeat::TILE_LOOPS) {
        expectRight(variant, aroundATile(candidate.shape, true), Anchors::Centred);
        expectRight(variant, {26, 2}, Anchors::Any, {3, 1});
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, DISABLED_SafeShape, ValuesIn(shapesOf(oclfeat::tunableKernels())),
                        NameOfParam());

// The depths, channel counts and sizes that the families' own variants leave out.
using DISABLED_SafeVariant = Simulated<TestWithParam<Variant>>;

TEST_P(DISABLED_SafeVariant, StaysInBounds)
{
    const ShapeScope shapes(oclfeat::TILE_REGISTERS);
    expectRight(GetParam(), {21, 2}, Anchors::Any);
    expectRight(GetParam(), {16, 2}, Anchors::Centred);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, DISABLED_SafeVariant, ValuesIn(testedVariants()), NameOfParam());

void expectRight(const Job& job)
{
    // Working space that an earlier call left would be larger than needed, and written.
    oclfeat::releaseScratch();
    EXPECT_TRUE(job.isRightOnDevice(Placed(job.source, exact).array())) << job.source.size();
}

using DISABLED_SafeShapeOfBlur = Simulated<testing::Test>;

TEST_F(DISABLED_SafeShapeOfBlur, StaysInBounds)
{
    const ShapeScope shape("denseBytes", {4, 2, 16, 4, oclfeat::TILE_REGISTERS});
    for (const int type : {CV_8UC1, CV_8UC3})
        for (const Size size : {Size(1, 1), Size(25, 5), Size(32, 5)})
            expectRight(Job(make::gaussianBlur(type, {7, 7}, 2), size));
}

class DISABLED_SafeLists : public Simulated<StyleTest> {
protected:
    //! Runs the checked entry of ORB with a mask, or all the others.
    void expectEntriesRight(bool isMaskedOrb)
    {
        int count = 0;
        for (const Operation& op : checkedOperations()) {
            if ((op.name == "maskedORB/8U") != isMaskedOrb)
                continue;
            // At a width of 31 a level has no padding; see FlowStaysInBounds.
            for (const Size size : op.dstType < 0 ? std::vector<Size>{{7, 7}, {31, 15}, {32, 9}}
                                                  : std::vector<Size>{{1, 1}, {35, 11}})
                expectRight(Job(op, size));
            ++count;
        }
        EXPECT_GT(count, 0);
    }
};

TEST_P(DISABLED_SafeLists, StayInBounds)
{
    expectEntriesRight(false);
}

// The host writes level 0 of the masks' buffer; see TrackerReadsWhatItWrote.
TEST_P(DISABLED_SafeLists, OrbWithAHostMask)
{
    expectEntriesRight(true);
}

// Whole and split cells of the widest kind, with strips that touch no edge, at both depths.
TEST_P(DISABLED_SafeLists, GridStaysInBounds)
{
    for (const int depth : {CV_8U, CV_16U}) {
        const Mat image = deepened(rng, noise(rng, {73, 29}, CV_8UC1), depth);
        GridParams p = withLevels(3, depth == CV_8U ? Size(35, 35) : Size(70, 70));
        p.threshold = depth == CV_8U ? 60 : 60 * 257;
        p.fallbackThreshold = p.threshold / 2;
        p.scaleFactor = depth == CV_8U ? 2 : 1.3;
        p.perCell = depth == CV_8U ? 4 : 100;
        p.minDistance = 3;
        expectRight(
            {make::grid(describe(p), p), {image, Mat(), randomTracks(rng, image.size(), 3)}});
    }
}

TEST_P(DISABLED_SafeLists, ATreeOfTracksStaysInBounds)
{
    const Mat colour = noise(rng, {40, 20}, CV_8UC3);
    GridParams p;
    p.perCell = 1000;
    const Points tracked = randomTracks(rng, {9, 20}, 300);
    oclfeat::releaseScratch();
    const KeyPoints keypoints = gridOf(Placed(colour, exact).array(), p, tracked);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameList(definedGrid(greyOf(colour), p, tracked), keypoints));
}

TEST_P(DISABLED_SafeLists, HolesStayInBounds)
{
    Mat image = noise(rng, {21, 5}, CV_32FC1);
    image.at<float>(4, 20) = NAN;
    expectRight({make::laplacian(CV_32FC1, -1, 1), {image}});
}

// A window with more runs than a small group has work-items, on and around every edge.
TEST_P(DISABLED_SafeLists, FlowStaysInBounds)
{
    const Points points{{NAN, NAN}, {1e9F, 1e9F}, {-5, 20}, {-11.5F, -11.5F},
                        {63, 61},   {26, 25},     {52, 40}};
    for (const int flags : {0, int{oclfeat::FLOW_NORMALIZED}}) {
        // The normalised flow loads whole words and masks them, which Oclgrind takes for a use of a
        // level's unwritten padding. At a width of 63 the levels have none.
        const std::vector<Mat> frames = movingScene(rng, {flags == 0 ? 53 : 63, 51}, 2);
        const FlowParams p{
            {21, 23}, 3, {TermCriteria::COUNT, 2, 0}, flags | oclfeat::FLOW_USE_INITIAL, 0};
        const Flow expected = flowOf(frames[0], frames[1], points, p, points);
        oclfeat::releaseScratch();
        EXPECT_TRUE(
            sameFlow(expected, flowOf(Placed(frames[0], exact).array(),
                                      Placed(frames[1], exact).array(), points, p, points)));
        EXPECT_TRUE(ranOnDevice());
    }
}

// Patches and parts that touch no edge, a colour image, and a mask on the device.
TEST_P(DISABLED_SafeLists, OrbStaysInBounds)
{
    const Mat mask = discMask(rng, {77, 61});
    for (const int type : {CV_8UC1, CV_8UC3}) {
        const Mat image = noise(rng, mask.size(), type);
        const Ptr<ORB> orb = oclfeat::ORB::create(5, 1.2F, 2, 21, 0, 2, ORB::HARRIS_SCORE, 31, 50);
        const Features expected = featuresOf(*orb, image, mask);
        oclfeat::releaseScratch();
        EXPECT_TRUE(sameFeatures(
            expected, featuresOf(*orb, Placed(image, exact).array(), Placed(mask, exact).array())));
        EXPECT_TRUE(ranOnDevice());
    }
}

// Whole and broken chunks, in several slices and sets.
TEST_P(DISABLED_SafeLists, MatchingStaysInBounds)
{
    for (const int cols : {32, 61}) {
        const Mat query = noise(rng, {cols, 3}, CV_8UC1);
        const Mat train = noise(rng, {cols, 260}, CV_8UC1);
        Placed set(train, exact);
        oclfeat::BFMatcher matcher(NORM_HAMMING);
        matcher.add(set.array());
        matcher.add(set.array());
        MatchLists lists;
        oclfeat::releaseScratch();
        matcher.knnMatch(Placed(query, exact).array(), lists, 2);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(
            sameList(reference::nearest(query, {train, train}, {}, NORM_HAMMING, 2, false), lists));
    }
}

TwinTrackers tinyTrackers(const char* name, int subPixWindow, int maxTracks = 4)
{
    TrackerParams p = trackerParams(name);
    p.maxTracks = maxTracks;
    p.detector.cellSize = {9, 9};
    p.detector.minDistance = p.detector.trackRadius = p.mergeDistance = 2;
    p.winSize = {5, 5};
    p.maxLevel = 1;
    p.criteria.maxCount = 2;
    p.backwardTolerance = 2;
    p.subPixWindow = subPixWindow;
    oclfeat::releaseScratch();
    return TwinTrackers(p);
}

// Once the host has written part of a buffer, Oclgrind takes the rest for uninitialised, whatever
// kernels store there. These frames read no such buffer: a kernel makes level 0 of a colour image,
// and only a third frame would read the list whose header the first one uploads.
TEST_P(DISABLED_SafeLists, TrackerReadsWhatItWrote)
{
    Mat image =
        noise(rng, {31, 29}, CV_8UC3) / 16; // Level 1 has no padding; see FlowStaysInBounds.
    noise(rng, {7, 5}, CV_8UC3).copyTo(image(Rect(12, 12, 7, 5))); // Where a patch has room.
    tinyTrackers("tracker", 1).track(exact, image, image);
    for (const char* name : {"trackerPlain", "tracker"}) {
        const TwinTrackers trackers = tinyTrackers(name, 0);
        trackers.track(exact, image, image);
        const Tracks tracks = trackers.track(exact, image + noise(rng, image.size(), CV_8UC3) / 64);
        EXPECT_EQ(trackerParams(name).anchor,
                  std::any_of(tracks.begin(), tracks.end(), isAnchored));
    }
}

TEST_P(DISABLED_SafeLists, TrackerStaysInBounds)
{
    const Mat grey = noise(rng, {27, 19}, CV_8UC1);
    const Mat mask = discMask(rng, grey.size());
    Mat colour;
    cvtColor(grey, colour, COLOR_GRAY2BGR);
    for (const auto& [name, subPixWindow] : {std::pair("trackerPlain", 0), {"tracker", 1}}) {
        const TwinTrackers trackers = tinyTrackers(name, subPixWindow);
        const Point2f first = trackers.track(exact, grey).at(0).point;
        trackers.track(exact, colour, grey, mask, {first, {NAN, 1}, {1e9F, 1}, {26, 18}});
    }
}

TEST_P(DISABLED_SafeLists, RigTrackerStaysInBounds)
{
    const std::vector<UMat> images{uploaded(noise(rng, {27, 19}, CV_8UC1)),
                                   uploaded(noise(rng, {13, 11}, CV_8UC3))};
    const TwinTrackers trackers = tinyTrackers("tracker", 0);
    for (int frame = 0; frame < 2; ++frame) {
        std::vector<Tracks> tracks;
        std::vector<Tracks> expected;
        trackers.tested->trackRig(images, tracks);
        EXPECT_TRUE(ranOnDevice());
        const OpenClScope onCpu(false);
        trackers.onCpu->trackRig(images, expected);
        for (size_t camera = 0; camera < images.size(); ++camera)
            EXPECT_TRUE(sameList(expected.at(camera), tracks.at(camera)));
    }
}

// Patches that just have room or just lack it, and searches from the corners, in added tracks.
TEST_P(DISABLED_SafeLists, AnchoredTrackerStaysInBounds)
{
    Mat image = noise(rng, {31, 27}, CV_8UC1);
    GaussianBlur(image, image, {}, 1);
    const Points points{{11, 11}, {18.9F, 14.9F}, {19, 12}, {10.5F, 16}, {0, 0}, {30, 26}};
    const TwinTrackers trackers = tinyTrackers("tracker", 0, 0);
    trackers.track(exact, image);
    trackers.add(points);
    for (const float shift : {0.6F, -0.6F}) {
        const Tracks tracks = trackers.track(exact, moved(image, {shift, shift}), image);
        EXPECT_TRUE(std::any_of(tracks.begin(), tracks.end(), isAnchored));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, DISABLED_SafeLists, ValuesIn(bothForms));

// With work-groups of 64, enough corners for the sort to merge runs and for a list to outgrow its
// first buffer.
TEST(DISABLED_Oclfeat_SafeLongLists, StayInBounds)
{
    const Mat image = checkerboard({32, 21}, 3);
    expectRight({make::goodFeatures({0, 0.01, 2}), {image}});

    const Mat plateau(image.size(), CV_8UC1, Scalar(1));
    std::vector<Point> corners;
    oclfeat::fastNMS(Placed(plateau, exact).array(), corners, noArray(), oclfeat::TIES_KEEP);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_EQ(plateau.total(), corners.size());
}

// More corners in a cell than its quota ranks at once, and than the sort takes in one pass.
TEST(DISABLED_Oclfeat_SafeLongLists, GridStaysInBounds)
{
    const ShapeScope shapes(oclfeat::TILE_REGISTERS);
    keepEveryBuffer();
    const Mat image = noise(rng, {128, 110}, CV_8UC1);
    GridParams p = withLevels(1, image.size());
    p.threshold = 1;
    p.perCell = 1100;
    ASSERT_EQ(1100U, definedGrid(image, p).size());
    expectRight({make::grid("oneCell", p), {image}});

    p.cellSize = {30, 30};
    p.maxFeatures = 100;
    p.levelQuotas = true;
    expectRight({make::grid("quotas", p), {image}});
}

// More tie in their FAST scores than the first shortlist has room for.
TEST(DISABLED_Oclfeat_SafeLongLists, OrbStaysInBounds)
{
    const ShapeScope shapes(oclfeat::TILE_REGISTERS);
    keepEveryBuffer();
    Mat image = dots({104, 100}, 4);
    image.at<uchar>(50, 50) = 19; // Breaks the tie of the responses.
    expectRight(
        {make::describing("ORB", [] { return oclfeat::ORB::create(1, 1.2F, 1, 4); }), {image}});
}

// The destination's header claims one byte more than its buffer has, so that one of the library's
// own kernels writes past the end. oclgrind.sh fails unless that is reported.
TEST(DISABLED_Oclfeat_Planted, Overrun)
{
    ASSERT_NE(std::string::npos, cv::ocl::Device::getDefault().name().find("Oclgrind"))
        << "only a simulator survives this";
    Placed src(Mat::ones(1, 22, CV_8UC1), exact);
    Placed dst(Mat::ones(1, 21, CV_8UC1), exact);
    UMat tooLong = dst.array().getUMat();
    tooLong.cols = 22;
    tooLong.step[0] = 22;
    oclfeat::laplacian(src.array(), tooLong, -1);
    EXPECT_TRUE(ranOnDevice());
    cv::ocl::finish();
}

} // namespace
} // namespace opencv_test
