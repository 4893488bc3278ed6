// SPDX-License-Identifier: Apache-2.0
#include "lists/spacing.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace cv::oclfeat::lists {
namespace {

/// Caps a distance at a value that acts the same within the image, but is safe to compute with.
double within(Size image, double distance)
{
    return std::min<double>(distance, image.width + image.height);
}

shared::Distance limitOf(double distance)
{
    constexpr double rounding = 8 * FLT_EPSILON; // The relative error of a square in floats.
    const double square = distance * distance;
    const double whole = std::floor(square);
    return {static_cast<shared::Bits64>(whole),
            static_cast<shared::Bits64>(std::ceil(std::ldexp(square - whole, 64))),
            static_cast<float>(square * (1 - rounding) - FLT_MIN),
            static_cast<float>(square * (1 + rounding) + FLT_MIN)};
}

} // namespace

shared::Bins binsFor(Size image, double distance, int points)
{
    constexpr int leastSide = 8;      // Keeps the bins far fewer than the pixels.
    constexpr int listsPerPoint = 16; // Then a search seldom meets a point of another bin.
    const int side = std::max(cvCeil(within(image, distance)), leastSide);
    const auto cols = static_cast<unsigned>(image.width / side + 1) | 1U;
    const int64 enough =
        std::min(int64{cols} * (image.height / side + 1), int64{listsPerPoint} * points);
    unsigned lists = 4;
    while (lists < enough)
        lists *= 2;
    return {side, cols, lists};
}

bool wouldCrowdBins(Size image, double distance, int points)
{
    constexpr int fewPoints = 256;
    constexpr int mostInBin = 16;
    const double side = binsFor(image, distance, points).side;
    return points > fewPoints && points * side * side > mostInBin * Size2d(image).area();
}

size_t bytesOf(shared::Bins bins, int points)
{
    return bins.lists * sizeof(int) + points * sizeof(shared::BinnedPoint);
}

Spacing::Spacing(Size image, double minDistance, int most)
    : distance(limitOf(within(image, minDistance))), bins(binsFor(image, minDistance, most)),
      wanted(most)
{
}

bool Spacer::offer(Point2f at)
{
    if (heads_.empty())
        return true;
    for (int n = 0; n < 9; ++n) {
        for (int next = heads_[listAround(spacing_.bins, at.x, at.y, n)]; next != 0;) {
            const shared::BinnedPoint& other = taken_[next - 1];
            if (isCloser(at.x, at.y, other.x, other.y, spacing_.distance))
                return false;
            next = other.next;
        }
    }
    int& head = heads_[listAround(spacing_.bins, at.x, at.y, 4)];
    taken_.push_back({at.x, at.y, head, 0});
    head = static_cast<int>(taken_.size());
    return true;
}

} // namespace cv::oclfeat::lists
