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

/// Such a list on the device; no view if it is empty.
inline View pointsOnDevice(Batch& batch, const Input& list)
{
    return list.empty() ? View() : pointColumn(isolatedView(batch, list));
}

bool isAnyOnHost(const std::vector<PointOutput>& outputs);

/// Where a kernel writes a value for each point, for several of the caller's arrays. Those on the
/// host share one transfer, and none is touched before all has gone well.
class PointResults {
public:
    /// `sources` are what the kernel reads.
    PointResults(std::vector<PointOutput> outputs, int count,
                 std::initializer_list<const View*> sources);

    /// One row for each point; no view past the last output.
    View column(size_t output) const
    {
        return output < columns_.size() ? columns_[output] : View();
    }

    /// The header that the kernel writes its sequence number into; no buffer if no array is on the
    /// host.
    const Buffer& header() const { return forHost_.buffer(); }

    /// Ends the batch, and waits only if an array is on the host.
    void finish(Batch& batch);

private:
    std::vector<PointOutput> outputs_;
    std::vector<Output> onDevice_;
    std::vector<View> columns_;
    List<uchar> forHost_; ///< The columns of the arrays on the host.
};

/// Gives the caller a value for each entry of a list whose header has arrived. A UMat gets, without
/// a wait, the one that lies `member` bytes into the entry; anything else gets `valueOf` the entry.
template <typename Entry, typename ValueOf>
void returnList(Batch& batch, Download<Entry>& result, size_t member, const ListOutput& output,
                const ValueOf& valueOf)
{
    std::vector<std::invoke_result_t<ValueOf, Entry>> values;
    if (output.staysOnDevice() && result.count() > 0) {
        output.checkCount(result.count());
        returnCopy(batch, result.list().column(result.count(), output.type, member), output.dst);
        return;
    }
    const Entry* const entries = result.entries(batch);
    cpu::convertList(entries, result.count(), values, valueOf);
    output.deliver(values);
}

} // namespace cv::oclfeat::device
