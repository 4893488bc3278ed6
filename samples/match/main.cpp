// SPDX-License-Identifier: Apache-2.0
// Matches two photographs with ORB, and draws the matches that agree on a homography.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#else
#include <opencv2/calib3d.hpp>
#endif

#include <iostream>
#include <set>

namespace samples {
namespace {

/// A match counts if the second nearest descriptor is clearly farther.
constexpr float ratio = 0.8F;
constexpr double tolerance = 3;
/// Four matches always fit a homography, and a few more do by chance.
constexpr size_t leastInliers = 12;

struct Features {
    std::vector<cv::KeyPoint> keypoints;
    cv::UMat descriptors; ///< They stay on the device for the matcher.
};

/// Where each match lies in the two pictures.
struct Matches {
    void add(cv::Point2f inFirst, cv::Point2f inSecond)
    {
        first.push_back(inFirst);
        second.push_back(inSecond);
    }

    std::vector<cv::Point2f> first;
    std::vector<cv::Point2f> second;
};

Features featuresOf(cv::ORB& orb, const cv::Mat& picture)
{
    Uploader upload;
    Features features;
    orb.detectAndCompute(upload(picture), cv::noArray(), features.keypoints, features.descriptors);
    return features;
}

Matches distinctMatches(const Features& first, const Features& second)
{
    std::vector<std::vector<cv::DMatch>> nearest;
    cv::oclfeat::BFMatcher(cv::NORM_HAMMING)
        .knnMatch(first.descriptors, second.descriptors, nearest, 2);
    Matches matches;
    for (const std::vector<cv::DMatch>& two : nearest) {
        if (two.size() == 2 && two[0].distance < ratio * two[1].distance)
            matches.add(first.keypoints[two[0].queryIdx].pt, second.keypoints[two[0].trainIdx].pt);
    }
    return matches;
}

/// Each point of the second picture counts once: a homography that takes everything to one place
/// would otherwise have many inliers.
Matches inliersOf(const Matches& matches, cv::Mat& homography)
{
    std::vector<uchar> agrees;
    if (matches.first.size() >= leastInliers)
        homography =
            cv::findHomography(matches.first, matches.second, cv::RANSAC, tolerance, agrees);
    Matches inliers;
    std::set<std::pair<float, float>> taken;
    for (size_t i = 0; i < agrees.size(); ++i) {
        if (agrees[i] != 0 && taken.emplace(matches.second[i].x, matches.second[i].y).second)
            inliers.add(matches.first[i], matches.second[i]);
    }
    return inliers;
}

cv::Mat sideBySide(const cv::Mat& first, const cv::Mat& second, const Matches& inliers)
{
    cv::Mat both =
        cv::Mat::zeros(std::max(first.rows, second.rows), first.cols + second.cols, CV_8UC3);
    const cv::Point shift(first.cols, 0);
    first.copyTo(both(cv::Rect(cv::Point(), first.size())));
    second.copyTo(both(cv::Rect(shift, second.size())));
    const cv::Scalar green(0, 255, 0);
    const int stroke = strokeWidth(both.size());
    for (size_t i = 0; i < inliers.first.size(); ++i) {
        const cv::Point from = inliers.first[i];
        const cv::Point to = cv::Point(inliers.second[i]) + shift;
        cv::line(both, from, to, green, 1, cv::LINE_AA);
        for (const cv::Point& end : {from, to})
            cv::circle(both, end, 3 * stroke, green, stroke, cv::LINE_AA);
    }
    return both;
}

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
    const auto orb = cv::oclfeat::ORB::create(features);
    const cv::Mat first = toBgr8(readPicture(files[0]));
    const cv::Mat second = toBgr8(readPicture(files[1]));
    requireFormatHolds(files[2], cv::Mat(1, 1, CV_8UC3, cv::Scalar::all(128)));
    Outputs({files[0], files[1]}).requireWritable(files[2]);
    chooseDevice();

    const Features inFirst = featuresOf(*orb, first);
    const Features inSecond = featuresOf(*orb, second);
    const Matches matches = distinctMatches(inFirst, inSecond);
    cv::Mat homography;
    const Matches inliers = inliersOf(matches, homography);
    std::cout << cv::format("%zu and %zu keypoints, %zu matches, %zu inliers\n",
                            inFirst.keypoints.size(), inSecond.keypoints.size(),
                            matches.first.size(), inliers.first.size());
    if (inliers.first.size() < leastInliers)
        throw std::runtime_error(files[0].string() + " and " + files[1].string() +
                                 ": too few matches agree on a homography");

    writePicture(files[2], sideBySide(first, second, inliers));
    std::cout << "Matched on " << lastPath() << "; wrote " << files[2].string() << '\n';
    for (int row = 0; row < 3; ++row) {
        const auto* const values = homography.ptr<double>(row);
        std::cout << cv::format("%14.7g %14.7g %14.7g\n", values[0], values[1], values[2]);
    }
}

} // namespace
} // namespace samples

int main(int argc, char** argv)
{
    return samples::runProgram(argc, argv, samples::run);
}
