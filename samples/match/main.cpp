// SPDX-License-Identifier: Apache-2.0
// Matches two photographs with ORB, and draws the matches that agree on a homography.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/matching.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"

#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#else
#include <opencv2/calib3d.hpp>
#endif

#include <iostream>
#include <set>

namespace samples {
namespace {

constexpr double tolerance = 3;
/// Four matches always fit a homography, and a few more do by chance.
constexpr size_t leastInliers = 12;

/// Each point of the second picture counts once: a homography that takes everything to one place
/// would otherwise have many inliers.
std::vector<cv::DMatch> inliersOf(const Matching& found, cv::Mat& homography)
{
    std::vector<cv::Point2f> from, to;
    for (const cv::DMatch& match : found.matches) {
        from.push_back(found.inFirst(match));
        to.push_back(found.inSecond(match));
    }
    std::vector<uchar> agrees;
    if (from.size() >= leastInliers)
        homography = cv::findHomography(from, to, cv::RANSAC, tolerance, agrees);
    std::vector<cv::DMatch> inliers;
    std::set<std::pair<float, float>> taken;
    for (size_t i = 0; i < agrees.size(); ++i)
        if (agrees[i] != 0 && taken.emplace(to[i].x, to[i].y).second)
            inliers.push_back(found.matches[i]);
    return inliers;
}

} // namespace

void run(CommandLine& line)
{
    int features = 2000;
    line.number("--features", features, 1, 100000, "ORB keypoints taken from each picture");
    const std::vector<fs::path> files = line.parse(
        "FIRST SECOND OUTPUT",
        "Matches two photographs of a flat or distant scene, prints the homography from the\n"
        "first to the second, and draws its inliers on the two side by side.");
    if (files.size() != 3)
        throw UsageError("give two pictures to read and one to write");
    const cv::Mat first = toBgr8(readPicture(files[0]));
    const cv::Mat second = toBgr8(readPicture(files[1]));
    requireFormatHolds(files[2], cv::Mat(1, 1, CV_8UC3, cv::Scalar::all(128)));
    Outputs({files[0], files[1]}).requireWritable(files[2]);
    chooseDevice();

    const Matching found = matchPictures(*cv::oclfeat::ORB::create(features), first, second);
    cv::Mat homography;
    const std::vector<cv::DMatch> inliers = inliersOf(found, homography);
    std::cout << cv::format("%zu and %zu keypoints, %zu matches, %zu inliers\n", found.first.size(),
                            found.second.size(), found.matches.size(), inliers.size());
    if (inliers.size() < leastInliers)
        throw std::runtime_error(files[0].string() + " and " + files[1].string() +
                                 ": too few matches agree on a homography");

    const cv::Scalar green(0, 255, 0);
    cv::Mat view;
    cv::drawMatches(first, found.first, second, found.second, inliers, view, green, green, {},
                    cv::DrawMatchesFlags::NOT_DRAW_SINGLE_POINTS);
    writePicture(files[2], view);
    std::cout << "Matched on " << lastPath() << "; wrote " << files[2].string() << '\n';
    for (int row = 0; row < 3; ++row) {
        const auto* const values = homography.ptr<double>(row);
        std::cout << cv::format("%14.7g %14.7g %14.7g\n", values[0], values[1], values[2]);
    }
}

} // namespace samples
