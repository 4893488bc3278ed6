// SPDX-License-Identifier: Apache-2.0
// Bad arguments are refused at once, by name, and before the destination is touched.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

namespace of = cv::oclfeat;

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int badBorders[] = {BORDER_TRANSPARENT, 7, -1};

//! Holds images of every kind, and destinations that a refused call must leave alone.
class BadArguments : public TestWithParam<Memory> {
protected:
    _InputOutputArray image(int type = CV_8UC1, Size size = {20, 12})
    {
        auto key = std::make_tuple(type, size.width, size.height);
        if (images.count(key) == 0) {
            images.emplace(key, Placed(Mat(size, type, Scalar::all(1)), GetParam()));
            ++inputsMade;
        }
        return images.at(key).array();
    }

    _InputOutputArray nothing() { return image(CV_8UC1, {0, 0}); }

    void expectRefusal(const std::string& argument, const std::function<void()>& call)
    {
        std::optional<DriverWatch> allocations;
        if (!isWithoutDevice())
            allocations.emplace(DriverCall::Allocate);
        inputsMade = 0;
        EXPECT_TRUE(isRefused(argument, call));
        EXPECT_LE(allocations ? allocations->calls() : 0, inputsMade);
        EXPECT_TRUE(sameBits(before, destination.pixels()));
        EXPECT_EQ(3U, keypoints.size());
    }

    const Mat before = checkerboard({5, 4}, 1);
    const Mat kernel = Mat::ones(3, 3, CV_32FC1);
    Placed destination{before, GetParam()};
    const _InputOutputArray dst = destination.array();
    std::vector<KeyPoint> keypoints{3};

private:
    std::map<std::tuple<int, int, int>, Placed> images;
    int inputsMade = 0;
};

