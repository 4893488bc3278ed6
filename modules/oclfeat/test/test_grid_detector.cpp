// SPDX-License-Identifier: Apache-2.0
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! The settings that select OpenCL programs.
struct GridVariant : Named {
    int depth;
    int arcLength;
    oclfeat::Ties ties;
    oclfeat::Response response;
    int blockSize;
};

GridParams randomParams(const GridVariant& variant)
{
    const int unit = variant.depth == CV_8U ? 1 : 257;
    GridParams p;
    p.arcLength = variant.arcLength;
    p.ties = variant.ties;
    p.response = variant.response;
    p.blockSize = variant.blockSize;
    p.threshold = pick(rng, {0, 5, 20, 20, 60}) * unit;
    p.fallbackThreshold = oneIn(rng, 2) ? 0 : rng.uniform(0, p.threshold + 1);
    p.levels = pick(rng, {1, 2, 3, 4, 8});
    p.scaleFactor = pick(rng, {2.0, 2.0, 1.2, 1.2, 1.5, std::sqrt(2.0), 3.0});
    p.cellSize = {pick(rng, {1, 5, 16, 30, 32, 35, 150, 1000}), pick(rng, {2, 7, 32, 35, 96})};
    p.gridPerLevel = oneIn(rng, 2);
    p.perCell = pick(rng, {1, 1, 2, 3, 9, 40, 1000});
    p.margin = pick(rng, {0, 3, 3, 4, 16});
    p.trackRadius = pick(rng, {0.F, 1.F, 5.F, 10.F, 12.7F, 45.F});
    p.maxFeatures = pick(rng, {0, 0, 0, 1, 25, 500});
    p.levelQuotas = oneIn(rng, 2);
    return p;
}

GridParams orbSlamParams()
{
    GridParams p = orbSlamLevels();
    p.margin = 19;
    return p;
}

using Grid = TestWithParam<GridVariant>;

TEST_P(Grid, MeetsTheDefinition)
{
    for (int n = 0; hasCase(n, 48); ++n) {
        const BufferPoolScope pool(oneIn(rng, 2));
        const Size size =
            n % 2 == 0 ? Size{rng.uniform(60, 330), rng.uniform(60, 200)} : caseSize(rng, n / 2);
        const Mat picture = oneIn(rng, 4) ? noise(rng, size, CV_8UC1) : scene(rng, size);
        const Mat image = deepened(rng, picture, GetParam().depth);
        const GridParams p = randomParams(GetParam());
        const Points tracked = randomTracks(rng, size, pick(rng, {0, 0, 3, 40, 300}));
        expectGrid(image, p, tracked, oneIn(rng, 2) ? discMask(rng, size) : Mat());
    }
}

// The kernels have one form for CPUs and one for GPUs.
TEST_P(Grid, MeetsTheDefinitionWithAMinDistanceInBothForms)
{
    for (const oclfeat::TileStyle style : bothForms) {
        const ShapeScope form = listForm(style);
        for (int n = 0; hasCase(n, 24); ++n) {
            const Size size{rng.uniform(7, 330), rng.uniform(7, 200)};
            const Mat picture = oneIn(rng, 3) ? noise(rng, size, CV_8UC1) : scene(rng, size);
            GridParams p = randomParams(GetParam());
            p.minDistance = pick(rng, {0.F, 1e-30F, 1.F, 2.4F, 5.F, 6.F, 10.F, 33.3F, 1e30F});
            expectGrid(deepened(rng, picture, GetParam().depth), p,
                       randomTracks(rng, size, pick(rng, {0, 3, 300})),
                       oneIn(rng, 2) ? discMask(rng, size) : Mat());
        }
    }
}

