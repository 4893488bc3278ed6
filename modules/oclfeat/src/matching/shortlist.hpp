// SPDX-License-Identifier: Apache-2.0
// A query's nearest rows so far, in a search on the CPU.
#pragma once

#include "matching/matching.hpp"

#include <algorithm>

namespace cv::oclfeat::matching {

/// Floats that are not negative have the order of their bits, and neighbouring ones differ by 1.
inline int bitsOf(float value)
{
    Cv32suf both;
    both.f = value;
    return both.i;
}

inline float floatOf(int bits)
{
    Cv32suf both;
    both.i = bits;
    return both.f;
}

/// Rows must be offered in order, so that one that only ties is worse.
class Shortlist {
public:
    Shortlist(int most, float bound) : most_(most), bound_(bound), entries_(4) {}

    int most() const { return most_; }
    int size() const { return size_; }
    /// Only a row that is nearer than this is taken.
    float bound() const { return bound_; }

    void offer(float distance, int row)
    {
        if (!(distance < bound_))
            return;
        const int64 entry = int64{bitsOf(distance)} << 32 | row;
        if (most_ <= FEW) {
            insertInOrder(entry);
        } else {
            append(entry);
            if (size_ / 2 == most_)
                sortAndCut();
        }
    }

    /// Ends the search. Only then is the list in order, and no longer than `most`.
    void finish()
    {
        if (most_ > FEW && size_ > 1)
            sortAndCut();
    }

    Neighbour operator[](int i) const
    {
        return {distanceOf(entries_[i]), static_cast<int>(entries_[i] & INT_MAX)};
    }

private:
    static constexpr int FEW = 16;

    static float distanceOf(int64 entry) { return floatOf(static_cast<int>(entry >> 32)); }

    void append(int64 entry)
    {
        if (static_cast<size_t>(size_) == entries_.size())
            entries_.resize(4 * entries_.size());
        entries_[size_++] = entry;
    }

    /// No branch depends on a distance.
    void insertInOrder(int64 entry)
    {
        if (size_ < most_)
            append(INT64_MAX);
        int64* const entries = entries_.data();
        int64 before = 0;
        for (int i = 0; i < size_; ++i) {
            const int64 pushed = std::max(before, entry);
            before = entries[i];
            entries[i] = std::min(before, pushed);
        }
        if (size_ == most_)
            bound_ = distanceOf(entries[size_ - 1]);
    }

    void sortAndCut();

    int most_;
    int size_ = 0;
    float bound_;
    AutoBuffer<int64, 4> entries_; ///< Each is a distance's bits above a row.
};

} // namespace cv::oclfeat::matching
