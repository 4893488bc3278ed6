// SPDX-License-Identifier: Apache-2.0
// How often a corner is found again in another view, and matched, by oclfeat and by OpenCV.

#include "common/device.hpp"
#include "common/program.hpp"
#include "repeatability/measures.hpp"

#include <opencv2/oclfeat.hpp>

#include <iostream>

namespace samples {
namespace {

namespace oclfeat = cv::oclfeat;
using Cells = std::vector<std::string>;

/// Low enough that the count, not the threshold, ends every list.
constexpr int fastThreshold = 7;
constexpr double quality = 0.001;
constexpr double minDistance = 10;

/// A row of a table.
struct Method {
    /// OpenCV's own methods are given a Mat, and use OpenCV's matcher.
    bool isStock() const { return name.rfind("cv::", 0) == 0; }

    std::string name;
    cv::Ptr<cv::Feature2D> algorithm;
    /// For each pair: the repeatability and the coverage, or the right matches and all matches.
    std::vector<cv::Vec2d> figures = {};
};

cv::Ptr<cv::Feature2D> grid(oclfeat::Response response, int perCell)
{
    oclfeat::GridDetector::Params params;
    params.fallbackThreshold = fastThreshold;
    params.response = response;
    params.perCell = perCell;
    return oclfeat::GridDetector::create(params);
}

/// The manual's settings for ORB-SLAM3.
cv::Ptr<cv::Feature2D> orbSlamGrid(int features)
{
    oclfeat::GridDetector::Params params;
    params.levels = 8;
    params.scaleFactor = 1.2;
    params.gridPerLevel = true;
    params.cellSize = cv::Size(35, 35);
    params.fallbackThreshold = 7;
    params.ties = oclfeat::TIES_DROP;
    params.margin = 19;
    params.perCell = 4;
    params.maxFeatures = features;
    params.levelQuotas = true;
    return oclfeat::GridDetector::create(params);
}

/// Each detector's strongest corners: `count`, or as many as the shortest list has.
std::vector<Points> detectEqually(const std::vector<Method>& detectors, const cv::Mat& image,
                                  size_t count)
{
    Uploader upload;
    const cv::_InputArray onDevice = upload(image);
    std::vector<Points> lists;
    for (const Method& detector : detectors) {
        std::vector<cv::KeyPoint> found;
        detector.algorithm->detect(detector.isStock() ? image : onDevice, found);
        std::stable_sort(found.begin(), found.end(),
                         [](const auto& a, const auto& b) { return a.response > b.response; });
        cv::KeyPoint::convert(found, lists.emplace_back());
        count = std::min(count, found.size());
    }
    for (Points& list : lists)
        list.resize(count);
    return lists;
}

/// A row of a Markdown table: a cell for each pair, then the summary.
void printRow(const std::string& label, Cells cells, const Cells& summary)
{
    cells.insert(cells.end(), summary.begin(), summary.end());
    std::cout << cv::format("| %-30s |", label.c_str());
    for (const std::string& cell : cells)
        std::cout << cv::format(" %10s |", cell.c_str());
    std::cout << '\n';
}

void printHeading(const std::string& label, const Cells& pairs, const Cells& summary)
{
    std::cout << '\n';
    printRow(label, pairs, summary);
    printRow("---", Cells(pairs.size() + summary.size(), "---:"), {});
}

void printMethod(const Method& method, int decimals, const std::vector<double>& summary)
{
    Cells cells;
    for (const cv::Vec2d& figures : method.figures)
        cells.push_back(cv::format("%.*f", decimals, figures[0]));
    for (const double value : summary)
        cells.push_back(cv::format("%.1f", value));
    printRow(method.name, cells, {});
}

} // namespace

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
    const std::vector<fs::path> files = findHomographies(folders[0]);
    chooseDevice();

    std::vector<Method> detectors{
        {"cv::FAST", cv::FastFeatureDetector::create(fastThreshold)},
        {"oclfeat::FAST", oclfeat::FastFeatureDetector::create(fastThreshold)},
        {"cv::goodFeaturesToTrack", cv::GFTTDetector::create(count, quality, minDistance)},
        {"oclfeat::goodFeaturesToTrack",
         oclfeat::GFTTDetector::create(count, quality, minDistance)},
        {"GridDetector, FAST", grid(oclfeat::RESPONSE_FAST, 1)},
        {"GridDetector, eigenvalue", grid(oclfeat::RESPONSE_MIN_EIGEN, 1)},
        {"GridDetector, Harris", grid(oclfeat::RESPONSE_HARRIS, 1)},
        {"GridDetector, FAST, 4 a cell", grid(oclfeat::RESPONSE_FAST, 4)}};
    std::vector<Method> describers{{"cv::ORB", cv::ORB::create(features)},
                                   {"oclfeat::ORB", oclfeat::ORB::create(features)},
                                   {"GridDetector, as for ORB-SLAM3", orbSlamGrid(features)}};
    Cells names, counts;
    for (const fs::path& file : files) {
        attempt(file, [&] {
            // All that can fail comes first, so that a pair adds a whole column or nothing.
            const ViewPair pair = readPair(file);
            const std::vector<Points> first = detectEqually(detectors, pair.first, count);
            const std::vector<Points> second = detectEqually(detectors, pair.second, count);
            std::vector<Matching> found;
            for (const Method& describer : describers) {
                const auto match =
                    describer.isStock() ? matchWith<cv::Mat, cv::BFMatcher> : matchPictures;
                found.push_back(match(*describer.algorithm, pair.first, pair.second));
            }

            for (size_t d = 0; d < describers.size(); ++d)
                describers[d].figures.emplace_back(rightMatches(pair, found[d], tolerance),
                                                   found[d].matches.size());
            for (size_t d = 0; d < detectors.size(); ++d)
                detectors[d].figures.emplace_back(
                    repeatability(pair, first[d], second[d], tolerance),
                    coverage(pair.first.size(), first[d]));
            names.push_back(pair.name);
            counts.push_back(cv::format("%zu, %zu", first[0].size(), second[0].size()));
        });
    }
    if (names.empty())
        return;

    printHeading("repeatability, %", names, {"mean", "coverage"});
    for (const Method& detector : detectors) {
        const cv::Scalar means = cv::mean(detector.figures);
        printMethod(detector, 1, {means[0], means[1]});
    }
    printRow("corners in each view", counts, {"", ""});
    printHeading("right matches", names, {"right, %"});
    for (const Method& describer : describers) {
        const cv::Scalar sums = cv::sum(describer.figures);
        printMethod(describer, 0, {100 * sums[0] / std::max(sums[1], 1.0)});
    }
}

} // namespace samples
