// SPDX-License-Identifier: Apache-2.0
// Filters in floats or doubles. A separable term is summed across, and then down. Loads limit
// these sums, so where it can, one load serves several of them.
#include "cpu/native.hpp"
#include "filters/filter_cpu.hpp"
#include "filters/store_row.hpp"
#include "filters/window_rows.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

// Each of the sums below makes `count` elements, or a vector's if those are more.

/// The weights of a window other than 0, which would spread a NaN.
template <typename Work>
class SparseTaps {
public:
    void reserve(size_t count) { taps_.reserve(count); }

    void add(int row, size_t offset, double weight)
    {
        if (static_cast<Work>(weight) != 0)
            taps_.push_back({offset, row, static_cast<Work>(weight)});
    }

    OCLFEAT_FLATTEN void sum(const Work* const* rows, size_t count, Work* out) const
    {
        if constexpr (std::is_same_v<Work, double> && !CV_SIMD_64F) {
            std::fill_n(out, count, 0);
            for (const Tap& tap : taps_)
                for (size_t x = 0; x < count; ++x)
                    out[x] += tap.weight * rows[tap.row][tap.offset + x];
        } else {
            const Tap* const begin = taps_.data();
            const Tap* const end = begin + taps_.size();
            cpu::forBlocks<LANES<Work>, 8>(count, [=](size_t first, auto vectors) {
                decltype(vx_load(out)) sums[vectors];
                OCLFEAT_UNROLL
                for (int i = 0; i < vectors.value; ++i)
                    sums[i] = broadcast(Work{});
                for (const Tap* tap = begin; tap != end; ++tap) {
                    const auto weight = broadcast(tap->weight);
                    const Work* const values = rows[tap->row] + tap->offset + first;
                    OCLFEAT_UNROLL
                    for (int i = 0; i < vectors.value; ++i)
                        sums[i] = v_fma(weight, vx_load(values + i * LANES<Work>), sums[i]);
                }
                OCLFEAT_UNROLL
                for (int i = 0; i < vectors.value; ++i)
                    v_store(out + first + i * LANES<Work>, sums[i]);
            });
        }
    }

private:
    struct Tap {
        size_t offset;
        int row;
        Work weight;
    };

    std::vector<Tap> taps_;
};

constexpr int STACK = 3;

/// Sums three windows, each a row below the last, for a kernel of at least two rows. Its columns
/// lie so many elements `apart`.
OCLFEAT_FLATTEN inline void sumStacked(const float* const* rows, const float* weights,
                                       ptrdiff_t width, ptrdiff_t height, ptrdiff_t apart,
                                       size_t count, std::array<float*, STACK> out)
{
    cpu::forBlocks<LANES<float>, 4>(count, [=](size_t first, auto vectors) {
        v_float32 sums[STACK * vectors];
        OCLFEAT_UNROLL
        for (int i = 0; i < STACK * vectors.value; ++i)
            sums[i] = vx_setzero_f32();
        for (size_t i = 0; i < STACK * (vectors * LANES<float> / 16); ++i)
            cpu::prefetch(out[i % STACK] + first + (8 + i / STACK) * 16);
        // The windows from `from` up to `to` hold row y.
        const auto addRow = [&](ptrdiff_t y, auto from, auto to) {
            const float* values = rows[y] + first;
            for (ptrdiff_t x = 0; x < width; ++x, values += apart) {
                OCLFEAT_UNROLL
                for (int i = 0; i < vectors.value; ++i) {
                    const v_float32 loaded = cpu::loadOnce(values + i * LANES<float>);
                    OCLFEAT_UNROLL
                    for (int window = from.value; window < to.value; ++window) {
                        v_float32& sum = sums[window * vectors + i];
                        sum = v_fma(broadcast(weights[(y - window) * width + x]), loaded, sum);
                    }
                }
            }
        };
        using cpu::Int;
        addRow(0, Int<0>(), Int<1>());
        addRow(1, Int<0>(), Int<2>());
        for (int y = 2; y < height; ++y)
            addRow(y, Int<0>(), Int<3>());
        addRow(height, Int<1>(), Int<3>());
        addRow(height + 1, Int<2>(), Int<3>());
        OCLFEAT_UNROLL
        for (int i = 0; i < STACK * vectors.value; ++i)
            v_store(out[i / vectors] + first + i % vectors * LANES<float>, sums[i]);
    });
}

/// Sums across two symmetric terms at once. `weights` has the pair of each tap up to the middle
/// one, which is halved.
OCLFEAT_FLATTEN inline void sumFolded(const float* line, const float* weights, ptrdiff_t width,
                                      ptrdiff_t apart, size_t count, std::array<float*, 2> out)
{
    cpu::forBlocks<LANES<float>, 6>(count, [=](size_t first, auto vectors) {
        v_float32 sums[2 * vectors];
        OCLFEAT_UNROLL
        for (int i = 0; i < 2 * vectors.value; ++i)
            sums[i] = vx_setzero_f32();
        for (ptrdiff_t left = 0, right = width - 1; left <= right; ++left, --right) {
            OCLFEAT_UNROLL
            for (int i = 0; i < vectors.value; ++i) {
                const float* const values = line + first + i * LANES<float>;
                const v_float32 both =
                    v_add(vx_load(values + left * apart), vx_load(values + right * apart));
                sums[2 * i] = v_fma(broadcast(weights[2 * left]), both, sums[2 * i]);
                sums[2 * i + 1] = v_fma(broadcast(weights[2 * left + 1]), both, sums[2 * i + 1]);
            }
        }
        OCLFEAT_UNROLL
        for (int i = 0; i < 2 * vectors.value; ++i)
            v_store(out[i % 2] + first + i / 2 * LANES<float>, sums[i]);
    });
}

