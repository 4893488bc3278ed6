// SPDX-License-Identifier: Apache-2.0
// Answers that other projects publish, from OCLFEAT_TEST_DATA. Its SOURCES.md gives the formats.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

std::string publishedFile(const std::string& name)
{
    return requiredDataFile("expected/" + name);
}

Mat publishedImage(const std::string& name)
{
    return imread(publishedFile(name), IMREAD_GRAYSCALE);
}

//! An ArrayFire test file. Where it names an image, `inputs` is empty.
struct ArrayFireCase {
    std::vector<Mat> inputs;
    std::vector<Mat> results;
};

ArrayFireCase readArrayFire(const std::string& name, bool namesAnImage)
{
    std::ifstream file(publishedFile("arrayfire/" + name));
    const auto next = [&] {
        float value = 0;
        file >> value;
        return value;
    };
    const auto count = [&] { return cvRound(next()); };
    ArrayFireCase test;
    test.inputs.resize(count());
    for (Mat& input : test.inputs) {
        const int dimensions[] = {count(), count(), count(), count()};
        input.create(dimensions[1], dimensions[0], CV_32FC1);
    }
    test.results.resize(count());
    for (Mat& result : test.results)
        result.create(1, count(), CV_32FC1);
    if (namesAnImage) {
        std::string image;
        file >> image;
        test.inputs.clear();
    }
    for (std::vector<Mat>* arrays : {&test.inputs, &test.results})
        for (Mat& array : *arrays)
            std::generate(array.begin<float>(), array.end<float>(), next);
    CV_Assert(!file.fail());
    return test;
}

//! In raster order.
std::vector<Point> arrayFireCorners(const std::string& name)
{
    const std::vector<Mat> rows = readArrayFire(name, true).results;
    std::vector<Point> corners(rows[0].cols);
    for (int i = 0; i < rows[0].cols; ++i)
        corners[i] = Point2f(rows[0].at<float>(i), rows[1].at<float>(i));
    std::sort(corners.begin(), corners.end(),
              [](Point a, Point b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); });
    return corners;
}

class Published : public TestWithParam<Memory> {
protected:
    Placed placed(const Mat& image = Mat()) const { return {image, GetParam()}; }

    //! ArrayFire convolves, so its kernel is flipped both ways.
    void expectConvolution(const Mat& image, const Mat& kernel, const Mat& expected) const
    {
        Mat flipped;
        cv::flip(kernel, flipped, -1);
        const Point anchor((kernel.cols - 1) / 2, (kernel.rows - 1) / 2);
        const Operation op = make::convolve(CV_32FC1, -1, flipped, anchor, 0, BORDER_CONSTANT);
        EXPECT_TRUE(within(0, expected.reshape(1, image.rows), resultOf(op, image, GetParam())));
    }
};

TEST_P(Published, ImageprocSharpen)
{
    const Mat sharpen(Matx33f(0, -1, 0, -1, 5, -1, 0, -1, 0));
    const Operation op = make::convolve(CV_8UC1, -1, sharpen, {-1, -1}, 0, BORDER_REPLICATE);
    EXPECT_TRUE(sameBits(publishedImage("imageproc/robin_sharpen3x3.png"),
                         resultOf(op, publishedImage("imageproc/robin.png"), GetParam())));
}

TEST_P(Published, ArrayFireConvolution)
{
    const ArrayFireCase dense = readArrayFire("convolve/rectangle_same.test", false);
    expectConvolution(dense.inputs[0], dense.inputs[1], dense.results[0]);
    const ArrayFireCase separable =
        readArrayFire("convolve/separable_conv2d_same_rectangle.test", false);
    expectConvolution(separable.inputs[0], separable.inputs[2].t() * separable.inputs[1],
                      separable.results[0]);
}

TEST_P(Published, OpenCVFast)
{
    Mat bytes;
    FileStorage(publishedFile("opencv_fast/result_no_nonmax.xml"), FileStorage::READ)["exp_kps"] >>
        bytes;
    const KeyPoint* first = bytes.ptr<KeyPoint>();
    const size_t count = bytes.total() / sizeof(KeyPoint);
    const KeyPoints expected(first, first + count);
    ASSERT_EQ(66U, expected.size());
    Placed image = placed(publishedImage("opencv_fast/fruits_gray.png"));
    EXPECT_TRUE(sameList(expected, fastOf(image.array(), 100, false)));
    EXPECT_TRUE(ranIn(GetParam()));
}

