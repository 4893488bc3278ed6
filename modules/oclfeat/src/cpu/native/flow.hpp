// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack for Lucas-Kanade. Each helper has a portable form.
#pragma once

#include "cpu/native/blocks.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

using ShortsUpTo256 = decltype(OCLFEAT_UP_TO_256(setzero_s16)());
using FloatsUpTo256 = decltype(OCLFEAT_UP_TO_256(setzero_f32)());

#if CV_AVX2
#define OCLFEAT_X86_UP_TO_256(name) _mm256_##name
#elif CV_SSE2
#define OCLFEAT_X86_UP_TO_256(name) _mm_##name
#endif

/// Orders each eight shorts as dotHalves takes them.
template <typename Shorts>
Shorts pairedHalves(const Shorts& eights)
{
#if CV_SSE2
    return v_interleave_quads(eights);
#else
    return eights;
#endif
}

/// Multiplies two results of pairedHalves. Of each eight products, adds numbers k and k + 4.
inline auto dotHalves(const ShortsUpTo256& a, const ShortsUpTo256& b)
{
#if CV_SSE2
    return v_dotprod(a, b);
#else
    v_int32x4 low, high;
    v_mul_expand(a, b, low, high);
    return v_add(low, high);
#endif
}

/// Adds the squares of shorts that fit bytes, each to any lane.
template <typename Ints>
Ints addSquaresOfBytes(const Ints& sums, const ShortsUpTo256& values)
{
#if CV_NEON // Bytes take one multiplication, and shorts two.
    const uint8x8_t bytes = vmovn_u16(vreinterpretq_u16_s16(values.val));
    return Ints(vreinterpretq_s32_u32(
        vpadalq_u16(vreinterpretq_u32_s32(sums.val), vmull_u8(bytes, bytes))));
#else
    return v_dotprod_fast(values, values, sums);
#endif
}

/// Fills a vector with copies of four floats, which are aligned to their size.
inline FloatsUpTo256 repeatFour(const float* four)
{
#if CV_AVX2
    return v_float32x8(_mm256_broadcast_ps(reinterpret_cast<const __m128*>(four)));
#else
    return v_load(four);
#endif
}

/// v_transpose4x4, which works on each 128 bits by themselves.
template <typename Floats>
std::array<Floats, 4> transposedFours(const std::array<Floats, 4>& rows)
{
    std::array<Floats, 4> cols;
#if CV_NEON // OpenCV's form there needs moves besides.
    std::array<Floats, 4> half;
    v_zip(rows[0], rows[2], half[0], half[1]);
    v_zip(rows[1], rows[3], half[2], half[3]);
    v_zip(half[0], half[2], cols[0], cols[1]);
    v_zip(half[1], half[3], cols[2], cols[3]);
#else
    v_transpose4x4(rows[0], rows[1], rows[2], rows[3], cols[0], cols[1], cols[2], cols[3]);
#endif
    return cols;
}

/// Interpolates in blocks of 2x2 shorts, exactly, and rounds halves up.
class ShortBilinear {
public:
    static constexpr int WEIGHT_BITS = 14;

    /// The weights are in raster order and add up to 2^WEIGHT_BITS. Only the last may be -1.
    explicit ShortBilinear(const std::array<int, 4>& weights) : weights_(weights) {}

    /// The values' differences must fit shorts. The result has so many more fractional bits.
    template <int Bits = 0>
    ShortsUpTo256 of(const ShortsUpTo256& a, const ShortsUpTo256& b, const ShortsUpTo256& c,
                     const ShortsUpTo256& d) const
    {
        constexpr int shift = WEIGHT_BITS - Bits;
#if CV_SSE2
        const auto weigh = [&](const ShortsUpTo256& above, const ShortsUpTo256& below) {
            const auto pairOf = [&](int first) {
                return v_reinterpret_as_s16(
                    OCLFEAT_UP_TO_256(setall_s32)(weights_[first] + weights_[first + 1] * 0x10000));
            };
            const auto half = OCLFEAT_UP_TO_256(setall_s32)(1 << (shift - 1));
            return v_shr<shift>(v_dotprod(above, pairOf(0), v_dotprod(below, pairOf(2), half)));
        };
        const auto low = weigh(ShortsUpTo256(OCLFEAT_X86_UP_TO_256(unpacklo_epi16)(a.val, b.val)),
                               ShortsUpTo256(OCLFEAT_X86_UP_TO_256(unpacklo_epi16)(c.val, d.val)));
        const auto high = weigh(ShortsUpTo256(OCLFEAT_X86_UP_TO_256(unpackhi_epi16)(a.val, b.val)),
                                ShortsUpTo256(OCLFEAT_X86_UP_TO_256(unpackhi_epi16)(c.val, d.val)));
        return ShortsUpTo256(OCLFEAT_X86_UP_TO_256(packs_epi32)(low.val, high.val));
#else // Differences from the first value save one product of four.
        std::array<v_int32x4, 3> low, high;
        const auto weigh = [&](int i, const v_int16x8& other) {
            v_mul_expand(v_sub_wrap(a, other), v_setall_s16(static_cast<short>(-weights_[i + 1])),
                         low[i], high[i]);
        };
        weigh(0, b), weigh(1, c), weigh(2, d);
        const v_int16x8 rest = v_rshr_pack<shift>(v_add(v_add(low[0], low[1]), low[2]),
                                                  v_add(v_add(high[0], high[1]), high[2]));
        if constexpr (Bits > 0)
            return v_add_wrap(v_shl<Bits>(a), rest);
        else
            return v_add_wrap(a, rest);
#endif
    }

private:
    std::array<int, 4> weights_;
};

