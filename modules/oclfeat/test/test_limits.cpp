// SPDX-License-Identifier: Apache-2.0
// The largest legal arguments give right answers, and nothing hangs.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

TEST(Oclfeat_Limits, LargestKernelsAndBlocks)
{
    for (const Variant& variant : {denseVariant(CV_32FC1, CV_32F, {oclfeat::MAX_KERNEL_SIZE, 2}),
                                   separableVariant(CV_8UC1, CV_8U, {3, oclfeat::MAX_KERNEL_SIZE}),
                                   harrisVariant(CV_8UC1, oclfeat::MAX_BLOCK_SIZE, 7),
                                   gradientsVariant(CV_16SC1, {oclfeat::MAX_BLOCK_SIZE, 200})}) {
        const Trial trial(variant, Layout::whole({40, 30}));
        EXPECT_TRUE(meets(trial.answer(), trial.run(Memory::Device, Memory::Device))) << trial;
        EXPECT_TRUE(ranOnCpu());
    }
}

TEST(Oclfeat_Limits, LargestSigma)
{
    const Job job(make::laplacianOfGaussian(CV_8UC1, 511, 0, BORDER_REPLICATE),
                  {noise(rng, {3, 2}, CV_8UC1)});
    EXPECT_TRUE(job.isRight(job.source, Memory::Host));
}

TEST(Oclfeat_Limits, LargeWholeKernelsStayExact)
{
    const Mat image = noise(rng, {330, 200}, CV_8UC1);
    const Mat kernel = noise(rng, {41, 37}, CV_8SC1);
    // Halves round to even, which any error in a sum would upset.
    const Mat halves = Mat_<double>(Mat_<schar>(kernel / 128)) / 2;
    for (const Operation& op : {make::convolve(CV_8UC1, CV_64F, kernel, {3, 30}, 0, BORDER_REFLECT),
                                make::convolve(CV_8UC1, CV_16S, halves)}) {
        const Mat result = resultOf(op, image, Memory::Host);
        EXPECT_EQ(op.dstType, result.type());
        EXPECT_TRUE(meets({op.define({image}).value, 0}, result)) << op.arguments;
    }
}

TEST(Oclfeat_Limits, WholeSumsPastTheFloatsStayExact)
{
    const auto sobel = [](int type, int ddepth, int ksize) {
        return make::sobel(type, ddepth, ksize, 1, 0, 1, 3);
    };
    for (const Operation& op :
         {sobel(CV_16UC1, CV_16U, 7), sobel(CV_16SC1, CV_32F, 13), sobel(CV_8UC1, CV_32F, 19),
          make::laplacian(CV_16UC1, CV_16S, 7),
          make::convolve(CV_8UC1, CV_32F, Mat(Matx<int, 1, 3>(16777217, 1, -16777217))),
          make::convolve(CV_16UC1, CV_32F, Mat::ones(23, 23, CV_32FC1), {-1, -1}, -34360001)}) {
        // Bright and nearly flat, so that large terms cancel.
        Mat image(40, 70, op.type);
        rng.fill(image, RNG::UNIFORM, op.type == CV_8U ? 250 : 32000,
                 op.type == CV_8U ? 256 : 32020);
        image *= op.type == CV_16U ? 2.03 : 1;
        Mat expected;
        op.define({image}).value.convertTo(expected, op.dstType);
        for (const Memory path : pathsAtHand())
            EXPECT_TRUE(within(0, expected, resultOf(op, image, path))) << op << ", " << path;
    }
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

// The first ranks by the whole response, and the second by sums at each of a few corners.
TEST(Oclfeat_Limits, LargestBlockInAGrid)
{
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
    const Mat image = noise(rng, {300, 200}, CV_8UC1);
    GridParams p = withLevels(2);
    p.perCell = 100000;
    for (const Size crowd : {Size(90, 60), Size(2, 2), Size(2, 200)}) {
        p.trackRadius = pick(rng, {50.F, 65.F, 120.5F});
        const Points tracked = randomTracks(rng, crowd, 2000);
        expectGrid(image, p, tracked);

        KeyPoints keypoints;
        GridDetector::create(p)->replenish(uploaded(image), uploaded(Mat(tracked)), keypoints);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameList(gridOf(image, p, tracked), keypoints));
    }
    expectGrid(image, p, Points(2000, {-1, -1}));
}

