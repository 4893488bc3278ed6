// SPDX-License-Identifier: Apache-2.0
// Arguments that hold an array for each of several images.
#pragma once

#include "call/checks.hpp"
#include "call/input.hpp"

namespace cv::oclfeat {

/// Requires a vector of arrays, or nothing, and returns its length.
inline int checkedLength(const char* function, const char* name, InputArrayOfArrays list)
{
    if (list.empty())
        return 0;
    OCLFEAT_REQUIRE(function, isImageList(list) || list.kind() == _InputArray::STD_VECTOR_VECTOR,
                    "%s is not a vector; give a vector of Mat or UMat", name);
    return static_cast<int>(list.total());
}

/// Requires a vector with an array for each of `images` images, or nothing.
inline void checkLength(const char* function, const char* name, InputArrayOfArrays list, int images)
{
    const int length = checkedLength(function, name, list);
    OCLFEAT_REQUIRE(function, length == 0 || length == images,
                    "%s has %d %s; give none, or one for each of the %d images", name, length,
                    length == 1 ? "entry" : "entries", images);
}

/// Requires a list of points or keypoints for each image.
inline void checkListCount(const char* function, const char* name, size_t lists, size_t images)
{
    OCLFEAT_REQUIRE(function, lists == images,
                    "%s has %zu lists; give one for each of the %zu images", name, lists, images);
}

/// Returns an entry of a list that passed checkLength.
inline Input entryOf(InputArrayOfArrays list, int index)
{
    return list.empty() ? Input(noArray()) : Input(list, index);
}

} // namespace cv::oclfeat
