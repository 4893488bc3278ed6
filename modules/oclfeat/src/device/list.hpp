// SPDX-License-Identifier: Apache-2.0
// A list that kernels fill and the host downloads, usually with one wait.
#pragma once

#include "device/buffer.hpp"

namespace cv::oclfeat::device {

/// Entries of two 32-bit words, after a header of the same size: List in lib/list.cl.
class DeviceList {
public:
    struct Entry {
        unsigned low;
        unsigned high;
    };

    DeviceList() = default;
    explicit DeviceList(int capacity);

    Buffer buffer() const { return device_.buffer(); }
    int capacity() const { return capacity_; }

    /// Queues the download of the header and the first `expected` entries.
    void request(int expected);

    // The rest is valid once the queue has finished.

    /// May exceed the capacity, and then the entries beyond it are missing.
    int count() const { return static_cast<int>(header().low); }
    /// The header's second word, whose meaning is the kernel's.
    int note() const { return static_cast<int>(header().high); }
    /// All entries. Waits again if there are more than were requested.
    const Entry* entries();
    /// Copies all entries to the rows of an image on the device, and waits.
    void copyTo(const View& target) const;

private:
    const Entry& header() const { return *static_cast<const Entry*>(staging_.get()); }

    int capacity_ = 0;
    int requested_ = 0;
    Scratch device_;
    Scratch staging_;
    std::vector<Entry> overflow_;
};

} // namespace cv::oclfeat::device