// The CPU then starts at a higher threshold, and the fainter the picture, the further it goes down.
TEST_P(Grid, MeetsTheDefinitionWhenFewAreWanted)
{
    for (int n = 0; hasCase(n, 32); ++n) {
        const Size size{rng.uniform(100, 330), rng.uniform(60, 200)};
        const Mat picture = scene(rng, size) * pick(rng, {0.1, 0.2, 0.35, 0.6, 1.0});
        GridParams p = randomParams(GetParam());
        p.threshold = GetParam().depth == CV_8U ? 20 : 20 * 257;
        p.fallbackThreshold = p.threshold / pick(rng, {1, 2, 3, 10});
        p.cellSize = {rng.uniform(4, 34), rng.uniform(4, 34)};
        p.maxFeatures = rng.uniform(1, 40);
        p.levelQuotas = false;
        p.minDistance = pick(rng, {0.F, 10.F, 40.F});
        expectGrid(deepened(rng, picture, GetParam().depth), p,
                   randomTracks(rng, size, pick(rng, {0, 3, 40})),
                   oneIn(rng, 2) ? discMask(rng, size) : Mat());
    }
}

INSTANTIATE_TEST_CASE_P(
    Oclfeat, Grid,
    Values(GridVariant{{"defaults"}, CV_8U, 9, oclfeat::TIES_FIRST, oclfeat::RESPONSE_FAST, 7},
           GridVariant{{"minEigen"}, CV_8U, 9, oclfeat::TIES_FIRST, oclfeat::RESPONSE_MIN_EIGEN, 7},
           GridVariant{{"harris"}, CV_8U, 10, oclfeat::TIES_DROP, oclfeat::RESPONSE_HARRIS, 4},
           GridVariant{{"sixteenBit"}, CV_16U, 11, oclfeat::TIES_KEEP, oclfeat::RESPONSE_FAST, 7}),
    NameOfParam());

// With such settings the CPU raises each cell's threshold as it fills.
TEST(Oclfeat_CellRows, MeetTheDefinition)
{
    const int usual = getNumThreads();
    for (int n = 0; hasCase(n, 60); ++n) {
        setNumThreads(pick(rng, {1, 2, 7}));
        const Size size{rng.uniform(7, 330), rng.uniform(7, 260)};
        const Mat picture = oneIn(rng, 3) ? noise(rng, size, CV_8UC1) : scene(rng, size);
        GridParams p =
            randomParams({{""}, CV_8U, 9, oclfeat::TIES_DROP, oclfeat::RESPONSE_FAST, 7});
        p.ties = pick(rng, {oclfeat::TIES_DROP, oclfeat::TIES_KEEP, oclfeat::TIES_FIRST});
        p.gridPerLevel = true;
        p.cellSize = {pick(rng, {16, 17, 35, INT_MAX}), pick(rng, {16, 35, 128})};
        p.perCell = pick(rng, {1, 2, 4, 32});
        p.levelQuotas = true;
        p.maxFeatures = pick(rng, {0, 3, 30, 100, 400});
        expectGrid(picture * pick(rng, {0.1, 0.3, 1.0, 4.0}), p, {},
                   oneIn(rng, 2) ? discMask(rng, size) : Mat());
    }
    setNumThreads(usual);
}

using GridOnHardInput = TestWithParam<DetectorInput>;

TEST_P(GridOnHardInput, MeetsTheDefinition)
{
    const Mat image = GetParam().make();
    GridParams openVins = withLevels(1, {divUp(image.cols, 5), divUp(image.rows, 5)});
    openVins.perCell = 9;
    GridParams everything = withLevels(2);
    everything.threshold = 1;
    everything.perCell = 100000;

    expectGrid(image, {});
    expectGrid(image, orbSlamParams());
    expectGrid(image, svoParams(), {}, discMask(rng, image.size()));
    expectGrid(image, openVins, randomTracks(rng, image.size(), 100));
    expectGrid(image, everything);
    expectGrid(image, {}, {}, Mat::zeros(image.size(), CV_8UC1));
}

INSTANTIATE_TEST_CASE_P(Oclfeat, GridOnHardInput, ValuesIn(detectorInputs()), NameOfParam());

TEST(Oclfeat_GridDetector, FindsEachCornerOfACleanSquare)
{
    Mat image = Mat::zeros(128, 128, CV_8UC1);
    image(Rect(20, 20, 90, 90)).setTo(255);
    for (const Memory memory : pathsAtHand()) {
        const KeyPoints keypoints = gridOf(Placed(image, memory).array(), {});
        EXPECT_TRUE(ranIn(memory));
        ASSERT_EQ(4U, keypoints.size());
        const Point2f corners[] = {{20, 20}, {109, 20}, {20, 109}, {109, 109}};
        for (size_t i = 0; i < 4; ++i)
            EXPECT_LE(cv::norm(keypoints[i].pt - corners[i]), 2) << keypoints[i].pt;
    }
}

