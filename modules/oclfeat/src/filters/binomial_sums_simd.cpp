// SPDX-License-Identifier: Apache-2.0
// The commonest filters of bytes: the small derivatives and blurs. Most have weights that come from
// adding and subtracting neighbours.
#include "cpu/native/binomial.hpp"
#include "filters/filter_cpu.hpp"
#include "filters/small_window.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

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

/// In place of a derivative's order: Scharr's smoothing.
constexpr int SCHARR = -1;

/// Applies sobelTaps(Side, Order) to at(0), at(1) and so on.
template <int Side, int Order, typename At>
v_uint16 weighTaps(const At& at)
{
    const auto twice = [](const v_uint16& value) { return plus(value, value); };
    if constexpr (Order == SCHARR)
        return plus(times(plus(at(0), at(2)), 3), times(at(1), 10));
    else if constexpr (Side == 3 && Order == 0)
        return plus(plus(at(0), at(2)), twice(at(1)));
    else if constexpr (Side == 3 && Order == 1)
        return minus(at(2), at(0));
    else if constexpr (Order == 2)
        return minus(plus(at(0), at(Side - 1)), twice(at(Side / 2)));
    else if constexpr (Order == 0)
        return plus(plus(plus(at(0), at(4)), times(at(2), 6)), times(plus(at(1), at(3)), 4));
    else
        return plus(minus(at(4), at(0)), twice(minus(at(3), at(1))));
}

/// Applies the same weights to values as they come, with Side - 1 vectors to remember them by.
template <int Side, int Order>
v_uint16 weighInTurn(v_uint16 value, v_uint16* before)
{
    if constexpr (Order == SCHARR) {
        const v_uint16 values[] = {before[0], before[1], value};
        before[0] = values[1];
        before[1] = values[2];
        return weighTaps<Side, Order>([&](int tap) { return values[tap]; });
    } else {
        OCLFEAT_UNROLL
        for (int i = 0; i < Side - 1; ++i) {
            const v_uint16 last = before[i];
            before[i] = value;
            value = i < Order ? minus(value, last) : plus(value, last);
        }
        return value;
    }
}

/// weighTaps for neighbouring bytes, from every second one on, up to the first derivative.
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

/// Without a derivative this is the blur. InPairs needs one channel.
template <int Side, int Dx, int Dy, typename Dst, bool InPairs = false>
OCLFEAT_FLATTEN void sumBinomialStrip(const Strip<uchar, Dst>& strip)
{
    const ptrdiff_t apart = InPairs ? 1 : strip.channels;
    strip.template forVectors<2 * (Side - 1)>([=](const uchar* from, v_uint16* above, Dst* to) {
        const auto sum = [&](int part) {
            const auto at = [&](int tap) { return from + (tap - Side / 2) * apart; };
            v_uint16 across;
            if constexpr (InPairs)
                across = weighNeighbours<Side, Dx>(at(0) + part);
            else
                across = weighTaps<Side, Dx>(
                    [&](int tap) { return vx_load_expand(at(tap) + part * LANES<ushort>); });
            return weighInTurn<Side, Dy>(across, above + part * (Side - 1));
        };
        storeBinomials<(Dx == 0 && Dy == 0 ? 2 * (Side - 1) : 0), InPairs>(to, sum(0), sum(1));
    });
}

/// For 5x5. Down a column, both terms have the factor 1 2 1.
OCLFEAT_FLATTEN inline void sumLaplacianStrip(const Strip<uchar, short>& strip)
{
    strip.forVectors<12>([apart = strip.channels](const uchar* from, v_uint16* above, short* to) {
        OCLFEAT_UNROLL
        for (int x = 0; x < LANES<uchar>; x += LANES<short>, above += 6) {
            const auto at = [&](int tap) { return vx_load_expand(from + (tap - 2) * apart + x); };
            const v_uint16 both = plus(weighInTurn<3, 0>(weighTaps<5, 2>(at), above),
                                       weighInTurn<3, 2>(weighTaps<5, 0>(at), above + 2));
            v_store(to + x, v_reinterpret_as_s16(weighInTurn<3, 0>(both, above + 4)));
        }
    });
}

