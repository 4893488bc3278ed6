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

Spacer::Spacer(Size image, double minDistance, int most)
    : distance_(limitOf(within(image, minDistance))),
      bins_(binsFor(image, 2 * std::ceil(minDistance), most)),
      heads_(minDistance > 0 ? bins_.lists : 0)
{
}

bool Spacer::offer(Point2f at)
{
    if (heads_.empty())
        return true;
    const auto side = static_cast<unsigned>(bins_.side);
    const auto x = static_cast<unsigned>(static_cast<int>(at.x));
    const auto y = static_cast<unsigned>(static_cast<int>(at.y));
    const unsigned own = y / side * bins_.cols + x / side;
    // To the nearer neighbours. A step back wraps around, as the lists do.
    const unsigned across = 2 * static_cast<unsigned>(x % side >= side / 2) - 1;
    const unsigned down = (2 * static_cast<unsigned>(y % side >= side / 2) - 1) * bins_.cols;
    for (const unsigned bin : {own, own + across, own + down, own + across + down}) {
        for (int next = heads_[bin & (bins_.lists - 1)]; next != 0;) {
            const shared::BinnedPoint& other = taken_[next - 1];
            if (isCloser(at.x, at.y, other.x, other.y, distance_))
                return false;
            next = other.next;
        }
    }
    int& head = heads_[own & (bins_.lists - 1)];
    taken_.push_back({at.x, at.y, head, 0});
    head = static_cast<int>(taken_.size());
    return true;
}

} // namespace cv::oclfeat::lists
