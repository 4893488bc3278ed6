// SPDX-License-Identifier: Apache-2.0
#include "matching/shortlist.hpp"

#include <utility>

namespace cv::oclfeat::matching {

/// A long list is first dealt into as many buckets as it has entries, each for an equal range of
/// distances. Sorting those takes far fewer comparisons, whose outcomes no processor can predict.
void Shortlist::sortAndCut()
{
    int64* const entries = entries_.data();
    if (size_ <= FEW) {
        std::sort(entries, entries + size_);
    } else {
        int64 least = entries[0];
        int64 greatest = least;
        AutoBuffer<int64> copy(size_);
        for (int i = 0; i < size_; ++i) {
            copy[i] = entries[i];
            least = std::min(least, entries[i]);
            greatest = std::max(greatest, entries[i]);
        }
        const double low = distanceOf(least);
        const double scale = (size_ - 1) / (distanceOf(greatest) - low + FLT_MIN);
        const auto bucketOf = [&](int64 entry) {
            return static_cast<int>((distanceOf(entry) - low) * scale);
        };
        AutoBuffer<int> places(size_);
        std::fill_n(places.data(), size_, 0);
        for (int i = 0; i < size_; ++i)
            ++places[bucketOf(copy[i])];
        for (int bucket = 0, place = 0; bucket < size_; ++bucket)
            place += std::exchange(places[bucket], place);
        for (int i = 0; i < size_; ++i)
            entries[places[bucketOf(copy[i])]++] = copy[i];
        for (int64* next = entries + 1; next < entries + size_; ++next)
            if (next[0] < next[-1]) {
                const int bucket = bucketOf(*next);
                std::sort(entries + (bucket > 0 ? places[bucket - 1] : 0),
                          entries + places[bucket]);
            }
    }
    if (size_ >= most_) {
        size_ = most_;
        bound_ = distanceOf(entries[size_ - 1]);
    }
}

} // namespace cv::oclfeat::matching
