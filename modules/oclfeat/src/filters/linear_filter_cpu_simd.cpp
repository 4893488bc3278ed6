// SPDX-License-Identifier: Apache-2.0
// Linear filters on the CPU, row by row through a ring of converted input rows.
#include "cpu/rows.hpp"
#include "filters/fourier_cpu.hpp"
#include "filters/linear_filter.hpp"

#include <cstring>
#include <limits>
#include <optional>
#include <tuple>

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

using cpu::HostSource;
using cpu::RowRing;
using cpu::Tap;

/// Past this many terms a sum of floats can drift by more than 1e-5.
constexpr size_t MAX_FLOAT_TAPS = 400;

template <typename Dst, typename Work>
Dst roundAndSaturate(Work value)
{
    if constexpr (std::is_floating_point_v<Dst>) {
        return static_cast<Dst>(value);
    } else {
        // Unlike cvRound this vectorises, and it saturates beyond the range of int too.
        constexpr Work lowest = std::numeric_limits<Dst>::min();
        constexpr Work highest = std::numeric_limits<Dst>::max();
        constexpr Work rounder = Work{1.5} / std::numeric_limits<Work>::epsilon();
        const Work shifted = value + rounder;
        const Work above = shifted > lowest + rounder ? shifted : lowest + rounder;
        const Work within = above < highest + rounder ? above : highest + rounder;
        std::conditional_t<sizeof(Work) == 4, uint32_t, uint64_t> bits = 0;
        std::memcpy(&bits, &within, sizeof bits);
        return static_cast<Dst>(bits);
    }
}

template <typename Work>
void storeRow(Work* sums, const LinearFilter& filter, Mat& result, int y)
{
    const size_t length = static_cast<size_t>(result.cols) * result.channels();
    if (filter.absolute)
        for (size_t i = 0; i < length; ++i)
            sums[i] = std::abs(sums[i]);
    cpu::withFilterDepth(result.depth(), [&](auto depth) {
        using Dst = decltype(depth);
        // Copies, which no store of a byte can alias.
        const auto [in, count, out] = std::tuple(sums, length, result.ptr<Dst>(y));
        const auto scale = static_cast<Work>(filter.scale);
        const auto delta = static_cast<Work>(filter.delta);
        if (filter.floors) // Only a blur does, whose results are in range.
            for (size_t i = 0; i < count; ++i)
                out[i] = static_cast<Dst>(in[i] * scale + delta);
        else
            for (size_t i = 0; i < count; ++i)
                out[i] = roundAndSaturate<Dst>(in[i] * scale + delta);
    });
}

template <int Channels, typename Work>
void mixToGrey(const Work* colour, int count, Work* grey)
{
    for (ptrdiff_t i = 0; i < count; ++i)
        grey[i] = static_cast<Work>(0.114) * colour[i * Channels] +
                  static_cast<Work>(0.587) * colour[i * Channels + 1] +
                  static_cast<Work>(0.299) * colour[i * Channels + 2];
}

bool isPlainSum(const LinearFilter& filter)
{
    return filter.scale == 1 && filter.delta == 0 && !filter.absolute;
}

/// One thread's state for a band of rows. With an integer `Work`, the sums are the result.
template <typename Work>
class BandFilter {
public:
    BandFilter(const HostSource& source, const LinearFilter& filter, Mat& result)
        : source_(source), filter_(filter), result_(result), channels_(result.channels()),
          lineCols_(result.cols + filter.size.width - 1), length_(result.cols * channels_),
          reader_(source, -filter.anchor.x, lineCols_),
          terms_(static_cast<int>(filter.terms.size())),
          lines_(terms_ == 0 ? filter.size.height : 1, lineCols_ * channels_),
          colour_(1, filter.toGrey ? size_t{4} * lineCols_ : 0), sums_(1, length_),
          across_(terms_ * filter.size.height, length_), acrossTaps_(terms_)
    {
        for (int term = 0; term < terms_; ++term)
            addTapsAcross(lines_[0], filter.terms[term].across.data(), acrossTaps_[term]);
    }

    void run(Range rows)
    {
        for (int i = rows.start; i < rows.start + filter_.size.height - 1; ++i)
            takeRow(i);
        listTaps(rows.start);
        for (int y = rows.start; y < rows.end; ++y) {
            takeRow(y + filter_.size.height - 1);
            sumRow(y);
            (terms_ == 0 ? lines_ : across_).advance(taps_, std::max(terms_, 1));
        }
    }

private:
    using Taps = std::vector<Tap<Work>>;

    /// Input row i is the first of output row i's window.
    void takeRow(int i)
    {
        const int sourceChannels = source_.whole.channels();
        const bool mixes = filter_.toGrey && sourceChannels > 1;
        reader_.read(i - filter_.anchor.y, mixes ? colour_[0] : lines_[i]);
        if (mixes)
            (sourceChannels == 3 ? mixToGrey<3, Work> : mixToGrey<4, Work>)(colour_[0], lineCols_,
                                                                            lines_[i]);
        for (int term = 0; term < terms_; ++term)
            weightedSum(acrossTaps_[term], length_, across_[i * terms_ + term]);
    }

