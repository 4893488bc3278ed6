// SPDX-License-Identifier: Apache-2.0
// The definitions of the detectors.
#include "reference.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace catalogue::reference {
namespace {

using cv::KeyPoint;
using cv::Mat;
using cv::Point;
using cv::Point2f;
using GridParams = cv::oclfeat::GridDetector::Params;

constexpr int ringRadius = 3;
constexpr int ringLength = 16;

//! The margin by which a pixel's best arc is all brighter or all darker; 0 near the edge.
cv::Mat_<int> arcContrast(const Mat& image, int arcLength)
{
    const int ringX[ringLength] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    const int ringY[ringLength] = {-3, -3, -2, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3};
    const cv::Mat_<int> pixels = image;
    cv::Mat_<int> contrast(image.size(), 0);
    for (int y = ringRadius; y < image.rows - ringRadius; ++y)
        for (int x = ringRadius; x < image.cols - ringRadius; ++x) {
            int difference[ringLength];
            for (int i = 0; i < ringLength; ++i)
                difference[i] = pixels(y + ringY[i], x + ringX[i]) - pixels(y, x);
            for (int start = 0; start < ringLength; ++start) {
                int least = INT_MAX;
                int greatest = INT_MIN;
                for (int i = start; i < start + arcLength; ++i) {
                    least = std::min(least, difference[i % ringLength]);
                    greatest = std::max(greatest, difference[i % ringLength]);
                }
                contrast(y, x) = std::max({contrast(y, x), least, -greatest});
            }
        }
    return contrast;
}

bool allows(const Mat& mask, Point point)
{
    return mask.empty() || mask.at<uchar>(point) != 0;
}

//! Level, row and column; the level is 0 where the grid is shared.
using Cell = std::tuple<int, int, int>;

Cell cellAt(int level, double x, double y, cv::Size cellSize)
{
    return {level, cvFloor(y / cellSize.height), cvFloor(x / cellSize.width)};
}

struct Candidate {
    KeyPoint keypoint;
    Cell cell;
    bool reachesThreshold;
};

bool nearAny(Point2f position, const std::vector<Point2f>& points, float radius)
{
    return std::any_of(points.begin(), points.end(), [&](Point2f point) {
        // Volatile keeps a compiler from fusing the products into the sum.
        const volatile float xx = (position.x - point.x) * (position.x - point.x);
        const volatile float yy = (position.y - point.y) * (position.y - point.y);
        return xx + yy < radius * radius;
    });
}

//! The candidates that the margin, the mask and the tracks leave, by level and in raster order.
std::vector<Candidate> gridCandidates(const std::vector<Mat>& levels, const GridParams& p,
                                      const std::vector<Point2f>& tracked, const Mat& mask,
                                      const std::function<Mat(const Mat&)>& responseOf)
{
    const int lowestThreshold = p.fallbackThreshold > 0 ? p.fallbackThreshold : p.threshold;
    std::vector<Candidate> candidates;
    for (int level = 0; level < static_cast<int>(levels.size()); ++level) {
        const Mat& image = levels[level];
        const double scale = std::pow(p.scaleFactor, level);
        const cv::Mat_<double> scores = fastScore(image, lowestThreshold, p.arcLength);
        const cv::Mat_<double> responses =
            p.response == cv::oclfeat::RESPONSE_FAST ? Mat(scores) : responseOf(image);
        for (const Point pixel : suppress(scores, positivePixels(scores), p.ties)) {
            const Point2f position(static_cast<float>(pixel.x * scale),
                                   static_cast<float>(pixel.y * scale));
            const int edgeDistance =
                std::min({pixel.x, pixel.y, image.cols - 1 - pixel.x, image.rows - 1 - pixel.y});
            if (edgeDistance < p.margin ||
                !allows(mask, {cvRound(position.x), cvRound(position.y)}) ||
                nearAny(position, tracked, p.trackRadius))
                continue;
            candidates.push_back({KeyPoint(position, static_cast<float>(7 * scale), -1,
                                           static_cast<float>(responses(pixel)), level),
                                  p.gridPerLevel ? cellAt(level, pixel.x, pixel.y, p.cellSize)
                                                 : cellAt(0, position.x, position.y, p.cellSize),
                                  scores(pixel) >= p.threshold});
        }
    }
    return candidates;
}

//! Round by round, each cell of a level gives its best remaining keypoint while the level has room.
std::vector<KeyPoint> withinQuotas(const std::vector<KeyPoint>& sorted,
                                   const std::vector<Cell>& cells, const GridParams& p)
{
    std::vector<int> room = orbShares(p.maxFeatures, p.levels, static_cast<float>(p.scaleFactor));
    std::map<std::pair<int, Cell>, int> better;
    std::multimap<int, size_t> byRound;
    for (size_t i = 0; i < sorted.size(); ++i)
        byRound.emplace(better[{sorted[i].octave, cells[i]}]++, i);
    std::set<size_t> taken;
    for (const auto& entry : byRound)
        if (room[sorted[entry.second].octave]-- > 0)
            taken.insert(entry.second);
    std::vector<KeyPoint> kept;
    kept.reserve(taken.size());
    for (const size_t i : taken)
        kept.push_back(sorted[i]);
    return kept;
}

} // namespace

