// SPDX-License-Identifier: Apache-2.0
// One pyramid level on the CPU.
#include "cpu/native/binomial.hpp"
#include "cpu/rows.hpp"
#include "pyramid/reduce.hpp"

#include <cstring>

namespace cv::oclfeat::pyramid {
OCLFEAT_SIMD_BEGIN

template <typename Sum>
Sum binomial(Sum a, Sum b, Sum c, Sum d, Sum e)
{
    if constexpr (std::is_floating_point_v<Sum>)
        return (a + e) + 4 * (b + d) + 6 * c;
    else // Shifts are quicker.
        return static_cast<Sum>((a + e) + 4 * (b + d + c) + 2 * c);
}

/// A vector of sums, each from one pixel.
template <typename Pixel>
auto loadAsSums(const Pixel* first)
{
    if constexpr (sizeof(Pixel) == 1)
        return vx_load_expand(first);
    else if constexpr (sizeof(Pixel) == 2)
        return cpu::loadAsWords(first);
    else
        return vx_load(first);
}

/// Sums of bytes wrap around, since saturating would be slower.
template <typename Vector>
Vector plus(const Vector& a, const Vector& b)
{
    if constexpr (std::is_same_v<Vector, v_uint16>)
        return v_add_wrap(a, b);
    else
        return v_add(a, b);
}

/// binomial() of each lane.
template <typename Sum, typename Vector>
Vector binomials(const Vector& a, const Vector& b, const Vector& c, const Vector& d,
                 const Vector& e)
{
    if constexpr (std::is_floating_point_v<Sum>)
        return v_add(v_add(v_add(a, e), v_mul(broadcast<Sum>(4), v_add(b, d))),
                     v_mul(broadcast<Sum>(6), c));
    else
        return plus(plus(plus(a, e), v_shl<2>(plus(plus(b, d), c))), plus(c, c));
}

/// Sets `count` pixels, at least a vector of sums, from the finished sums that sumsAt(x) gives.
template <typename Sum, typename Pixel, typename SumsAt>
void storeReduced(const SumsAt& sumsAt, Sum rounding, size_t count, Pixel* out)
{
    if constexpr (std::is_floating_point_v<Pixel>) {
        cpu::forBlocks<LANES<Sum>, 1>(count, [&](size_t x, auto) {
            v_store(out + x, v_mul(sumsAt(x), broadcast<Sum>(1. / 256)));
        });
    } else {
        const auto levels = [&](size_t x) {
            return v_shr<8>(plus(sumsAt(x), broadcast(rounding)));
        };
        cpu::forBlocks<LANES<Sum>, 2>(count, [&](size_t x, auto vectors) {
            const auto first = levels(x);
            const auto second = vectors == 2 ? levels(x + LANES<Sum>) : first;
            decltype(vx_load(out)) pixels;
            if constexpr (std::is_same_v<Pixel, short>)
                pixels = v_pack(first, second);
            else if constexpr (std::is_same_v<Pixel, ushort>)
                pixels = v_pack_u(first, second);
            else
                pixels = v_pack_u(v_reinterpret_as_s16(first), v_reinterpret_as_s16(second));
            if constexpr (vectors == 2)
                v_store(out + x, pixels);
            else
                v_store_low(out + x, pixels);
        });
    }
}

/// Copies every second Word, of which there must be a vector.
template <typename Word>
void takeEvenWords(const uchar* from, size_t count, uchar* to)
{
    cpu::forBlocks<LANES<Word>, 1>(count, [=](size_t x, auto) {
        const Word* const pairs = reinterpret_cast<const Word*>(from) + 2 * x;
        decltype(vx_load(pairs)) even, odd;
        v_load_deinterleave(pairs, even, odd);
        v_store(to + x * sizeof(Word), v_reinterpret_as_u8(even));
    });
}

/// Copies every second pixel. A size that is known in advance makes it a move or two.
template <size_t... Sizes>
void takeEverySecond(const uchar* from, size_t size, size_t count, uchar* to)
{
    const auto take = [=](auto bytes) {
        for (size_t x = 0; x < count; ++x)
            std::memcpy(to + x * bytes, from + 2 * x * bytes, bytes);
        return true;
    };
    if (size == sizeof(ushort) && count >= LANES<ushort>)
        takeEvenWords<ushort>(from, count, to);
    else if (size == sizeof(unsigned) && count >= LANES<unsigned>)
        takeEvenWords<unsigned>(from, count, to);
    else if (!((size == Sizes && take(cpu::Int<Sizes>())) || ...))
        take(size);
}

/// Sums across pixels of three or four floats, each in one vector. It writes four floats for each.
inline void reduceColours(const float* down, size_t channels, size_t cols, float* out)
{
    v_float32x4 a = v_load(down);
    v_float32x4 b = v_load(down + channels);
    v_float32x4 c = v_load(down + 2 * channels);
    for (size_t x = 0; x < cols * channels; x += channels) {
        const v_float32x4 d = v_load(down + 2 * x + 3 * channels);
        const v_float32x4 e = v_load(down + 2 * x + 4 * channels);
        const v_float32x4 inner = v_fma(v_add(b, d), v_setall_f32(4), v_add(a, e));
        v_store(out + x, v_mul(v_fma(c, v_setall_f32(6), inner), v_setall_f32(1.F / 256)));
        a = c;
        b = d;
        c = e;
    }
}

template <typename Sum, typename Pixel>
void reduceGrey(const Sum* down, Sum rounding, size_t cols, Pixel* out)
{
    const auto sumsAt = [=](size_t x) {
        decltype(vx_load(down)) a, b, c, d, e, unused;
        v_load_deinterleave(down + 2 * x, a, b);
        v_load_deinterleave(down + 2 * x + 2, c, d);
        v_load_deinterleave(down + 2 * x + 4, e, unused);
        return binomials<Sum>(a, b, c, d, e);
    };
    storeReduced(sumsAt, rounding, cols, out);
}

/// Sums at every column into `across`, since only that fills vectors, and keeps every second.
template <typename Sum, typename Pixel>
void reduceChannels(const Sum* down, Sum rounding, size_t channels, size_t cols, Pixel* across,
                    Pixel* out)
{
    const auto sumsAt = [=](size_t x) {
        const auto tap = [=](size_t i) { return vx_load(down + x + i * channels); };
        return binomials<Sum>(tap(0), tap(1), tap(2), tap(3), tap(4));
    };
    storeReduced(sumsAt, rounding, (2 * cols - 1) * channels, across);
    takeEverySecond<2 * sizeof(Pixel), 3 * sizeof(Pixel), 4 * sizeof(Pixel)>(
        reinterpret_cast<const uchar*>(across), channels * sizeof(Pixel), cols,
        reinterpret_cast<uchar*>(out));
}

/// Sums down the source's own rows, and then across.
template <typename Pixel>
OCLFEAT_FLATTEN void reduceRows(const cpu::HostSource& source, Mat& result, PyramidRule rule,
                                Range rows)
{
    using Sum = std::conditional_t<sizeof(Pixel) == 1, ushort,
                                   std::conditional_t<sizeof(Pixel) == 2, int, Pixel>>;
    constexpr bool hasVectors = CV_SIMD_64F || !std::is_same_v<Sum, double>;
    const Point first = rule.firstCentre(source.whole.size()) - Point(2, 2);
    const size_t channels = result.channels();
    const size_t cols = result.cols;
    const size_t length = (2 * cols - 1) * channels;
    const auto rounding = static_cast<Sum>(rule.rounding());
    const bool isCrowded = hasCrowdedColumn(source.whole.size(), result.size());
    const cpu::RowReader reader(source, first.x, 2 * result.cols + 3);
    const cpu::RowReader::Run inside = reader.inside;
    const std::vector<Pixel> zeros(rule.border == BORDER_CONSTANT ? source.whole.cols * channels
                                                                  : 0);
    cpu::RowRing<Sum> columns(1, length + 4 * channels);
    cpu::RowRing<Pixel> across(1, length);
    Sum* const down = columns[0];

    for (int y = rows.start; y < rows.end; ++y) {
        std::array<const Pixel*, 5> in{};
        for (int i = 0; i < 5; ++i) {
            const auto* const row = reader.rowAt<Pixel>(first.y + 2 * y + i);
            in[i] = row ? row : zeros.data();
        }
        const auto sumAt = [in](ptrdiff_t x) {
            return binomial<Sum>(in[0][x], in[1][x], in[2][x], in[3][x], in[4][x]);
        };
        for (const auto& [to, from] : reader.outside)
            down[to] = from < 0 ? Sum{} : sumAt(from);
        bool isWide = false;
        if constexpr (hasVectors) {
            isWide = std::min(inside.count, cols * channels) >= LANES<Sum>;
            cpu::forBlocks<LANES<Sum>, 1>(isWide ? inside.count : 0, [&](size_t x, auto) {
                const auto row = [&](int i) { return loadAsSums(in[i] + inside.from + x); };
                v_store(down + inside.to + x,
                        binomials<Sum>(row(0), row(1), row(2), row(3), row(4)));
            });
        }
        for (size_t i = 0; !isWide && i < inside.count; ++i)
            down[inside.to + i] = sumAt(inside.from + static_cast<ptrdiff_t>(i));
        const auto pixelAt = [=](const Sum* at, size_t apart) {
            const Sum sum = binomial(at[0], at[apart], at[2 * apart], at[3 * apart], at[4 * apart]);
            if constexpr (std::is_integral_v<Pixel>)
                return static_cast<Pixel>(static_cast<Sum>(sum + rounding) >> 8);
            else
                return sum / 256;
        };
        auto* const out = result.ptr<Pixel>(y);
        if (std::is_same_v<Pixel, float> && (channels == 3 || channels == 4)) {
            if constexpr (std::is_same_v<Pixel, float>) // The last pixel may lack room for four.
                reduceColours(down, channels, cols - 1, out);
            for (size_t i = (cols - 1) * channels; i < cols * channels; ++i)
                out[i] = pixelAt(down + (cols - 1) * channels + i, channels);
        } else if (!isWide) {
            for (size_t x = 0; x < cols * channels; x += channels)
                for (size_t i = x; i < x + channels; ++i)
                    out[i] = pixelAt(down + x + i, channels);
        } else if constexpr (hasVectors) {
            if (channels == 1)
                reduceGrey(down, rounding, cols, out);
            else
                reduceChannels(down, rounding, channels, cols, across[0], out);
        }
        for (size_t c = 0; c < channels && isCrowded; ++c) // Its centre lies one pixel early.
            out[(cols - 1) * channels + c] = pixelAt(down + length - 2 * channels + c, channels);
    }
}

void reduceBand(const cpu::HostSource& source, Mat& result, PyramidRule rule, Range rows)
{
    cpu::withFilterDepth(result.depth(), [&](auto depth) {
        reduceRows<decltype(depth)>(source, result, rule, rows);
    });
}

/// PYR_OPENCV for one channel of integers, to the usual size. The border must not be constant, and
/// the result needs half a vector of columns whose windows lie in the source.
template <typename Pixel>
OCLFEAT_FLATTEN void halveRows(const cpu::HostSource& source, Mat& result, Range rows)
{
    using Sum = std::conditional_t<sizeof(Pixel) == 1, ushort, int>;
    constexpr int half = LANES<Sum>;
    const int inner = (source.whole.cols - 1) / 2; // Columns 1 to inner - 1 need no border.
    struct Edge {
        int x;
        std::array<int, 5> taps;
        std::array<int, 5> sums;
    };
    std::array<Edge, 2> edges{{{0, {}, {}}, {inner, {}, {}}}};
    for (Edge& edge : edges)
        for (int i = 0; i < 5; ++i)
            edge.taps[i] = source.mapCol(2 * edge.x + i - 2);
    const auto unbiased = [](const auto& pixels) {
        if constexpr (std::is_same_v<Pixel, ushort>)
            return v_xor(v_reinterpret_as_u16(pixels), vx_setall_u16(1 << 15));
        else
            return pixels;
    };
    const auto rowAt = [&](int y) { return source.whole.ptr<Pixel>(source.mapRow(y)); };
    // Down a column, 1 4 6 4 1 is 1 4 1 twice, with 4 more on the row that those share. For each
    // vector, this holds the previous 1 4 1 and that row.
    cpu::RowRing<Sum> carried(1, 2 * (inner + 2 * half));
    for (int y = rows.start - 2; y < rows.end; ++y) {
        const Pixel* const odd = rowAt(2 * y + 1);
        const Pixel* const even = rowAt(2 * y + 2);
        const Pixel* const nextOdd = rowAt(2 * y + 3);
        const Pixel* const nextEven = rowAt(2 * y + 4);
        // The first two turns only gather sums, and what they write is overwritten.
        auto* const out = result.ptr<Pixel>(std::max(y, rows.start));
        Sum* state = carried[0];
        const auto next = [&](size_t x) {
            const auto shared = vx_load(state);
            const auto last = cpu::binomialsOfFive(even + 2 * x - 2);
            const auto lower = plus(plus(shared, cpu::binomialsOfFive<2>(odd + 2 * x - 2)), last);
            const auto sum = plus(plus(vx_load(state + half), v_shl<2>(shared)), lower);
            v_store(state, last);
            v_store(state + half, lower);
            state += 2 * half;
            return sum;
        };
        cpu::forBlocks<half, 2>(inner - 1, [&](size_t start, auto vectors) {
            const size_t x = start + 1;
            cpu::prefetch(nextOdd + 2 * x);
            cpu::prefetch(nextEven + 2 * x);
            const auto first = next(x);
            const auto pixels =
                unbiased(v_rshr_pack<8>(first, vectors == 2 ? next(x + half) : first));
            if constexpr (vectors == 2)
                v_store(out + x, pixels);
            else
                v_store_low(out + x, pixels);
        });
        for (Edge& edge : edges) {
            const auto across = [&at = edge.taps](const Pixel* row) {
                return binomial<int>(row[at[0]], row[at[1]], row[at[2]], row[at[3]], row[at[4]]);
            };
            std::array<int, 5>& sums = edge.sums;
            sums = {sums[2], sums[3], sums[4], across(odd), across(even)};
            out[edge.x] = static_cast<Pixel>(
                (binomial(sums[0], sums[1], sums[2], sums[3], sums[4]) + 128) >> 8);
        }
    }
}

void halveBand(const cpu::HostSource& source, Mat& result, Range rows)
{
    cpu::withDepth<uchar, ushort, short>(
        result.depth(), [&](auto depth) { halveRows<decltype(depth)>(source, result, rows); });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(reduceBand, AVX512);
OCLFEAT_SIMD_EXPORT(halveBand, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void reduceOnCpu(const Mat& source, Mat& result, PyramidRule rule)
{
    const int64 inner = int64{(source.cols - 3) / 2} * CV_ELEM_SIZE(source.type()); // In bytes.
    const bool takesPairs =
        source.channels() == 1 &&
        (source.depth() == CV_8U || (source.elemSize() == 2 && cpu::PAIRS_ARE_QUICKER));
    const bool halves = rule.convention == PYR_OPENCV && rule.border != BORDER_CONSTANT &&
                        result.size() == halved(source.size()) && takesPairs &&
                        2 * inner >= LANES<uchar>;
    const cpu::HostSource extended(source, {rule.border, true});
    cpu::Bands(result.size(), 2).run([&](int, Range rows) {
        if (halves)
            OCLFEAT_SIMD_CALL_WITHIN(2 * inner, halveBand, extended, result, rows);
        else
            OCLFEAT_SIMD_CALL_WITHIN(int64{result.cols} * CV_ELEM_SIZE(result.type()), reduceBand,
                                     extended, result, rule, rows);
    });
}
#endif

} // namespace cv::oclfeat::pyramid
