// SPDX-License-Identifier: Apache-2.0
// The commonest filters of bytes: Sobel's small derivatives, and the blurs of 3x3 and 5x5 that have
// no sigma. Their weights come from adding and subtracting neighbours, so a few rows at a time go
// from the source to the result in registers.
#include "cpu/native/binomial.hpp"
#include "filters/filter_cpu.hpp"
#include "filters/window_rows.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

inline int plus(int a, int b)
{
    return a + b;
}
inline int minus(int a, int b)
{
    return a - b;
}
inline int times(int a, int factor)
{
    return a * factor;
}
inline v_uint16 times(const v_uint16& a, ushort factor)
{
    return v_mul_wrap(a, vx_setall_u16(factor));
}
inline v_uint16 plus(const v_uint16& a, const v_uint16& b)
{
    return v_add_wrap(a, b);
}
inline v_uint16 minus(const v_uint16& a, const v_uint16& b)
{
    return v_sub_wrap(a, b);
}

/// Applies sobelTaps(Side, Order) to values as they come.
template <int Side, int Order, typename Value>
class Cascade {
public:
    /// Takes value number n. The sum is whole once Side of them have come.
    Value next(Value value, int n)
    {
        OCLFEAT_UNROLL
        for (int i = 0; i < Side - 1; ++i) {
            const Value newest = value;
            if (i < n)
                value = i < Order ? minus(value, before_[i]) : plus(value, before_[i]);
            before_[i] = newest;
        }
        return value;
    }

private:
    Value before_[Side - 1]{};
};

/// Applies the same weights to at(0), at(1) and so on.
template <int Side, int Order, typename At>
auto weighTaps(const At& at)
{
    const auto twice = [](const auto& value) { return plus(value, value); };
    if constexpr (Side == 3 && Order == 0)
        return plus(plus(at(0), at(2)), twice(at(1)));
    else if constexpr (Side == 3 && Order == 1)
        return minus(at(2), at(0));
    else if constexpr (Side == 3)
        return minus(plus(at(0), at(2)), twice(at(1)));
    else if constexpr (Order == 0)
        return plus(plus(plus(at(0), at(4)), times(at(2), 6)), times(plus(at(1), at(3)), 4));
    else
        return plus(minus(at(4), at(0)), twice(minus(at(3), at(1))));
}

/// The same for neighbouring bytes, from every second one on, up to the first derivative.
template <int Side, int Order>
v_uint16 weighNeighbours(const uchar* first)
{
    const auto pairs = [first](int x) { return cpu::sumsOfPairs(first + x); };
    if constexpr (Side == 3)
        return Order == 0 ? plus(pairs(1), pairs(0)) : minus(pairs(1), pairs(0));
    else if constexpr (Order == 0)
        return cpu::binomialsOfFive(first);
    else
        return minus(plus(pairs(3), pairs(2)), plus(pairs(1), pairs(0)));
}

/// Stores the sums of a vector of bytes, shifted down and rounded. They are those of its even and
/// odd lanes if InPairs, and otherwise of its halves.
template <int Shift, bool InPairs, typename Dst>
void storeBinomials(Dst* to, const v_uint16& first, const v_uint16& second)
{
    if constexpr (Shift > 0 && InPairs) {
        const auto raised = [](const v_uint16& sums) {
            return v_shl<8 - Shift>(plus(sums, vx_setall_u16(1 << (Shift - 1))));
        };
        v_store(to, cpu::upperBytes(raised(first), raised(second)));
    } else if constexpr (Shift > 0) {
        v_store(to, v_rshr_pack<Shift>(first, second));
    } else {
        v_int16 low = v_reinterpret_as_s16(first);
        v_int16 high = v_reinterpret_as_s16(second);
        if constexpr (InPairs)
            v_zip(v_reinterpret_as_s16(first), v_reinterpret_as_s16(second), low, high);
        if constexpr (std::is_same_v<Dst, uchar>) {
            v_store(to, v_pack_u(low, high));
        } else {
            v_store(to, low);
            v_store(to + LANES<short>, high);
        }
    }
}

