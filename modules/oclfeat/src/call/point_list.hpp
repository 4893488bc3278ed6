// SPDX-License-Identifier: Apache-2.0
// Point lists in the forms that callers pass in and get back.
#pragma once

#include "call/checks.hpp"
#include "call/input.hpp"

#include <algorithm>
#include <vector>

namespace cv::oclfeat {

/// Requires a vector of points, an N x 1 or 1 x N array with two channels, or an N x 2 array.
inline void checkPoints(const char* function, const char* name, const Input& list, int depth)
{
    if (list.empty())
        return;
    checkMatrix(function, name, list.array());
    const Size size = list.size();
    const bool isList = list.channels() == 2 ? size.width == 1 || size.height == 1
                                             : list.channels() == 1 && size.width == 2;
    OCLFEAT_REQUIRE(function, isList && list.depth() == depth,
                    "%s is %dx%d %s; give a vector of points or N x 1 %s", name, size.width,
                    size.height, typeToString(list.type()).c_str(),
                    typeToString(CV_MAKETYPE(depth, 2)).c_str());
}

/// Returns the number of points in a list that passed checkPoints.
inline int countOf(const Input& list)
{
    return list.empty() ? 0 : list.size().area() * list.channels() / 2;
}

/// An output array of the caller's that receives one value per input point.
class PointOutput {
public:
    /// Throws if the destination cannot hold `count` values of this type. One whose shape already
    /// fits keeps it. Any other gets the shape of `like`, or one column if `like` is null.
    PointOutput(const char* function, const char* name, OutputArray destination, int count,
                int valueType, const Input* like = nullptr);

    /// Copies `values`, a packed array with one value per point, to the destination.
    void deliver(const void* values) const;

    _OutputArray dst;
    Size size;
    int type;
    int entryType; ///< The type of one point's value.
};

/// An output array for a list whose length is known only at the end. As in OpenCV, values are
/// converted if the array has a fixed depth, and a fixed size must match the list's length.
class ListOutput {
public:
    /// Throws if the destination cannot hold a list with the channels of `valueType`.
    ListOutput(const char* function, const char* name, OutputArray destination, int valueType);

    /// Whether the destination is a UMat that needs no conversion of the values.
    bool staysOnDevice() const { return dst.isUMat() && (!dst.fixedType() || dst.type() == type); }

    /// Throws if the destination cannot hold `count` values.
    void checkCount(int count) const;

    /// Writes the values as one column. An empty list gets the shape 0 x 1, unlike an unset array.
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

/// Copies the points of a list that passed checkPoints into a vector.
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
