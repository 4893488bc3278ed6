// SPDX-License-Identifier: Apache-2.0
// ORB's detector on the CPU, in the steps of opencl/shared/orb.h.
#include "cpu/patch.hpp"
#include "detectors/fast/fast.hpp"
#include "detectors/orb/orb.hpp"

namespace cv::oclfeat::detectors {
namespace {

std::vector<Maximum> candidatesOf(const OrbSettings& settings, const Mat& level, const Mat& mask)
{
    const int margin = settings.margin();
    const Rect inner(margin, margin, level.cols - 2 * margin, level.rows - 2 * margin);
    if (inner.empty())
        return {};
    constexpr int reach = 4; // Of the ring of a neighbour.
    const Rect read =
        (inner - Point(reach, reach) + Size(2 * reach, 2 * reach)) & Rect({}, level.size());
    std::vector<Maximum> found =
        fastOnCpu(level(read), {settings.clampedThreshold(), 9}, TIES_DROP);
    auto kept = found.begin();
    for (Maximum corner : found) {
        corner.at += read.tl();
        if (inner.contains(corner.at) && (mask.empty() || mask.at<uchar>(corner.at) != 0))
            *kept++ = corner;
    }
    found.erase(kept, found.end());
    return found;
}

/// Keeps so many, and those that tie with the last of them.
void cut(std::vector<Maximum>& corners, size_t wanted)
{
    if (corners.size() <= wanted || wanted == 0) {
        corners.resize(std::min(corners.size(), wanted));
        return;
    }
    const auto last = corners.begin() + static_cast<ptrdiff_t>(wanted) - 1;
    std::nth_element(corners.begin(), last, corners.end(),
                     [](const Maximum& a, const Maximum& b) { return a.score > b.score; });
    corners.erase(std::remove_if(last + 1, corners.end(),
                                 [&](const Maximum& corner) { return corner.score < last->score; }),
                  corners.end());
}

float harrisAt(const Mat& level, Point pixel)
{
    constexpr int lanes = 8;
    constexpr int block = shared::HARRIS_BLOCK;
    const cpu::Patch<lanes + 2, block + 2> patch(level,
                                                 pixel - Point(block / 2 + 1, block / 2 + 1));
    short dx[block * lanes];
    short dy[block * lanes];
    for (int y = 0; y < block; ++y) {
        const uchar* const above = patch[y];
        const uchar* const row = patch[y + 1];
        const uchar* const below = patch[y + 2];
        for (int x = 0; x < lanes; ++x) {
            dx[y * lanes + x] = static_cast<short>(
                above[x + 2] - above[x] + 2 * (row[x + 2] - row[x]) + below[x + 2] - below[x]);
            dy[y * lanes + x] =
                static_cast<short>(below[x] - above[x] + 2 * (below[x + 1] - above[x + 1]) +
                                   below[x + 2] - above[x + 2]);
        }
        dx[y * lanes + block] = dy[y * lanes + block] = 0;
    }
    int xx = 0;
    int xy = 0;
    int yy = 0;
    for (int i = 0; i < block * lanes; ++i) {
        xx += dx[i] * dx[i];
        xy += dx[i] * dy[i];
        yy += dy[i] * dy[i];
    }
    return shared::harrisOf(xx, xy, yy);
}

} // namespace

std::vector<KeyPoint> orbOnCpu(const OrbSettings& settings, const pyramid::Layout& layout,
                               const std::vector<Mat>& levels, const std::vector<Mat>& masks)
{
    const auto count = static_cast<int>(levels.size());
    std::vector<std::vector<Maximum>> corners(count);
    for (int level = 0; level < count; ++level)
        corners[level] =
            candidatesOf(settings, levels[level], masks.empty() ? Mat() : masks[level]);

    const shared::OrbRules rules = settings.rules();
    std::vector<std::vector<KeyPoint>> kept(count);
    parallel_for_(Range(0, count), [&](const Range& part) {
        for (int level = part.start; level < part.end; ++level) {
            cut(corners[level], shortlistLength(rules, level));
            if (rules.byHarris)
                for (Maximum& corner : corners[level])
                    corner.score = harrisAt(levels[level], corner.at);
            cut(corners[level], shareOf(rules.shares, rules.features, level));
            const auto scale = static_cast<float>(layout.levels[level].scale);
            for (const Maximum& corner : corners[level])
                kept[level].emplace_back(Point2f(corner.at) * scale, ORB_PATCH * scale, -1.0F,
                                         corner.score, level);
            std::sort(kept[level].begin(), kept[level].end(), precedesInOrb);
        }
    });
    std::vector<KeyPoint> keypoints;
    for (const std::vector<KeyPoint>& own : kept)
        keypoints.insert(keypoints.end(), own.begin(), own.end());
    return keypoints;
}

} // namespace cv::oclfeat::detectors
