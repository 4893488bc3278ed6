// SPDX-License-Identifier: Apache-2.0
// The caller's lists of points, on the device.
#pragma once

#include "call/point_list.hpp"
#include "cpu/loops.hpp"
#include "device/image.hpp"
#include "device/list.hpp"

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

/// Gives the caller the points of a list whose header has arrived. A UMat gets, without a wait,
/// the point that lies `member` bytes into each entry; anything else gets `pointOf` each entry.
template <typename Entry, typename PointOf>
void returnPoints(Batch& batch, Download<Entry>& result, size_t member, OutputArray corners,
                  const PointOf& pointOf)
{
    using Item = std::invoke_result_t<PointOf, Entry>;
    if (!corners.isUMat()) {
        const Entry* const entries = result.entries(batch);
        std::vector<Item> points;
        cpu::convertList(entries, result.count(), points, pointOf);
        oclfeat::returnPoints(points, corners);
    } else if (result.count() == 0) {
        corners.release();
    } else {
        returnCopy(batch, result.list().column(result.count(), traits::Type<Item>::value, member),
                   corners);
    }
}

} // namespace cv::oclfeat::device
