// SPDX-License-Identifier: Apache-2.0
// How often a corner is found again in another view, and matched, by oclfeat and by OpenCV.

#include "common/device.hpp"
#include "common/program.hpp"
#include "repeatability/matches.hpp"
#include "repeatability/pairs.hpp"
#include "repeatability/table.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>

#include <algorithm>
#include <functional>
#include <tuple>

namespace samples {
namespace {

namespace oclfeat = cv::oclfeat;
using Points = std::vector<cv::Point2f>;

/// Low enough that the count, not the threshold, ends every list.
constexpr int fastThreshold = 7;
constexpr double quality = 0.001;
constexpr double minDistance = 10;
constexpr int coverageCell = 32;

struct Detector {
    std::string name;
    /// Takes the picture as a Mat and as oclfeat should have it. Returns the strongest first.
    std::function<Points(const cv::Mat&, cv::InputArray)> detect;
};

/// Percentages, one for each pair.
struct Scores {
    std::vector<double> repeatability;
    std::vector<double> coverage;
};

Points strongestFirst(std::vector<cv::KeyPoint> keypoints)
{
    std::stable_sort(
        keypoints.begin(), keypoints.end(),
        [](const cv::KeyPoint& a, const cv::KeyPoint& b) { return a.response > b.response; });
    Points points;
    cv::KeyPoint::convert(keypoints, points);
    return points;
}

Detector gridDetector(const std::string& name, oclfeat::Response response, int perCell)
{
    oclfeat::GridDetector::Params params;
    params.fallbackThreshold = fastThreshold;
    params.response = response;
    params.perCell = perCell;
    const auto grid = oclfeat::GridDetector::create(params);
    return {name, [grid](const cv::Mat&, cv::InputArray image) {
                std::vector<cv::KeyPoint> keypoints;
                grid->detect(image, keypoints);
                return strongestFirst(keypoints);
            }};
}

std::vector<Detector> detectors(int count)
{
    return {{"cv::FAST",
             [](const cv::Mat& image, cv::InputArray) {
                 std::vector<cv::KeyPoint> keypoints;
                 cv::FAST(image, keypoints, fastThreshold);
                 return strongestFirst(keypoints);
             }},
            {"oclfeat::FAST",
             [](const cv::Mat&, cv::InputArray image) {
                 std::vector<cv::KeyPoint> keypoints;
                 oclfeat::FAST(image, keypoints, fastThreshold);
                 return strongestFirst(keypoints);
             }},
            {"cv::goodFeaturesToTrack",
             [count](const cv::Mat& image, cv::InputArray) {
                 Points points;
                 cv::goodFeaturesToTrack(image, points, count, quality, minDistance);
                 return points;
             }},
            {"oclfeat::goodFeaturesToTrack",
             [count](const cv::Mat&, cv::InputArray image) {
                 Points points;
                 oclfeat::goodFeaturesToTrack(image, points, count, quality, minDistance);
                 return points;
             }},
            gridDetector("GridDetector, FAST", oclfeat::RESPONSE_FAST, 1),
            gridDetector("GridDetector, eigenvalue", oclfeat::RESPONSE_MIN_EIGEN, 1),
            gridDetector("GridDetector, Harris", oclfeat::RESPONSE_HARRIS, 1),
            gridDetector("GridDetector, FAST, 4 a cell", oclfeat::RESPONSE_FAST, 4)};
}

/// Each detector's list, cut to `count` or to the shortest list.
std::vector<Points> detectEqually(const std::vector<Detector>& all, const cv::Mat& image, int count)
{
    Uploader upload;
    const cv::_InputArray onDevice = upload(image);
    std::vector<Points> lists;
    auto length = static_cast<size_t>(count);
    for (const Detector& detector : all) {
        lists.push_back(detector.detect(image, onDevice));
        length = std::min(length, lists.back().size());
    }
    for (Points& list : lists)
        list.resize(length);
    return lists;
}

Points visibleIn(cv::Size other, const cv::Matx33d& toOther, Points points)
{
    const cv::Rect2f frame(cv::Point2f(), other);
    const auto hidden = [&](cv::Point2f point) { return !frame.contains(project(toOther, point)); };
    points.erase(std::remove_if(points.begin(), points.end(), hidden), points.end());
    return points;
}

/// One-to-one matches, nearest first, over the shorter list of corners that both views show.
double repeatability(const ViewPair& pair, const Points& inFirst, const Points& inSecond,
                     double tolerance)
{
    const Points first = visibleIn(pair.second.size(), pair.homography, inFirst);
    const Points second = visibleIn(pair.first.size(), pair.homography.inv(), inSecond);
    std::vector<std::tuple<double, size_t, size_t>> candidates;
    for (size_t i = 0; i < first.size(); ++i) {
        const cv::Point2f expected = project(pair.homography, first[i]);
        for (size_t j = 0; j < second.size(); ++j) {
            const double distance = cv::norm(expected - second[j]);
            if (distance <= tolerance)
                candidates.emplace_back(distance, i, j);
        }
    }
    std::sort(candidates.begin(), candidates.end());
    std::vector<bool> firstMatched(first.size());
    std::vector<bool> secondMatched(second.size());
    int matches = 0;
    for (const auto& [distance, i, j] : candidates) {
        if (!firstMatched[i] && !secondMatched[j]) {
            firstMatched[i] = secondMatched[j] = true;
            ++matches;
        }
    }
    const auto possible = static_cast<double>(std::min(first.size(), second.size()));
    return possible > 0 ? 100 * matches / possible : 0;
}

/// The share of the picture's cells that hold a corner.
double coverage(cv::Size size, const Points& points)
{
    cv::Mat cells = cv::Mat::zeros(cv::divUp(size.height, coverageCell),
                                   cv::divUp(size.width, coverageCell), CV_8UC1);
    for (const cv::Point2f& point : points)
        cells.at<uchar>(cvFloor(point.y / coverageCell), cvFloor(point.x / coverageCell)) = 100;
    return cv::mean(cells)[0];
}

void printTable(std::vector<std::string> columns, const std::vector<std::string>& counts,
                const std::vector<Detector>& all, const std::vector<Scores>& scores)
{
    columns.insert(columns.end(), {"mean", "coverage"});
    printHeading("repeatability, %", columns);
    for (size_t d = 0; d < all.size(); ++d) {
        std::vector<std::string> cells;
        for (const double value : scores[d].repeatability)
            cells.push_back(cv::format("%.1f", value));
        cells.push_back(cv::format("%.1f", cv::mean(scores[d].repeatability)[0]));
        cells.push_back(cv::format("%.1f", cv::mean(scores[d].coverage)[0]));
        printRow(all[d].name, cells);
    }
    std::vector<std::string> cells = counts;
    cells.resize(columns.size());
    printRow("corners in each view", cells);
}

void run(CommandLine& line)
{
    int count = 300;
    int features = 1000;
    int tolerance = 3;
    line.number("--corners", count, 1, 10000, "corners taken from each picture");
    line.number("--features", features, 1, 100000, "descriptors taken from each picture");
    line.number("--tolerance", tolerance, 1, 100, "pixels within which a corner is found again");
    const std::vector<fs::path> folders = line.parse(
        "FOLDER",
        "Measures the share of corners that are found again in a second view, with the same\n"
        "number of corners from every detector, and counts the right matches of descriptors.\n"
        "FOLDER, or each folder in it, holds img1, imgN and the homographies H1toNp, as the\n"
        "Oxford affine covariant regions data set does.");
    if (folders.size() != 1)
        throw UsageError("give one folder");
    MatchTable matches(features, tolerance);
    const std::vector<fs::path> files = findHomographies(folders[0]);
    chooseDevice();

    const std::vector<Detector> all = detectors(count);
    std::vector<Scores> scores(all.size());
    std::vector<std::string> names;
    std::vector<std::string> counts;
    for (const fs::path& file : files) {
        attempt(file, [&] {
            const ViewPair pair = readPair(file);
            const std::vector<Points> first = detectEqually(all, pair.first, count);
            const std::vector<Points> second = detectEqually(all, pair.second, count);
            matches.add(pair);
            for (size_t d = 0; d < all.size(); ++d) {
                scores[d].repeatability.push_back(
                    repeatability(pair, first[d], second[d], tolerance));
                scores[d].coverage.push_back(coverage(pair.first.size(), first[d]));
            }
            names.push_back(pair.name);
            counts.push_back(std::to_string(first[0].size()) + ", " +
                             std::to_string(second[0].size()));
        });
    }
    if (names.empty())
        return;
    printTable(names, counts, all, scores);
    matches.print(names);
}

} // namespace
} // namespace samples

int main(int argc, char** argv)
{
    return samples::runProgram(argc, argv, samples::run);
}
