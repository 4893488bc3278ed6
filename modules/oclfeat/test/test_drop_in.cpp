// SPDX-License-Identifier: Apache-2.0
// The overloads, classes and kinds of array that OpenCV's functions take.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

class DropIn : public TestWithParam<Memory> {
protected:
    //! Noise has no responses that tie, so OpenCV's lists are the right ones.
    const Mat picture = noise(rng, {160, 120}, CV_8UC1);
    Placed placed{picture, GetParam()};
    const _InputOutputArray image = placed.array();

    //! Both libraries' corners, with these arguments after the mask.
    template <typename... Rest>
    void expectStockCorners(bool suitsDevice, Rest... rest)
    {
        Points expected;
        Points corners;
        cv::goodFeaturesToTrack(picture, expected, 60, 0.01, 7, noArray(), rest...);
        oclfeat::goodFeaturesToTrack(image, corners, 60, 0.01, 7, noArray(), rest...);
        EXPECT_TRUE(suitsDevice ? ranIn(GetParam()) : ranOnCpu());
        EXPECT_GT(expected.size(), 20U);
        EXPECT_TRUE(sameList(expected, corners)) << text(text(rest, " ")...);
    }
};

//! The same, but for the rounding of the responses.
AssertionResult sameKeypoints(KeyPoints expected, const KeyPoints& actual)
{
    for (size_t i = 0; i < std::min(expected.size(), actual.size()); ++i)
        if (std::abs(expected[i].response - actual[i].response) <= 1e-4 * expected[i].response)
            expected[i].response = actual[i].response;
    return expected.empty() ? testing::AssertionFailure() << "none" : sameList(expected, actual);
}

TEST_P(DropIn, GoodFeaturesHasEveryOverload)
{
    expectStockCorners(true, 3, 3, false);
    expectStockCorners(true, 3, 3, 0);
    expectStockCorners(true, 3, 5);
    expectStockCorners(true, 3, 7, true, 0.06);
    expectStockCorners(true, 3, +FILTER_SCHARR);
    expectStockCorners(true, 3, 0);
    expectStockCorners(true, 3, true, 0.06F);
    expectStockCorners(false, 3, 9);
}

// With these apertures the window sums round.
TEST_P(DropIn, QualitiesOfBytesAreTheCpusResponses)
{
    for (const auto& [block, aperture] : {std::pair(3, 3), {3, 7}, {6, 5}}) {
        Mat_<float> response;
        oclfeat::cornerMinEigenVal(picture, response, block, aperture);
        for (const Memory cornersIn : pathsAtHand()) {
            for (const Memory qualitiesIn : pathsAtHand()) {
                Placed corners(Mat(), cornersIn);
                Placed qualities(Mat(), qualitiesIn);
                oclfeat::goodFeaturesToTrack(image, corners.array(), 0, 0.01, 0, noArray(),
                                             qualities.array(), block, aperture);
                EXPECT_TRUE(ranIn(std::max({GetParam(), cornersIn, qualitiesIn})));
                const Points points = corners.pixels();
                EXPECT_TRUE(sameList(reference::goodFeatures(response, 0, 0.01, 0, Mat()), points));
                Mat_<float> expected;
                for (const Point2f point : points)
                    expected.push_back(response(Point(point)));
                EXPECT_TRUE(sameBits(expected, qualities.pixels())) << block << ", " << aperture;
            }
        }
    }
}

TEST_P(DropIn, ListsFillFixedArrays)
{
    const Points expected = definedFeatures(picture, {4, 0.01, 7});
    std::array<Point2f, 4> four;
    std::vector<double> qualities;
    oclfeat::goodFeaturesToTrack(image, four, 4, 0.01, 7, noArray(), qualities);
    EXPECT_TRUE(sameList(expected, Points(four.begin(), four.end())));
    ASSERT_EQ(4U, qualities.size());
    EXPECT_GT(qualities.front(), qualities.back());

    const auto fillRows = [&](const auto& table) {
        oclfeat::goodFeaturesToTrack(image, table.rowRange(1, 5), 4, 0.01, 7);
        EXPECT_THROW(oclfeat::goodFeaturesToTrack(image, table.rowRange(0, 6), 4, 0.01, 7),
                     cv::Exception);
        Points rows;
        downloaded(table).convertTo(rows, CV_32F);
        EXPECT_TRUE(
            sameList(Points{{}, expected[0], expected[1], expected[2], expected[3], {}}, rows));
    };
    for (const int type : {CV_32FC2, CV_16SC2}) {
        fillRows(Mat(Mat::zeros(6, 1, type)));
        fillRows(uploaded(Mat::zeros(6, 1, type)));
    }
}

