// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE against OpenCV's on Mat, bit for bit.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! Into a ROI, whose surroundings must stay, and in place.
void expectStockResult(const Operation& op, const Mat& image)
{
    SCOPED_TRACE(op.arguments);
    Mat expected;
    State state;
    op.stock({image, noArray(), {}, expected, state});
    for (const Memory path : pathsAtHand()) {
        const bool fallsBack = image.depth() != CV_8U;
        Placed src = placedInNoise(rng, image, path);
        const Layout layout = Layout::random(rng, image.size());
        const Mat surroundings = noise(rng, layout.parent, image.type());
        Placed dst(surroundings, layout.roi, pick(rng, {path, Memory::Host}));
        op.ours({src.array(), noArray(), {}, dst.array(), state});
        EXPECT_TRUE(fallsBack ? ranOnCpu() : ranIn(path));
        expected.copyTo(surroundings(layout.roi));
        EXPECT_TRUE(sameBits(surroundings, dst.parentPixels())) << path << ", " << image.size();
        op.ours({src.array(), noArray(), {}, src.array(), state});
        EXPECT_TRUE(sameBits(expected, src.pixels())) << path << ", in place";
    }
}

Mat randomImage(int n)
{
    const Size size = caseSize(rng, n);
    const Mat image = oneIn(rng, 2) ? scene(rng, size) : noise(rng, size, CV_8UC1);
    return image / pick(rng, {1, 1, 7, 200}) + pick(rng, {0, 90});
}

using Equalization = StyleTest;

TEST_P(Equalization, OfTheWholeImageEqualsOpenCV)
{
    for (int n = 0; hasCase(n, 40); ++n)
        expectStockResult(make::equalizeHist(), randomImage(n));
    for (const int level : {0, 77, 255})
        expectStockResult(make::equalizeHist(), Mat(30, 41, CV_8UC1, Scalar(level)));
}

TEST_P(Equalization, ClaheEqualsOpenCV)
{
    for (int n = 0; hasCase(n, 60); ++n) {
        const Size grid(pick(rng, {1, 2, 3, 8, 16}), pick(rng, {1, 2, 5, 8, 40}));
        const double clipLimit = pick(rng, {-1.0, 0.0, 0.01, 2.0, 3.0, 40.0, 1e3});
        expectStockResult(make::clahe(clipLimit, grid), randomImage(n));
    }
}

TEST_P(Equalization, ClaheOfAwkwardImages)
{
    // Neither side divides, only one does, both do.
    for (const Size size : {Size(101, 75), Size(96, 75), Size(101, 72), Size(96, 72)})
        expectStockResult(make::clahe(3, {8, 8}), scene(rng, size));
    // Most tiles lie beyond the image.
    for (const Size grid : {Size(700, 1), Size(2, 400), Size(45, 33)})
        expectStockResult(make::clahe(3, grid), scene(rng, {47, 30}));
    for (const double clipLimit : {0.0, 3.0, 40.0})
        expectStockResult(make::clahe(clipLimit, {8, 8}), Mat(128, 128, CV_8UC1, Scalar(77)));
}

TEST_P(Equalization, OfWholeFramesEqualsOpenCV)
{
    for (const char* name : {eurocFrame, kittiFrame}) {
        const Mat frame = greyFrame(orSynthetic(name));
        expectStockResult(make::equalizeHist(), frame);
        expectStockResult(make::clahe(3, {8, 8}), frame);
        expectStockResult(make::clahe(10, {1, 2}), frame);
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Equalization, ValuesIn(bothForms));

// Past 2^24 a count is rounded when it becomes a float.
TEST(Oclfeat_Equalization, OfALargeImageEqualsOpenCV)
{
    const Mat image = repeat(scene(rng, {513, 411}), 10, 9);
    expectStockResult(make::equalizeHist(), image);
    expectStockResult(make::clahe(2, {1, 1}), image);
}

// The tables end at the brightest pixel.
TEST(Oclfeat_EqualizationOnCpu, TakesSixteenBitsHoweverManyAreUsed)
{
    for (int n = 0; hasCase(n, 24); ++n) {
        const Mat image = deepened(rng, scene(rng, caseSize(rng, n)), CV_16U);
        const Size grid(rng.uniform(1, 4), rng.uniform(1, 4));
        expectStockResult(make::clahe(pick(rng, {0.0, 2.0, 4000.0}), grid),
                          image / pick(rng, {1, 1, 16, 3000, 200000}));
    }
}

// Without a limit, the one table is the cumulative histogram.
TEST(Oclfeat_EqualizationOnCpu, ABitShiftEqualisesTheRemainingBits)
{
    for (const auto& [depth, shift] :
         {std::pair(CV_8U, 1), {CV_8U, 7}, {CV_16U, 4}, {CV_16U, 15}}) {
        const Mat image = noise(rng, {64, 32}, depth);
        const Ptr<CLAHE> clahe = oclfeat::createCLAHE(0, {1, 1});
        const FileStorage settings(text("%YAML:1.0\nbitShift: ", shift),
                                   FileStorage::READ | FileStorage::MEMORY);
        clahe->read(settings.root());
        Mat result;
        clahe->apply(image, result);
        const Mat_<int> pixels = image;
        const int top = (depth == CV_8U ? UCHAR_MAX : USHRT_MAX) >> shift;
        Mat_<int> expected = pixels.clone();
        for (int& pixel : expected) {
            const int upTo = countNonZero(pixels <= (pixel | ((1 << shift) - 1)));
            pixel = cvRound(static_cast<double>(upTo) * top / pixels.total()) << shift;
        }
        EXPECT_TRUE(sameBits(expected, Mat_<int>(result))) << shift;
    }
}

TEST(Oclfeat_Equalization, AnEmptyImageLeavesTheDestination)
{
    Mat dst = Mat::ones(2, 2, CV_8UC1);
    oclfeat::equalizeHist(Mat(), dst);
    EXPECT_EQ(4U, dst.total());
}

TEST(Oclfeat_Equalization, ClaheKeepsSavesAndLoadsItsSettings)
{
    const Ptr<CLAHE> clahe = oclfeat::createCLAHE();
    EXPECT_EQ(40, clahe->getClipLimit());
    EXPECT_EQ(Size(8, 8), clahe->getTilesGridSize());
    clahe->setClipLimit(2.5);
    clahe->setTilesGridSize({3, 4});
    EXPECT_THROW(clahe->setTilesGridSize({0, 4}), cv::Exception);
    FileStorage out(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    clahe->write(out);
    const FileStorage in(out.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY);
    const Ptr<CLAHE> loaded = oclfeat::createCLAHE();
    loaded->read(in.root());
    EXPECT_EQ(2.5, loaded->getClipLimit());
    EXPECT_EQ(Size(3, 4), loaded->getTilesGridSize());
}

#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 501 ||                                            \
    (CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR >= 13)
TEST(Oclfeat_Equalization, ABitShiftEqualsOpenCVs)
{
    for (const int depth : {CV_8U, CV_16U}) {
        const Mat image = deepened(rng, scene(rng, {101, 75}), depth);
        std::vector<Mat> results;
        for (const Ptr<CLAHE>& clahe : {cv::createCLAHE(3), oclfeat::createCLAHE(3)}) {
            clahe->setBitShift(3);
            clahe->apply(image, results.emplace_back());
        }
        EXPECT_TRUE(sameBits(results[0], results[1]));
    }
}
#endif

} // namespace
} // namespace opencv_test
