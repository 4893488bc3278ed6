// SPDX-License-Identifier: Apache-2.0
// Lists whose length only the device knows, and their transfer to and from the host.
#pragma once

#include "device/batch.hpp"
#include "shared/list.h"

#include <algorithm>
#include <cstring>

namespace cv::oclfeat::device {

/// Working space for a shared::ListHeader and up to `capacity` entries. Kernels read the count from
/// the header, so stages can follow each other without a round trip to the host.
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

    /// Returns a view of the header and the first `entries` entries, as one row of bytes.
    View bytes(int entries) const
    {
        return {buffer_, {addressable(bytesFor(entries)), 1}, CV_8UC1, bytesFor(entries)};
    }

    /// Returns a one-column view of the field that starts `member` bytes into each entry.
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

/// Downloads a list; all lists reach the host this way. The read is queued before the length is
/// known, so it uses a guess, and a longer list costs a second wait.
template <typename Entry>
class Download {
public:
    /// Reserves pinned memory for `largestGuess` entries, but at most 4 MiB, since that memory is
    /// scarce. With 0, the first wait fetches only the header.
    explicit Download(int largestGuess)
        : largestGuess_(std::min<int>(largestGuess, (4 << 20) / sizeof(Entry))),
          pinned_(borrowPinned(List<Entry>::bytesFor(largestGuess_)))
    {
    }

    /// Queues the read of the header and the first `guess` entries.
    void request(Batch& batch, const List<Entry>& list, int guess)
    {
        list_ = list;
        read(batch, std::min({guess, largestGuess_, list.capacity()}));
    }

    // The accessors below are valid after the batch has waited, until the next request.
    const List<Entry>& list() const { return list_; }
    const shared::ListHeader* header() const { return host_.ptr<shared::ListHeader>(); }
    int count() const { return header()->count; }
    const Mat& memory() const { return host_; } ///< A copy keeps the entries.
    const Entry* entries(Batch& batch) { return entries(batch, count()); }

    /// Returns the first `length` entries. Waits again if the guess was too short.
    const Entry* entries(Batch& batch, int length)
    {
        CV_Assert(length <= list_.capacity());
        if (length > read_) {
            read(batch, length);
            batch.wait();
        }
        return reinterpret_cast<const Entry*>(header() + 1);
    }

    /// Requests the last list of a batch, waits, and returns its entries.
    const Entry* finish(Batch& batch, const List<Entry>& list, int guess)
    {
        request(batch, list, guess);
        batch.wait();
        return entries(batch);
    }

private:
    void read(Batch& batch, int length)
    {
        const View bytes = list_.bytes(length);
        if (length > largestGuess_)
            pageable_.create(bytes.size(), CV_8UC1);
        host_ = length > largestGuess_ ? pageable_ : pinned_;
        read_ = length;
        batch.download(bytes, host_);
        batch.expect(header());
    }

    int largestGuess_;
    Mat pinned_;
    Mat pageable_;
    Mat host_; ///< Whichever of the two above the last read used.
    List<Entry> list_;
    int read_ = 0;
};

/// After a wait: if a list overflowed and has fewer than `enough` entries, builds it once more with
/// the capacity that it needed. `enqueue(capacity, guess)` must queue the stages and their
/// Download.
template <typename Enqueue>
void retryIfShort(Batch& batch, const shared::ListHeader& header, int capacity,
                  const Enqueue& enqueue, int enough = INT_MAX)
{
    if (const int needed = header.needed; needed > capacity && header.count < enough) {
        enqueue(needed, needed);
        batch.wait();
    }
}

/// Builds a list, waits for it, and calls retryIfShort. `enqueue` returns its Download's header.
template <typename Enqueue>
void waitWithRetry(Batch& batch, int capacity, int guess, const Enqueue& enqueue,
                   int enough = INT_MAX)
{
    const shared::ListHeader* const header = enqueue(capacity, guess);
    batch.wait();
    retryIfShort(batch, *header, capacity, enqueue, enough);
}

} // namespace cv::oclfeat::device
