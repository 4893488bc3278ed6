// SPDX-License-Identifier: Apache-2.0
// The catalogue's checked entries and the variants against their definitions and against OpenCV.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! Runs a trial with the given kinds of source and destination, and checks the result.
void expectAccurate(const Trial& trial, const reference::Answer& answer, Memory from, Memory to)
{
    const Layout target = Layout::random(rng, trial.dstSize);
    SCOPED_TRACE(text(from, " to ", to, " ", target));
    const Mat result = oneIn(rng, 4) ? trial.run(from, to) : trial.runInto(target, from, to);
    EXPECT_EQ(trial.call.dstType, result.type());
    EXPECT_TRUE(meets(answer, result));
    if (trial.call.stock) {
        const double tolerance = mutualTolerance(answer, result.depth());
        EXPECT_TRUE(within(tolerance, trial.stockResult(), result)) << "against OpenCV";
    }
}

using Accuracy = TestWithParam<Variant>;

TEST_P(Accuracy, Cpu)
{
    for (int n = 0; hasCase(n, 24); ++n) {
        const Trial trial(GetParam(), Layout::random(rng, caseSize(rng, n)));
        SCOPED_TRACE(trial);
        expectAccurate(trial, trial.answer(), Memory::Host, Memory::Host);
        EXPECT_TRUE(ranOnCpu());
    }
}