Mat fastScore(const Mat& image, int threshold, int arcLength)
{
    const Mat contrast = arcContrast(image, arcLength);
    Mat scores;
    contrast.convertTo(scores, image.depth(), 1, -1);
    return scores.setTo(0, contrast <= threshold);
}

std::vector<Point> positivePixels(const Mat& scores)
{
    std::vector<Point> pixels;
    cv::findNonZero(scores > 0, pixels);
    return pixels;
}

std::vector<Point> suppress(const Mat& scores, const std::vector<Point>& candidates,
                            cv::oclfeat::Ties ties)
{
    const cv::Mat_<double> values = scores;
    const cv::Rect image(Point(), scores.size());
    std::vector<Point> survivors;
    for (const Point point : candidates) {
        bool survives = true;
        for (int i = 0; i < 9; ++i) {
            const Point at = point + Point(i % 3 - 1, i / 3 - 1);
            const double neighbour = image.contains(at) ? values(at) : 0;
            const bool winsTie = i == 4 || ties == cv::oclfeat::TIES_KEEP ||
                                 (ties == cv::oclfeat::TIES_FIRST && i > 4);
            survives &= winsTie ? values(point) >= neighbour : values(point) > neighbour;
        }
        if (survives)
            survivors.push_back(point);
    }
    return survivors;
}

std::vector<KeyPoint> fast(const Mat& image, int threshold, bool suppression, int arcLength)
{
    std::vector<KeyPoint> keypoints;
    if (!suppression) {
        for (const Point corner : positivePixels(arcContrast(image, arcLength) > threshold))
            keypoints.emplace_back(corner, 7.F, -1.F, 0.F);
        return keypoints;
    }
    const cv::Mat_<double> scores = fastScore(image, threshold, arcLength);
    for (const Point corner : suppress(scores, positivePixels(scores), cv::oclfeat::TIES_DROP))
        keypoints.emplace_back(corner, 7.F, -1.F, static_cast<float>(scores(corner)));
    return keypoints;
}

