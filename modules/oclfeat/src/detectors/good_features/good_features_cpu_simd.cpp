// SPDX-License-Identifier: Apache-2.0
// goodFeaturesToTrack on the CPU. The response is searched as its rows appear, and is not kept.
#include "cpu/simd.hpp"
#include "detectors/good_features/good_features.hpp"
#include "lists/spacing.hpp"
#include "shared/corner.h"

#include <numeric>

namespace cv::oclfeat::detectors {

/// What a band of rows holds.
struct BandPeaks {
    float best = 0; ///< The highest response inside the mask. A NaN is passed over.
    /// In raster order, the peakKey of each maximum that may pass the threshold.
    std::vector<shared::Bits64> keys;
};

OCLFEAT_SIMD_BEGIN

/// Searches the rows of a response in turn. The best response so far gives a threshold that the
/// final one can only exceed, and that most pixels fail.
class PeakSearch {
public:
    static constexpr int SPAN = 16; ///< Pixels that are tested together.

    PeakSearch(int cols, float quality, BandPeaks& found)
        : cols_(cols), quality_(quality), found_(found), spans_(divUp(cols, SPAN) + 1),
          allowed_(alignSize(cols, SPAN))
    {
        std::fill_n(allowed_.begin(), cols, 1);
    }

    /// Each row can be read from a pixel before its start to a span after its end. Without a mask,
    /// `mask` is null. In the image's first and last row, `above` is null: they have no peaks.
    void searchRow(const float* above, const float* row, const float* below, const uchar* mask,
                   unsigned firstPixel)
    {
        if (mask)
            std::copy_n(mask, cols_, allowed_.begin());
        const int strong = listStrongSpans(row);
        const int marked = markPeaks(above ? above : row, row, above ? below : row, strong);
        for (int i = 0; above && i < marked; ++i) {
            for (unsigned bits = spans_[i].peaks; bits != 0; bits &= bits - 1) {
                const int x = spans_[i].x + static_cast<int>(trailingZeros32(bits));
                Cv32suf response;
                response.f = row[x];
                if (x > 0 && x < cols_ - 1)
                    found_.keys.push_back(shared::peakKey(response.u, firstPixel + x));
            }
        }
    }

private:
    struct Span {
        int x;
        unsigned peaks; ///< A bit for each pixel.
    };

    v_float32 threshold() const { return vx_setall_f32(found_.best * quality_); }

    /// This and the next fill their list without a branch, which could not be predicted.
    int listStrongSpans(const float* row)
    {
        const v_float32 least = threshold();
        Span* const first = spans_.data();
        Span* next = first;
        for (int x = 0, cols = cols_; x < cols; x += SPAN) {
            v_float32 isStrong = v_gt(vx_load(row + x), least);
            for (int i = LANES<float>; i < SPAN; i += LANES<float>)
                isStrong = v_or(isStrong, v_gt(vx_load(row + x + i), least));
            next->x = x;
            next += v_check_any(isStrong) ? 1 : 0;
        }
        return static_cast<int>(next - first);
    }

    /// Keeps those of the first `count` spans that have a peak, and returns their number.
    int markPeaks(const float* above, const float* row, const float* below, int count)
    {
        const v_float32 least = threshold();
        v_float32 best = vx_setall_f32(found_.best);
        Span* const spans = spans_.data();
        const uchar* const allowed = allowed_.data();
        int marked = 0;
        for (int n = 0; n < count; ++n) {
            const int start = spans[n].x;
            unsigned peaks = 0;
            OCLFEAT_UNROLL
            for (int i = 0; i < SPAN; i += LANES<float>) {
                const ptrdiff_t x = start + i;
                const v_float32 centre = vx_load(row + x);
                const v_int32 isAllowed =
                    v_gt(v_reinterpret_as_s32(vx_load_expand_q(allowed + x)), vx_setzero_s32());
                v_float32 isPeak = v_and(v_gt(centre, least), v_reinterpret_as_f32(isAllowed));
                best = v_max(best, v_and(centre, isPeak));
                // The next float, so that a tie passes.
                const v_float32 justAbove =
                    v_reinterpret_as_f32(v_add(v_reinterpret_as_s32(centre), vx_setall_s32(1)));
                const auto reaches = [&](const float* other) {
                    return v_gt(justAbove, vx_load(other + x));
                };
                const auto reachesThree = [&](const float* line) {
                    return v_and(v_and(reaches(line - 1), reaches(line + 1)), reaches(line));
                };
                isPeak = v_and(v_and(isPeak, v_and(reaches(row - 1), reaches(row + 1))),
                               v_and(reachesThree(above), reachesThree(below)));
                peaks |= static_cast<unsigned>(v_signmask(isPeak)) << i;
            }
            spans[marked] = {start, peaks};
            marked += peaks != 0 ? 1 : 0;
        }
        found_.best = v_reduce_max(best);
        return marked;
    }

