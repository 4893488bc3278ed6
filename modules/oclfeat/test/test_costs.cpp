// SPDX-License-Identifier: Apache-2.0
// What a call asks of the driver once its working space exists: waits, launches, transfers and
// allocations.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! A GPU's forms launch the same on every device.
class Cost : public PoolTest {
protected:
    //! Of a call that has been made before.
    static DriverCost usualCost(const std::function<void()>& call)
    {
        call();
        cv::ocl::finish();
        return checkedCost(call);
    }

    static DriverCost checkedCost(const std::function<void()>& call)
    {
        const uint64_t images = deviceAllocationCount();
        DriverCost cost = costOf(call);
        EXPECT_TRUE(ranOnDevice());
        // OpenCV's pool hides a new UMat from the driver.
        cost.allocations += static_cast<int>(deviceAllocationCount() - images);
        return cost;
    }

    static void expectCost(const DriverCost& cost, int waits, int launches, int uploads,
                           int downloads)
    {
        EXPECT_EQ(waits, cost.waits);
        EXPECT_EQ(launches, cost.launches);
        EXPECT_EQ(uploads, cost.uploads);
        EXPECT_EQ(downloads, cost.downloads);
        EXPECT_EQ(0, cost.allocations);
    }

    static int64 bytesAddedBy(const std::function<void()>& call)
    {
        oclfeat::releaseScratch();
        const auto before = static_cast<int64>(oclfeat::scratchBytes());
        call();
        EXPECT_TRUE(ranOnDevice());
        return static_cast<int64>(oclfeat::scratchBytes()) - before;
    }

    const ShapeScope form = listForm(oclfeat::TILE_REGISTERS);
    const Mat picture = scene(rng, {320, 240});
    const Mat mask = discMask(rng, picture.size());
    const UMat image = uploaded(picture);
    KeyPoints keypoints;
};

//! A list's length, and the proof that this call wrote it.
constexpr size_t headerBytes = 16;

TEST_P(Cost, TheCountersSeeOpenCVsOwnWork)
{
    const BufferPoolScope off(false);
    const DriverCost cost = costOf([&] { downloaded(uploaded(picture).clone()); });
    EXPECT_EQ(2, cost.allocations);
    EXPECT_EQ(1, cost.uploads);
    EXPECT_EQ(1, cost.copies);
    EXPECT_EQ(picture.total(), cost.downloadedBytes);
    EXPECT_GE(cost.waits, 2);
}

TEST_P(Cost, OfEachEntryIsWhatTheCatalogueSays)
{
    for (const Operation& op : operations()) {
        if (!op.cost)
            continue;
        SCOPED_TRACE(op.name);
        const Mat view = sourceImage(picture, picture.size(), op.type);
        Frame<UMat> frame(op, op.inputsFrom(view, moved(view, {1, 1}), rng));
        const auto [waits, launches, uploads, downloads] = *op.cost;
        expectCost(usualCost([&] { frame.run(op.ours); }), waits, launches, uploads, downloads);
        EXPECT_GT(numbersOf(frame.results()).rows, 1) << "it gave nothing";
    }
}

TEST_P(Cost, AnImageWaitsOnlyForTheHost)
{
    UMat half;
    Mat halfOnHost;
    UMat inPlace = uploaded(picture);
    expectCost(usualCost([&] { oclfeat::laplacian(inPlace, inPlace, -1); }), 0, 1, 0, 0);
    // This wait is for the upload alone.
    expectCost(usualCost([&] { oclfeat::pyrDown(picture, half); }), 1, 1, 1, 0);
    // The second download is the proof that the kernel ran.
    expectCost(usualCost([&] { oclfeat::pyrDown(image, halfOnHost); }), 1, 1, 0, 2);
    std::vector<Mat> levels;
    EXPECT_EQ(1, usualCost([&] { oclfeat::buildPyramid(image, levels, 3); }).waits);
}

TEST_P(Cost, FastOnAWideImage)
{
    const UMat wide = uploaded(scene(rng, {4100, 20}));
    expectCost(usualCost([&] { oclfeat::FAST(wide, keypoints, 20); }), 1, 3, 0, 1);
}

