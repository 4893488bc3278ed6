// SPDX-License-Identifier: Apache-2.0
// NumPy's arrays as Mats, and Mats as arrays.
#pragma once

#include "call/extent.hpp"
#include "convert.hpp"

namespace binding {

using cv::oclfeat::Extent;
using cv::oclfeat::extentOf;

/// What an array holds, which decides what it may be converted from. Integers of a size that a Mat
/// lacks become int32 if they fit, as in cv2.
enum class Content {
    PIXELS,
    MASK,    ///< Also booleans.
    NUMBERS, ///< Also booleans, and lists.
    POINTS,  ///< Any numbers, also in lists and tuples, as float32.
};

/// A Mat, and what keeps its pixels alive. It views the array where a Mat can, or else a copy.
struct HostArray {
    cv::Mat mat;
    nb::object owner;
};

bool isArray(nb::handle value);

/// Whether it is a bool, either Python's or NumPy's.
bool isBool(nb::handle value);

/// Whether it is a number. Bools and arrays are not, because cv2 refuses them as settings.
bool isNumber(nb::handle value);

/// A Python number or a tuple of numbers. As in cv2 that is a column of float64, and a lone number
/// is followed by three zeros.
bool isScalar(nb::handle value);

/// Whether an array must be several images, since it cannot be one of up to that many channels.
bool isStack(nb::handle value, int channels);

/// With `takesStack`, an array of four axes becomes a Mat of three dimensions.
HostArray readArray(const Argument& given, Content content, bool takesStack = false);

/// Points to read and then overwrite: a copy, unless the array can be written to directly.
HostArray openPoints(const Argument& given);

/// As openPoints, but an array that cannot hold points gives an empty Mat instead of an error.
HostArray openGuesses(const Argument& given);

/// Views an array that a result can be written to directly. Any other array gives an empty Mat.
HostArray openDestination(const Argument& given);

/// If the calling thread later creates this Mat, and it is large, its memory is NumPy's. That comes
/// in huge pages, so that first writing it takes a fraction of the time.
void allocateAsArray(cv::Mat& result);

/// A result. It is `given` if that is an array that holds it, or can be filled with it; or else a
/// new array, which shares the Mat's memory. A Mat that was never given a shape is None.
nb::object resultArray(const cv::Mat& result, nb::handle given = {}, bool mayConvert = false);

/// Whether the Mat is exactly this array.
bool views(const cv::Mat& mat, nb::handle array);

/// The shape and the dtype of the array for a Mat of this extent and type.
nb::object shapeOf(Extent extent, int type);
nb::object dtypeOf(int type);

/// The depth whose numbers have this dtype.
int depthOf(const Argument& dtype);

void* memoryOf(nb::handle array);

/// A new array of `count` numbers.
nb::object newArray(char dtype, size_t count);

/// An array that lies in another's memory.
nb::object arrayIn(nb::handle owner, void* memory, char dtype,
                   const std::vector<Py_ssize_t>& shape);

template <>
struct Convert<cv::Mat> {
    static constexpr auto NAME = const_name("_Array");
    static nb::object to(const cv::Mat& mat) { return resultArray(mat); }
};

} // namespace binding