/// Without a derivative this is the blur. InPairs is quicker, and needs one channel.
template <int Side, int Dx, int Dy, typename Dst, bool InPairs>
OCLFEAT_FLATTEN void sumBinomialRows(const cpu::HostSource& source, Mat& result, Range band)
{
    static constexpr int shift = Dx + Dy == 0 ? 2 * (Side - 1) : 0;
    static constexpr int step = Side == 5 ? 12 : 8;
    const auto sum = [](const auto& at, const auto& to, auto whole) {
        const auto across = [&](int y, [[maybe_unused]] int part) {
            if constexpr (!decltype(whole)::value)
                return weighTaps<Side, Dx>([&](int tap) { return int{*at(y, tap)}; });
            else if constexpr (InPairs)
                return weighNeighbours<Side, Dx>(at(y, 0) + part);
            else
                return weighTaps<Side, Dx>(
                    [&](int tap) { return vx_load_expand(at(y, tap) + part * LANES<ushort>); });
        };
        using Value = decltype(across(0, 0));
        Cascade<Side, Dy, Value> down[2];
        OCLFEAT_UNROLL
        for (int y = 0; y < step + Side - 1; ++y) {
            const Value first = down[0].next(across(y, 0), y);
            if constexpr (decltype(whole)::value) {
                const Value second = down[1].next(across(y, 1), y);
                if (y >= Side - 1)
                    storeBinomials<shift, InPairs>(to(y - Side + 1), first, second);
            } else if (y >= Side - 1) {
                const int rounded = (first + (1 << shift) / 2) >> shift;
                *to(y - Side + 1) = static_cast<Dst>(
                    sizeof(Dst) == 1 && shift == 0 ? std::clamp(rounded, 0, UCHAR_MAX) : rounded);
            }
        }
    };
    slideInPlace<Side, step, uchar, Dst>(source, result, band, InPairs ? 1 : result.channels(), sum,
                                         [] { return true; });
}

/// Returns whether the filter is of this kind.
bool sumBinomialBands(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    const SeparableTerm* const term = filter.terms.size() == 1 ? filter.terms.data()
                                      : filter.factors         ? &*filter.factors
                                                               : nullptr;
    if (!term || !slidesInPlace(source, filter, result) || !(filter.floors || isPlainSum(filter)))
        return false;
    using Weights = std::array<double, 5>;
    struct Kind {
        Weights across;
        Weights down;
        int depth; ///< Negative for a blur, whose weights are in 256ths.
        bool needsGrey;
        void (*sumRows)(const cpu::HostSource&, Mat&, Range);
    };
    static constexpr Kind kinds[] = {
        {{64, 128, 64}, {64, 128, 64}, -1, true, sumBinomialRows<3, 0, 0, uchar, true>},
        {{64, 128, 64}, {64, 128, 64}, -1, false, sumBinomialRows<3, 0, 0, uchar, false>},
        {{16, 64, 96, 64, 16},
         {16, 64, 96, 64, 16},
         -1,
         true,
         sumBinomialRows<5, 0, 0, uchar, cpu::PAIRS_ARE_QUICKER>},
        {{16, 64, 96, 64, 16},
         {16, 64, 96, 64, 16},
         -1,
         false,
         sumBinomialRows<5, 0, 0, uchar, false>},
        {{-1, 0, 1}, {1, 2, 1}, CV_8U, true, sumBinomialRows<3, 1, 0, uchar, true>},
        {{1, 2, 1}, {-1, 0, 1}, CV_8U, true, sumBinomialRows<3, 0, 1, uchar, true>},
        {{-1, 0, 1}, {1, 2, 1}, CV_16S, true, sumBinomialRows<3, 1, 0, short, true>},
        {{1, 2, 1}, {-1, 0, 1}, CV_16S, true, sumBinomialRows<3, 0, 1, short, true>},
        {{1, -2, 1}, {1, 2, 1}, CV_16S, false, sumBinomialRows<3, 2, 0, short, false>},
        {{1, 2, 1}, {1, -2, 1}, CV_16S, true, sumBinomialRows<3, 0, 2, short, true>},
        {{-1, -2, 0, 2, 1}, {1, 4, 6, 4, 1}, CV_16S, true, sumBinomialRows<5, 1, 0, short, true>},
        {{1, 4, 6, 4, 1}, {-1, -2, 0, 2, 1}, CV_16S, true, sumBinomialRows<5, 0, 1, short, true>}};
    const auto equals = [](const std::vector<double>& given, const Weights& weights) {
        return given.size() == (weights[4] == 0 ? 3 : 5) &&
               std::equal(given.begin(), given.end(), weights.begin());
    };
    for (const Kind& kind : kinds) {
        if (kind.depth == (filter.floors ? -1 : result.depth()) &&
            (result.channels() == 1 || !kind.needsGrey) && equals(term->across, kind.across) &&
            equals(term->down, kind.down)) {
            cpu::Bands(result.size(), filter.size.height).run([&](int, Range band) {
                kind.sumRows(source, result, band);
            });
            return true;
        }
    }
    return false;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumBinomialBands, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
bool sumIfBinomial(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    return OCLFEAT_SIMD_CALL_WITHIN(int64{result.cols - filter.size.width + 1} * result.channels(),
                                    sumBinomialBands, source, filter, result);
}
#endif

} // namespace cv::oclfeat::filters