/// A view of numbered pixels, each with its right neighbour, as ByteBilinear reads them.
struct PixelPairs {
    /// Sets 8 or 16 pairs.
    template <int Count>
    void set(ptrdiff_t index, const uchar* pixels, const uchar* neighbours) const
    {
#if CV_SSSE3 // Side by side, as signed bytes.
        const auto load = [](const uchar* at) { return Count == 8 ? v_load_low(at) : v_load(at); };
        v_uint8x16 low, high;
        v_zip(load(pixels), load(neighbours), low, high);
        v_store(bytes + 2 * index, v_xor(low, v_setall_u8(0x80)));
        if constexpr (Count > 8)
            v_store(bytes + 2 * index + 16, v_xor(high, v_setall_u8(0x80)));
#else
        std::memcpy(bytes + index, pixels, Count);
        std::memcpy(bytes + room + index, neighbours, Count);
#endif
    }

    uchar* bytes;   ///< Two for each pair.
    ptrdiff_t room; ///< In pairs.
};

/// The same as ShortBilinear, for pixels. The results are off by a constant, so only their
/// differences have a meaning.
class ByteBilinear {
public:
    static constexpr int BITS = 5; ///< The results' fractional bits.

#if CV_SSSE3 // Sums of signed bytes times the weights' high 8 bits, or their low 6, fit shorts.
    explicit ByteBilinear(const std::array<int, 4>& weights) : isLastNegative_(weights[3] < 0)
    {
        const v_int32x4 wide(weights[0], weights[1], weights[2], std::max(weights[3], 0));
        const v_int16x8 all = v_pack(wide, wide);
        const v_int16x8 high = v_min(v_shr<6>(all), v_setall_s16(UCHAR_MAX));
        v_pack_u_store(reinterpret_cast<uchar*>(parts_.data()),
                       v_combine_low(high, v_sub_wrap(all, v_shl<6>(high))));
    }

    /// Interpolates between the pairs from one index on and those from another.
    ShortsUpTo256 of(PixelPairs pairs, ptrdiff_t above, ptrdiff_t below) const
    {
        const auto load = [&](ptrdiff_t index) {
            return v_reinterpret_as_s16(OCLFEAT_UP_TO_256(load)(pairs.bytes + 2 * index));
        };
        const auto weigh = [&](const ShortsUpTo256& row, int part) {
            return ShortsUpTo256(OCLFEAT_X86_UP_TO_256(maddubs_epi16)(
                OCLFEAT_UP_TO_256(setall_u16)(parts_[part]).val, row.val));
        };
        const ShortsUpTo256 upper = load(above), lower = load(below);
        const ShortsUpTo256 high = v_add_wrap(weigh(upper, 0), weigh(lower, 1));
        ShortsUpTo256 low = v_add_wrap(weigh(upper, 2), weigh(lower, 3));
        if (isLastNegative_)
            low = v_sub_wrap(low, v_shr<8>(lower));
        // With a weight of -1 this sum can saturate, by less than what is then rounded off.
        const ShortsUpTo256 eightfold = v_add(high, v_shr<6>(low));
        return ShortsUpTo256(OCLFEAT_X86_UP_TO_256(mulhrs_epi16)(
            eightfold.val, OCLFEAT_UP_TO_256(setall_s16)(0x8000 / 8).val));
    }

private:
    std::array<ushort, 4> parts_{}; ///< Pairs of bytes: the high parts, and then the low ones.
    bool isLastNegative_;
#else
    explicit ByteBilinear(const std::array<int, 4>& weights) : weights_(weights) {}

    v_int16x8 of(PixelPairs pairs, ptrdiff_t above, ptrdiff_t below) const
    {
        const auto load = [&](ptrdiff_t index) {
            return v_reinterpret_as_s16(v_load_expand(pairs.bytes + index));
        };
        return weights_.of<BITS>(load(above), load(pairs.room + above), load(below),
                                 load(pairs.room + below));
    }

private:
    ShortBilinear weights_;
#endif
};

/// Widens eight of a row's 16 bytes from `first` on, under a mask. Where a vector has room, it also
/// gets those of a second row.
class EightOfSixteen {
public:
#if CV_SSSE3 || (CV_NEON && defined __aarch64__)
    EightOfSixteen(int first, const ShortsUpTo256& mask)
    {
        // A shuffle makes 0 of a byte whose index is negative.
        static constexpr std::array<short, 16> lanes{0, 1, 2, 3, 4, 5, 6, 7,
                                                     0, 1, 2, 3, 4, 5, 6, 7};
        const ShortsUpTo256 firsts =
            OCLFEAT_UP_TO_256(setall_s16)(static_cast<short>(first - 0x8000));
        indices_ = v_or(v_add_wrap(OCLFEAT_UP_TO_256(load)(lanes.data()), firsts),
                        v_xor(mask, OCLFEAT_UP_TO_256(setall_s16)(-1)));
    }

    ShortsUpTo256 of(const uchar* row, [[maybe_unused]] ptrdiff_t apart) const
    {
#if CV_AVX2
        return v_int16x16(
            _mm256_shuffle_epi8(v256_load_halves(row, row + apart).val, indices_.val));
#else
        return v_reinterpret_as_s16(pickInBlocks(v_load(row), v_reinterpret_as_u8(indices_)));
#endif
    }

private:
    ShortsUpTo256 indices_;
#else
    EightOfSixteen(int first, const v_int16x8& mask) : first_(first), mask_(mask) {}

    v_int16x8 of(const uchar* row, ptrdiff_t /*apart*/) const
    {
        return v_and(mask_, v_reinterpret_as_s16(v_load_expand(row + first_)));
    }

private:
    ptrdiff_t first_;
    v_int16x8 mask_;
#endif
};

#undef OCLFEAT_X86_UP_TO_256

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
