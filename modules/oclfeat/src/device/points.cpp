// SPDX-License-Identifier: Apache-2.0
#include "device/points.hpp"

#include "shared/corner.h"

namespace cv::oclfeat::device {
namespace {

size_t bytesOf(const PointOutput& output, int count)
{
    return output.dst.isUMat() ? 0 : alignedStep(count, output.entryType);
}

} // namespace

bool isAnyOnHost(const std::vector<PointOutput>& outputs)
{
    return std::any_of(outputs.begin(), outputs.end(),
                       [](const PointOutput& output) { return isOnHost(output.dst); });
}

PointResults::PointResults(std::vector<PointOutput> outputs, int count,
                           std::initializer_list<const View*> sources)
    : outputs_(std::move(outputs))
{
    size_t bytes = 0;
    for (const PointOutput& output : outputs_)
        bytes += bytesOf(output, count);
    size_t offset = sizeof(shared::ListHeader);
    if (bytes > 0) {
        bytes += offset;
        forHost_ = {Buffer::borrow(bytes), {addressable(bytes), 1}, CV_8UC1, bytes};
    }

    for (const PointOutput& output : outputs_) {
        const int entryBytes = CV_ELEM_SIZE(output.entryType);
        View column(forHost_.buffer, {1, count}, output.entryType, entryBytes, offset);
        offset += bytesOf(output, count);
        if (output.dst.isUMat()) {
            const View& whole =
                onDevice_.emplace_back(output.dst, output.size, output.type, sources).view();
            column.buffer = whole.buffer;
            column.layout.offset = whole.layout.offset;
            column.layout.step = whole.layout.rows == count ? whole.layout.step : entryBytes;
        }
        columns_.push_back(column);
    }
}

void PointResults::finish(Batch& batch)
{
    const int bytes = forHost_.layout.cols;
    Mat values;
    if (bytes > 0) {
        values = columns_.front().layout.rows <= Download<shared::Corner>::MAX_GUESS
                     ? borrowPinned(bytes)
                     : Mat(1, bytes, CV_8UC1);
        batch.download(forHost_, values);
        batch.expect(values.ptr<shared::ListHeader>());
        batch.wait();
    }
    // The first may lie over the kernel's input, which a fallback after it would need.
    for (auto output = onDevice_.rbegin(); output != onDevice_.rend(); ++output)
        output->commit(batch);
    batch.leave();
    for (size_t i = 0; i < outputs_.size(); ++i)
        if (!outputs_[i].dst.isUMat())
            outputs_[i].deliver(values.data + columns_[i].layout.offset);
}

} // namespace cv::oclfeat::device