TEST(Oclfeat_GridDetector, RanksSixteenBitImagesByResponse)
{
    GridParams p = svoParams();
    p.threshold = 20 * 257;
    p.arcLength = 11;
    p.blockSize = 2;
    p.response = oclfeat::RESPONSE_HARRIS;
    const Mat image = deepened(rng, scene(rng, {200, 150}), CV_16U);
    for (const Memory memory : pathsAtHand()) {
        const KeyPoints expected = definedGrid(image, p);
        KeyPoints keypoints = gridOf(Placed(image, memory).array(), p);
        EXPECT_TRUE(ranIn(memory));
        ASSERT_EQ(expected.size(), keypoints.size());
        for (size_t i = 0; i < expected.size(); ++i) {
            EXPECT_NEAR(expected[i].response, keypoints[i].response, 1e-5 * expected[0].response);
            keypoints[i].response = expected[i].response;
        }
        EXPECT_TRUE(sameList(expected, keypoints)) << memory;
    }
}

TEST(Oclfeat_GridDetector, TakesTrackedPointsOfAnyKind)
{
    const Mat image = scene(rng, {200, 150});
    const Points tracked = randomTracks(rng, image.size(), 20);
    const Mat asColumn = column(tracked);
    const KeyPoints expected = definedGrid(image, {}, tracked);
    const Ptr<GridDetector> detector = GridDetector::create();
    for (const Memory memory : pathsAtHand()) {
        Placed src(image, memory);
        KeyPoints keypoints;
        for (const Memory list : pathsAtHand()) {
            detector->replenish(src.array(), placedInNoise(rng, asColumn, list).array(), keypoints);
            EXPECT_TRUE(sameList(expected, keypoints)) << memory << ", points in a " << list;
        }
        detector->replenish(src.array(), noArray(), keypoints);
        EXPECT_TRUE(sameList(definedGrid(image, {}), keypoints)) << memory;
    }
}

// One object meets every change that could leave stale cells, tracks or masks behind.
TEST(Oclfeat_GridDetector, RemembersNothingBetweenFrames)
{
    const GridVariant variant{{""}, CV_8U, 9, oclfeat::TIES_FIRST, oclfeat::RESPONSE_FAST, 7};
    const Ptr<GridDetector> detector = GridDetector::create();
    Size size(200, 120);
    for (int n = 0; hasCase(n, 40); ++n) {
        if (oneIn(rng, 3))
            detector->setParams(randomParams(variant));
        if (oneIn(rng, 3))
            size = {rng.uniform(5, 300), rng.uniform(5, 200)};
        const Mat image = oneIn(rng, 3) ? noise(rng, size, CV_8UC1) : scene(rng, size);
        const Mat mask = oneIn(rng, 2) ? discMask(rng, size) : Mat();
        const Points tracked = randomTracks(rng, size, pick(rng, {0, 10, 200}));
        const Memory memory = oneIn(rng, 4) ? Memory::Host : Memory::Device;
        KeyPoints keypoints;
        detector->replenish(Placed(image, memory).array(), tracked, keypoints, mask);
        EXPECT_TRUE(ranIn(memory));
        EXPECT_TRUE(sameList(definedGrid(image, detector->getParams(), tracked, mask), keypoints))
            << "frame " << n << ", " << size << ", " << describe(detector->getParams());
    }
}

