// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE against OpenCV's on Mat, bit for bit.
#include "test_precomp.hpp"

#include "support/checks.hpp"
#include "support/environment.hpp"

namespace opencv_test {
namespace {

using Equalize = std::function<void(InputArray, OutputArray)>;

//! Into a ROI, whose surroundings must stay, and in place.
void expectOnBothPaths(RNG& rng, const Mat& image, const Equalize& stock, const Equalize& ours)
{
    Mat expected;
    stock(image, expected);
    for (const Memory path : pathsAtHand()) {
        const bool fallsBack = image.depth() != CV_8U;
        Placed src = placedInNoise(rng, image, path);
        const Layout layout = Layout::random(rng, image.size());
        const Mat surroundings = noise(rng, layout.parent, image.type());
        Placed dst(surroundings, layout.roi, pick(rng, {path, Memory::Host}));
        ours(src.array(), dst.array());
        EXPECT_TRUE(fallsBack ? ranOnCpu() : ranIn(path));
        expected.copyTo(surroundings(layout.roi));
        EXPECT_TRUE(sameBits(surroundings, dst.parentPixels())) << path << ", " << image.size();
        ours(src.array(), src.array());
        EXPECT_TRUE(sameBits(expected, src.pixels())) << path << ", in place";
    }
}

void expectEqualizeHist(RNG& rng, const Mat& image)
{
    expectOnBothPaths(rng, image, cv::equalizeHist, oclfeat::equalizeHist);
}

void expectClahe(RNG& rng, const Mat& image, double clipLimit, Size grid)
{
    SCOPED_TRACE(text("clipLimit ", clipLimit, ", grid ", grid));
    const auto applying = [](const Ptr<CLAHE>& clahe) -> Equalize {
        return [clahe](InputArray src, OutputArray dst) { clahe->apply(src, dst); };
    };
    expectOnBothPaths(rng, image, applying(cv::createCLAHE(clipLimit, grid)),
                      applying(oclfeat::createCLAHE(clipLimit, grid)));
}

Mat randomImage(RNG& rng, int n)
{
    const Size size = caseSize(rng, n);
    const Mat image = oneIn(rng, 2) ? scene(rng, size) : noise(rng, size, CV_8UC1);
    return image / pick(rng, {1, 1, 7, 200}) + pick(rng, {0, 90});
}

//! A tile style, which stands for the kernels' form.
class Equalization : public TestWithParam<int> {
protected:
    const ShapeScope shapes{static_cast<oclfeat::TileStyle>(GetParam())};
    RNG rng = seededRng();
};

TEST_P(Equalization, OfTheWholeImageEqualsOpenCV)
{
    for (int n = 0; n < 40 * soakFactor(); ++n) {
        expectEqualizeHist(rng, randomImage(rng, n));
        countCase("equalizeHist equals OpenCV's");
    }
    for (const int level : {0, 77, 255})
        expectEqualizeHist(rng, Mat(30, 41, CV_8UC1, Scalar(level)));
}

TEST_P(Equalization, ClaheEqualsOpenCV)
{
    for (int n = 0; n < 60 * soakFactor(); ++n) {
        const Size grid(pick(rng, {1, 2, 3, 8, 16}), pick(rng, {1, 2, 5, 8, 40}));
        expectClahe(rng, randomImage(rng, n), pick(rng, {-1.0, 0.0, 0.01, 2.0, 3.0, 40.0, 1e3}),
                    grid);
        countCase("CLAHE equals OpenCV's");
    }
}

TEST_P(Equalization, ClaheOfAwkwardImages)
{
    // Neither side divides, only one does, both do.
    for (const Size size : {Size(101, 75), Size(96, 75), Size(101, 72), Size(96, 72)})
        expectClahe(rng, scene(rng, size), 3, {8, 8});
    // Most tiles lie beyond the image.
    for (const Size grid : {Size(700, 1), Size(2, 400), Size(45, 33)})
        expectClahe(rng, scene(rng, {47, 30}), 3, grid);
    for (const double clipLimit : {0.0, 3.0, 40.0})
        expectClahe(rng, Mat(128, 128, CV_8UC1, Scalar(77)), clipLimit, {8, 8});
}

TEST_P(Equalization, OfRealFramesEqualsOpenCV)
{
    for (const char* name : {"euroc/cam0/1403715277862142976.png", "kitti/image_l/000000.png"}) {
        const Mat frame = greyFrame(name);
        expectEqualizeHist(rng, frame);
        expectClahe(rng, frame, 3, {8, 8});
        expectClahe(rng, frame, 10, {1, 2});
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Equalization,
                        Values(oclfeat::TILE_REGISTERS, oclfeat::TILE_LOOPS));

// Past 2^24 a count is rounded when it becomes a float.
TEST(Oclfeat_Equalization, OfALargeImageEqualsOpenCV)
{
    RNG rng = seededRng();
    const Mat image = repeat(scene(rng, {513, 411}), 10, 9);
    expectEqualizeHist(rng, image);
    expectClahe(rng, image, 2, {1, 1});
}

TEST(Oclfeat_Equalization, SixteenBitsRunOnTheCpu)
{
    RNG rng = seededRng();
    for (const double clipLimit : {0.0, 2.0, 4000.0})
        expectClahe(rng, deepened(rng, scene(rng, {101, 75}), CV_16U), clipLimit, {3, 2});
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
    RNG rng = seededRng();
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
