// SPDX-License-Identifier: Apache-2.0
// GridDetector's candidates on the CPU; opencl/detectors/grid_select.cl drops the same ones.
#include "detectors/grid/layout.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::detectors {
namespace {

constexpr GridKey DROPPED = 0;

/// The tracks are sorted by y, so only a band of them can be near.
bool isNearTrack(Point2f at, const std::vector<Point2f>& tracks, float radius)
{
    auto track = std::partition_point(tracks.begin(), tracks.end(),
                                      [&](Point2f other) { return at.y - other.y > radius; });
    for (; track != tracks.end() && track->y - at.y <= radius; ++track)
        if (const Point2f d = at - *track; d.x * d.x + d.y * d.y < radius * radius)
            return true;
    return false;
}

bool isMasked(Point2f at, const Mat& mask)
{
    return !mask.empty() && mask.at<uchar>(std::min(cvRound(at.y), mask.rows - 1),
                                           std::min(cvRound(at.x), mask.cols - 1)) == 0;
}

Mat nextLevel(const Mat& previous, Size size, double scaleFactor)
{
    Mat next(size, previous.type());
    if (scaleFactor == 2)
        pyramid::reduceOnCpu(previous, next, {BORDER_REFLECT_101, PYR_OPENCV});
    else
        cv::resize(previous, next, size, 0, 0, INTER_LINEAR_EXACT);
    return next;
}

} // namespace

std::vector<GridKey> gridCandidatesOnCpu(const GridLayout& layout, const Mat& image,
                                         const Mat& mask, const std::vector<Point2f>& tracks)
{
    const GridDetector::Params& params = layout.params;
    std::vector<GridKey> keys;
    Mat pixels = image;
    for (const GridLevel& level : layout.levels) {
        if (level.firstPixel > 0)
            pixels = nextLevel(pixels, level.size, params.scaleFactor);
        const auto keyOf = [&](const Maximum& corner) {
            const auto [x, y] = std::pair(corner.at.x, corner.at.y);
            const Point2f position(level.cols.positions[x], level.rows.positions[y]);
            if (std::min({x, y, pixels.cols - 1 - x, pixels.rows - 1 - y}) < params.margin ||
                isMasked(position, mask) || isNearTrack(position, tracks, params.trackRadius))
                return DROPPED;
            return GridLayout::keyOf(
                level, corner.at, corner.score >= static_cast<float>(params.threshold),
                params.response == RESPONSE_FAST ? corner.score
                                                 : responseAt(pixels, corner.at, layout.response));
        };
        const std::vector<Maximum> corners = fastOnCpu(pixels, layout.fast, params.ties);
        const size_t first = keys.size();
        keys.resize(first + corners.size());
        const int cost = params.response == RESPONSE_FAST ? 8 : 4 * layout.response.block.area();
        cpu::Bands({cost, static_cast<int>(corners.size())}, 0).run([&](int, Range part) {
            for (int i = part.start; i < part.end; ++i)
                keys[first + i] = keyOf(corners[i]);
        });
    }
    keys.erase(std::remove(keys.begin(), keys.end(), DROPPED), keys.end());
    return keys;
}

} // namespace cv::oclfeat::detectors
