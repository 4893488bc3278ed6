// SPDX-License-Identifier: Apache-2.0
// The sums that shared/anchor.h needs, on the CPU.
#include "cpu/loops.hpp"
#include "cpu/native.hpp"
#include "tracker/cpu_stages.hpp"

namespace cv::oclfeat::tracker {
OCLFEAT_SIMD_BEGIN

using shared::ANCHOR_PIXELS;
using shared::ANCHOR_SIDE;
using shared::STORED_SIDE;

/// The column and the row of each pixel of a square, from the centre. The centre itself fills the
/// last vector.
template <int Side>
struct Offsets {
    static constexpr int COUNT = (Side * Side + 2 * MAX_LANES<int> - 1) & -(2 * MAX_LANES<int>);

    constexpr Offsets()
    {
        for (int i = 0; i < Side * Side; ++i) {
            pairs[2 * i] = cols[i] = static_cast<short>(i % Side - (Side - 1) / 2);
            pairs[2 * i + 1] = rows[i] = static_cast<short>(i / Side - (Side - 1) / 2);
        }
    }

    std::array<short, COUNT> cols{}, rows{};
    std::array<short, size_t{2} * COUNT> pairs{};
};

template <int Side>
constexpr Offsets<Side> OFFSETS;

/// Puts two values that fit shorts side by side, as v_dotprod takes them.
v_int16 paired(const v_int32& first, const v_int32& second)
{
    return v_reinterpret_as_s16(v_or(v_and(first, vx_setall_s32(0xffff)), v_shl<16>(second)));
}

/// Interpolates a square of the frame, into Offsets::COUNT values.
template <int Side>
void warpSquare(const Mat& frame, const shared::Warp& warp, short* out)
{
    constexpr int count = Offsets<Side>::COUNT;
    const auto step = static_cast<int>(frame.step[0]);
    const auto along = [&](int axis, int i) {
        return v_dotprod(
            vx_load(&OFFSETS<Side>.pairs[2 * i]),
            paired(vx_setall_s32(warp.shape[2 * axis]), vx_setall_s32(warp.shape[2 * axis + 1])),
            vx_setall_s32(axis == 0 ? warp.x : warp.y));
    };
    alignas(64) std::array<int, count> offsets;
    for (int i = 0; i < count; i += LANES<int>)
        v_store(&offsets[i],
                v_add(v_mul(v_shr<shared::WARP_BITS>(along(1, i)), vx_setall_s32(step)),
                      v_shr<shared::WARP_BITS>(along(0, i))));

    const uchar* const origin = frame.ptr(warp.top) + warp.left;
    alignas(64) std::array<ushort, count> above, below;
    OCLFEAT_UNROLL
    for (int i = 0; i < count; ++i) {
        std::memcpy(&above[i], origin + offsets[i], 2);
        std::memcpy(&below[i], origin + step + offsets[i], 2);
    }

    // A position's fraction, scaled to fill 16 bits. The whole pixels overflow.
    const auto fractionsAt = [&](int axis, int i) {
        const auto scaled = [](int value) {
            return vx_setall_s16(static_cast<short>(value * (0x10000 >> shared::WARP_BITS)));
        };
        return v_add_wrap(
            v_add_wrap(scaled(axis == 0 ? warp.x : warp.y),
                       v_mul_wrap(vx_load(&OFFSETS<Side>.cols[i]), scaled(warp.shape[2 * axis]))),
            v_mul_wrap(vx_load(&OFFSETS<Side>.rows[i]), scaled(warp.shape[2 * axis + 1])));
    };
    constexpr int bits = shared::WEIGHT_BITS;
    for (int i = 0; i < count; i += LANES<short>) {
        const v_uint16 right = v_shr<16 - bits>(v_reinterpret_as_u16(fractionsAt(0, i)));
        const auto across = [&](const v_uint16& pairs) {
            const v_uint16 left = v_and(pairs, vx_setall_u16(UCHAR_MAX));
            return v_reinterpret_as_s16(v_add_wrap(
                v_shl<bits>(left), v_mul_wrap(v_sub_wrap(v_shr<8>(pairs), left), right)));
        };
        const v_int16 upper = across(vx_load(&above[i]));
        const v_int16 change = v_sub_wrap(across(vx_load(&below[i])), upper);
        // From a half on this fraction is negative, and so counts from the lower row.
        const v_int16 down = v_and(fractionsAt(1, i), vx_setall_s16(-(0x10000 >> bits)));
        const v_int16 value =
            v_add_wrap(v_add_wrap(upper, v_and(change, v_shr<15>(down))), v_mul_hi(change, down));
        v_store(out + i, v_shr<bits>(v_add_wrap(value, vx_setall_s16(1 << (bits - 1)))));
    }
}

using Planes = std::array<std::array<short, Offsets<ANCHOR_SIDE>::COUNT>, shared::PLANES>;
static_assert(ANCHOR_PIXELS % 16 == 0, "A plane must fill whole vectors of 256 bits.");

void fillPlanes(Planes& planes, const shared::Anchor& anchor)
{
    constexpr int width = 8;
    const auto load = [](const uchar* at) { return v_reinterpret_as_s16(v_load_expand(at)); };
    for (int row = 0; row < ANCHOR_SIDE; ++row) {
        for (int strip = 0; strip < ANCHOR_SIDE; strip += width) {
            const int col = std::min(strip, ANCHOR_SIDE - width);
            const uchar* const p = anchor.patch + (row + 1) * STORED_SIDE + col + 1;
            const int i = row * ANCHOR_SIDE + col;
            v_store(&planes[0][i], v_sub_wrap(load(p + 1), load(p - 1)));
            v_store(&planes[1][i], v_sub_wrap(load(p + STORED_SIDE), load(p - STORED_SIDE)));
            v_store(&planes[shared::PLANE_PATCH][i], load(p));
        }
    }
    for (int plane = 2; plane < shared::UNKNOWNS; ++plane) {
        const auto& factors = plane < 4 ? OFFSETS<ANCHOR_SIDE>.cols : OFFSETS<ANCHOR_SIDE>.rows;
        for (int i = 0; i < ANCHOR_PIXELS; ++i)
            planes[plane][i] = static_cast<short>(planes[plane % 2][i] * factors[i]);
    }
    planes[shared::PLANE_ONES].fill(1);
}

/// Sets one row of the triangle of sums: the products of a plane with those up to it.
template <int Plane>
void addUpRow(const Planes& planes, int* sums)
{
    constexpr int room = Plane / 4 * 4 + 4;
    std::array<decltype(OCLFEAT_UP_TO_256(setzero_s32)()), room> products;
    products.fill(OCLFEAT_UP_TO_256(setzero_s32)());
    for (size_t i = 0; i < ANCHOR_PIXELS; i += sizeof products[0] / sizeof(short)) {
        const auto own = OCLFEAT_UP_TO_256(load)(&planes[Plane][i]);
        OCLFEAT_UNROLL
        for (int other = 0; other <= Plane; ++other)
            products[other] = v_add(
                products[other], v_dotprod_fast(own, OCLFEAT_UP_TO_256(load)(&planes[other][i])));
    }
    std::array<int, room> totals;
    for (int other = 0; other <= Plane; other += 4)
        v_store(&totals[other], cpu::sumsOfFour(products[other], products[other + 1],
                                                products[other + 2], products[other + 3]));
    std::copy_n(totals.begin(), Plane + 1, sums + shared::sumIndex(Plane, 0));
    if constexpr (Plane > 0 && Plane != shared::PLANE_FRAME)
        addUpRow<Plane - 1>(planes, sums);
}

OCLFEAT_FLATTEN float align(Point2f& end, Point2f start, const Mat& earlier, const Mat& later,
                            shared::Anchor& anchor)
{
    shared::Alignment a{};
    shared::Warp warp{};
    shared::startAlignment(&a, &anchor);
    if (anchor.credit == 0) {
        if (!shared::placePatch(&warp, &a, start.x, start.y, STORED_SIDE / 2, earlier.cols,
                                earlier.rows))
            return a.correlation;
        std::array<short, Offsets<STORED_SIDE>::COUNT> pixels;
        warpSquare<STORED_SIDE>(earlier, warp, pixels.data());
        std::copy_n(pixels.begin(), shared::STORED_PIXELS, anchor.patch);
    }
    alignas(64) Planes planes;
    fillPlanes(planes, anchor);
    addUpRow<shared::PLANE_ONES>(planes, a.sums);
    shared::factorPatch(&a);

    int steps = 0;
    for (; steps < shared::ANCHOR_STEPS && a.hasEnded == 0 &&
           shared::placePatch(&warp, &a, end.x, end.y, ANCHOR_SIDE / 2, later.cols, later.rows);
         ++steps) {
        warpSquare<ANCHOR_SIDE>(later, warp, planes[shared::PLANE_FRAME].data());
        addUpRow<shared::PLANE_FRAME>(planes, a.sums);
        shared::alignOnce(&a);
    }
    shared::endAlignment(&a, &anchor, steps);
    end += Point2f(a.x, a.y);
    return a.correlation;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(align, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
float alignToAnchor(Point2f& end, Point2f start, const Mat& earlier, const Mat& later,
                    shared::Anchor& anchor)
{
    return OCLFEAT_SIMD_CALL(align, end, start, earlier, later, anchor);
}
#endif

} // namespace cv::oclfeat::tracker