TEST_P(Accuracy, Device)
{
    for (int n = 0; hasCase(n, 24); ++n) {
        const bool pooled = oneIn(rng, 2);
        const BufferPoolScope pool(pooled);
        const Trial trial(GetParam(), Layout::random(rng, caseSize(rng, n)));
        SCOPED_TRACE(text(trial, ", buffer pool ", pooled));
        const int mix = rng.uniform(0, 6);
        expectAccurate(trial, trial.answer(), mix == 0 ? Memory::Host : Memory::Device,
                       mix == 1 ? Memory::Host : Memory::Device);
        EXPECT_TRUE(ranOnDevice());
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Accuracy, ValuesIn(testedVariants()), NameOfParam());

using BeyondTheDevice = TestWithParam<Variant>;

TEST_P(BeyondTheDevice, FallsBackWithAReason)
{
    for (int n = 0; hasCase(n, 12); ++n) {
        const Trial trial(GetParam(), Layout::random(rng, caseSize(rng, n)));
        SCOPED_TRACE(trial);
        const reference::Answer answer = trial.answer();
        for (const Memory memory : pathsAtHand()) {
            expectAccurate(trial, answer, memory, memory);
            EXPECT_TRUE(ranOnCpu());
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, BeyondTheDevice, ValuesIn(cpuOnlyVariants()), NameOfParam());

using EntryAccuracy = TestWithParam<Operation>;

TEST_P(EntryAccuracy, BothPaths)
{
    for (int n = 0; hasCase(n, 12); ++n) {
        const Job job(GetParam(), caseSize(rng, n));
        for (const Memory memory : pathsAtHand())
            EXPECT_TRUE(
                job.isRightBy(memory, placedInNoise(rng, job.source, memory).array(), memory))
                << job.source.size() << " " << memory;
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, EntryAccuracy, ValuesIn(checkedOperations()), NameOfParam());

//! Harris's response of bytes, with each step after the sums rounded to a float. Those have the
//! given depth, and are taken term by term, across and then down.
Mat harrisOfSums(const Mat& image, int block, int ksize, int border, int depth)
{
    Mat dx, dy;
    cv::Sobel(image, dx, CV_64F, 1, 0, ksize, 1, 0, border);
    cv::Sobel(image, dy, CV_64F, 0, 1, ksize, 1, 0, border);
    const double divisor = 255.0 * block * (ksize == FILTER_SCHARR ? 8 : 1 << (ksize - 1));
    const auto times = [](const Mat& a, const Mat& b) {
        Mat product;
        cv::multiply(a, b, product);
        return product;
    };
    const auto all = [&](double value) { return Mat(image.size(), CV_32F, Scalar(value)); };
    const auto scaledSums = [&](const Mat& a, const Mat& b) {
        Mat terms;
        times(a, b).convertTo(terms, depth);
        cv::copyMakeBorder(terms, terms, block / 2, block / 2, block / 2, block / 2, border);
        Mat across = Mat::zeros(terms.rows, image.cols, depth);
        Mat sums = Mat::zeros(image.size(), depth);
        for (int x = 0; x < block; ++x)
            across += terms.colRange(x, x + image.cols);
        for (int y = 0; y < block; ++y)
            sums += across.rowRange(y, y + image.rows);
        return times(Mat_<float>(sums), all(1 / (divisor * divisor)));
    };
    const Mat a = scaledSums(dx, dx), b = scaledSums(dx, dy), c = scaledSums(dy, dy);
    const Mat trace = a + c;
    const Mat determinant = times(a, c) - times(b, b);
    return determinant - times(times(all(0.04), trace), trace);
}

//! The block size and the aperture.
using ExactResponse = TestWithParam<tuple<int, int>>;

TEST_P(ExactResponse, HasEveryBitOnTheCpu)
{
    const auto [block, ksize] = GetParam();
    for (const int cols : {2, 7, 16, 31, 33, 64, 101}) {
        const Size size(cols, rng.uniform(2, 40));
        const Mat steepest = cv::repeat(checkerboard({cols, 1}, 2), size.height, 1);
        for (const Mat& image : {noise(rng, size, CV_8UC1), steepest}) {
            const int border =
                pick(rng, {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101});
            Mat response;
            oclfeat::cornerHarris(image, response, block, ksize, 0.04, border);
            EXPECT_TRUE(within(0, harrisOfSums(image, block, ksize, border, CV_64F), response))
                << size << ", border " << border;
        }
    }
}

// Both sides of each change of method, and the largest sums that each must hold.
const tuple<int, int> exactResponses[] = {{1, 3},
                                          {2, 3},
                                          {3, 3},
                                          {8, 3},
                                          {9, 3},
                                          {45, 3},
                                          {46, 3},
                                          {255, 3},
                                          {181, 1},
                                          {182, 1},
                                          {3, 5},
                                          {32, 5},
                                          {32, 7},
                                          {7, 9},
                                          {8, 9},
                                          {2, 11},
                                          {11, FILTER_SCHARR},
                                          {129, FILTER_SCHARR},
                                          {130, FILTER_SCHARR}};
INSTANTIATE_TEST_CASE_P(Oclfeat, ExactResponse, ValuesIn(exactResponses));

// Stripes give the largest squares and other products. A large image has taller tiles.
TEST(Oclfeat_Response, OfStripesHasTheSameBitsOnBothPaths)
{
    Mat_<uchar> image(1031, 1552);
    image.forEach([](uchar& pixel, const int* at) {
        const int slope = at[0] / 50 % 3 - 1;
        const int width = at[1] / 100 % 4 + 2;
        pixel = (at[1] + slope * at[0] + 2000) / width % 2 == 0 ? 0 : UCHAR_MAX;
    });
    for (const int block : {3, 7, 8}) {
        Mat expected;
        UMat response;
        oclfeat::cornerMinEigenVal(image, expected, block);
        oclfeat::cornerMinEigenVal(uploaded(image), response, block);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameBits(expected, downloaded(response))) << "block " << block;
    }
}

TEST(Oclfeat_LargeBlocks, OfBytesRoundInTheOrderOfTheDevice)
{
    for (int n = 0; hasCase(n, 12); ++n) {
        const Mat image = noise(rng, {rng.uniform(2, 120), rng.uniform(2, 40)}, CV_8UC1);
        const int block = rng.uniform(7, 32);
        Mat response;
        oclfeat::cornerHarris(image, response, block, 7, 0.04);
        EXPECT_TRUE(within(0, harrisOfSums(image, block, 7, BORDER_DEFAULT, CV_32F), response))
            << image.size() << ", " << block;
    }
}

using RoundedResponse = TestWithParam<Variant>;

TEST_P(RoundedResponse, IsAccurateOnTheCpu)
{
    for (int n = 0; hasCase(n, 6); ++n) {
        const Trial trial(GetParam(), Layout::random(rng, caseSize(rng, n)));
        SCOPED_TRACE(trial);
        EXPECT_TRUE(meets(trial.answer(), trial.run(Memory::Host, Memory::Host)));
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, RoundedResponse,
                        Values(harrisVariant(CV_32FC1, 9, 3), harrisVariant(CV_32FC1, 32, 1),
                               harrisVariant(CV_32FC1, 70, 9), minEigenVariant(CV_32FC1, 3, 23),
                               harrisVariant(CV_8UC1, 9, 7), minEigenVariant(CV_8UC1, 33, 11),
                               harrisVariant(CV_16UC1, 65, 5),
                               gradientsVariant(CV_32FC1, {40, 1})));

TEST(Oclfeat_LargeBlocks, RoundAlikeInABoxAndInItsParent)
{
    for (int n = 0; hasCase(n, 24); ++n) {
        const Mat image = noise(rng, {90, 150}, pick(rng, {CV_8UC1, CV_16UC1, CV_32FC1}));
        const Rect box(rng.uniform(0, 50), rng.uniform(0, 110), 40, 40);
        const int block = rng.uniform(9, 70);
        const int ksize = pick(rng, {3, 7, 11});
        Mat whole, part;
        oclfeat::cornerHarris(image, whole, block, ksize, 0.04);
        oclfeat::cornerHarris(image(box), part, block, ksize, 0.04);
        EXPECT_TRUE(sameBits(whole(box), part)) << box << ", " << block << ", " << ksize;
    }
}

// An error of 1 is allowed, but truncation would err to one side.
TEST(Oclfeat_Convolve, RoundsToNearest)
{
    const Mat image = noise(rng, {200, 100}, CV_8UC1);
    const Matx33f kernel(0.11F, 0.07F, 0.13F, 0.05F, 0.21F, 0.09F, 0.12F, 0.1F, 0.03F);
    const Operation op = make::convolve(CV_8UC1, -1, Mat(kernel));
    const double truth = cv::mean(op.define({image}).value)[0];
    for (const Memory memory : pathsAtHand())
        EXPECT_NEAR(truth, cv::mean(resultOf(op, image, memory))[0], 0.02) << memory;
}

TEST(Oclfeat_Convolve, TakesKernelsOfAnyKind)
{
    const Mat image = noise(rng, {70, 30}, CV_32FC1);
    const Mat weights = noise(rng, {7, 5}, CV_32FC1);
    const Rect part(2, 1, 3, 3);
    Mat impulse = Mat::zeros(3, 3, CV_8UC1);
    impulse.at<uchar>(0, 2) = 200;
    const Mat zeros = Mat::zeros(3, 3, CV_64FC1);
    for (const Memory memory : pathsAtHand()) {
        const auto check = [&](InputArray kernel, const char* kind) {
            Placed dst(Mat(), memory);
            oclfeat::convolve(Placed(image, memory).array(), dst.array(), -1, kernel);
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(
                meets(reference::correlate(image, downloaded(kernel), {-1, -1}, 0, BORDER_DEFAULT),
                      dst.pixels()))
                << kind << " on a " << memory;
        };
        check(weights(part), "a ROI");
        check(uploaded(weights)(part), "a UMat");
        check(impulse, "one 8-bit weight");
        check(zeros, "zeros");
    }
}

//! The source's type, and the convention.
using BuildPyramid = TestWithParam<tuple<perf::MatType, int>>;

TEST_P(BuildPyramid, EachLevelIsPyrDownOfTheLast)
{
    const int type = get<0>(GetParam());
    const auto convention = static_cast<oclfeat::PyramidConvention>(get<1>(GetParam()));
    for (int n = 0; hasCase(n, 14); ++n) {
        const Mat image = noise(rng, n == 13 ? Size(752, 480) : caseSize(rng, n), type);
        const int maxLevel = rng.uniform(n == 13 ? 5 : 0, 11);
        const int border = randomBorder(rng);
        for (int mix = 0; mix < 4; ++mix) {
            const Memory from = bothPaths[mix % 2];
            const Memory to = bothPaths[mix / 2];
            SCOPED_TRACE(text(image.size(), ", maxlevel ", maxLevel, ", border ", border, ", ",
                              from, " to ", to));
            Placed src = placedInNoise(rng, image, from);
            std::vector<Mat> levels(oneIn(rng, 2) ? 12 : 0);
            if (to == Memory::Host) {
                oclfeat::buildPyramid(src.array(), levels, maxLevel, border, convention);
            } else {
                std::vector<UMat> onDevice(levels.size());
                oclfeat::buildPyramid(src.array(), onDevice, maxLevel, border, convention);
                levels.clear();
                for (const UMat& level : onDevice)
                    levels.push_back(downloaded(level));
            }
            EXPECT_TRUE(mix == 0 || CV_MAT_DEPTH(type) == CV_64F ? ranOnCpu() : ranOnDevice());
            ASSERT_EQ(maxLevel + 1, static_cast<int>(levels.size()));
            EXPECT_TRUE(sameBits(image, levels[0]));
            for (int level = 1; level <= maxLevel; ++level) {
                EXPECT_EQ(type, levels[level].type());
                EXPECT_TRUE(meets(reference::pyrDown(levels[level - 1], {}, border, convention),
                                  levels[level]))
                    << "level " << level;
            }
        }
    }
}

INSTANTIATE_TEST_CASE_P(
    Oclfeat, BuildPyramid,
    Values(make_tuple(CV_8UC1, oclfeat::PYR_OPENCV), make_tuple(CV_8UC1, oclfeat::PYR_ARM_COMPUTE),
           make_tuple(CV_8UC3, oclfeat::PYR_OPENCV), make_tuple(CV_16SC2, oclfeat::PYR_OPENCV),
           make_tuple(CV_32FC1, oclfeat::PYR_OPENCV), make_tuple(CV_64FC1, oclfeat::PYR_OPENCV)));

// GPUs have a kernel for this case, whose edges depend on each level's size and alignment.
TEST(Oclfeat_BuildPyramid, OfBytesEqualsOpenCVAtEveryEdge)
{
    RNG rng(1);
    std::vector<Size> sizes{{1283, 1025}, {2568, 1601}};
    for (int side = 1; side <= 80; ++side)
        sizes.insert(sizes.end(), {{side, side}, {side + 120, 81 - side}});
    for (const Size size : sizes) {
        const Mat image = noise(rng, size, CV_8UC1);
        std::vector<Mat> expected;
        cv::buildPyramid(image, expected, 4);
        std::vector<UMat> levels;
        oclfeat::buildPyramid(uploaded(image), levels, 4);
        ASSERT_TRUE(ranOnDevice());
        for (int level = 1; level <= 4; ++level)
            ASSERT_TRUE(sameBits(expected[level], downloaded(levels[level])))
                << size << ", level " << level;
    }
}

TEST(Oclfeat_PyrDown, EqualsOpenCVForEveryLegalSize)
{
    for (int side = 1; side <= 20; ++side)
        for (int half = std::max(1, (side - 1) / 2); half <= side / 2 + 1; ++half)
            for (const int border : {BORDER_REPLICATE, BORDER_REFLECT_101, BORDER_WRAP})
                expectStockBits(make::pyrDown(CV_8UC1, border, {half, half}),
                                noise(rng, {side, side}, CV_8UC1));
}

} // namespace
} // namespace opencv_test
