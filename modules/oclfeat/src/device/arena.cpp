// SPDX-License-Identifier: Apache-2.0
#include "device/arena.hpp"

namespace cv::oclfeat::device {

Buffer Arena::borrow(size_t bytes)
{
    constexpr int alignment = 256; // What drivers give a buffer of its own.
    bytes = alignSize(std::max<size_t>(bytes, 1), alignment);
    const auto gap = std::find_if(gaps_.begin(), gaps_.end(),
                                  [&](const auto& run) { return run.second >= bytes; });
    const size_t offset = gap == gaps_.end() ? end_ : gap->first;
    if (gap == gaps_.end()) {
        end_ += bytes;
    } else {
        if (gap->second > bytes)
            gaps_.emplace(offset + bytes, gap->second - bytes);
        gaps_.erase(gap);
    }
    // In a forked child, another thread may have left the gaps half changed.
    const auto giveBack = [arena = shared_from_this(), offset, bytes](const Buffer*) {
        if (!isDriverLost())
            arena->giveBack(offset, bytes);
    };
    return {std::shared_ptr<const Buffer>(&memory_, giveBack), offset};
}

void Arena::giveBack(size_t offset, size_t bytes)
{
    auto next = gaps_.lower_bound(offset);
    if (next != gaps_.end() && next->first == offset + bytes) {
        bytes += next->second;
        next = gaps_.erase(next);
    }
    if (next != gaps_.begin() && std::prev(next)->first + std::prev(next)->second == offset) {
        offset = std::prev(next)->first;
        bytes += std::prev(next)->second;
        gaps_.erase(std::prev(next));
    }
    if (offset + bytes == end_)
        end_ = offset;
    else
        gaps_.emplace(offset, bytes);
}

void Arena::fit()
{
    if (fits())
        return;
    const size_t capacity = end_ + end_ / 16;
    const Buffer memory = Buffer::allocate(capacity);
    if (const size_t bytes = std::min(capacity_, end_); bytes > 0) {
        memory_.claimFor(ocl::Queue::getDefault());
        driver::enqueueCopy({memory_.handle(), 0, bytes}, {memory.handle(), 0, bytes}, bytes, 1);
        driver::finish();
    }
    memory_ = memory;
    capacity_ = capacity;
}

Buffer Arena::tableWith(Batch& batch, const std::vector<uint64>& words)
{
    const int bytes = addressable(words.size() * sizeof(uint64));
    if (static_cast<size_t>(bytes) > tableBytes_) {
        tableMemory_ = std::make_shared<Buffer>(Buffer::allocate(size_t{4} * bytes));
        tableBytes_ = size_t{2} * bytes;
        tables_ = {};
    }
    if (tables_[lastTable_] != words)
        lastTable_ = 1 - lastTable_;
    Buffer table(tableMemory_, lastTable_ * tableBytes_);
    if (std::vector<uint64>& held = tables_[lastTable_]; held != words) {
        held = words;
        const Mat row(1, bytes, CV_8UC1, held.data());
        batch.upload(row, {table, row.size(), CV_8UC1, row.total()});
    }
    return table;
}

Mat Arena::pinned(size_t bytes)
{
    if (pinned_.total() < bytes)
        pinned_ = borrowPinned(bytes);
    return pinned_;
}

} // namespace cv::oclfeat::device
