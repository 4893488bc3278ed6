// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

namespace opencv_test {
namespace {

Mat denseNoise()
{
    RNG fixed(1);
    return noise(fixed, {400, 300}, CV_8UC1);
}

Mat whiteSquare()
{
    Mat image = Mat::zeros(96, 128, CV_8UC1);
    image(Rect(40, 30, 45, 37)).setTo(255);
    return image;
}

//! `find(src, mask)` gives `define(path)` on both paths, with the images as random ROIs.
template <typename Define, typename Find>
void expectList(const Mat& image, const Mat& mask, const std::string& call, const Define& define,
                const Find& find)
{
    SCOPED_TRACE(text(call, ", ", image.size(), " ", typeToString(image.type()),
                      mask.empty() ? "" : ", masked"));
    auto expected = define(Memory::Host);
    for (const Memory memory : pathsAtHand()) {
        if (memory != Memory::Host && image.depth() != CV_8U)
            expected = define(memory);
        Placed src = placedInNoise(rng, image, memory);
        // A mask may lie on the host, but a UMat would select the device.
        Placed where = placedInNoise(rng, mask, oneIn(rng, 3) ? Memory::Host : memory);
        EXPECT_TRUE(sameList(expected, find(src.array(), where.array()))) << memory;
        EXPECT_TRUE(ranIn(memory));
    }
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

std::vector<DetectorInput> detectorInputs()
{
    return {{{"euroc"}, [] { return greyFrame(eurocFrame); }},
            {{"kitti"}, [] { return greyFrame(kittiFrame); }},
            {{"chessboard"}, [] { return greyFrame("chessboard/left01.jpg"); }},
            {{"synthetic"}, [] { return greyFrame("synthetic"); }},
            {{"noise"}, denseNoise},
            {{"flat"}, [] { return Mat(60, 90, CV_8UC1, Scalar(77)); }},
            {{"checkerboard"}, [] { return checkerboard(Size(128, 128), 3); }},
            {{"whiteSquare"}, whiteSquare}};
}

KeyPoints fastOf(InputArray image, int fastThreshold, bool suppression, int arcLength)
{
    KeyPoints keypoints(1);
    oclfeat::FAST(image, keypoints, fastThreshold, suppression, arcLength);
    return keypoints;
}

Points featuresOf(InputArray image, const FeatureParams& p, InputArray mask)
{
    Points corners(1);
    oclfeat::goodFeaturesToTrack(image, corners, p.maxCorners, p.quality, p.minDistance, mask,
                                 p.blockSize, p.harris, p.k);
    return corners;
}

KeyPoints gridOf(InputArray image, const GridParams& p, const Points& tracked, InputArray mask)
{
    KeyPoints keypoints(1);
    const Ptr<GridDetector> detector = GridDetector::create(p);
    if (tracked.empty())
        detector->detect(image, keypoints, mask);
    else
        detector->replenish(image, tracked, keypoints, mask);
    return keypoints;
}

void expectFast(const Mat& image, int fastThreshold, bool suppression, int arcLength)
{
    const std::string call =
        text("FAST: threshold ", fastThreshold, ", suppression ", suppression, ", arc ", arcLength);
    const KeyPoints expected = reference::fast(image, fastThreshold, suppression, arcLength);
    expectList(
        image, Mat(), call, [&](Memory) { return KeyPoints(expected); },
        [&](InputArray src, InputArray) {
            return fastOf(src, fastThreshold, suppression, arcLength);
        });
    if (image.depth() == CV_8U && arcLength == 9) {
        KeyPoints stock;
        cv::FAST(image, stock, fastThreshold, suppression);
        EXPECT_TRUE(sameList(stock, expected)) << "the definition against OpenCV; " << call;
    }
}

void expectFeatures(const Mat& image, const FeatureParams& p, const Mat& mask)
{
    expectList(
        image, mask, "goodFeaturesToTrack: " + describe(p),
        [&](Memory path) { return definedFeatures(image, p, mask, path); },
        [&](InputArray src, InputArray where) { return featuresOf(src, p, where); });
}

void expectGrid(const Mat& image, const GridParams& p, const Points& tracked, const Mat& mask)
{
    expectList(
        image, mask, text("GridDetector: ", tracked.size(), " tracked, ", describe(p)),
        [&](Memory path) { return definedGrid(image, p, tracked, mask, path); },
        [&](InputArray src, InputArray where) { return gridOf(src, p, tracked, where); });
}

Features featuresOf(Feature2D& detector, InputArray image, InputArray mask, Memory to)
{
    KeyPoints keypoints(3);
    Placed descriptors(to == Memory::Host ? Mat::ones(3, 32, CV_8UC1) : Mat(), to);
    detector.detectAndCompute(image, mask, keypoints, descriptors.array());
    return {keypoints, descriptors.pixels()};
}

Features describedBy(Feature2D& detector, InputArray image, KeyPoints keypoints, Memory to)
{
    Placed descriptors(to == Memory::Host ? Mat::ones(3, 32, CV_8UC1) : Mat(), to);
    detector.compute(image, keypoints, descriptors.array());
    return {keypoints, descriptors.pixels()};
}

AssertionResult sameFeatures(const Features& expected, const Features& actual)
{
    const AssertionResult same = sameList(expected.keypoints, actual.keypoints);
    if (same && expected.keypoints.empty())
        return AssertionResult(actual.descriptors.empty()) << "there are descriptors";
    return same ? sameBits(expected.descriptors, actual.descriptors) << " (descriptors)" : same;
}

Mat dots(Size size, int apart)
{
    Mat cell = Mat::zeros(apart, apart, CV_8UC1);
    cell.at<uchar>(0, 0) = 200;
    return repeat(cell, size.height / apart + 1, size.width / apart + 1)(Rect({}, size)).clone();
}

} // namespace opencv_test
