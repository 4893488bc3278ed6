// SPDX-License-Identifier: Apache-2.0
#include "lists/point_tree.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclfeat::lists {

PointTree::PointTree(std::vector<Point2f> points)
{
    int leaves = 1;
    while (static_cast<size_t>(leaves) < points.size())
        leaves *= 2;
    boxes_.create(1, 2 * leaves, CV_32FC4);
    auto* const boxes = boxes_.ptr<shared::Box>();
    boxes[0] = {static_cast<float>(leaves), 0, 0, 0};

    // The boxes of a tree level share the points evenly. An empty box is near nothing.
    for (int count = 1; count <= leaves; count *= 2) {
        const auto boundary = [&](int64 halves) {
            return points.begin() + halves * static_cast<int64>(points.size()) / (int64{2} * count);
        };
        for (int64 i = 0; i < count; ++i) {
            const auto begin = boundary(2 * i);
            const auto end = boundary(2 * i + 2);
            shared::Box box{HUGE_VALF, HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
            for (auto point = begin; point != end; ++point)
                box = {std::min(box.left, point->x), std::min(box.top, point->y),
                       std::max(box.right, point->x), std::max(box.bottom, point->y)};
            boxes[count + i] = box;
            const auto side =
                box.right - box.left > box.bottom - box.top ? &Point2f::x : &Point2f::y;
            std::nth_element(begin, boundary(2 * i + 1), end,
                             [side](Point2f a, Point2f b) { return a.*side < b.*side; });
        }
    }
}

} // namespace cv::oclfeat::lists
