// SPDX-License-Identifier: Apache-2.0
// Lists whose length only the device knows, and their way to and from the host.
#pragma once

#include "device/batch.hpp"
#include "shared/list.h"

#include <algorithm>
#include <cstring>

namespace cv::oclfeat::device {

/// Working space for a shared::ListHeader and up to `capacity` entries. Kernels read the count
/// from the header, so one stage follows another without the host.
template <typename Entry>
class List {
public:
    List() = default;
    explicit List(int64 capacity)
        : buffer_(Buffer::borrow(bytesFor(capacity))), capacity_(static_cast<int>(capacity))
    {
    }

    static size_t bytesFor(size_t entries)
    {
        return sizeof(shared::ListHeader) + entries * sizeof(Entry);
    }

    const Buffer& buffer() const { return buffer_; }
    int capacity() const { return capacity_; }

    /// The header and the first entries, as one row of bytes.
    View bytes(int entries) const
    {
        return {buffer_, {addressable(bytesFor(entries)), 1}, CV_8UC1, bytesFor(entries)};
    }

    /// The first entries as an image of one column. A pixel starts `member` bytes into its entry.
    View column(int entries, int type, size_t member = 0) const
    {
        return {buffer_, {1, entries}, type, sizeof(Entry), bytesFor(0) + member};
    }

    /// Uploads a header with this count, and the entries unless they are null.
    void assign(Batch& batch, int count, const Entry* entries) const
    {
        CV_Assert(count <= capacity_);
        const View target = bytes(entries ? count : 0);
        Mat host(target.size(), CV_8UC1);
        const shared::ListHeader header{count, 0, 0, 0};
        std::memcpy(host.data, &header, sizeof header);
        if (entries)
            std::memcpy(host.data + sizeof header, entries, count * sizeof(Entry));
        batch.upload(host, target);
    }

private:
    Buffer buffer_;
    int capacity_ = 0;
};

/// Reads a list into pinned memory. That is queued before its length is known, so it takes a guess,
/// and a longer list costs a second wait.
template <typename Entry>
class Download {
public:
    /// Pinned memory is scarce, so no guess is larger than this.
    static constexpr int MAX_GUESS = (4 << 20) / sizeof(Entry);

    /// With 0, only the header comes with the first wait.
    explicit Download(int largestGuess)
        : largestGuess_(std::min(largestGuess, MAX_GUESS)),
          staging_(borrowPinned(List<Entry>::bytesFor(largestGuess_)))
    {
    }

    /// Queues what brings the header and the first `guess` entries.
    void request(Batch& batch, const List<Entry>& list, int guess)
    {
        list_ = list;
        fetch(batch, std::min({guess, largestGuess_, list.capacity()}), staging_);
    }

    // The rest is valid once the batch has waited, and until the next frame's commands.

    const List<Entry>& list() const { return list_; }
    int count() const { return header()->count; }
    int note() const { return header()->note; }

    const Entry* entries(Batch& batch)
    {
        CV_Assert(count() <= list_.capacity());
        if (count() > arriving_) {
            const bool fits = count() <= largestGuess_;
            if (!fits)
                overflow_.create(list_.bytes(count()).size(), CV_8UC1);
            fetch(batch, count(), fits ? staging_ : overflow_);
            batch.wait();
        }
        return reinterpret_cast<const Entry*>(header() + 1);
    }

private:
    const shared::ListHeader* header() const
    {
        return static_cast<const shared::ListHeader*>(header_);
    }

    void fetch(Batch& batch, int entries, const Mat& to)
    {
        arriving_ = entries;
        header_ = to.data;
        batch.download(list_.bytes(entries), to);
        batch.expect(header());
    }

    int largestGuess_;
    Mat staging_;
    Mat overflow_;
    List<Entry> list_;
    int arriving_ = 0;
    const void* header_ = nullptr;
};

/// A Download with the list that it brings.
template <typename Entry>
class ListForHost : public Download<Entry> {
public:
    explicit ListForHost(int capacity) : Download<Entry>(capacity), own_(capacity) {}

    /// What the last kernel must write, before request().
    const List<Entry>& target() const { return own_; }

    void request(Batch& batch, int guess) { Download<Entry>::request(batch, own_, guess); }

private:
    List<Entry> own_;
};

} // namespace cv::oclfeat::device
