// SPDX-License-Identifier: Apache-2.0
#include "repeatability/matches.hpp"

#include "common/device.hpp"
#include "repeatability/table.hpp"

namespace samples {
namespace {

/// The manual's settings for ORB-SLAM3.
cv::Ptr<cv::Feature2D> orbSlamGrid(int features)
{
    cv::oclfeat::GridDetector::Params params;
    params.levels = 8;
    params.scaleFactor = 1.2;
    params.gridPerLevel = true;
    params.cellSize = cv::Size(35, 35);
    params.fallbackThreshold = 7;
    params.ties = cv::oclfeat::TIES_DROP;
    params.margin = 19;
    params.perCell = 4;
    params.maxFeatures = features;
    params.levelQuotas = true;
    return cv::oclfeat::GridDetector::create(params);
}

} // namespace

MatchTable::MatchTable(int features, double tolerance)
    : tolerance_(tolerance), describers_{
                                 {"cv::ORB", cv::ORB::create(features), true},
                                 {"oclfeat::ORB", cv::oclfeat::ORB::create(features), false},
                                 {"GridDetector, as for ORB-SLAM3", orbSlamGrid(features), false}}
{
}

/// A match is a nearest descriptor that is clearly nearer than the second. Unlike a cross-check,
/// that does not depend on the order of the keypoints.
MatchTable::Count MatchTable::countMatches(const Describer& describer, const ViewPair& pair) const
{
    constexpr float ratio = 0.8F;
    Uploader upload;
    const auto describe = [&](const cv::Mat& view, std::vector<cv::KeyPoint>& keypoints) {
        cv::Mat rows;
        describer.detector->detectAndCompute(describer.isStock ? view : upload(view), cv::noArray(),
                                             keypoints, rows);
        return rows;
    };
    std::vector<cv::KeyPoint> first;
    std::vector<cv::KeyPoint> second;
    const cv::Mat query = describe(pair.first, first);
    const cv::Mat train = describe(pair.second, second);
    if (query.empty() || train.empty())
        return {};

    std::vector<std::vector<cv::DMatch>> nearest;
    if (describer.isStock)
        cv::BFMatcher(cv::NORM_HAMMING).knnMatch(query, train, nearest, 2);
    else
        cv::oclfeat::BFMatcher(cv::NORM_HAMMING).knnMatch(upload(query), train, nearest, 2);
    Count count;
    for (const std::vector<cv::DMatch>& two : nearest) {
        if (two.size() < 2 || two[0].distance >= ratio * two[1].distance)
            continue;
        const cv::Point2f expected = project(pair.homography, first[two[0].queryIdx].pt);
        count.right += cv::norm(expected - second[two[0].trainIdx].pt) <= tolerance_ ? 1 : 0;
        ++count.all;
    }
    return count;
}

void MatchTable::add(const ViewPair& pair)
{
    std::vector<Count> column;
    column.reserve(describers_.size());
    for (const Describer& describer : describers_)
        column.push_back(countMatches(describer, pair));
    columns_.push_back(column);
}

void MatchTable::print(std::vector<std::string> columns) const
{
    columns.emplace_back("right, %");
    printHeading("right matches", columns);
    for (size_t d = 0; d < describers_.size(); ++d) {
        std::vector<std::string> cells;
        Count sum;
        for (const std::vector<Count>& column : columns_) {
            cells.push_back(std::to_string(column[d].right));
            sum.right += column[d].right;
            sum.all += column[d].all;
        }
        cells.push_back(cv::format("%.1f", 100.0 * sum.right / std::max(sum.all, 1)));
        printRow(describers_[d].name, cells);
    }
}

} // namespace samples
