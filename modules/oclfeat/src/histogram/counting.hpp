// SPDX-License-Identifier: Apache-2.0
// What equalizeHist and CLAHE share on the CPU: counting an area's pixels, and rounding levels.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/patch.hpp"
#include "cpu/simd.hpp"
#include "histogram/histogram.hpp"

namespace cv::oclfeat::histogram {

/// equalizeOnCpu, for an adaptive spec.
void claheOnCpu(const Spec& spec, const Mat& src, Mat& dst);

OCLFEAT_SIMD_BEGIN

/// Rounds values from 0 to 2^22, half to even. v_round does not on 32-bit Arm.
inline v_int32 nearestLevels(const v_float32& values)
{
    const v_float32 large = vx_setall_f32(0x1p23F);
    return v_sub(v_reinterpret_as_s32(v_add(values, large)), v_reinterpret_as_s32(large));
}

/// Rounds two vectors of levels, and writes them as pixels.
template <typename Pixel>
void storeLevels(Pixel* to, const v_float32& first, const v_float32& second)
{
    if constexpr (std::is_same_v<Pixel, uchar>)
        v_pack_u_store(to, v_pack(nearestLevels(first), nearestLevels(second)));
    else
        v_store(to, v_pack_u(nearestLevels(first), nearestLevels(second)));
}

/// Calls visit(pixels, count) for runs that make up an area. Where that reaches past the image's
/// right or lower edge, the image is reflected.
template <typename Pixel, typename Visit>
void forEachRun(const Mat& image, Rect area, const Visit& visit)
{
    const int cols = image.cols;
    const int inside = std::clamp(cols - area.x, 0, area.width);
    for (int y = area.y; y < area.br().y; ++y) {
        const Pixel* const row = image.ptr<Pixel>(cpu::reflected(y, image.rows));
        visit(row + std::min(area.x, cols), inside);
        for (int x = area.x + inside; x < area.br().x; ++x)
            visit(row + cpu::reflected(x, cols), 1);
    }
}

/// Writes all 256 counts. Neighbouring pixels are often equal, and an increment waits for the last
/// one of its bin. So they are counted in separate copies of the histogram, and flat runs at once.
OCLFEAT_FLATTEN inline void countBytes(const Mat& image, Rect area, int* counts)
{
    alignas(64) int copies[4][shared::BYTE_BINS] = {};
    const auto countFour = [&](const uchar* pixels) {
        const std::array<size_t, 4> bins{pixels[0], pixels[1], pixels[2], pixels[3]};
        OCLFEAT_UNROLL
        for (int i = 0; i < 4; ++i)
            ++copies[i][bins[i]];
    };
    forEachRun<uchar>(image, area, [&](const uchar* pixels, int count) {
        for (; count >= 32; count -= 32, pixels += 32) {
            const v_uint8x16 first = v_setall_u8(*pixels);
            if (v_check_any(v_or(v_ne(v_load(pixels), first), v_ne(v_load(pixels + 16), first)))) {
                OCLFEAT_UNROLL
                for (int i = 0; i < 32; i += 4)
                    countFour(pixels + i);
            } else {
                copies[0][*pixels] += 32;
            }
        }
        for (; count >= 4; count -= 4, pixels += 4)
            countFour(pixels);
        for (int i = 0; i < count; ++i)
            ++copies[i][pixels[i]];
    });
    for (int bin = 0; bin < shared::BYTE_BINS; bin += LANES<int>) {
        const auto copy = [&](int i) { return vx_load(copies[i] + bin); };
        v_store(counts + bin, v_add(v_add(copy(0), copy(1)), v_add(copy(2), copy(3))));
    }
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::histogram
