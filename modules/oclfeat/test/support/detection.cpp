// SPDX-License-Identifier: Apache-2.0
#include "detection.hpp"

#include "environment.hpp"

namespace opencv_test {
namespace {

Mat responseOf(const Mat& image, int blockSize, reference::Measure measure, Memory path)
{
    const Memory memory = image.depth() == CV_8U ? Memory::Host : path;
    Placed src(image, memory);
    Placed dst(Mat(), memory);
    if (measure.harris)
        oclfeat::cornerHarris(src.array(), dst.array(), blockSize, 3, measure.k);
    else
        oclfeat::cornerMinEigenVal(src.array(), dst.array(), blockSize, 3);
    return dst.pixels();
}

Mat denseNoise()
{
    RNG rng(1);
    return noise(rng, {400, 300}, CV_8UC1);
}

Mat whiteSquare()
{
    Mat image = Mat::zeros(96, 128, CV_8UC1);
    image(Rect(40, 30, 45, 37)).setTo(255);
    return image;
}

std::string describeInputs(const Mat& image, const Mat& mask)
{
    return text(image.size(), " ", typeToString(image.type()), mask.empty() ? "" : ", masked");
}

//! A mask may lie on the other side from its image, except that a UMat must not select the path.
Placed placedMask(RNG& rng, const Mat& mask, Memory image)
{
    return placedInNoise(rng, mask, oneIn(rng, 3) ? Memory::Host : image);
}

} // namespace

std::string describe(const GridParams& p)
{
    return text("threshold ", p.threshold, ", fallbackThreshold ", p.fallbackThreshold,
                ", arcLength ", p.arcLength, ", ties ", static_cast<int>(p.ties), ", response ",
                static_cast<int>(p.response), ", blockSize ", p.blockSize, ", levels ", p.levels,
                ", scaleFactor ", p.scaleFactor, ", cellSize ", p.cellSize, ", gridPerLevel ",
                p.gridPerLevel, ", perCell ", p.perCell, ", margin ", p.margin, ", trackRadius ",
                p.trackRadius, ", maxFeatures ", p.maxFeatures, ", minDistance ", p.minDistance,
                ", levelQuotas ", p.levelQuotas);
}

std::string describe(const FeatureParams& p)
{
    return text("maxCorners ", p.maxCorners, ", qualityLevel ", p.quality, ", minDistance ",
                p.minDistance, ", blockSize ", p.blockSize, ", Harris ", p.harris, ", k ", p.k);
}

std::ostream& operator<<(std::ostream& stream, const DetectorInput& input)
{
    return stream << input.name;
}

std::vector<DetectorInput> detectorInputs()
{
    return {{"euroc", cameraFrame},
            {"kitti", [] { return greyFrame("kitti/image_l/000000.png"); }},
            {"chessboard", [] { return greyFrame("chessboard/left01.jpg"); }},
            {"noise", denseNoise},
            {"flat", [] { return Mat(60, 90, CV_8UC1, Scalar(77)); }},
            {"checkerboard",
             [] {
                 return checkerboard({128, 128}, 3);
             }},
            {"whiteSquare", whiteSquare}};
}

Mat cameraFrame()
{
    return greyFrame("euroc/cam0/1403715277862142976.png");
}

std::vector<Point2f> randomTracks(RNG& rng, Size size, int count)
{
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float infinity = std::numeric_limits<float>::infinity();
    const Size2f extent(size);
    std::vector<Point2f> points;
    for (int i = 0; i < count; ++i) {
        Point2f point{rng.uniform(0.F, extent.width - 1), rng.uniform(0.F, extent.height - 1)};
        if (oneIn(rng, 3))
            point = Point(point);
        if (oneIn(rng, 8))
            point.x = pick(rng, {nan, infinity, -1.F, extent.width, -1e30F});
        else if (oneIn(rng, 8))
            point.y = pick(rng, {nan, -infinity, -2.F, extent.height + 1, 3e9F});
        points.push_back(point);
    }
    return points;
}

std::vector<KeyPoint> fastOf(InputArray image, int fastThreshold, bool suppression, int arcLength)
{
    std::vector<KeyPoint> keypoints(1);
    oclfeat::FAST(image, keypoints, fastThreshold, suppression, arcLength);
    return keypoints;
}

std::vector<Point2f> featuresOf(InputArray image, const FeatureParams& p, InputArray mask)
{
    std::vector<Point2f> corners(1);
    oclfeat::goodFeaturesToTrack(image, corners, p.maxCorners, p.quality, p.minDistance, mask,
                                 p.blockSize, p.harris, p.k);
    return corners;
}

std::vector<KeyPoint> gridOf(InputArray image, const GridParams& p,
                             const std::vector<Point2f>& tracked, InputArray mask)
{
    std::vector<KeyPoint> keypoints(1);
    const Ptr<oclfeat::GridDetector> detector = oclfeat::GridDetector::create(p);
    if (tracked.empty())
        detector->detect(image, keypoints, mask);
    else
        detector->replenish(image, tracked, keypoints, mask);
    return keypoints;
}

std::vector<Point2f> definedFeatures(const Mat& image, const FeatureParams& p, const Mat& mask,
                                     Memory path)
{
    return reference::goodFeatures(responseOf(image, p.blockSize, {p.harris, p.k}, path),
                                   p.maxCorners, p.quality, p.minDistance, mask);
}

std::vector<KeyPoint> definedGrid(const Mat& image, const GridParams& p,
                                  const std::vector<Point2f>& tracked, const Mat& mask, Memory path)
{
    return reference::grid(image, p, tracked, mask, [&](const Mat& level) {
        return responseOf(level, p.blockSize, {p.response == oclfeat::RESPONSE_HARRIS, 0.04}, path);
    });
}

void expectFast(RNG& rng, const Mat& image, int fastThreshold, bool suppression, int arcLength)
{
    SCOPED_TRACE(text("FAST: ", describeInputs(image, Mat()), ", threshold ", fastThreshold,
                      ", suppression ", suppression, ", arc ", arcLength));
    const std::vector<KeyPoint> expected =
        reference::fast(image, fastThreshold, suppression, arcLength);
    for (const Memory memory : pathsAtHand()) {
        Placed src = placedInNoise(rng, image, memory);
        EXPECT_TRUE(sameList(expected, fastOf(src.array(), fastThreshold, suppression, arcLength)))
            << memory;
        EXPECT_TRUE(ranIn(memory));
    }
    if (image.depth() == CV_8U && arcLength == 9) {
        std::vector<KeyPoint> stock;
        cv::FAST(image, stock, fastThreshold, suppression);
        EXPECT_TRUE(sameList(stock, expected)) << "the definition against OpenCV";
    }
    countCase("FAST: device, CPU and definition agree");
}

void expectFeatures(RNG& rng, const Mat& image, const FeatureParams& p, const Mat& mask)
{
    SCOPED_TRACE(text("goodFeaturesToTrack: ", describeInputs(image, mask), ", ", describe(p)));
    std::vector<Point2f> expected;
    for (const Memory memory : pathsAtHand()) {
        if (memory == Memory::Host || image.depth() != CV_8U)
            expected = definedFeatures(image, p, mask, memory);
        Placed src = placedInNoise(rng, image, memory);
        Placed where = placedMask(rng, mask, memory);
        EXPECT_TRUE(sameList(expected, featuresOf(src.array(), p, where.array()))) << memory;
        EXPECT_TRUE(ranIn(memory));
    }
    countCase("goodFeaturesToTrack: device, CPU and definition agree");
}

void expectGrid(RNG& rng, const Mat& image, const GridParams& p,
                const std::vector<Point2f>& tracked, const Mat& mask)
{
    SCOPED_TRACE(text("GridDetector: ", describeInputs(image, mask), ", ", tracked.size(),
                      " tracked, ", describe(p)));
    std::vector<KeyPoint> expected;
    for (const Memory memory : pathsAtHand()) {
        if (memory == Memory::Host || image.depth() != CV_8U)
            expected = definedGrid(image, p, tracked, mask, memory);
        Placed src = placedInNoise(rng, image, memory);
        Placed where = placedMask(rng, mask, memory);
        EXPECT_TRUE(sameList(expected, gridOf(src.array(), p, tracked, where.array()))) << memory;
        EXPECT_TRUE(ranIn(memory));
    }
    countCase("GridDetector: device, CPU and definition agree");
}

} // namespace opencv_test
