// SPDX-License-Identifier: Apache-2.0
// The caller's lists of points, on the device.
#pragma once

#include "device/image.hpp"

namespace cv::oclfeat::device {

/// A list that passed checkPoints as N x 1 with two channels, whatever its shape.
inline View pointColumn(View list)
{
    if (list.layout.rows == 1 && list.channels() == 2) {
        list.layout.rows = list.layout.cols;
        list.layout.step = CV_ELEM_SIZE(list.type);
    }
    list.layout.cols = 1;
    list.type = CV_MAKETYPE(list.depth(), 2);
    return list;
}

/// Gives a column of points to a UMat, or releases that if there is none. It does not wait.
inline void returnPoints(Batch& batch, const View& points, OutputArray umat)
{
    if (points.layout.rows == 0)
        umat.release();
    else
        returnCopy(batch, points, umat);
}

} // namespace cv::oclfeat::device