/// A blur of one channel with any sigma. Its weights are in 256ths, across and then down. The
/// pixels are taken for 128 less, so that the sums across fit signed shorts.
template <int Side>
OCLFEAT_FLATTEN void sumBlurStrip(const Strip<uchar, uchar>& strip)
{
    static constexpr int pairs = Side / 2 + 1;
    const auto tap = [&](int i) { return i < 0 || i == Side ? 0 : strip.weights[i]; };
    v_uint8 across[2][pairs]; // For even and odd pixels.
    v_int16 down[pairs];
    for (int i = 0; i < pairs; ++i) {
        for (int odd = 0; odd < 2; ++odd)
            across[odd][i] = cpu::upperBytes(broadcast<ushort>(tap(2 * i - odd) << 8),
                                             broadcast<ushort>(tap(2 * i + 1 - odd) << 8));
        const uchar* const column = strip.weights + Side + 2 * i;
        down[i] = i + 1 < pairs ? cpu::inTurn(column[0], column[1]) : cpu::inTurn(0, column[0]);
    }
    // Even and odd pixels each carry their last sum across, and the pairs of those before.
    static constexpr int kept = 2 * Side - 3;
    strip.forVectors<2 * kept>([&](const uchar* from, v_uint16* carried, uchar* to) {
        v_int16 sums[2]{vx_setzero_s16(), vx_setzero_s16()};
        OCLFEAT_UNROLL
        for (int i = 0; i < pairs; ++i) {
            const v_int8 pixels =
                v_reinterpret_as_s8(v_xor(vx_load(from + 2 * i - Side / 2), vx_setall_u8(128)));
            sums[0] = v_add_wrap(sums[0], cpu::dotPairs(across[0][i], pixels));
            sums[1] = v_add_wrap(sums[1], cpu::dotPairs(across[1][i], pixels));
        }
        const auto sumDown = [&](const v_int16& sum, v_uint16* above) {
            v_int16 newest[2];
            cpu::pairLanes(v_reinterpret_as_s16(above[kept - 1]), sum, newest[0], newest[1]);
            above[kept - 1] = v_reinterpret_as_u16(sum);
            const auto half = [&](const v_int16& last, v_uint16* earlier) {
                v_int32 total = v_dotprod(last, down[pairs - 1]);
                OCLFEAT_UNROLL
                for (int i = 0; i < Side - 2; ++i) {
                    if (i % 2 == 0)
                        total = v_dotprod(v_reinterpret_as_s16(earlier[i]), down[i / 2], total);
                    earlier[i] = i < Side - 3 ? earlier[i + 1] : v_reinterpret_as_u16(last);
                }
                return v_shr<8>(total);
            };
            const v_int16 both =
                cpu::packPaired(half(newest[0], above), half(newest[1], above + Side - 2));
            return plus(v_reinterpret_as_u16(both), vx_setall_u16(128 * 256 + 128)); // And a half.
        };
        v_store(to, cpu::upperBytes(sumDown(sums[0], carried), sumDown(sums[1], carried + kept)));
    });
}

using BinomialLine = std::array<double, 5>;

inline bool isLine(const std::vector<double>& given, const BinomialLine& line)
{
    return given.size() == (line[4] == 0 ? 3 : 5) &&
           std::equal(given.begin(), given.end(), line.begin());
}

template <typename Dst>
struct BinomialKind {
    BinomialLine across;
    BinomialLine down;
    typename Strip<uchar, Dst>::Sum ofGrey; ///< Null unless one channel has a quicker way.
    typename Strip<uchar, Dst>::Sum ofAny;
};

/// Returns the sum of the kind that has this term, or null.
template <typename Dst, size_t Count>
typename Strip<uchar, Dst>::Sum sumAmong(const BinomialKind<Dst> (&kinds)[Count],
                                         const SeparableTerm& term, bool isGrey)
{
    for (const BinomialKind<Dst>& kind : kinds)
        if (isLine(term.across, kind.across) && isLine(term.down, kind.down))
            return isGrey && kind.ofGrey ? kind.ofGrey : kind.ofAny;
    return nullptr;
}

