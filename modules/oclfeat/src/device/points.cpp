// SPDX-License-Identifier: Apache-2.0
#include "device/points.hpp"

#include <optional>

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
    if (bytes > 0)
        forHost_ = List<uchar>(addressable(bytes));
    size_t offset = sizeof(shared::ListHeader);

    for (const PointOutput& output : outputs_) {
        const int entryBytes = CV_ELEM_SIZE(output.entryType);
        View column(forHost_.buffer(), {1, count}, output.entryType, entryBytes, offset);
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
    std::optional<Download<uchar>> download;
    const uchar* values = nullptr;
    if (const int bytes = forHost_.capacity(); bytes > 0) {
        download.emplace(bytes).request(batch, forHost_, bytes);
        batch.wait();
        values = download->entries(batch, bytes);
    }
    // In reverse, because the first output may overlap the input, which a fallback would need.
    for (auto output = onDevice_.rbegin(); output != onDevice_.rend(); ++output)
        output->commit(batch);
    batch.leave();
    for (size_t i = 0; i < outputs_.size(); ++i)
        if (!outputs_[i].dst.isUMat())
            outputs_[i].deliver(values + (columns_[i].layout.offset - sizeof(shared::ListHeader)));
}

} // namespace cv::oclfeat::device
