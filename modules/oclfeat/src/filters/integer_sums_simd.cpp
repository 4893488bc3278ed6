// SPDX-License-Identifier: Apache-2.0
// Filters of bytes with whole weights, two taps at a time. A dense kernel is summed in shorts. A
// separable term is summed down in shorts, and then across in ints.
#include "cpu/native/wide_sums.hpp"
#include "filters/filter_cpu.hpp"
#include "filters/store_row.hpp"
#include "filters/window_rows.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

/// Taps on bytes if Weight is schar, and on shorts if it is short.
template <typename Weight>
class PairedTaps {
public:
    using Sums = cpu::WideSums<Weight>;
    using Value = typename Sums::Value;

    explicit PairedTaps(size_t taps) { pairs_.reserve((taps + 1) / 2); }

    /// Adds weight * (rows[row][offset] + bias).
    void add(int row, size_t offset, double weight, int bias = 0)
    {
        constexpr int most = sizeof(Weight) == 1 ? 64 : SHRT_MAX;
        start += static_cast<int>(weight) * (bias - Sums::VALUE_OFFSET);
        for (int rest = static_cast<int>(weight); rest != 0;) {
            const int part = std::clamp(rest, -most, most);
            rest -= part;
            // The second of a pair has no weight until the next tap comes.
            if (!isPairOpen_)
                pairs_.push_back({{offset, row}, {}, {}});
            Pair& pair = pairs_.back();
            pair.second = {offset, row};
            for (size_t i = isPairOpen_ ? 1 : 0; i < pair.weights.size(); i += 2)
                pair.weights[i] = static_cast<Weight>(part);
            isPairOpen_ = !isPairOpen_;
        }
    }

    /// Calls use(first, sums) for `count` elements, or a vector's if those are more.
    template <typename Use>
    OCLFEAT_FLATTEN void sum(const Value* const* rows, size_t count, const Use use) const
    {
        constexpr size_t lanes = LANES<Value>;
        const Pair* const begin = pairs_.data();
        const Pair* const end = begin + pairs_.size();
        cpu::forBlocks<lanes, 4>(count, [=, start = start](size_t x, auto vectors) {
            Sums sums[vectors];
            OCLFEAT_UNROLL
            for (int i = 0; i < vectors.value; ++i)
                sums[i].fill(start);
            for (const Pair* pair = begin; pair != end; ++pair) {
                const Value* const first = rows[pair->first.row] + pair->first.offset + x;
                const Value* const second = rows[pair->second.row] + pair->second.offset + x;
                OCLFEAT_UNROLL
                for (int i = 0; i < vectors.value; ++i)
                    sums[i].add(first + i * lanes, second + i * lanes, pair->weights);
            }
            OCLFEAT_UNROLL
            for (int i = 0; i < vectors.value; ++i)
                use(x + i * lanes, sums[i]);
        });
    }

    template <typename Wide>
    void sumInto(const Value* const* rows, size_t count, Wide* out) const
    {
        sum(rows, count, [out](size_t x, const Sums& sums) { sums.store(out + x); });
    }

    int start = 0; ///< What each sum begins with.

private:
    struct Place {
        size_t offset;
        int row;
    };
    struct Pair {
        Place first;
        Place second;
        typename Sums::Weights weights;
    };

    std::vector<Pair> pairs_;
    bool isPairOpen_ = false;
};

/// One thread's state for a band of rows.
class IntegerBand {
public:
    IntegerBand(const LinearFilter& filter, Mat& result)
        : filter_(filter), result_(result), channels_(result.channels()),
          shorts_(std::max(static_cast<int>(filter.terms.size()), 1),
                  (result.cols + filter.size.width) * channels_),
          ints_(filter.terms.empty() ? 0 : 1, result.cols * channels_),
          across_(filter.terms.size() * filter.size.width)
    {
        const auto [width, height] = filter.size;
        if (filter.terms.empty()) {
            PairedTaps<schar>& taps = down_.emplace_back(filter.dense.size());
            for (int i = 0; i < width * height; ++i)
                taps.add(i / width, i % width * channels_, filter.dense[i]);
        }
        for (const SeparableTerm& term : filter.terms) {
            const int line = static_cast<int>(lines_.size());
            lines_.push_back(shorts_[line]);
            PairedTaps<schar>& taps = down_.emplace_back(height);
            int bias = -SHRT_MIN; // Taken off, so that the least sum is the least short.
            for (int y = 0; y < height; ++y) {
                taps.add(y, 0, term.down[y]);
                bias += UCHAR_MAX * std::min(static_cast<int>(term.down[y]), 0);
            }
            taps.start -= bias;
            for (int x = 0; x < width; ++x)
                across_.add(line, x * channels_, term.across[x], bias);
        }
    }