TEST_P(Cost, DetectorClassesWithColourAndAMask)
{
    const UMat colour = uploaded(noise(rng, picture.size(), CV_8UC3));
    const UMat allowed = uploaded(mask);
    const Ptr<Feature2D> fast = oclfeat::FastFeatureDetector::create(60);
    // Noise has a list of unusual length. This call learns that, and the next makes room for it.
    fast->detect(colour, keypoints, allowed);
    expectCost(usualCost([&] { fast->detect(colour, keypoints, allowed); }), 1, 3, 0, 2);
    const Ptr<Feature2D> good = oclfeat::GFTTDetector::create(100, 0.01, 5);
    expectCost(usualCost([&] { good->detect(colour, keypoints, allowed); }), 1, 5, 0, 1);
    const Ptr<Feature2D> grid = GridDetector::create();
    expectCost(usualCost([&] { grid->detect(colour, keypoints, allowed); }), 1, 3, 0, 1);
}

TEST_P(Cost, Suppression)
{
    UMat scores;
    oclfeat::fastScore(image, scores, 20);
    std::vector<Point> corners;
    expectCost(usualCost([&] { oclfeat::fastNMS(scores, corners); }), 1, 2, 0, 1);
    ASSERT_FALSE(corners.empty());
    const std::vector<Point> candidates = corners;
    expectCost(usualCost([&] { oclfeat::fastNMS(scores, corners, candidates); }), 1, 2, 1, 1);

    UMat onDevice;
    const DriverCost cost = usualCost([&] { oclfeat::fastNMS(scores, onDevice); });
    expectCost(cost, 1, 2, 0, 1);
    const size_t mostGroups = size_t{8} * cv::ocl::Device::getDefault().maxComputeUnits();
    EXPECT_LE(cost.downloadedBytes, headerBytes + mostGroups * sizeof(int)) << "only counts";
    EXPECT_EQ(0, cost.copies);
    EXPECT_EQ(static_cast<int>(corners.size()), onDevice.rows);
}

TEST_P(Cost, GoodFeatures)
{
    Points corners;
    expectCost(usualCost([&] { oclfeat::goodFeaturesToTrack(image, corners, 100, 0.01, 5, mask); }),
               1, 4, 1, 1);

    UMat onDevice;
    const DriverCost cost =
        usualCost([&] { oclfeat::goodFeaturesToTrack(image, onDevice, 100, 0.01, 5); });
    expectCost(cost, 1, 4, 0, 1);
    EXPECT_EQ(headerBytes, cost.downloadedBytes);
    EXPECT_EQ(100, onDevice.rows);
}

// In a street scene, most strong peaks lie too near a stronger one. Here five in six do.
TEST_P(Cost, GoodFeaturesInClusters)
{
    constexpr int side = 40;
    Mat dots = Mat::zeros(24 * side, 24 * side, CV_8UC1);
    for (int cluster = 0; cluster < side * side; ++cluster)
        for (int n = 0; n < 6; ++n)
            dots.at<uchar>(cluster / side * 24 + 8 + n / 3 * 5,
                           cluster % side * 24 + 8 + n % 3 * 4) =
                static_cast<uchar>(255 - cluster / 8);
    const UMat clusters = uploaded(dots);
    Points corners;
    expectCost(usualCost([&] { oclfeat::goodFeaturesToTrack(clusters, corners, 1000, 0.01, 10); }),
               1, 4, 0, 1);
    EXPECT_EQ(1000U, corners.size());
}

// Equal dots in a row, each of which waits for the next. Tiles decide a short row, by widening
// their halos. A row of any other length costs one more pass.
TEST_P(Cost, GoodFeaturesInAChain)
{
    for (const int dots : {12, 100, 1000}) {
        Mat row = Mat::zeros(20, 9 * dots + 50, CV_8UC1);
        for (int n = 0; n < dots; ++n)
            row.at<uchar>(10, 45 + 9 * n) = 255;
        const UMat chain = uploaded(row);
        Points corners;
        const DriverCost cost =
            usualCost([&] { oclfeat::goodFeaturesToTrack(chain, corners, 1000, 0.01, 10); });
        EXPECT_EQ(dots == 12 ? 1 : 2, cost.waits) << dots;
        EXPECT_EQ(dots / 2, static_cast<int>(corners.size()));
    }
}

