// SPDX-License-Identifier: Apache-2.0
#include "describing.hpp"

namespace opencv_test {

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

AssertionResult sameMatches(const MatchLists& expected, const MatchLists& actual)
{
    if (expected.size() != actual.size())
        return testing::AssertionFailure() << actual.size() << " lists, not " << expected.size();
    const auto spelled = [](const std::vector<DMatch>& list) {
        std::string all;
        for (const DMatch& m : list)
            all +=
                text("(", m.queryIdx, " to ", m.imgIdx, ":", m.trainIdx, " at ", m.distance, ")");
        return all;
    };
    for (size_t i = 0; i < expected.size(); ++i)
        if (spelled(expected[i]) != spelled(actual[i]))
            return testing::AssertionFailure() << "list " << i << " is " << spelled(actual[i])
                                               << ", not " << spelled(expected[i]);
    return testing::AssertionSuccess();
}

GridParams orbSlamPreset()
{
    GridParams p;
    p.levels = 8;
    p.scaleFactor = 1.2;
    p.gridPerLevel = true;
    p.cellSize = {35, 35};
    p.fallbackThreshold = 7;
    p.ties = oclfeat::TIES_DROP;
    p.margin = 19;
    p.perCell = 4;
    p.maxFeatures = 1000;
    p.levelQuotas = true;
    return p;
}

Mat dots(Size size, int apart)
{
    Mat cell = Mat::zeros(apart, apart, CV_8UC1);
    cell.at<uchar>(0, 0) = 200;
    return repeat(cell, size.height / apart + 1, size.width / apart + 1)(Rect({}, size)).clone();
}

} // namespace opencv_test