TEST_P(DropIn, ImagesFillFixedArrays)
{
    std::array<Mat, 3> expected;
    std::array<Mat, 3> levels;
    cv::buildPyramid(picture, expected, 2);
    oclfeat::buildPyramid(image, levels, 2);
    EXPECT_TRUE(ranIn(GetParam()));
    for (size_t i = 0; i < levels.size(); ++i)
        EXPECT_TRUE(sameBits(expected[i], levels[i]));

    const Mat sheet = Mat::zeros(70, 80, CV_8UC1);
    oclfeat::pyrDown(image, sheet.rowRange(5, 65));
    EXPECT_TRUE(sameBits(expected[1], sheet.rowRange(5, 65)));

    Vec<uchar, 3> line;
    oclfeat::pyrDown(Placed(Mat(1, 5, CV_8UC1, 9.0), GetParam()).array(), line);
    EXPECT_EQ(Vec3b(9, 9, 9), line);
}

TEST_P(DropIn, AnEmptyListHasNoSurvivors)
{
    const Mat flat = Mat::zeros(picture.size(), CV_8UC1);
    for (const Memory memory : pathsAtHand()) {
        Placed none(Mat(), memory);
        oclfeat::fastNMS(Placed(flat, GetParam()).array(), none.array());
        std::vector<Point> survivors(1);
        oclfeat::fastNMS(image, survivors, none.array());
        EXPECT_EQ(0U, survivors.size()) << memory;
        oclfeat::fastNMS(image, survivors, Mat());
        EXPECT_GT(survivors.size(), 1000U);
    }
}

TEST_P(DropIn, NoGoodFeaturesHaveNoShape)
{
    const Mat flat = Mat::zeros(picture.size(), CV_8UC1);
    Mat corners(3, 1, CV_32FC2);
    UMat qualities(3, 1, CV_32FC1);
    oclfeat::goodFeaturesToTrack(Placed(flat, GetParam()).array(), corners, 10, 0.01, 1, noArray(),
                                 qualities);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_EQ(Size(), corners.size());
    EXPECT_EQ(Size(), qualities.size());
}

TEST_P(DropIn, FastTakesEveryType)
{
    const Mat frame = anyFrame();
    for (const auto type : {FastFeatureDetector::TYPE_5_8, FastFeatureDetector::TYPE_7_12,
                            FastFeatureDetector::TYPE_9_16}) {
        KeyPoints expected;
        KeyPoints keypoints;
        cv::FAST(frame, expected, 3, true, type);
        oclfeat::FAST(Placed(frame, GetParam()).array(), keypoints, 3, true, type);
        EXPECT_TRUE(type == FastFeatureDetector::TYPE_9_16 ? ranIn(GetParam()) : ranOnCpu());
        EXPECT_TRUE(sameKeypoints(expected, keypoints)) << static_cast<int>(type);
    }
    EXPECT_TRUE(sameList(fastOf(picture, 0), fastOf(image, -5)));
    EXPECT_EQ(0U, fastOf(image, 300).size());
}

TEST_P(DropIn, DetectorClassesEqualOpenCVs)
{
    const Ptr<FastFeatureDetector> fast = oclfeat::FastFeatureDetector::create(5);
    fast->setThreshold(30);
    fast->setNonmaxSuppression(false);
    const Ptr<GFTTDetector> good = oclfeat::GFTTDetector::create(10, 0.01, 6, 5, 5, true);
    good->setMaxFeatures(50);
    const std::pair<Ptr<Feature2D>, Ptr<Feature2D>> pairs[] = {
        {FastFeatureDetector::create(), oclfeat::FastFeatureDetector::create()},
        {FastFeatureDetector::create(30, false), fast},
        {GFTTDetector::create(70), oclfeat::GFTTDetector::create(70)},
        {GFTTDetector::create(50, 0.01, 6, 5, 5, true), good}};
    for (const auto& [stock, ours] : pairs) {
        for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4}) {
            const Mat frame = noise(rng, picture.size(), type);
            const Mat mask = type == CV_8UC4 ? Mat() : discMask(rng, frame.size());
            KeyPoints expected;
            KeyPoints keypoints;
            stock->detect(frame, expected, mask);
            ours->detect(placedInNoise(rng, frame, GetParam()).array(), keypoints,
                         Placed(mask, type == CV_8UC1 ? Memory::Host : GetParam()).array());
            EXPECT_TRUE(ranIn(GetParam()));
            EXPECT_TRUE(sameKeypoints(expected, keypoints)) << ours->getDefaultName() << type;
        }
        std::vector<KeyPoints> lists;
        ours->detect(std::vector<Mat>{picture, Mat()}, lists);
        ASSERT_EQ(2U, lists.size());
        EXPECT_FALSE(lists[0].empty());
        EXPECT_TRUE(lists[1].empty());
    }
}