// The first frame is empty, and has neither tracks nor a mask.
TEST_P(Cost, GridDetectorFromItsSecondFrame)
{
    GridParams resizing = withLevels(8);
    resizing.scaleFactor = 1.2;
    resizing.maxFeatures = 10;
    resizing.gridPerLevel = true;
    GridParams spacing = withLevels(1, {64, 48});
    spacing.perCell = 9;
    spacing.minDistance = 10;
    const UMat black = uploaded(Mat::zeros(picture.size(), CV_8UC1));
    const Points tracked = randomTracks(rng, picture.size(), 30);
    const UMat trackedOnDevice = uploaded(column(tracked));
    for (const auto& [p, launches] : {std::pair(GridParams(), 2), {resizing, 3}, {spacing, 4}}) {
        SCOPED_TRACE(describe(p));
        const Ptr<GridDetector> detector = GridDetector::create(p);
        detector->detect(black, keypoints);
        oclfeat::releaseScratch();
        expectCost(checkedCost([&] { detector->detect(image, keypoints); }), 1, launches, 0, 1);
        expectCost(checkedCost([&] { detector->replenish(image, tracked, keypoints, mask); }), 1,
                   launches + 1, 2, 1);
        const DriverCost cost =
            checkedCost([&] { detector->replenish(image, trackedOnDevice, keypoints); });
        expectCost(cost, 1, launches + 1, 1, 1);
        EXPECT_TRUE(sameList(definedGrid(picture, p, tracked), keypoints));
        if (p.maxFeatures > 0) { // The choice is made on the device.
            EXPECT_EQ(headerBytes + size_t{16} * p.maxFeatures, cost.downloadedBytes);
        }

        std::vector<UMat> levels;
        expectCost(usualCost([&] { detector->getLevels(levels); }), 0, 0, 0, 0);
    }
}

TEST_P(Cost, SeveralCamerasShareAWaitAndTheLaunches)
{
    const Ptr<GridDetector> detector = GridDetector::create();
    const std::vector<UMat> images{image, uploaded(scene(rng, {200, 100})), image};
    std::vector<KeyPoints> lists;
    expectCost(usualCost([&] { detector->detect(images, lists); }), 1, 2, 1, 3);
    expectCost(checkedCost([&] { detector->detect(images, lists); }), 1, 2, 0, 3); // No table.
    // Nothing is allocated for the same sizes in another order, or if a camera sits out.
    const std::vector<UMat> others{images[1], UMat(), image};
    oclfeat::releaseScratch();
    expectCost(checkedCost([&] { detector->detect(others, lists); }), 1, 2, 1, 2);
}

TEST_P(Cost, DescriptorsComeWithTheKeypoints)
{
    GridParams p = orbSlamPreset();
    p.maxFeatures = 200;
    const std::pair<Ptr<Feature2D>, int> detectors[] = {{oclfeat::ORB::create(100), 7},
                                                        {GridDetector::create(p), 5}};
    for (const auto& entry : detectors) {
        Feature2D& detector = *entry.first;
        SCOPED_TRACE(detector.getDefaultName());
        Mat onHost;
        UMat onDevice;
        const DriverCost both =
            usualCost([&] { detector.detectAndCompute(image, noArray(), keypoints, onHost); });
        expectCost(both, 1, entry.second, 0, 2);
        const DriverCost one =
            usualCost([&] { detector.detectAndCompute(image, noArray(), keypoints, onDevice); });
        expectCost(one, 1, entry.second, 0, 1);
        EXPECT_LE(2 * one.downloadedBytes, both.downloadedBytes);
        EXPECT_TRUE(sameBits(onHost, onDevice));
        expectCost(usualCost([&] { detector.compute(image, keypoints, onDevice); }), 1, 2, 1, 1);
    }
}

TEST_P(Cost, Matching)
{
    const UMat rows = uploaded(noise(rng, {32, 300}, CV_8UC1));
    const UMat allowed = uploaded(noise(rng, {300, 300}, CV_8UC1));
    MatchLists lists;
    const oclfeat::BFMatcher mutual(NORM_HAMMING, true);
    expectCost(usualCost([&] { mutual.knnMatch(rows, rows, lists, 1, allowed); }), 1, 3, 0, 1);
}

TEST_P(Cost, PointsWaitOnlyForTheHost)
{
    const ShapeScope levels("pyrDown", {4, 2, 16, 4, oclfeat::TILE_REGISTERS});
    Points points = cornersOf(picture, 30);
    expectCost(usualCost([&] { flowOf(image, image, points); }), 1, 3, 1, 1);
    UMat starts = uploaded(column(points));
    UMat ends;
    UMat status;
    UMat errors;
    const auto flow = [&] {
        oclfeat::calcOpticalFlowPyrLK(image, image, starts, ends, status, errors);
    };
    expectCost(usualCost(flow), 0, 3, 0, 0);
    const auto refine = [&](InputOutputArray list) {
        oclfeat::cornerSubPix(image, list, {5, 5}, {-1, -1}, {});
    };
    expectCost(usualCost([&] { refine(points); }), 1, 1, 1, 1);
    expectCost(usualCost([&] { refine(starts); }), 0, 1, 0, 0);
}