    int cols_;
    float quality_;
    BandPeaks& found_;
    std::vector<Span> spans_;
    std::vector<uchar> allowed_; ///< The mask's row, and zeros to the end of the last span.
};

BandPeaks findPeaks(const cpu::HostSource& src, const Mat& mask, const GoodFeatureRule& rule,
                    Range rows)
{
    BandPeaks found;
    constexpr int margin = PeakSearch::SPAN;
    const Size size = src.whole.size();
    const Mat padded(3, static_cast<int>(alignSize(size.width, margin)) + 2 * margin, CV_32F,
                     Scalar());
    Mat ring = padded.colRange(margin, margin + size.width);
    PeakSearch search(size.width, rule.quality, found);
    const auto searchRow = [&](int y) {
        if (y < rows.start || y >= rows.end)
            return;
        const bool isInner = y > 0 && y < size.height - 1;
        search.searchRow(isInner ? ring.ptr<float>((y - 1) % 3) : nullptr, ring.ptr<float>(y % 3),
                         ring.ptr<float>((y + 1) % 3), mask.empty() ? nullptr : mask.ptr(y),
                         y * size.width);
    };
    corners::respondInRows(src, ring, rule.response,
                           Range(rows.start - 1, rows.end + 1) & Range(0, size.height),
                           [&](int y) { searchRow(y - 1); });
    searchRow(size.height - 1);
    return found;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(findPeaks, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
namespace {

/// The peaks that pass the threshold, dealt into buckets of falling response. A bucket is sorted
/// only when its turn comes, since the strongest few are usually enough.
class Ranking {
public:
    Ranking(const std::vector<BandPeaks>& bands, float quality)
    {
        constexpr size_t maxBuckets = 1 << 13; // Their ends stay in the nearest cache.
        Cv32suf best{}, threshold{};
        size_t listed = 0;
        for (const BandPeaks& band : bands) {
            best.f = std::max(best.f, band.best);
            listed += band.keys.size();
        }
        threshold.f = best.f * quality;
        if (listed == 0 || !(threshold.f < best.f))
            return;
        // Positive floats order as their bits do.
        const unsigned range = best.u - threshold.u;
        unsigned shift = 0;
        while (range >> shift > std::min(listed, maxBuckets))
            ++shift;
        const auto forEachPassing = [&, top = best.u](const auto& body) {
            for (auto band = bands.rbegin(); band != bands.rend(); ++band)
                for (auto key = band->keys.rbegin(); key != band->keys.rend(); ++key)
                    if (const unsigned gap = top - static_cast<unsigned>(*key >> 32U); gap < range)
                        body(*key, gap >> shift);
        };
        ends_.resize((range >> shift) + 2);
        forEachPassing([&](shared::Bits64, unsigned bucket) { ++ends_[bucket + 1]; });
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        keys_.resize(ends_.back());
        forEachPassing([&](shared::Bits64 key, unsigned bucket) { keys_[ends_[bucket]++] = key; });
    }

    int count() const { return static_cast<int>(keys_.size()); }

    /// Returns the strongest of those that are left.
    shared::Bits64 next()
    {
        if (taken_ == sorted_) {
            while (ends_[bucket_] == taken_)
                ++bucket_;
            sorted_ = ends_[bucket_];
            // Equal responses were dealt in their order.
            if (!std::is_sorted(keys_.begin() + taken_, keys_.begin() + sorted_, std::greater()))
                std::sort(keys_.begin() + taken_, keys_.begin() + sorted_, std::greater());
        }
        return keys_[taken_++];
    }

private:
    std::vector<shared::Bits64> keys_;
    std::vector<int> ends_; ///< Of each bucket in keys_.
    int bucket_ = 0;
    int sorted_ = 0;
    int taken_ = 0;
};

} // namespace

GoodFeatures goodFeaturesOnCpu(const Mat& image, const Mat& mask, const GoodFeatureRule& rule)
{
    const cpu::HostSource src(image, {BORDER_REFLECT_101, true});
    const cpu::Bands bands(image.size(), rule.response.block.height + 2);
    std::vector<BandPeaks> peaks(bands.count());
    bands.run([&](int band, Range rows) {
        peaks[band] = OCLFEAT_SIMD_CALL(findPeaks, src, mask, rule, rows);
    });

    Ranking ranking(peaks, rule.quality);
    const int wanted = std::min(rule.wanted, ranking.count());
    lists::Spacer spacer(image.size(), rule.minDistance, wanted);
    GoodFeatures found;
    found.points.reserve(wanted);
    found.qualities.reserve(wanted);
    for (int i = 0; i < ranking.count() && static_cast<int>(found.points.size()) < wanted; ++i) {
        const shared::Bits64 key = ranking.next();
        const auto pixel = static_cast<int>(key & UINT_MAX);
        const Point2f point = Point(pixel % image.cols, pixel / image.cols);
        Cv32suf response;
        response.u = static_cast<unsigned>(key >> 32U);
        if (spacer.offer(point)) {
            found.points.push_back(point);
            found.qualities.push_back(response.f);
        }
    }
    return found;
}
#endif

} // namespace cv::oclfeat::detectors
