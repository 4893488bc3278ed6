// SPDX-License-Identifier: Apache-2.0
// The largest legal arguments give right answers, and nothing hangs.
#include "test_precomp.hpp"

#include "support/detection.hpp"
#include "support/environment.hpp"
#include "support/jobs.hpp"
#include "support/trial.hpp"

namespace opencv_test {
namespace {

TEST(Oclfeat_Limits, LargestKernelsAndBlocks)
{
    RNG rng = seededRng();
    for (const Variant& variant : {denseVariant(CV_32FC1, CV_32F, {oclfeat::MAX_KERNEL_SIZE, 2}),
                                   separableVariant(CV_8UC1, CV_8U, {3, oclfeat::MAX_KERNEL_SIZE}),
                                   harrisVariant(CV_8UC1, oclfeat::MAX_BLOCK_SIZE, 7),
                                   gradientsVariant(CV_16SC1, {oclfeat::MAX_BLOCK_SIZE, 200})}) {
        const Trial trial(variant, rng, Layout::whole({40, 30}));
        EXPECT_TRUE(meets(trial.answer(), trial.run(Memory::Device, Memory::Device))) << trial;
        EXPECT_TRUE(ranOnCpu());
    }
}

TEST(Oclfeat_Limits, LargestSigma)
{
    RNG rng = seededRng();
    const Mat image = noise(rng, {3, 2}, CV_8UC1);
    Mat result;
    oclfeat::laplacianOfGaussian(image, result, 511, 0, BORDER_REPLICATE);
    EXPECT_TRUE(meets(reference::correlate(image, reference::laplacianOfGaussianKernel(511, 0),
                                           {-1, -1}, 0, BORDER_REPLICATE),
                      result));
}

TEST(Oclfeat_Limits, LargeWholeKernelsStayExact)
{
    RNG rng = seededRng();
    const Mat image = noise(rng, {330, 200}, CV_8UC1);
    const Mat kernel = noise(rng, {41, 37}, CV_8SC1);
    const Mat sums = reference::correlate(image, kernel, {3, 30}, 0, BORDER_REFLECT).value;
    Mat result;
    oclfeat::convolve(image, result, CV_64F, kernel, {3, 30}, 0, BORDER_REFLECT);
    EXPECT_TRUE(within(0, sums, result));

    // Halves round to even, which any error in a sum would upset.
    const Mat halves = Mat_<double>(Mat_<schar>(kernel / 128)) / 2;
    Mat expected;
    reference::correlate(image, halves, {-1, -1}, 0, BORDER_DEFAULT)
        .value.convertTo(expected, CV_16S);
    oclfeat::convolve(image, result, CV_16S, halves);
    EXPECT_TRUE(sameBits(expected, result));
}

// The first ranks by the whole response, and the second by sums at each of a few corners.
TEST(Oclfeat_Limits, WholeSumsPastTheFloatsStayExact)
{
    RNG rng = seededRng();
    const auto expectExact = [&](int depth, int ddepth, const Mat& kernel, double delta,
                                 const std::function<void(InputArray, OutputArray)>& call) {
        // Bright and nearly flat, so that large terms cancel.
        Mat image(40, 70, depth);
        rng.fill(image, RNG::UNIFORM, depth == CV_8U ? 250 : 32000, depth == CV_8U ? 256 : 32020);
        image *= depth == CV_16U ? 2.03 : 1;
        Mat expected;
        reference::correlate(image, kernel, {-1, -1}, delta, BORDER_DEFAULT)
            .value.convertTo(expected, ddepth);
        for (const Memory path : pathsAtHand()) {
            Mat result;
            call(Placed(image, path).array(), result);
            EXPECT_TRUE(ranIn(path));
            EXPECT_TRUE(within(0, expected, result))
                << path << ", " << kernel.size() << ", depth " << depth;
        }
    };
    for (const auto& [depth, ddepth, ksize] :
         {std::tuple(CV_16U, CV_16U, 7), {CV_16S, CV_32F, 13}, {CV_8U, CV_32F, 19}}) {
        expectExact(depth, ddepth, reference::sobelKernel(1, 0, ksize), 3,
                    [to = ddepth, size = ksize](InputArray src, OutputArray dst) {
                        oclfeat::Sobel(src, dst, to, 1, 0, size, 1, 3);
                    });
    }
    expectExact(CV_16U, CV_16S, reference::laplacianKernel(7), 0,
                [](InputArray src, OutputArray dst) { oclfeat::laplacian(src, dst, CV_16S, 7); });
    const Mat steep(Matx<int, 1, 3>(16777217, 1, -16777217));
    expectExact(CV_8U, CV_32F, steep, 0, [&](InputArray src, OutputArray dst) {
        oclfeat::convolve(src, dst, CV_32F, steep);
    });
    const Mat box = Mat::ones(23, 23, CV_32FC1);
    constexpr double offset = -34360001;
    expectExact(CV_16U, CV_32F, box, offset, [&](InputArray src, OutputArray dst) {
        oclfeat::convolve(src, dst, CV_32F, box, {-1, -1}, offset);
    });
}

TEST(Oclfeat_Limits, MoreTrainRowsThanAnImageHas)
{
    applyTestTag(CV_TEST_TAG_LONG);
    constexpr int last = oclfeat::MAX_IMAGE_SIDE + 5;
    Mat train = Mat::zeros(last + 1, 1, CV_8UC1);
    train.at<uchar>(last) = 77;
    for (const Memory path : pathsAtHand()) {
        std::vector<DMatch> matches;
        oclfeat::BFMatcher(NORM_HAMMING)
            .match(train.row(last), Placed(train, path).array(), matches,
                   Mat::ones(1, train.rows, CV_8UC1));
        EXPECT_TRUE(ranIn(path));
        EXPECT_EQ(last, matches.at(0).trainIdx);
    }
}

TEST(Oclfeat_Limits, LargestBlockInAGrid)
{
    RNG rng = seededRng();
    const Mat dense = noise(rng, {120, 90}, CV_8UC1);
    Mat sparse = Mat::zeros(400, 400, CV_8UC1);
    sparse(Rect(150, 130, 45, 37)).setTo(255);
    GridParams p;
    p.response = oclfeat::RESPONSE_MIN_EIGEN;
    p.blockSize = oclfeat::MAX_BLOCK_SIZE;
    p.perCell = 3;
    for (const Mat& image : {dense, sparse, deepened(rng, dense, CV_16U)})
        EXPECT_TRUE(sameList(definedGrid(image, p), gridOf(image, p)));
}

TEST(Oclfeat_Limits, CrowdsOfTracks)
{
    RNG rng = seededRng();
    const Mat image = noise(rng, {300, 200}, CV_8UC1);
    GridParams p;
    p.perCell = 100000;
    p.levels = 2;
    for (const Size crowd : {Size(90, 60), Size(2, 2), Size(2, 200)}) {
        p.trackRadius = pick(rng, {50.F, 65.F, 120.5F});
        const std::vector<Point2f> tracked = randomTracks(rng, crowd, 2000);
        expectGrid(rng, image, p, tracked);

        std::vector<KeyPoint> keypoints;
        oclfeat::GridDetector::create(p)->replenish(uploaded(image), uploaded(Mat(tracked)),
                                                    keypoints);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameList(gridOf(image, p, tracked), keypoints));
    }
    expectGrid(rng, image, p, std::vector<Point2f>(2000, {-1, -1}));
}

// The steepest gradients in the largest window: the sums that integers must hold.
TEST(Oclfeat_Limits, StrongestTensor)
{
    Mat stripes;
    cv::repeat(checkerboard({80, 1}, 2), 40, 1, stripes);
    const Mat image = stripes.clone();
    checkerboard({40, 40}, 3).copyTo(image.colRange(0, 40));
    for (const auto& [block, ksize] : {std::pair(3, 3), std::pair(5, 7), std::pair(31, 5)})
        for (const Memory memory : pathsAtHand()) {
            Placed dst(Mat(), memory);
            oclfeat::cornerHarris(Placed(image, memory).array(), dst.array(), block, ksize, 0.04);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(
                meets(reference::cornerResponse(image, block, ksize, {true, 0.04}, BORDER_DEFAULT),
                      dst.pixels()))
                << "block " << block << ", ksize " << ksize << ", " << memory;
        }
}

TEST(Oclfeat_Limits, MostLevels)
{
    RNG rng = seededRng();
    const Mat image = scene(rng, {150, 100});
    std::vector<Mat> expected;
    cv::buildPyramid(image, expected, oclfeat::MAX_LEVELS);
    std::vector<UMat> levels;
    oclfeat::buildPyramid(uploaded(image), levels, oclfeat::MAX_LEVELS);
    EXPECT_TRUE(ranOnDevice());
    ASSERT_EQ(expected.size(), levels.size());
    for (size_t level = 0; level < levels.size(); ++level)
        EXPECT_TRUE(sameBits(expected[level], levels[level])) << "level " << level;

    GridParams p;
    p.levels = oclfeat::MAX_LEVELS;
    for (const double factor : {1.001, 1.05, 2.0, 1e300}) {
        p.scaleFactor = factor;
        expectGrid(rng, image, p);
    }
}

TEST(Oclfeat_Limits, LongestImages)
{
    applyTestTag(CV_TEST_TAG_MEMORY_1GB, CV_TEST_TAG_LONG);
    RNG rng = seededRng();
    const Matx33f laplace(0, 1, 0, 1, -4, 1, 0, 1, 0);
    // The tall one has more tiles than the 65535 work-groups that some drivers take on that axis.
    for (const Size size : {Size(oclfeat::MAX_IMAGE_SIDE, 1), Size(1, oclfeat::MAX_IMAGE_SIDE)}) {
        const Mat image = noise(rng, size, CV_8UC1);
        Mat expected;
        cv::filter2D(image, expected, -1, laplace);
        for (const Memory memory : pathsAtHand()) {
            Placed dst(Mat(), memory);
            oclfeat::convolve(Placed(image, memory).array(), dst.array(), -1, laplace);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(sameBits(expected, dst.pixels())) << size << ", " << memory;
        }
    }
}

TEST(Oclfeat_Limits, CoordinatesPastSixteenBits)
{
    RNG rng = seededRng();
    for (const Size size : {Size(70000, 9), Size(9, 70000)}) {
        const Mat image = noise(rng, size, CV_8UC1);
        expectFast(rng, image, 40, true);
        expectFeatures(rng, image, {2000, 0.01, 5});
        expectGrid(rng, image, {});
    }
}

TEST(Oclfeat_Limits, HugeGridParameters)
{
    RNG rng = seededRng();
    const Mat image = noise(rng, {150, 100}, CV_8UC1);
    const auto check = [&](auto field, auto value) {
        GridParams p;
        p.levels = 2;
        p.*field = value;
        expectGrid(rng, image, p, {{70, 50}});
    };
    check(&GridParams::cellSize, Size(INT_MAX, INT_MAX));
    check(&GridParams::cellSize, Size(1, 1));
    check(&GridParams::perCell, INT_MAX);
    check(&GridParams::margin, INT_MAX);
    check(&GridParams::maxFeatures, INT_MAX);
    check(&GridParams::trackRadius, 1e30F);
    check(&GridParams::threshold, 255);

    GridParams p;
    p.trackRadius = 0.4F;
    p.perCell = 2000;
    expectGrid(rng, image, p, randomTracks(rng, image.size(), 20000));
}

TEST(Oclfeat_Limits, HugeFeatureParameters)
{
    RNG rng = seededRng();
    const Mat image = noise(rng, {640, 480}, CV_8UC1);
    for (const double minDistance : {300.0, 5e4, 3e9, 1e300})
        expectFeatures(rng, image, {0, 0.01, minDistance});
    expectFeatures(rng, image, {INT_MAX, 1e-300, 0});
    expectFeatures(rng, image, {0, 1e300, 0});
}

// Each corner's fate depends on the next one's, so a parallel selection needs a round for each.
TEST(Oclfeat_Limits, ALongRampOfEverStrongerCorners)
{
    constexpr int corners = 12000;
    Mat ramp = Mat::zeros(9, 6 * corners + 6, CV_32FC1);
    for (int i = 0; i < corners; ++i)
        ramp.at<float>(4, 6 * i + 4) = 0.5F + static_cast<float>(i) / (2 * corners);
    RNG rng = seededRng();
    expectFeatures(rng, ramp, {0, 0.01, 9});
    EXPECT_GE(featuresOf(uploaded(ramp), {0, 0.01, 9}).size(), size_t{corners / 2});
}

//! The bottom right corner of an image of more than 2 GiB. The rest is never written.
template <typename Image>
Image farCorner(const Image& huge, Size size)
{
    return huge(Rect(Point(huge.size() - size), size));
}

const Size hugeSize(1 << 16, (1 << 15) + 200);

TEST(Oclfeat_Limits, ASourcePastTwoGibibytes)
{
    applyTestTag(CV_TEST_TAG_MEMORY_2GB, CV_TEST_TAG_LONG);
    RNG rng = seededRng();
    const Mat host(hugeSize, CV_8UC1);
    const UMat device(hugeSize, CV_8UC1);
    for (const Job& job : allJobs(rng)) {
        if (job.source.type() != CV_8UC1)
            continue;
        job.source.copyTo(farCorner(device, job.source.size()));
        EXPECT_TRUE(job.isRight(farCorner(device, job.source.size())));
        job.source.copyTo(farCorner(host, job.source.size()));
        EXPECT_TRUE(job.isRight(farCorner(host, job.source.size())));
    }
}

TEST(Oclfeat_Limits, ADestinationPastTwoGibibytes)
{
    applyTestTag(CV_TEST_TAG_MEMORY_2GB);
    RNG rng = seededRng();
    const UMat device(hugeSize, CV_8UC1);
    for (const Variant& variant : {denseVariant(CV_8UC1, CV_8U, {3, 3}), variantOfFamily("pyrDown"),
                                   variantOfFamily("fastScore")}) {
        const Trial trial(variant, rng, Layout::whole({90, 60}));
        const UMat dst = farCorner(device, trial.call.dstSize);
        trial.call.run(uploaded(trial.parent), noArray(), dst);
        EXPECT_TRUE(meets(trial.answer(), dst)) << trial;
    }
}

} // namespace
} // namespace opencv_test
