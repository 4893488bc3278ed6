// SPDX-License-Identifier: Apache-2.0
// The caller's lists of points, on the device.
#pragma once

#include "call/point_list.hpp"
#include "cpu/loops.hpp"
#include "device/image.hpp"
#include "device/list.hpp"

namespace cv::oclfeat::device {

/// Reshapes a list that passed checkPoints to N x 1 with two channels.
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

/// Returns the list on the device as one column. An empty list gives an empty view.
inline View pointsOnDevice(Batch& batch, const Input& list)
{
    return list.empty() ? View() : pointColumn(isolatedView(batch, list));
}

bool isAnyOnHost(const std::vector<PointOutput>& outputs);

/// The places where a kernel writes one value per point, for several of the caller's arrays. Host
/// arrays share one transfer, and none is modified until everything has succeeded.
class PointResults {
public:
    /// `sources` are the kernel's inputs, which the outputs may overlap.
    PointResults(std::vector<PointOutput> outputs, int count,
                 std::initializer_list<const View*> sources);

    /// Returns an output's view, with one row per point. It is empty past the last output.
    View column(size_t output) const
    {
        return output < columns_.size() ? columns_[output] : View();
    }

    /// Returns the header for the kernel's sequence number; it is empty if all arrays are UMats.
    const Buffer& header() const { return forHost_.buffer(); }

    /// Ends the batch, and waits only if an array is on the host.
    void finish(Batch& batch);

private:
    std::vector<PointOutput> outputs_;
    std::vector<Output> onDevice_;
    std::vector<View> columns_;
    List<uchar> forHost_; ///< The packed columns of all host arrays.
};

/// Outputs one value per entry of a list whose header has arrived. A UMat gets the field that
/// starts `member` bytes into each entry, without a wait. Any other array gets valueOf(entry).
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