#define EXPECT_REFUSAL(argument, ...)                                                              \
    do {                                                                                           \
        SCOPED_TRACE(#__VA_ARGS__);                                                                \
        expectRefusal(argument, [&] { __VA_ARGS__; });                                             \
    } while (false)

TEST_P(BadArguments, Convolve)
{
    const int sides[] = {3, 3, 3, 3};
    const Point centre(-1, -1);
    EXPECT_REFUSAL("src", of::convolve(nothing(), dst, -1, kernel));
    EXPECT_REFUSAL("src", of::convolve(Mat::ones(4, sides, CV_8UC1), dst, -1, kernel));
    EXPECT_REFUSAL("kernel", of::convolve(image(), dst, -1, Mat()));
    EXPECT_REFUSAL("kernel", of::convolve(image(), dst, -1, Mat::ones(3, 3, CV_32FC2)));
    EXPECT_REFUSAL("kernel", of::convolve(image(), dst, -1, Mat(3, 3, CV_32FC1, notANumber)));
    EXPECT_REFUSAL("kernel", of::convolve(image(), dst, -1, Mat(3, 3, CV_64FC1, infinity)));
    EXPECT_REFUSAL("kernel",
                   of::convolve(image(), dst, -1, Mat::ones(1, of::MAX_KERNEL_SIZE + 1, CV_32FC1)));
    EXPECT_REFUSAL("anchor", of::convolve(image(), dst, -1, kernel, {3, 0}));
    EXPECT_REFUSAL("anchor", of::convolve(image(), dst, -1, kernel, {0, -2}));
    EXPECT_REFUSAL("delta", of::convolve(image(), dst, -1, kernel, centre, notANumber));
    for (const int border : badBorders)
        EXPECT_REFUSAL("borderType", of::convolve(image(), dst, -1, kernel, centre, 0, border));
    EXPECT_EQ(of::BACKEND_NONE, of::lastBackend());
}

TEST_P(BadArguments, Laplacians)
{
    EXPECT_REFUSAL("src", of::laplacian(nothing(), dst, -1));
    for (const int ksize : {-1, 0, 2, 33, INT_MAX})
        EXPECT_REFUSAL("ksize", of::laplacian(image(), dst, -1, ksize));
    EXPECT_REFUSAL("scale", of::laplacian(image(), dst, -1, 1, notANumber));
    EXPECT_REFUSAL("delta", of::laplacian(image(), dst, -1, 1, 1, infinity));
    EXPECT_REFUSAL("borderType", of::laplacian(image(), dst, -1, 1, 1, 0, BORDER_TRANSPARENT));

    EXPECT_REFUSAL("src", of::laplacianOfGaussian(nothing(), dst, 1));
    for (const double sigma : {0.0, -1.0, notANumber, infinity, 512.0, 1e300})
        EXPECT_REFUSAL("sigma", of::laplacianOfGaussian(image(), dst, sigma));
    for (const int ksize : {-1, 4, of::MAX_KERNEL_SIZE + 2, INT_MAX})
        EXPECT_REFUSAL("ksize", of::laplacianOfGaussian(image(), dst, 1, ksize));
    EXPECT_REFUSAL("borderType", of::laplacianOfGaussian(image(), dst, 1, 0, BORDER_TRANSPARENT));

    EXPECT_REFUSAL("src", of::laplacianEnergy(nothing(), dst));
    EXPECT_REFUSAL("src", of::laplacianEnergy(image(CV_8UC2), dst));
    EXPECT_REFUSAL("src", of::laplacianEnergy(image(CV_32SC1), dst));
}

TEST_P(BadArguments, SeparableFilters)
{
    const Mat line = Mat::ones(1, 3, CV_32FC1);
    EXPECT_REFUSAL("kernelX", of::sepFilter2D(image(), dst, -1, kernel, line));
    EXPECT_REFUSAL("kernelY", of::sepFilter2D(image(), dst, -1, line, Mat()));
    EXPECT_REFUSAL("anchor", of::sepFilter2D(image(), dst, -1, line, line, {0, 3}));

    EXPECT_REFUSAL("both 0", of::Sobel(image(), dst, -1, 0, 0));
    EXPECT_REFUSAL("dx", of::Sobel(image(), dst, -1, 3, 0));
    EXPECT_REFUSAL("dy", of::Sobel(image(), dst, -1, 1, -1));
    for (const int ksize : {2, 33})
        EXPECT_REFUSAL("ksize", of::Sobel(image(), dst, -1, 1, 0, ksize));
    EXPECT_REFUSAL("scale", of::Sobel(image(), dst, -1, 1, 0, 3, infinity));
    EXPECT_REFUSAL("dx", of::Scharr(image(), dst, -1, 1, 1));

    EXPECT_REFUSAL("src", of::GaussianBlur(nothing(), dst, {3, 3}, 0));
    EXPECT_REFUSAL("ksize.width", of::GaussianBlur(image(), dst, {}, 0));
    EXPECT_REFUSAL("ksize.height", of::GaussianBlur(image(), dst, {3, 4}, 1));
    for (const double sigma : {notANumber, 700.0, infinity}) {
        EXPECT_REFUSAL("sigmaX", of::GaussianBlur(image(), dst, {}, sigma));
        EXPECT_REFUSAL("sigmaY", of::GaussianBlur(image(), dst, {}, 1, sigma));
    }
}

TEST_P(BadArguments, Pyramids)
{
    const auto arm = of::PYR_ARM_COMPUTE;
    EXPECT_REFUSAL("src", of::pyrDown(nothing(), dst));
    EXPECT_REFUSAL("src", of::pyrDown(image(CV_32SC1), dst));
    for (const Size size : {Size(12, 6), Size(10, 4), Size(INT_MAX, 6), Size(-10, -6)})
        EXPECT_REFUSAL("dstsize", of::pyrDown(image(), dst, size));
    EXPECT_REFUSAL("borderType", of::pyrDown(image(), dst, {}, BORDER_TRANSPARENT));
    EXPECT_REFUSAL("dstsize", of::pyrDown(image(), dst, {11, 6}, BORDER_REPLICATE, arm));
    EXPECT_REFUSAL("src", of::pyrDown(image(CV_8UC3), dst, {}, BORDER_REPLICATE, arm));

    std::vector<Mat> levels{before};
    EXPECT_REFUSAL("src", of::buildPyramid(nothing(), levels, 2));
    for (const int maxLevel : {-1, of::MAX_LEVELS + 1, INT_MAX})
        EXPECT_REFUSAL("maxlevel", of::buildPyramid(image(), levels, maxLevel));
    EXPECT_REFUSAL("borderType", of::buildPyramid(image(), levels, 2, BORDER_TRANSPARENT));
    EXPECT_REFUSAL("src", of::buildPyramid(image(CV_16UC1), levels, 2, BORDER_REPLICATE, arm));
    EXPECT_REFUSAL("dst", of::buildPyramid(image(), dst, 2));
    std::array<Mat, 2> tooFew;
    EXPECT_REFUSAL("fixed to 2", of::buildPyramid(image(), tooFew, 2));
    ASSERT_EQ(1U, levels.size());
    EXPECT_EQ(before.data, levels[0].data);
}

TEST_P(BadArguments, Responses)
{
    EXPECT_REFUSAL("src", of::cornerHarris(nothing(), dst, 3, 3, 0.04));
    for (const int type : {CV_8UC3, CV_16SC1, CV_64FC1})
        EXPECT_REFUSAL("src", of::cornerMinEigenVal(image(type), dst, 3));
    for (const int block : {0, -3, of::MAX_BLOCK_SIZE + 1, INT_MAX})
        EXPECT_REFUSAL("blockSize", of::cornerHarris(image(), dst, block, 3, 0.04));
    for (const int ksize : {2, 33, INT_MAX})
        EXPECT_REFUSAL("ksize", of::cornerMinEigenVal(image(), dst, 3, ksize));
    EXPECT_REFUSAL("k ", of::cornerHarris(image(), dst, 3, 3, notANumber));
    EXPECT_REFUSAL("borderType", of::cornerMinEigenVal(image(), dst, 3, 3, BORDER_TRANSPARENT));

    const _InputOutputArray dx = image(CV_32FC1);
    const auto fromGradients = of::cornerHarrisFromGradients;
    const auto refusesImages = [&](const char* argument, InputArray first, InputArray second) {
        EXPECT_REFUSAL(argument,
                       fromGradients(first, second, dst, {3, 3}, 0.04, {-1, -1}, BORDER_DEFAULT));
    };
    refusesImages("dx", nothing(), nothing());
    refusesImages("dx", image(), image());
    refusesImages("dy", dx, image(CV_16SC1));
    refusesImages("dy", dx, image(CV_32FC1, {20, 11}));
    for (const Size block : {Size(0, 3), Size(3, -1), Size(3, of::MAX_BLOCK_SIZE + 1)})
        EXPECT_REFUSAL("blockSize", of::cornerHarrisFromGradients(dx, dx, dst, block, 0.04));
    EXPECT_REFUSAL("k ", of::cornerHarrisFromGradients(dx, dx, dst, {3, 3}, infinity));
    EXPECT_REFUSAL("anchor", of::cornerHarrisFromGradients(dx, dx, dst, {3, 2}, 0.04, {0, 2}));
}

TEST_P(BadArguments, Fast)
{
    for (const int type : {CV_8UC3, CV_32FC1, CV_16SC1}) {
        EXPECT_REFUSAL("image", of::fastScore(image(type), dst, 20));
        EXPECT_REFUSAL("image", of::FAST(image(type), keypoints, 20));
    }
    for (const int level : {-1, 256})
        EXPECT_REFUSAL("threshold", of::fastScore(image(), dst, level));
    EXPECT_REFUSAL("TYPE_5_8",
                   of::FAST(image(CV_16UC1), keypoints, 20, true, FastFeatureDetector::TYPE_5_8));
    const Ptr<Feature2D> detector = of::FastFeatureDetector::create();
    EXPECT_REFUSAL("image", detector->detect(image(CV_8UC2), keypoints));
    EXPECT_REFUSAL("mask", detector->detect(image(), keypoints, image(CV_8UC1, {19, 12})));
    for (const int arc : {8, 13}) {
        EXPECT_REFUSAL("arcLength", of::fastScore(image(), dst, 20, arc));
        EXPECT_REFUSAL("arcLength", of::FAST(image(), keypoints, 20, true, arc));
    }

    EXPECT_REFUSAL("scores", of::fastNMS(image(CV_8UC3), dst));
    EXPECT_REFUSAL("scores", of::fastNMS(image(CV_64FC1), dst));
    EXPECT_REFUSAL("ties", of::fastNMS(image(), dst, noArray(), static_cast<of::Ties>(3)));
    EXPECT_REFUSAL("candidates", of::fastNMS(image(), dst, Mat::zeros(4, 1, CV_32FC2)));
    EXPECT_REFUSAL("candidates", of::fastNMS(image(), dst, Mat::zeros(4, 3, CV_32SC1)));
}

// A list on the device can be checked only there, so working space may be allocated.
TEST_P(BadArguments, CandidateOutsideTheImage)
{
    for (const Point outside : {Point(20, 0), Point(0, 12), Point(-1, 5), Point(5, INT_MIN)})
        for (const Memory list : pathsAtHand()) {
            Mat_<Point> candidates(3, 1, Point(1, 1));
            candidates(1, 0) = outside;
            EXPECT_THROW(of::fastNMS(image(), dst, Placed(candidates, list).array()), cv::Exception)
                << outside << " in a " << list;
            EXPECT_TRUE(sameBits(before, destination.pixels()));
        }
}

TEST_P(BadArguments, GoodFeatures)
{
    EXPECT_REFUSAL("image", of::goodFeaturesToTrack(image(CV_8UC3), dst, 0, 0.01, 1));
    EXPECT_REFUSAL("maxCorners", of::goodFeaturesToTrack(image(), dst, -1, 0.01, 1));
    for (const double quality : {0.0, -0.1, notANumber})
        EXPECT_REFUSAL("qualityLevel", of::goodFeaturesToTrack(image(), dst, 0, quality, 1));
    for (const double distance : {-1.0, notANumber})
        EXPECT_REFUSAL("minDistance", of::goodFeaturesToTrack(image(), dst, 0, 0.01, distance));
    EXPECT_REFUSAL("mask", of::goodFeaturesToTrack(image(), dst, 0, 0.01, 1, image(CV_32FC1)));
    EXPECT_REFUSAL("mask",
                   of::goodFeaturesToTrack(image(), dst, 0, 0.01, 1, image(CV_8UC1, {20, 11})));
    for (const int block : {0, of::MAX_BLOCK_SIZE + 1})
        EXPECT_REFUSAL("blockSize",
                       of::goodFeaturesToTrack(image(), dst, 0, 0.01, 1, noArray(), block));
    EXPECT_REFUSAL(
        "k ", of::goodFeaturesToTrack(image(), dst, 0, 0.01, 1, noArray(), 3, true, notANumber));
    EXPECT_REFUSAL("gradientSize",
                   of::goodFeaturesToTrack(image(), dst, 0, 0.01, 1, noArray(), 3, 4));
    Points pairs;
    EXPECT_REFUSAL("cornersQuality",
                   of::goodFeaturesToTrack(image(), dst, 0, 0.01, 1, noArray(), pairs));
    const Ptr<GFTTDetector> detector = of::GFTTDetector::create();
    EXPECT_REFUSAL("qualityLevel", detector->setQualityLevel(0));
    EXPECT_EQ(0.01, detector->getQualityLevel());
}

TEST_P(BadArguments, GridParameters)
{
    const Ptr<GridDetector> detector = GridDetector::create();
    const auto refuses = [&](const char* name, auto field, auto value) {
        GridParams p;
        p.*field = value;
        SCOPED_TRACE(describe(p));
        EXPECT_REFUSAL(name, GridDetector::create(p));
        EXPECT_REFUSAL(name, detector->setParams(p));
        EXPECT_EQ(describe(GridParams()), describe(detector->getParams()));
    };
    for (const int level : {-1, 65536})
        refuses("threshold", &GridParams::threshold, level);
    for (const int level : {-1, 21})
        refuses("fallbackThreshold", &GridParams::fallbackThreshold, level);
    refuses("arcLength", &GridParams::arcLength, 13);
    refuses("ties", &GridParams::ties, static_cast<of::Ties>(3));
    refuses("response", &GridParams::response, static_cast<of::Response>(3));
    for (const int block : {0, of::MAX_BLOCK_SIZE + 1})
        refuses("blockSize", &GridParams::blockSize, block);
    for (const int levels : {0, of::MAX_LEVELS + 1})
        refuses("levels", &GridParams::levels, levels);
    for (const double factor : {1.0, 0.5, -2.0, notANumber, infinity})
        refuses("scaleFactor", &GridParams::scaleFactor, factor);
    for (const Size cell : {Size(0, 8), Size(8, -1)})
        refuses("cellSize", &GridParams::cellSize, cell);
    refuses("perCell", &GridParams::perCell, 0);
    refuses("margin", &GridParams::margin, -1);
    for (const double radius : {-1.0, notANumber})
        refuses("trackRadius", &GridParams::trackRadius, static_cast<float>(radius));
    for (const float distance : {-1.F, NAN, INFINITY})
        refuses("minDistance", &GridParams::minDistance, distance);
    refuses("maxFeatures", &GridParams::maxFeatures, -1);
}

TEST_P(BadArguments, GridInputs)
{
    const Ptr<GridDetector> detector = GridDetector::create();
    EXPECT_REFUSAL("image", detector->detect(image(CV_8UC2), keypoints));
    EXPECT_REFUSAL("image", detector->detect(image(CV_32FC1), keypoints));
    EXPECT_REFUSAL("mask", detector->detect(image(), keypoints, image(CV_8UC1, {19, 12})));
    EXPECT_REFUSAL("mask", detector->detect(image(), keypoints, image(CV_16UC1)));
    EXPECT_REFUSAL("tracked", detector->replenish(image(), Mat::ones(4, 3, CV_32FC1), keypoints));

    const std::vector<Mat> pair{before, before};
    std::vector<KeyPoints> lists;
    EXPECT_REFUSAL("tracked", detector->replenish(pair, std::vector<Points>(3), lists));

    GridParams p;
    p.threshold = 256;
    EXPECT_REFUSAL("threshold", GridDetector::create(p)->detect(image(), keypoints));
    p.threshold = 20;
    p.cellSize = {1, 1};
    EXPECT_REFUSAL("cell",
                   GridDetector::create(p)->detect(image(CV_8UC1, {4097, 4096}), keypoints));
}

TEST_P(BadArguments, ListsOfImages)
{
    const std::vector<Mat> pair{before, before};
    for (const Ptr<Feature2D>& detector : everyDetector()) {
        SCOPED_TRACE(detector->getDefaultName());
        std::vector<KeyPoints> lists(3);
        std::vector<Mat> rows;
        EXPECT_REFUSAL("masks has 1", detector->detect(pair, lists, std::vector<Mat>{before}));
        EXPECT_REFUSAL("keypoints has 3", detector->compute(pair, lists, rows));
        EXPECT_EQ(3U, lists.size());
        detector->detect(pair, lists, pair);
        EXPECT_EQ(2U, lists.size());
    }
}

TEST_P(BadArguments, Equalization)
{
    EXPECT_REFUSAL("src", of::equalizeHist(image(CV_16UC1), dst));
    EXPECT_REFUSAL("src", of::equalizeHist(image(CV_8UC3), dst));
    EXPECT_REFUSAL("src", of::createCLAHE()->apply(image(CV_32FC1), dst));
    EXPECT_REFUSAL("src", of::createCLAHE()->apply(nothing(), dst));
    EXPECT_REFUSAL("clipLimit", of::createCLAHE(notANumber));
    for (const Size grid : {Size(0, 8), Size(8, -1), Size(1025, 1024), Size(INT_MAX, INT_MAX)})
        EXPECT_REFUSAL("tileGridSize", of::createCLAHE()->setTilesGridSize(grid));
    EXPECT_REFUSAL("tileGridSize", of::createCLAHE(2, {65, 64})->apply(image(CV_16UC1), dst));
}

TEST_P(BadArguments, SubPixel)
{
    const TermCriteria stop(TermCriteria::COUNT, 5, 0);
    const auto corners = image(CV_32FC2, {1, 3});
    const auto refine = [&](InputArray src, Size half) {
        of::cornerSubPix(src, corners, half, {-1, -1}, stop);
    };
    EXPECT_REFUSAL("image", refine(image(CV_16UC1), {2, 2}));
    EXPECT_REFUSAL("image", refine(nothing(), {2, 2}));
    EXPECT_REFUSAL("at least 13x13", refine(image(), {4, 4}));
    for (const Size half : {Size(0, 2), Size(2, INT_MAX)})
        EXPECT_REFUSAL("winSize", refine(image(), half));
    EXPECT_REFUSAL("corners", of::cornerSubPix(image(), dst, {2, 2}, {-1, -1}, stop));
    EXPECT_REFUSAL("criteria", of::cornerSubPix(image(), corners, {2, 2}, {-1, -1},
                                                {TermCriteria::EPS, 5, notANumber}));
}

TEST_P(BadArguments, Flow)
{
    const TermCriteria stop(TermCriteria::COUNT, 5, 0);
    const auto points = image(CV_32FC2, {1, 3});
    std::vector<uchar> status;
    const auto flow = [&](InputArray from, InputArray to, InputArray starts, auto... rest) {
        of::calcOpticalFlowPyrLK(from, to, starts, dst, status, noArray(), rest...);
    };
    EXPECT_REFUSAL("prevImg", flow(nothing(), image(), points));
    EXPECT_REFUSAL("nextImg", flow(image(), image(CV_16UC1), points));
    EXPECT_REFUSAL("one type", flow(image(), image(CV_8UC3), points));
    EXPECT_REFUSAL("one size", flow(image(), image(CV_8UC1, {20, 13}), points));
    EXPECT_REFUSAL("level 1 of prevImg",
                   flow(std::vector{before, Mat(2, 3, CV_32FC1)}, before, points));
    EXPECT_REFUSAL("prevPts", flow(image(), image(), image(CV_32FC1, {3, 3})));
    for (const Size window : {Size(2, 9), Size(9, of::MAX_WINDOW_SIZE + 1)})
        EXPECT_REFUSAL("winSize", flow(image(), image(), points, window));
    EXPECT_REFUSAL("maxLevel", flow(image(), image(), points, Size(9, 9), -1));
    EXPECT_REFUSAL("minEigThreshold",
                   flow(image(), image(), points, Size(9, 9), 1, stop, 0, notANumber));
    EXPECT_REFUSAL("nextPts",
                   flow(image(), image(), points, Size(9, 9), 1, stop, of::FLOW_USE_INITIAL));
    EXPECT_REFUSAL("cvtColor", flow(image(CV_8UC3), image(CV_8UC3), points, Size(9, 9), 1, stop,
                                    of::FLOW_NORMALIZED));
    EXPECT_TRUE(status.empty());
    std::vector<int> wrongType;
    EXPECT_REFUSAL("status",
                   of::calcOpticalFlowPyrLK(image(), image(), points, dst, wrongType, noArray()));
}

TEST_P(BadArguments, TrackerParameters)
{
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    const auto refuses = [&](const char* name, auto field, auto value) {
        TrackerParams p;
        p.maxLevel = 2;
        p.*field = value;
        EXPECT_REFUSAL(name, FeatureTracker::create(p));
        EXPECT_REFUSAL(name, tracker->setParams(p));
        EXPECT_EQ(4, tracker->getParams().maxLevel);
    };
    for (const int most : {-1, of::MAX_TRACKS + 1})
        refuses("maxTracks", &TrackerParams::maxTracks, most);
    refuses("threshold", &TrackerParams::detector, GridParams{256});
    refuses("equalization", &TrackerParams::equalization, static_cast<of::Equalization>(3));
    refuses("clipLimit", &TrackerParams::clipLimit, notANumber);
    refuses("claheTiles", &TrackerParams::claheTiles, Size(0, 1));
    refuses("winSize", &TrackerParams::winSize, Size(2, 2));
    refuses("maxLevel", &TrackerParams::maxLevel, -1);
    refuses("minEigThreshold", &TrackerParams::minEigThreshold, notANumber);
    refuses("backwardTolerance", &TrackerParams::backwardTolerance, NAN);
    for (const float distance : {-1.F, NAN})
        refuses("mergeDistance", &TrackerParams::mergeDistance, distance);
    refuses("subPixWindow", &TrackerParams::subPixWindow, -1);
    refuses("maxDisparity", &TrackerParams::maxDisparity, -1);
}

TEST_P(BadArguments, ARefusedFrameChangesNothing)
{
    const std::vector<Mat> frames = movingScene(rng, {90, 70}, 2);
    TrackerParams p;
    p.subPixWindow = 3;
    const TwinTrackers trackers(p);
    const Ptr<FeatureTracker>& tracker = trackers.tested;
    const Tracks first = trackers.track(GetParam(), frames[0]);
    Tracks tracks = first;
    const auto frame = image(CV_8UC1, {90, 70});
    EXPECT_REFUSAL("image", tracker->track(nothing(), tracks));
    EXPECT_REFUSAL("image", tracker->track(image(CV_16UC1), tracks));
    EXPECT_REFUSAL("image", tracker->track(image(CV_8UC2), tracks));
    EXPECT_REFUSAL("subPixWindow", tracker->track(image(CV_8UC1, {10, 10}), tracks));
    EXPECT_REFUSAL("mask", tracker->track(frame, tracks, image()));
    EXPECT_REFUSAL("predicted", tracker->track(frame, tracks, noArray(), image(CV_32FC2, {1, 1})));
    EXPECT_REFUSAL("right", tracker->trackStereo(frame, nothing(), tracks));
    EXPECT_REFUSAL("one size", tracker->trackStereo(frame, image(), tracks));
    EXPECT_TRUE(sameList(first, tracks));
    EXPECT_EQ(1, trackers.track(GetParam(), frames[1]).front().age);
}

TEST_P(BadArguments, ImagesPastTheLimits)
{
    const Size tooWide(of::MAX_IMAGE_SIDE + 1, 1);
    EXPECT_REFUSAL("src", of::convolve(image(CV_8UC1, tooWide), dst, -1, kernel));
    EXPECT_REFUSAL("src", of::pyrDown(image(CV_8UC1, tooWide), dst));
    EXPECT_REFUSAL("src", of::cornerMinEigenVal(image(CV_8UC1, tooWide), dst, 3));
    EXPECT_REFUSAL("image", of::FAST(image(CV_8UC1, tooWide), keypoints, 20));

    // Only the header is that large: a refusal reads no pixel.
    uchar pixel = 0;
    const Mat tooMany(46341, 46341, CV_8UC1, &pixel);
    EXPECT_REFUSAL("pixels", of::FAST(tooMany, keypoints, 20));
    EXPECT_REFUSAL("pixels", of::fastNMS(tooMany, dst));
    EXPECT_REFUSAL("pixels", of::goodFeaturesToTrack(tooMany, dst, 0, 0.01, 1));
    EXPECT_REFUSAL("pixels", GridDetector::create()->detect(tooMany, keypoints));
    EXPECT_REFUSAL("pixels", of::equalizeHist(tooMany, dst));
    Tracks tracks;
    EXPECT_REFUSAL("pixels", FeatureTracker::create()->track(tooMany, tracks));
}

INSTANTIATE_TEST_CASE_P(Oclfeat, BadArguments, ValuesIn(bothPaths),
                        testing::PrintToStringParamName());

} // namespace
} // namespace opencv_test
