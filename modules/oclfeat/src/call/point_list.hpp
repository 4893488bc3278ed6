// SPDX-License-Identifier: Apache-2.0
// Lists of points as callers give and take them.
#pragma once

#include "call/checks.hpp"
#include "call/input.hpp"

#include <algorithm>
#include <vector>

namespace cv::oclfeat {

/// A list is a vector of points, N x 1 or 1 x N with two channels, or N x 2.
inline void checkPoints(const char* function, const char* name, const Input& list, int depth)
{
    if (list.empty())
        return;
    const Size size = list.size();
    const bool isList = list.channels() == 2 ? size.width == 1 || size.height == 1
                                             : list.channels() == 1 && size.width == 2;
    OCLFEAT_REQUIRE(function, isList && list.depth() == depth,
                    "%s is %dx%d %s; give a vector of points or N x 1 %s", name, size.width,
                    size.height, typeToString(list.type()).c_str(),
                    typeToString(CV_MAKETYPE(depth, 2)).c_str());
}

/// Of a list that passed checkPoints.
inline int countOf(const Input& list)
{
    return list.empty() ? 0 : list.size().area() * list.channels() / 2;
}

/// One of the caller's arrays, which gets a value for each point of a list.
class PointOutput {
public:
    /// Refuses a destination that cannot take `count` values of this type. It keeps its shape if it
    /// has such a one. Otherwise it gets that of `like`, or if that is null one column.
    PointOutput(const char* function, const char* name, OutputArray destination, int count,
                int valueType, const Input* like = nullptr);

    /// `values` is one for each point, side by side.
    void deliver(const void* values) const;

    _OutputArray dst;
    Size size;
    int type;
    int entryType; ///< Of one point's value.
};

/// The destination can take a list of points of one of these types.
inline void checkPointDestination(const char* function, OutputArray corners,
                                  std::initializer_list<int> types)
{
    OCLFEAT_REQUIRE(
        function,
        corners.needed() && !corners.isMatVector() && !corners.isUMatVector() &&
            !corners.fixedSize() &&
            (!corners.fixedType() ||
             std::find(types.begin(), types.end(), corners.type()) != types.end()),
        "corners cannot take a list of %s; give a Mat, a UMat or a vector of such points",
        typeToString(*types.begin()).c_str());
}

/// The points of a list that passed checkPoints.
template <typename Coordinate>
std::vector<Point_<Coordinate>> pointsOf(const Input& list)
{
    if (list.empty())
        return {};
    const Mat given = list.host();
    std::vector<Point_<Coordinate>> points(given.total() * given.channels() / 2);
    given.copyTo(Mat(given.dims, given.size.p, given.type(), points.data()));
    return points;
}

/// Gives a list of points to the caller as N x 1, or releases the destination if there is none.
template <typename Coordinate>
void returnPoints(const std::vector<Point_<Coordinate>>& points, OutputArray corners)
{
    if (points.empty()) {
        corners.release();
        return;
    }
    const Mat list(static_cast<int>(points.size()), 1, traits::Type<Point_<Coordinate>>::value,
                   const_cast<Point_<Coordinate>*>(points.data()));
    list.copyTo(corners); // Converts if the destination's type is fixed.
}

} // namespace cv::oclfeat
