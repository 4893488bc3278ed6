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

/// One of the caller's arrays, for a list whose length is known only at the end. As in OpenCV, one
/// of a fixed depth gets the values converted, and one of a fixed size must have that length.
class ListOutput {
public:
    /// Refuses a destination that can take no list with the channels of this type.
    ListOutput(const char* function, const char* name, OutputArray destination, int valueType);

    /// Whether it is a UMat that takes the values as they are.
    bool staysOnDevice() const { return dst.isUMat() && (!dst.fixedType() || dst.type() == type); }

    /// Refuses a length that it cannot take.
    void checkCount(int count) const;

    /// As one column. An empty list has that shape too, and so differs from no list at all.
    void deliver(const void* values, size_t count) const;

    template <typename Value>
    void deliver(const std::vector<Value>& values) const
    {
        CV_Assert(traits::Type<Value>::value == type);
        deliver(values.data(), values.size());
    }

    const _OutputArray dst;
    const int type;

private:
    const char* function_;
    const char* name_;
};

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

} // namespace cv::oclfeat