/// One thread's state for a band of rows. With separable terms, a row of the window holds the sums
/// across each term side by side, so the terms' columns act on it like those of a dense kernel.
template <typename Work>
class FloatBand {
public:
    FloatBand(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
        : source_(source), filter_(filter), result_(result), channels_(result.channels()),
          length_(result.cols * channels_), terms_(static_cast<int>(filter.terms.size())),
          size_(terms_ > 0 ? terms_ : filter.size.width, filter.size.height),
          apart_(terms_ > 0 ? alignSize(length_, MAX_LANES<Work>) : channels_),
          scratch_(STACK + 1, length_ + filter.size.width * channels_)
    {
        listWeightsAcross();
        weights_.reserve(size_.area());
        for (int y = 0; y < size_.height; ++y)
            for (int x = 0; x < size_.width; ++x)
                weights_.push_back(static_cast<Work>(
                    terms_ > 0 ? filter.terms[x].down[y] : filter.dense[y * size_.width + x]));
        // Stacked sums take about half as long a tap, but skip no zeros, as a NaN needs.
        const auto zeros = std::count(weights_.begin(), weights_.end(), 0);
        stacks_ = IN_FLOATS && size_.height > 1 && zeros <= (mayHaveNaNs() ? 0 : size_.area() / 3);
        for (int i = 0; i < size_.area() && !stacks_; ++i)
            sparse_.add(i / size_.width, i % size_.width * apart_, weights_[i]);
    }

    void run(Range band)
    {
        const int step = stacks_ ? STACK : 1;
        const bool isDirect = result_.depth() == traits::Depth<Work>::value &&
                              isPlainSum(filter_) && length_ >= LANES<Work>;
        const auto read = [this](const cpu::RowReader& reader, int y, Work* to) {
            reader.read(y, terms_ > 0 ? scratch_[STACK] : to);
            if (terms_ > 0)
                sumAcross(scratch_[STACK], to);
        };
        const auto sum = [&](const Work* const* rows, int y) {
            const int made = std::min(step, band.end - y);
            std::array<Work*, STACK> sums{};
            for (int i = 0; i < step; ++i)
                sums[i] = isDirect && i < made ? result_.ptr<Work>(y + i) : scratch_[i];
            if (!stacks_)
                sparse_.sum(rows, length_, sums[0]);
            else if constexpr (IN_FLOATS)
                sumStacked(rows, weights_.data(), size_.width, size_.height, apart_, length_, sums);
            for (int i = 0; i < made && !isDirect; ++i)
                storeRow(sums[i], filter_, result_, y + i);
        };
        slideOverCopies<Work>(source_, filter_, result_.cols, band, step, terms_ * apart_, read,
                              sum);
    }

private:
    static constexpr bool IN_FLOATS = std::is_same_v<Work, float>;

    bool mayHaveNaNs() const { return source_.whole.depth() >= CV_32F; }

    void listWeightsAcross()
    {
        const int width = filter_.size.width;
        if (IN_FLOATS && terms_ == 2 && filter_.mirrored && !mayHaveNaNs()) {
            for (int x = 0; 2 * x < width; ++x)
                for (const SeparableTerm& term : filter_.terms)
                    folded_.push_back(
                        static_cast<float>(term.across[x] / (2 * x + 1 == width ? 2 : 1)));
            return;
        }
        for (const SeparableTerm& term : filter_.terms) {
            SparseTaps<Work>& taps = across_.emplace_back();
            taps.reserve(width);
            for (int x = 0; x < width; ++x)
                taps.add(0, x * channels_, term.across[x]);
        }
    }

    void sumAcross(const Work* line, Work* to) const
    {
        if constexpr (IN_FLOATS)
            if (!folded_.empty())
                sumFolded(line, folded_.data(), filter_.size.width, channels_, length_,
                          {to, to + apart_});
        for (size_t term = 0; term < across_.size(); ++term)
            across_[term].sum(&line, length_, to + term * apart_);
    }

    const cpu::HostSource& source_;
    const LinearFilter& filter_;
    Mat& result_;
    size_t channels_;
    size_t length_;
    int terms_;
    Size size_; ///< Of the kernel that is applied to the window.
    size_t apart_;
    cpu::RowRing<Work> scratch_; ///< The sums of a step, and a row of input.
    // Each pass takes one of two forms.
    std::vector<float> folded_;
    std::vector<SparseTaps<Work>> across_;
    bool stacks_ = false;
    std::vector<Work> weights_;
    SparseTaps<Work> sparse_;
};

void sumFloatBand(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                  bool needsDoubles, Range band)
{
    if (needsDoubles)
        FloatBand<double>(source, filter, result).run(band);
    else
        FloatBand<float>(source, filter, result).run(band);
}

void storeTile(const Mat& sums, const LinearFilter& filter, Mat tile)
{
    cpu::withDepth<float, double>(sums.depth(), [&](auto sum) {
        for (int y = 0; y < tile.rows; ++y)
            storeRow(sums.ptr<decltype(sum)>(y), filter, tile, y);
    });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumFloatBand, AVX512);
OCLFEAT_SIMD_EXPORT(storeTile, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void sumInFloats(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                 bool needsDoubles)
{
    cpu::Bands(result.size(), filter.size.height).run([&](int, Range band) {
        OCLFEAT_SIMD_CALL(sumFloatBand, source, filter, result, needsDoubles, band);
    });
}

void storeSums(const Mat& sums, const LinearFilter& filter, const Mat& tile)
{
    OCLFEAT_SIMD_CALL(storeTile, sums, filter, tile);
}
#endif

} // namespace cv::oclfeat::filters
