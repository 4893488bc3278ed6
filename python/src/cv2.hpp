// SPDX-License-Identifier: Apache-2.0
// What the package takes from the user's cv2, which is another OpenCV than its own: the class of
// its errors, and the conventions in which OpenCV 4 and 5 differ.
#pragma once

#include "numpy.hpp"

namespace binding {

/// The module, or null if it cannot be imported.
nb::handle cv2();

/// cv2's number for a type of this OpenCV's. Without cv2 it is OpenCV 4's.
int typeCode(int type);

/// Whether an array of one dimension is a row, as in OpenCV 5, or a column.
bool vectorsAreRows();

/// The largest number of channels that both this OpenCV and cv2 allow.
int mostChannels();

/// A type such as CV_8UC3, or -1, given as a typeCode.
struct Type {
    operator int() const { return value; }
    int value;
};

template <>
struct Convert<Type> : Defaultable {
    static constexpr auto NAME = const_name("int");
    static bool claims(nb::handle value) { return isNumber(value); }
    static Type from(const Argument& given);
};

} // namespace binding