// The steepest gradients in the largest window: the sums that integers must hold.
TEST(Oclfeat_Limits, StrongestTensor)
{
    const Mat image = cv::repeat(checkerboard({80, 1}, 2), 40, 1);
    checkerboard({40, 40}, 3).copyTo(image.colRange(0, 40));
    for (const auto& [block, ksize] : {std::pair(3, 3), std::pair(5, 7), std::pair(31, 5)}) {
        const Job job(make::response(CV_8UC1, block, ksize, {true, 0.04}), Inputs{image});
        for (const Memory path : pathsAtHand())
            EXPECT_TRUE(job.isRightBy(path, Placed(image, path).array(), path)) << path;
    }
}

TEST(Oclfeat_Limits, MostLevels)
{
    const Mat image = scene(rng, {150, 100});
    std::vector<Mat> expected;
    cv::buildPyramid(image, expected, oclfeat::MAX_LEVELS);
    std::vector<UMat> levels;
    oclfeat::buildPyramid(uploaded(image), levels, oclfeat::MAX_LEVELS);
    EXPECT_TRUE(ranOnDevice());
    ASSERT_EQ(expected.size(), levels.size());
    for (size_t level = 0; level < levels.size(); ++level)
        EXPECT_TRUE(sameBits(expected[level], levels[level])) << "level " << level;

    GridParams p = withLevels(oclfeat::MAX_LEVELS);
    for (const double factor : {1.001, 1.05, 2.0, 1e300}) {
        p.scaleFactor = factor;
        expectGrid(image, p);
    }
}

TEST(Oclfeat_Limits, LongestImages)
{
    applyTestTag(CV_TEST_TAG_MEMORY_1GB, CV_TEST_TAG_LONG);
    const Matx33f laplace(0, 1, 0, 1, -4, 1, 0, 1, 0);
    // The tall one has more tiles than the 65535 work-groups that some drivers take on that axis.
    for (const Size size : {Size(oclfeat::MAX_IMAGE_SIDE, 1), Size(1, oclfeat::MAX_IMAGE_SIDE)})
        expectStockBits(make::convolve(CV_8UC1, -1, Mat(laplace)), noise(rng, size, CV_8UC1));
}

TEST(Oclfeat_Limits, CoordinatesPastSixteenBits)
{
    for (const Size size : {Size(70000, 9), Size(9, 70000)}) {
        const Mat image = noise(rng, size, CV_8UC1);
        expectFast(image, 40, true);
        expectFeatures(image, {2000, 0.01, 5});
        expectGrid(image, {});
    }
}

TEST(Oclfeat_Limits, HugeGridParameters)
{
    const Mat image = noise(rng, {150, 100}, CV_8UC1);
    const auto check = [&](auto field, auto value) {
        GridParams p = withLevels(2);
        p.*field = value;
        expectGrid(image, p, {{70, 50}});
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
    expectGrid(image, p, randomTracks(rng, image.size(), 20000));
}

TEST(Oclfeat_Limits, HugeFeatureParameters)
{
    const Mat image = noise(rng, {640, 480}, CV_8UC1);
    for (const double minDistance : {300.0, 5e4, 3e9, 1e300})
        expectFeatures(image, {0, 0.01, minDistance});
    expectFeatures(image, {INT_MAX, 1e-300, 0});
    expectFeatures(image, {0, 1e300, 0});
}

// Each corner's fate depends on the next one's, so a parallel selection needs a round for each.
TEST(Oclfeat_Limits, ALongRowOfEverStrongerCorners)
{
    constexpr int corners = 12000;
    Mat row = Mat::zeros(9, 6 * corners + 6, CV_32FC1);
    for (int i = 0; i < corners; ++i)
        row.at<float>(4, 6 * i + 4) = 0.5F + static_cast<float>(i) / (2 * corners);
    expectFeatures(row, {0, 0.01, 9});
    EXPECT_GE(featuresOf(uploaded(row), {0, 0.01, 9}).size(), size_t{corners / 2});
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
    const Mat host(hugeSize, CV_8UC1);
    const UMat device(hugeSize, CV_8UC1);
    for (const Job& job : allJobs()) {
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
    const UMat device(hugeSize, CV_8UC1);
    for (const Variant& variant : {denseVariant(CV_8UC1, CV_8U, {3, 3}), variantOfFamily("pyrDown"),
                                   variantOfFamily("fastScore")}) {
        const Trial trial(variant, Layout::whole({90, 60}));
        const UMat dst = farCorner(device, trial.dstSize);
        trial.call.run(uploaded(trial.parent), noArray(), dst);
        EXPECT_TRUE(meets(trial.answer(), dst)) << trial;
    }
}

} // namespace
} // namespace opencv_test