TEST(Oclfeat_GridDetector, SeveralCameras)
{
    const std::vector<Mat> images{anyFrame(),
                                  greyFrame(orSynthetic("euroc/cam1/1403715277862142976.png")),
                                  noise(rng, {211, 97}, CV_8UC1), Mat(), scene(rng, {5, 5})};
    std::vector<Mat> masks(images.size());
    masks[1] = discMask(rng, images[1].size());
    masks[2] = discMask(rng, images[2].size());
    std::vector<Points> tracked(images.size());
    tracked[0] = randomTracks(rng, images[0].size(), 150);
    tracked[2] = randomTracks(rng, images[2].size(), 10);
    std::vector<UMat> deviceImages;
    std::vector<UMat> deviceMasks;
    for (size_t camera = 0; camera < images.size(); ++camera) {
        deviceImages.push_back(uploaded(images[camera]));
        deviceMasks.push_back(uploaded(masks[camera]));
    }

    const GridParams p = svoParams();
    const Ptr<GridDetector> detector = GridDetector::create(p);
    std::vector<KeyPoints> lists;
    const auto expectLists = [&](Memory memory, bool withTracks, bool withMasks) {
        EXPECT_TRUE(ranIn(memory));
        ASSERT_EQ(images.size(), lists.size());
        for (size_t i = 0; i < images.size(); ++i)
            EXPECT_TRUE(sameList(gridOf(images[i], p, withTracks ? tracked[i] : tracked.back(),
                                        withMasks ? masks[i] : Mat()),
                                 lists[i]))
                << "camera " << i << ", " << memory << ", tracks " << withTracks << ", masks "
                << withMasks;
    };
    detector->detect(deviceImages, lists);
    expectLists(Memory::Device, false, false);
    detector->detect(deviceImages, lists, deviceMasks);
    expectLists(Memory::Device, false, true);
    detector->replenish(deviceImages, tracked, lists, masks);
    expectLists(Memory::Device, true, true);
    detector->replenish(deviceImages, tracked, lists);
    expectLists(Memory::Device, true, false);
    detector->detect(images, lists, masks);
    expectLists(Memory::Host, false, true);
    detector->replenish(images, tracked, lists, masks);
    expectLists(Memory::Host, true, true);

    const Ptr<Feature2D> generic = detector;
    generic->detect(deviceImages, lists);
    expectLists(Memory::Device, false, false);
}

TEST(Oclfeat_GridDetector, AllocatesNothingAfterTheFirstFrame)
{
    const Size size(376, 240);
    const UMat mask = uploaded(discMask(rng, size));
    const UMat frames[] = {uploaded(Mat(size, CV_8UC1, Scalar(0))), uploaded(scene(rng, size)),
                           uploaded(noise(rng, size, CV_8UC1))};
    for (const GridParams& p : {GridParams(), orbSlamParams(), svoParams()}) {
        SCOPED_TRACE(describe(p));
        oclfeat::releaseScratch();
        const size_t idle = oclfeat::scratchBytes();
        Ptr<GridDetector> detector = GridDetector::create(p);
        KeyPoints keypoints;
        detector->replenish(frames[0], noArray(), keypoints, mask);
        const size_t scratch = oclfeat::scratchBytes();
        const uint64_t allocations = deviceAllocationCount();
        EXPECT_GT(scratch, idle);
        for (int n = 1; n < 12; ++n) {
            // So that whatever the frame borrows has to be allocated.
            oclfeat::releaseScratch();
            const DriverCost cost = costOf([&] {
                detector->replenish(frames[n % 3], randomTracks(rng, size, 30 * n), keypoints,
                                    mask);
            });
            ASSERT_TRUE(ranOnDevice());
            ASSERT_EQ(0, cost.allocations) << "frame " << n;
            ASSERT_EQ(scratch, oclfeat::scratchBytes()) << "frame " << n;
            ASSERT_EQ(allocations, deviceAllocationCount()) << "frame " << n;
        }
        detector.reset();
        oclfeat::releaseScratch();
        EXPECT_EQ(idle, oclfeat::scratchBytes());
    }
}

TEST(Oclfeat_GridDetector, HasTheDocumentedDefaults)
{
    const GridParams documented{
        20, 0,  9, oclfeat::TIES_FIRST, oclfeat::RESPONSE_FAST, 7, 1, 2, {32, 32}, false, 1,
        3,  10, 0};
    EXPECT_EQ(describe(documented), describe(GridDetector::create()->getParams()));
    EXPECT_FALSE(GridDetector::create()->empty());
}