// ArrayFire scores corners differently, so only the positions before suppression compare.
TEST_P(Published, ArrayFireFast)
{
    Placed image = placed(publishedImage("arrayfire/fast/square.png"));
    std::vector<Point> corners;
    for (const KeyPoint& keypoint : fastOf(image.array(), 20, false))
        corners.emplace_back(keypoint.pt);
    EXPECT_TRUE(ranIn(GetParam()));
    EXPECT_TRUE(sameList(arrayFireCorners("fast/square_fixed.test"), corners));
}

// ArrayFire takes central differences, which is aperture 1.
TEST_P(Published, ArrayFireHarris)
{
    Placed image = placed(publishedImage("arrayfire/fast/square.png"));
    for (const int block : {3, 7}) {
        Placed response = placed();
        oclfeat::cornerHarris(image.array(), response.array(), block, 1, 0.04);
        std::vector<Point> corners;
        oclfeat::fastNMS(response.array(), corners);
        EXPECT_TRUE(ranIn(GetParam()));
        EXPECT_TRUE(sameList(arrayFireCorners(text("harris/square_0_", block, ".test")), corners))
            << "block " << block;
    }
}

struct OpenVxCorner {
    Point at;
    double strength = 0;
};

std::vector<OpenVxCorner> readOpenVx(double k, int ksize, int block)
{
    std::ifstream file(
        publishedFile(format("openvx_harris/hc_fsc_0.00_%.2f_%d_%d.txt", k, ksize, block)));
    size_t count = 0;
    file >> count;
    std::vector<OpenVxCorner> corners(count);
    for (OpenVxCorner& corner : corners) {
        file >> corner.at.x >> corner.at.y >> corner.strength;
        corner.strength /= std::pow((1 << (ksize - 1)) * block * 255.0, 4);
    }
    CV_Assert(!file.fail() && count > 0);
    return corners;
}

//! The share of `wanted` that has a match in `found`, by the conformance suite's own rule.
double matchedShare(const std::vector<OpenVxCorner>& wanted, const std::vector<OpenVxCorner>& found)
{
    const auto matched = std::count_if(wanted.begin(), wanted.end(), [&](const OpenVxCorner& a) {
        return std::any_of(found.begin(), found.end(), [&](const OpenVxCorner& b) {
            return std::abs(a.at.x - b.at.x) <= 5 && std::abs(a.at.y - b.at.y) <= 5 &&
                   std::abs(std::log10(a.strength / b.strength)) < 1.1;
        });
    });
    return static_cast<double>(matched) / static_cast<double>(wanted.size());
}

TEST_P(Published, OpenVxHarris)
{
    Placed image = placed(publishedImage("openvx_harris/hc_fsc.bmp"));
    for (const auto& [ksize, block] : {std::pair(3, 3), std::pair(7, 5), std::pair(5, 7)})
        for (const double k : {0.04, 0.10, 0.15}) {
            SCOPED_TRACE(text("k ", k, ", ksize ", ksize, ", block ", block));
            const std::vector<OpenVxCorner> expected = readOpenVx(k, ksize, block);
            Placed response = placed();
            oclfeat::cornerHarris(image.array(), response.array(), block, ksize, k);
            std::vector<Point> peaks;
            oclfeat::fastNMS(response.array(), peaks);
            EXPECT_TRUE(ranIn(GetParam()));

            const Mat_<float> strengths = response.pixels();
            std::vector<OpenVxCorner> found;
            for (const Point peak : peaks)
                if (strengths(peak) >= expected.back().strength)
                    found.push_back({peak, strengths(peak)});
            EXPECT_GE(matchedShare(expected, found), 0.9);
            EXPECT_GE(matchedShare(found, expected), 0.9);
        }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Published, ValuesIn(bothPaths), testing::PrintToStringParamName());

} // namespace
} // namespace opencv_test
