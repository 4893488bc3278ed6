// SPDX-License-Identifier: Apache-2.0
// Looking bytes up in tables and summing their differences, which the universal intrinsics lack.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/native/blocks.hpp"

#include <cstring>

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Whether a byte's bits are best counted by pickInBlocks, four at a time.
constexpr bool SHUFFLES_BYTES = CV_SSSE3;

/// Lanes that add up to the sum of the absolute differences.
inline v_uint32 sumsOfDifferences(const v_uint8& a, const v_uint8& b)
{
#if CV_SSE2
    return v_uint32(OCLFEAT_X86(sad_epu8)(a.val, b.val));
#elif CV_NEON
    return v_uint32(vpaddlq_u16(vpaddlq_u8(vabdq_u8(a.val, b.val))));
#else
    return v_dotprod_expand(v_absdiff(a, b), vx_setall_u8(1));
#endif
}

/// Replaces bytes by their entries in a table of 256.
class ByteTable {
public:
    explicit ByteTable(const std::array<uchar, 256>& entries) : entries_(entries)
    {
#if CV_AVX2
        for (int row = 0; row < 16; ++row) {
            v_uint8x16 change = v_load(&entries[16 * row]);
            if (row % 8 > 0)
                change = v_xor(change, v_load(&entries[16 * (row - 1)]));
            for (int lane = 0; lane < LANES<uchar>; lane += 16)
                v_store(&changes_[row][lane], change);
        }
#endif
    }

    /// `to` may be `from`.
    void apply(const uchar* from, ptrdiff_t count, uchar* to) const
    {
        ptrdiff_t i = 0;
#if CV_AVX2 // Narrower shuffles are slower than single look-ups.
        // A shuffle reads an index's low four bits, and gives 0 once the index is negative. So
        // each byte gathers the changes up to its own row of 16, in both halves of the table.
        for (; i + LANES<uchar> <= count; i += LANES<uchar>) {
            const v_uint8 bytes = vx_load(from + i);
            v_uint8 indices = v_and(bytes, vx_setall_u8(127));
            v_uint8 low = vx_setzero_u8();
            v_uint8 high = vx_setzero_u8();
            OCLFEAT_UNROLL
            for (int row = 0; row < 8; ++row) {
                low = v_xor(low, pickInBlocks(vx_load(changes_[row].data()), indices));
                high = v_xor(high, pickInBlocks(vx_load(changes_[row + 8].data()), indices));
                indices = v_sub_wrap(indices, vx_setall_u8(16));
            }
            const v_int8 isHigh = v_gt(vx_setzero_s8(), v_reinterpret_as_s8(bytes));
            v_store(to + i, v_select(v_reinterpret_as_u8(isHigh), high, low));
        }
#elif CV_NEON && defined __aarch64__
        const auto quarter = [&](size_t n) { return vld1q_u8_x4(&entries_[64 * n]); };
        const uint8x16x4_t quarters[] = {quarter(0), quarter(1), quarter(2), quarter(3)};
        for (; i + 16 <= count; i += 16) {
            const uint8x16_t bytes = vld1q_u8(from + i);
            uint8x16_t found = vqtbl4q_u8(quarters[0], bytes);
            OCLFEAT_UNROLL
            for (int n = 1; n < 4; ++n)
                found =
                    vorrq_u8(found, vqtbl4q_u8(quarters[n], vsubq_u8(bytes, vdupq_n_u8(64 * n))));
            vst1q_u8(to + i, found);
        }
#endif
        for (; i + 16 <= count; i += 16) { // Whole words take fewer loads and stores.
            OCLFEAT_UNROLL
            for (int n = 0; n < 16; n += 4) {
                unsigned bytes = 0;
                std::memcpy(&bytes, from + i + n, 4);
                unsigned found = 0;
                OCLFEAT_UNROLL
                for (unsigned shift = 0; shift < 32; shift += 8)
                    found |= unsigned{entries_[bytes >> shift & 255U]} << shift;
                std::memcpy(to + i + n, &found, 4);
            }
        }
        for (; i < count; ++i)
            to[i] = entries_[from[i]];
    }

private:
    std::array<uchar, 256> entries_;
#if CV_AVX2
    /// Each row of 16 entries, XORed with the row before it in its half, and repeated.
    alignas(CV_SIMD_WIDTH) std::array<std::array<uchar, LANES<uchar>>, 16> changes_;
#endif
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
