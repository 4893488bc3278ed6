// SPDX-License-Identifier: Apache-2.0
// Tables that the host works out once and kernels read.
#pragma once

#include "device/buffer.hpp"

#include <cstring>
#include <vector>

namespace cv::oclfeat::device {

/// Builds one buffer of ints: a Head for each level, then the tables that the Heads point to.
template <typename Head>
class Tables {
public:
    explicit Tables(size_t levels) : ints_(levels * sizeof(Head) / sizeof(int)) {}

    /// Appends a table and returns its offset in the buffer, in ints.
    template <typename Item>
    int append(const std::vector<Item>& items)
    {
        const int place = addressable(ints_.size());
        const size_t bytes = items.size() * sizeof(Item);
        ints_.resize(place + bytes / sizeof(int));
        std::memcpy(&ints_[place], items.data(), bytes);
        return place;
    }

    Buffer upload(const std::vector<Head>& heads)
    {
        std::memcpy(ints_.data(), heads.data(), heads.size() * sizeof(Head));
        return Buffer::holding(ints_);
    }

private:
    std::vector<int> ints_;
};

} // namespace cv::oclfeat::device