std::vector<Point2f> goodFeatures(const Mat& response, int maxCorners, double quality,
                                  double minDistance, const Mat& mask)
{
    double best = 0;
    cv::minMaxLoc(response, nullptr, &best, nullptr, nullptr, mask);
    const auto floor = static_cast<float>(best * quality);
    const auto strength = [&](Point point) { return response.at<float>(point); };

    std::vector<Point> strong;
    for (int y = response.rows - 2; y > 0; --y)
        for (int x = response.cols - 2; x > 0; --x)
            if (strength({x, y}) > floor && allows(mask, {x, y}))
                strong.emplace_back(x, y);
    std::vector<Point> peaks = suppress(response, strong, cv::oclfeat::TIES_KEEP);
    std::stable_sort(peaks.begin(), peaks.end(),
                     [&](Point a, Point b) { return strength(a) > strength(b); });

    std::vector<Point2f> corners;
    for (const Point peak : peaks) {
        const auto tooClose = [&](Point2f corner) {
            const cv::Point2d offset = cv::Point2d(corner) - cv::Point2d(peak);
            return offset.dot(offset) < minDistance * minDistance;
        };
        if (minDistance <= 1 || std::none_of(corners.begin(), corners.end(), tooClose))
            corners.emplace_back(peak);
        if (maxCorners > 0 && static_cast<int>(corners.size()) == maxCorners)
            break;
    }
    return corners;
}

std::vector<Mat> gridLevels(const Mat& image, const GridParams& p)
{
    std::vector<Mat> levels{image.clone()};
    for (int level = 1; level < p.levels; ++level) {
        const double scale = std::pow(p.scaleFactor, level);
        const cv::Size size(cvRound(image.cols / scale), cvRound(image.rows / scale));
        if (size.empty())
            break;
        Mat next;
        if (p.scaleFactor == 2)
            cv::pyrDown(levels.back(), next);
        else
            cv::resize(levels.back(), next, size, 0, 0, cv::INTER_LINEAR_EXACT);
        levels.push_back(next);
    }
    return levels;
}

std::vector<KeyPoint> grid(const Mat& image, const GridParams& p,
                           const std::vector<Point2f>& tracked, const Mat& mask,
                           const std::function<Mat(const Mat&)>& responseOf)
{
    const std::vector<Mat> levels = gridLevels(image, p);
    std::vector<Point2f> inside;
    std::map<Cell, int> taken;
    for (const Point2f point : tracked) {
        if (!cv::Rect2f(Point2f(), cv::Size2f(image.size())).contains(point))
            continue;
        inside.push_back(point);
        for (int level = 0; level < (p.gridPerLevel ? p.levels : 1); ++level) {
            const double scale = std::pow(p.scaleFactor, level);
            ++taken[cellAt(level, point.x / scale, point.y / scale, p.cellSize)];
        }
    }

    std::vector<Candidate> candidates = gridCandidates(levels, p, inside, mask, responseOf);
    std::stable_sort(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
        return a.keypoint.response > b.keypoint.response;
    });
    std::set<Cell> strongCells;
    for (const Candidate& candidate : candidates)
        if (candidate.reachesThreshold)
            strongCells.insert(candidate.cell);

    std::vector<KeyPoint> keypoints;
    std::vector<Cell> cells;
    for (const Candidate& candidate : candidates) {
        const bool ignored = !candidate.reachesThreshold && strongCells.count(candidate.cell) > 0;
        const auto tooClose = [&](const KeyPoint& earlier) {
            const long double dx = static_cast<long double>(earlier.pt.x) - candidate.keypoint.pt.x;
            const long double dy = static_cast<long double>(earlier.pt.y) - candidate.keypoint.pt.y;
            return dx * dx + dy * dy < static_cast<long double>(p.minDistance) * p.minDistance;
        };
        if (!ignored && taken[candidate.cell]++ < p.perCell &&
            (p.minDistance == 0 || std::none_of(keypoints.begin(), keypoints.end(), tooClose))) {
            keypoints.push_back(candidate.keypoint);
            cells.push_back(candidate.cell);
        }
    }
    if (p.levelQuotas && p.maxFeatures > 0)
        keypoints = withinQuotas(keypoints, cells, p);
    if (p.maxFeatures > 0 && static_cast<int>(keypoints.size()) > p.maxFeatures)
        keypoints.resize(p.maxFeatures);
    return keypoints;
}

} // namespace catalogue::reference