/// Returns whether the filter is of this kind.
bool sumBinomialBands(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    // The digit is the side. A blur's weights are in 256ths.
    static constexpr BinomialLine blur3{64, 128, 64}, smooth3{1, 2, 1}, scharr{3, 10, 3},
        first3{-1, 0, 1}, second3{1, -2, 1}, blur5{16, 64, 96, 64, 16}, smooth5{1, 4, 6, 4, 1},
        first5{-1, -2, 0, 2, 1}, second5{1, 0, -2, 0, 1};
    static constexpr BinomialKind<uchar> blurs[] = {
        {blur3, blur3, sumBinomialStrip<3, 0, 0, uchar, true>, sumBinomialStrip<3, 0, 0, uchar>},
        {blur5, blur5, sumBinomialStrip<5, 0, 0, uchar, cpu::PAIRS_ARE_QUICKER>,
         sumBinomialStrip<5, 0, 0, uchar>}};
    static constexpr BinomialKind<uchar> toBytes[] = {
        {first3, smooth3, sumBinomialStrip<3, 1, 0, uchar, true>, nullptr},
        {smooth3, first3, sumBinomialStrip<3, 0, 1, uchar, true>, nullptr}};
    static constexpr BinomialKind<short> toShorts[] = {
        {first3, smooth3, nullptr, sumBinomialStrip<3, 1, 0, short>},
        {smooth3, first3, nullptr, sumBinomialStrip<3, 0, 1, short>},
        {second3, smooth3, nullptr, sumBinomialStrip<3, 2, 0, short>},
        {smooth3, second3, nullptr, sumBinomialStrip<3, 0, 2, short>},
        {first3, scharr, nullptr, sumBinomialStrip<3, 1, SCHARR, short>},
        {scharr, first3, nullptr, sumBinomialStrip<3, SCHARR, 1, short>},
        {first5, smooth5, nullptr, sumBinomialStrip<5, 1, 0, short>},
        {smooth5, first5, sumBinomialStrip<5, 0, 1, short, true>,
         sumBinomialStrip<5, 0, 1, short>}};

    std::array<uchar, 14> weights{};
    const auto run = [&](auto dst, auto sum) {
        if (sum)
            cpu::Bands(result.size(), filter.size.height).run([&](int, Range band) {
                slideSmallWindow<uchar, decltype(dst)>(source, filter, result, band, sum,
                                                       weights.data());
            });
        return sum != nullptr;
    };
    if (!isSmallWindow(filter, 7) || int64{result.cols} * result.channels() < LANES<uchar>)
        return false;
    const SeparableTerm* const term = soleTermOf(filter);
    if (!term)
        return isTermAndTranspose(filter.terms) && isLine(filter.terms[0].across, second5) &&
               isLine(filter.terms[0].down, smooth5) && run(short{}, &sumLaplacianStrip);
    const bool isGrey = result.channels() == 1;
    if (filter.floors) {
        if (run(uchar{}, sumAmong(blurs, *term, isGrey)))
            return true;
        const int side = filter.size.width;
        if (!isGrey || !cpu::MULTIPLIES_BYTE_PAIRS ||
            std::max(term->across[side / 2], term->down[side / 2]) > UCHAR_MAX)
            return false;
        for (int i = 0; i < 2 * side; ++i)
            weights.at(i) = static_cast<uchar>(i < side ? term->across[i] : term->down[i - side]);
        return run(uchar{}, side == 3   ? sumBlurStrip<3>
                            : side == 5 ? sumBlurStrip<5>
                                        : sumBlurStrip<7>);
    }
    return (result.depth() == CV_8U && isPlainSum(filter) &&
            run(uchar{}, sumAmong(toBytes, *term, isGrey))) ||
           run(short{}, sumAmong(toShorts, *term, isGrey));
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumBinomialBands, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
bool sumIfBinomial(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    return OCLFEAT_SIMD_CALL_WITHIN(int64{result.cols} * result.channels(), sumBinomialBands,
                                    source, filter, result);
}
#endif

} // namespace cv::oclfeat::filters