    void sum(const uchar* const* rows, int y)
    {
        const size_t count = result_.cols * channels_;
        // Such results are written straight from the sums.
        const int depth = count >= LANES<uchar> ? result_.depth() : -1;
        const bool isPlain = isPlainSum(filter_);
        uchar* const bytes = result_.ptr(y);
        auto* const shorts = result_.ptr<short>(y);
        if (filter_.terms.empty()) {
            if (depth == CV_8U && isPlain) {
                down_[0].sum(rows, count, [bytes](size_t x, const auto& sums) {
                    v_store(bytes + x, sums.template narrowed<0>());
                });
            } else if (depth == CV_16S && isPlain) {
                down_[0].sumInto(rows, count, shorts);
            } else {
                down_[0].sumInto(rows, count, shorts_[0]);
                storeRow(shorts_[0], filter_, result_, y);
            }
            return;
        }
        for (size_t term = 0; term < down_.size(); ++term)
            down_[term].sumInto(rows, count + (filter_.size.width - 1) * channels_, lines_[term]);
        if (depth == CV_8U && filter_.floors) {
            // The blur's scale is 2^-16. The last bit of the shift is left to round with.
            across_.sum(lines_.data(), count, [bytes](size_t x, const auto& sums) {
                v_rshr_pack_u_store<1>(bytes + x, sums.template narrowed<15>());
            });
        } else if (depth == CV_8U && isPlain) {
            across_.sum(lines_.data(), count, [bytes](size_t x, const auto& sums) {
                v_pack_u_store(bytes + x, sums.template narrowed<0>());
            });
        } else if (depth == CV_16S && isPlain) {
            across_.sum(lines_.data(), count, [shorts](size_t x, const auto& sums) {
                v_store(shorts + x, sums.template narrowed<0>());
            });
        } else {
            across_.sumInto(lines_.data(), count, ints_[0]);
            storeRow(ints_[0], filter_, result_, y);
        }
    }

private:
    const LinearFilter& filter_;
    Mat& result_;
    size_t channels_;
    cpu::RowRing<short> shorts_;
    std::vector<short*> lines_; ///< Of shorts_: the sums down each term.
    cpu::RowRing<int> ints_;
    std::vector<PairedTaps<schar>> down_; ///< Each term's column, or the whole dense kernel.
    PairedTaps<short> across_;
};

void sumIntegerBand(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                    Range band)
{
    IntegerBand sums(filter, result);
    slideOverCopies<uchar>(
        source, filter, result.cols, band, 1, 0,
        [](const cpu::RowReader& reader, int y, uchar* to) { reader.readAs<uchar>(y, to); },
        [&](const uchar* const* rows, int y) { sums.sum(rows, y); });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumIntegerBand, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
bool suitsIntegers(const LinearFilter& filter)
{
    const auto fitsShorts = [](const SeparableTerm& term) {
        return gainOf(term.down) * UCHAR_MAX <= USHRT_MAX;
    };
    return gainOf(filter.dense) * UCHAR_MAX <= SHRT_MAX && wholeGain(filter) <= 1 << 16 &&
           std::all_of(filter.terms.begin(), filter.terms.end(), fitsShorts);
}

void sumInIntegers(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    cpu::Bands(result.size(), filter.size.height).run([&](int, Range band) {
        OCLFEAT_SIMD_CALL_WITHIN(int64{result.cols} * result.channels(), sumIntegerBand, source,
                                 filter, result, band);
    });
}
#endif

} // namespace cv::oclfeat::filters