// The first frame is empty, and has neither a mask nor predictions.
TEST_P(Cost, TrackerFromItsSecondFrame)
{
    const ShapeScope levels("pyrDown", {4, 2, 16, 4, oclfeat::TILE_REGISTERS});
    const UMat black = uploaded(Mat::zeros(picture.size(), CV_8UC1));
    TrackerParams p;
    p.maxTracks = 50;
    Tracks tracks;
    const Ptr<FeatureTracker> mono = FeatureTracker::create(p);
    mono->track(black, tracks);
    oclfeat::releaseScratch();
    expectCost(checkedCost([&] { mono->track(image, tracks); }), 1, 8, 0, 1);
    expectCost(checkedCost([&] { mono->track(image, tracks); }), 1, 8, 0, 1);
    mono->drop({0});
    const Points predicted(tracks.size() - 1);
    expectCost(checkedCost([&] { mono->track(image, tracks, mask, predicted); }), 1, 8, 3, 1);

    p.equalization = oclfeat::EQUALIZE_CLAHE;
    p.subPixWindow = 5;
    const Ptr<FeatureTracker> stereo = FeatureTracker::create(p);
    stereo->trackStereo(image, image, tracks);
    oclfeat::releaseScratch();
    const DriverCost cost = checkedCost([&] { stereo->trackStereo(picture, image, tracks); });
    expectCost(cost, 1, 15, 1, 1);
    EXPECT_EQ(headerBytes + size_t{48} * p.maxTracks, cost.downloadedBytes);
}

TEST_P(Cost, AddingAFewTracksEachFrameRarelyAllocates)
{
    TrackerParams p;
    p.maxTracks = 0;
    const Ptr<FeatureTracker> tracker = FeatureTracker::create(p);
    Tracks tracks;
    tracker->track(image, tracks);
    const Points corners = cornersOf(picture, 120);
    std::vector<int64> ids;
    int allocating = 0;
    for (auto next = corners.begin(); next != corners.end(); next += 4) {
        tracker->add(Points(next, next + 4), ids);
        const DriverCost cost = checkedCost([&] { tracker->track(image, tracks); });
        allocating += cost.allocations > 0 ? 1 : 0;
        EXPECT_TRUE(cost.allocations > 0 || (cost.waits == 1 && cost.uploads == 1));
    }
    EXPECT_EQ(corners.size(), tracks.size());
    EXPECT_LE(allocating, 5); // Once for each doubling.
}

TEST_P(Cost, MemoryFollowsThePixels)
{
    const UMat frame = uploaded(scene(rng, {752, 480}));
    const int pixels = frame.size().area();
    EXPECT_LT(bytesAddedBy([&] { flowOf(frame, frame, {{9, 9}}); }), 3 * pixels);
    const Ptr<ORB> orb = oclfeat::ORB::create(1000);
    EXPECT_LT(bytesAddedBy([&] { featuresOf(*orb, frame, frame, Memory::Device); }), 12 * pixels);
}

TEST_P(Cost, TrackersMemoryFollowsPixelsAndTracks)
{
    const UMat frame = uploaded(scene(rng, {752, 480}));
    const int pixels = frame.size().area();
    for (const int most : {200, 400, 2000}) { // The cells hold 360.
        TrackerParams p;
        p.equalization = oclfeat::EQUALIZE_CLAHE;
        p.maxTracks = most;
        const Ptr<FeatureTracker> tracker = FeatureTracker::create(p);
        Tracks tracks;
        const int64 mono = bytesAddedBy([&] { tracker->track(frame, tracks); });
        EXPECT_LT(mono, (most == 200 ? 4 : 8) * pixels + 2048 * most) << most;
        EXPECT_LT(bytesAddedBy([&] { tracker->trackStereo(frame, frame, tracks); }), 2 * pixels);
        // A small device takes so many in several launches.
        for (const Track& track : tracks)
            ASSERT_FALSE(cv::norm(track.right - track.point) > 0.01) << track.id;
        EXPECT_FALSE(std::isnan(tracks[tracks.size() * 3 / 4].right.x));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Cost, testing::Bool());

} // namespace
} // namespace opencv_test