    void listTaps(int y)
    {
        taps_.reserve(filter_.dense.size());
        for (int tap = 0; tap < filter_.size.height; ++tap) {
            if (terms_ == 0)
                addTapsAcross(lines_[y + tap],
                              &filter_.dense[static_cast<size_t>(tap) * filter_.size.width], taps_);
            for (int term = 0; term < terms_; ++term)
                addTap(across_[(y + tap) * terms_ + term], filter_.terms[term].down[tap], taps_);
        }
    }

    void sumRow(int y)
    {
        if constexpr (std::is_floating_point_v<Work>) {
            if (result_.depth() != traits::Depth<Work>::value || !isPlainSum(filter_)) {
                weightedSum(taps_, length_, sums_[0]);
                storeRow(sums_[0], filter_, result_, y);
                return;
            }
        }
        // The sums are the result, so they are written in place. The last vector overlaps.
        constexpr size_t lanes = LANES<Work>;
        if (length_ < lanes) {
            weightedSum(taps_, length_, sums_[0]);
            std::copy_n(sums_[0], length_, result_.ptr<Work>(y));
            return;
        }
        weightedSum(taps_, length_ - length_ % lanes, result_.ptr<Work>(y));
        if (length_ % lanes != 0)
            weightedSum(taps_, lanes, result_.ptr<Work>(y) + length_ - lanes, length_ - lanes);
    }

    void addTapsAcross(const Work* line, const double* weights, Taps& taps) const
    {
        for (int tap = 0; tap < filter_.size.width; ++tap)
            addTap(line + tap * channels_, weights[tap], taps);
    }

    static void addTap(const Work* values, double weight, Taps& taps)
    {
        if (static_cast<Work>(weight) != 0)
            taps.push_back({values, static_cast<Work>(weight)});
    }

    const HostSource& source_;
    const LinearFilter& filter_;
    Mat& result_;
    size_t channels_;
    int lineCols_;
    size_t length_;
    cpu::RowReader reader_;
    int terms_;
    RowRing<Work> lines_;
    RowRing<Work> colour_;
    RowRing<Work> sums_;
    RowRing<Work> across_; ///< Each input row's sums, once for each term.
    std::vector<Taps> acrossTaps_;
    Taps taps_; ///< Of the next output row.
};

size_t tapsOf(const LinearFilter& filter)
{
    return filter.dense.size() - std::count(filter.dense.begin(), filter.dense.end(), 0.0) +
           filter.terms.size() * (filter.size.width + filter.size.height);
}

/// Both images have usual depths.
void correlate(const HostSource& source, const LinearFilter& given, Mat& result)
{
    const bool exceedsImage = given.size.width > 2 * source.whole.cols + 1 ||
                              given.size.height > 2 * source.whole.rows + 1;
    std::optional<LinearFilter> folded;
    const LinearFilter& filter =
        exceedsImage ? folded.emplace(foldedInto(source.whole.size(), given)) : given;
    const bool isLong = tapsOf(given) > MAX_FLOAT_TAPS;
    const bool needsDoubles = source.whole.depth() == CV_64F || result.depth() == CV_64F ||
                              isLong || wholeSumBits(given, source.whole.depth()) > 0;
    if (const size_t taps = tapsOf(filter); !filter.dense.empty() && taps >= Fourier::FEWEST_TAPS) {
        const Fourier fourier(source, filter, result.size());
        if (fourier.tapsOfEqualCost() < static_cast<double>(needsDoubles ? 2 * taps : taps)) {
            fourier.run([&](Rect tile, Mat& sums) {
                Mat part = result(tile);
                cpu::withDepth<float, double>(sums.depth(), [&](auto sum) {
                    for (int y = 0; y < tile.height; ++y)
                        storeRow(sums.ptr<decltype(sum)>(y), filter, part, y);
                });
            });
            return;
        }
    }
    const bool fitsShorts = source.whole.depth() == CV_8U && result.depth() == CV_16S &&
                            isPlainSum(filter) && wholeGain(filter) * UCHAR_MAX <= SHRT_MAX;
    cpu::Bands(result.size(), filter.size.height).run([&](int, Range rows) {
        if (fitsShorts)
            BandFilter<short>(source, filter, result).run(rows);
        else if (needsDoubles)
            BandFilter<double>(source, filter, result).run(rows);
        else
            BandFilter<float>(source, filter, result).run(rows);
    });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(correlate, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void filterOnCpu(const Input& source, OutputArray dst, const LinearFilter& filter)
{
    HostSource src(source.host(), filter.border);
    // Any other depth goes through doubles.
    if (!isUsualDepth(source.depth())) {
        src.crop(source.size(), std::max(filter.size.width, filter.size.height));
        src.whole.convertTo(src.whole, CV_64F);
    }
    cpu::HostOutput output(dst, source.size(), filter.resultType(source.channels()), {&src.whole});
    if (isUsualDepth(filter.depth)) {
        OCLFEAT_SIMD_CALL(correlate, src, filter, output.mat());
    } else {
        Mat sums(source.size(), CV_64FC(source.channels()));
        OCLFEAT_SIMD_CALL(correlate, src, filter, sums);
        if (filter.depth <= CV_32S) // convertTo saturates only what fits an int.
            for (double& sum : Mat_<double>(sums.reshape(1)))
                sum = std::clamp<double>(sum, INT_MIN, INT_MAX);
        sums.convertTo(output.mat(), filter.depth);
    }
    output.commit();
}
#endif

} // namespace cv::oclfeat::filters