// A tracked point is placed in doubles, which the device lacks.
TEST(Oclfeat_GridDetector, CountsTracksOnEitherSideOfACellsBorder)
{
    const Mat image = noise(rng, {300, 60}, CV_8UC1);
    GridParams p = orbSlamParams();
    p.margin = 3;
    p.levels = 5;
    p.cellSize = {7, 100};
    p.perCell = 4;
    p.trackRadius = 0;
    for (int level = 0; level < p.levels; ++level) {
        for (const float towards : {0.F, 1000.F}) {
            Points tracked;
            for (int cell = 1; cell < 20; cell += 2) {
                const auto border = static_cast<float>(std::pow(p.scaleFactor, level) * 7 * cell);
                tracked.insert(tracked.end(),
                               {{border, 30}, {std::nextafter(border, towards), 30}});
            }
            expectGrid(image, p, tracked);
        }
    }
}

// More keypoints than are downloaded unseen, and then as many again.
TEST(Oclfeat_GridDetector, ReturnsAVeryLongList)
{
    const Mat image = noise(rng, {800, 600}, CV_8UC1);
    GridParams p;
    p.threshold = 1;
    p.perCell = 1000;
    const KeyPoints expected = definedGrid(image, p);
    ASSERT_GT(expected.size(), 40000U);
    EXPECT_TRUE(sameList(expected, gridOf(image, p)));
    expectRepeats(make::grid("grid", p), image, 2);
}

TEST(Oclfeat_GridDetector, HandsOverToOrb)
{
    const Mat frame = anyFrame();
    const Point shift(24, 12);
    const Mat first = frame(Rect(0, 0, 700, 440)).clone();
    const Mat second = frame(Rect(shift, first.size())).clone();
    GridParams p = orbSlamParams();
    p.margin = 31;
    KeyPoints keypoints[2] = {gridOf(uploaded(first), p), gridOf(uploaded(second), p)};
    EXPECT_TRUE(ranOnDevice());
    const size_t found = keypoints[0].size();
    Mat descriptors[2];
    ORB::create()->compute(first, keypoints[0], descriptors[0]);
    ORB::create()->compute(second, keypoints[1], descriptors[1]);
    EXPECT_EQ(found, keypoints[0].size());
    EXPECT_EQ(Size(32, static_cast<int>(found)), descriptors[0].size());

    std::vector<DMatch> matches;
    BFMatcher(NORM_HAMMING, true).match(descriptors[0], descriptors[1], matches);
    size_t right = 0;
    for (const DMatch& match : matches) {
        const KeyPoint& from = keypoints[0][match.queryIdx];
        const Point2f error = from.pt - Point2f(shift) - keypoints[1][match.trainIdx].pt;
        right += cv::norm(error) < from.size / 2 ? 1 : 0;
    }
    EXPECT_GT(right, 100U);
    EXPECT_GT(right, matches.size() * 2 / 3);
}

TEST(Oclfeat_GridDetector, HandsOverToLucasKanade)
{
    if (!make::flow(0).stock)
        throw SkipTestException("OpenCV was built without its video module");
    const Mat frame = anyFrame();
    const Point shift(3, 2);
    const Mat first = frame(Rect(0, 0, 700, 440)).clone();
    const Mat second = frame(Rect(shift, first.size())).clone();
    GridParams p;
    p.margin = 16;
    Points points;
    KeyPoint::convert(gridOf(uploaded(first), p), points);
    EXPECT_TRUE(ranOnDevice());
    ASSERT_GT(points.size(), 50U);

    const auto [ends, status, errors] = flowOf(first, second, points, {}, {}, &Operation::stock);
    size_t followed = 0;
    for (size_t i = 0; i < points.size(); ++i)
        followed += status[i] != 0 && cv::norm(points[i] - Point2f(shift) - ends[i]) < 0.1 ? 1 : 0;
    EXPECT_GT(followed, points.size() * 95 / 100);

    for (const KeyPoint& fresh : gridOf(uploaded(second), p, ends))
        for (const Point2f& track : ends)
            ASSERT_GE(cv::norm(fresh.pt - track), p.trackRadius - 1e-4);
}

} // namespace
} // namespace opencv_test