TEST_P(DropIn, TheGridTakesColour)
{
    GridParams p = withLevels(2);
    const Ptr<GridDetector> detector = GridDetector::create(p);
    for (const int type : {CV_8UC3, CV_8UC4, CV_16UC3}) {
        const Mat frame = noise(rng, picture.size(), type);
        const Mat grey = greyOf(frame);
        KeyPoints keypoints;
        detector->detect(placedInNoise(rng, frame, GetParam()).array(), keypoints);
        EXPECT_TRUE(ranIn(GetParam()));
        EXPECT_TRUE(sameKeypoints(definedGrid(grey, p), keypoints)) << type;
        std::array<Mat, 2> levels;
        detector->getLevels(levels);
        EXPECT_TRUE(sameBits(grey, levels[0]));
    }
}

TEST_P(DropIn, TheBlurMeasureIsExactInDoubles)
{
    for (const int ksize : {1, 3, 5}) {
        Mat expected;
        cv::Laplacian(picture, expected, CV_64F, ksize);
        const Operation plain = make::laplacian(CV_8UC1, CV_64F, ksize);
        EXPECT_TRUE(sameBits(expected, resultOf(plain, picture, GetParam())));

        cv::Laplacian(picture, expected, CV_64F, ksize, 0.1F);
        const Operation scaled = make::laplacian(CV_8UC1, CV_64F, ksize, 0.1F);
        EXPECT_TRUE(within(1e-11, expected, scaled.resultIn(GetParam(), image)));
        EXPECT_TRUE(ranOnCpu()) << "floats would round";
    }
}

TEST_P(DropIn, RareDepthsSaturate)
{
    const Mat_<int> large{INT_MAX, INT_MIN, 1000000007};
    Placed dst(Mat(), GetParam());
    oclfeat::convolve(Placed(large, GetParam()).array(), dst.array(), -1, Matx<float, 1, 1>(2));
    EXPECT_TRUE(sameBits(Mat_<int>{INT_MAX, INT_MIN, 2000000014}, dst.pixels()));
    oclfeat::convolve(Placed(large, GetParam()).array(), dst.array(), CV_8S, Matx<float, 1, 1>(-9));
    EXPECT_TRUE(sameBits(Mat_<schar>{-128, 127, -128}, dst.pixels()));

    Mat halves;
    picture.convertTo(halves, CV_16F);
    oclfeat::GaussianBlur(Placed(halves, GetParam()).array(), dst.array(), {1, 1}, 0);
    EXPECT_TRUE(sameBits(halves, dst.pixels()));
}

TEST_P(DropIn, SumsJustPastAShortSaturate)
{
    const Mat white(9, 200, CV_8UC1, 255.0);
    for (const auto& [gain, sum] : {std::pair(128, 32640), {129, 32767}, {-129, -32768}}) {
        const Operation op = make::convolve(CV_8UC1, CV_16S, Mat(Matx<int, 1, 3>(0, gain, 0)));
        const Mat_<short> sums(white.size(), static_cast<short>(sum));
        EXPECT_TRUE(sameBits(sums, resultOf(op, white, GetParam()))) << gain;
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, DropIn, ValuesIn(bothPaths), testing::PrintToStringParamName());

TEST(Oclfeat_DropIn, RowPaddingIsNeverAPixel)
{
    const Mat_<float> buffer(10, 16, 1000.F);
    const Mat ones = Mat(10, 10, CV_32FC1, buffer.data, buffer.step).setTo(1);
    const Mat nines(ones.size(), CV_32FC1, 9.0);
    const Mat box = Mat::ones(3, 3, CV_32FC1);
    const UMat wrapped = ones.getUMat(ACCESS_READ);
    UMat result;
    oclfeat::convolve(wrapped, result, -1, box);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameBits(nines, result));
    oclfeat::cornerMinEigenVal(wrapped, result, 3);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(within(0, nines * 0, result));

    oclfeat::convolve(wrapped, result, CV_64F, box);
    EXPECT_TRUE(ranOnCpu());
    EXPECT_TRUE(within(0, nines, result));
    oclfeat::convolve(ones(Rect(5, 5, 5, 5)), result, -1, box);
    EXPECT_TRUE(sameBits(nines(Rect(5, 5, 5, 5)), result));

    // A cl_mem that is longer than its image.
    UMat spacious = uploaded(buffer.reshape(1, 16) * 0 + 1000);
    spacious.rowRange(0, 10).setTo(1);
    UMat adopted;
    cv::ocl::convertFromBuffer(spacious.handle(ACCESS_READ), spacious.step, 10, 10, CV_32FC1,
                               adopted);
    oclfeat::convolve(adopted, result, -1, box);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameBits(nines, result));
}

} // namespace
} // namespace opencv_test
