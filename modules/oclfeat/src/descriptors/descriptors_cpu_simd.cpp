// SPDX-License-Identifier: Apache-2.0
// A descriptor needs only to know which of two blurred pixels is darker, so it estimates the blur
// in integers, and only at its samples. The exact blur settles the one or two comparisons of a
// keypoint that the estimates leave open.
#include "cpu/loops.hpp"
#include "cpu/native/blocks.hpp"
#include "cpu/patch.hpp"
#include "cpu/pieces.hpp"
#include "descriptors/descriptors.hpp"

namespace cv::oclfeat::descriptors {
OCLFEAT_SIMD_BEGIN

using shared::BLUR_REACH;
using shared::BLUR_TAPS;
using shared::Descriptor;
using shared::DESCRIPTOR_BITS;
using shared::DISC_RADIUS;
using shared::PATTERN_REACH;

constexpr int SAMPLES = 2 * DESCRIPTOR_BITS; ///< The pairs' first pixels, and then their second.
constexpr int SAMPLED_SIDE = 2 * PATTERN_REACH + 1;
constexpr int CENTRE = PATTERN_REACH + BLUR_REACH;
constexpr int PATCH_COLS = 48;
constexpr int PATCH_ROWS = 2 * CENTRE + 1;
constexpr int DISC_COLS = 32;
constexpr int STEP_BITS = 6; ///< Of the distance between the rows of Columns.

constexpr int WEIGHT_BITS = 16;
constexpr int COLUMN_BITS = 7; ///< Of the fraction after the first pass.
constexpr int ESTIMATE_BITS = COLUMN_BITS + WEIGHT_BITS;
constexpr int GREY_LEVEL = 1 << ESTIMATE_BITS;

// Added to an estimate, these bound the exact blur plus a half. The rounded weights add from -0.002
// to 0.0097 of a grey level, each of the first pass's four products loses up to 1 / 128, and the
// exact blur's own rounding is within 0.0002.
constexpr int TO_LOWEST = GREY_LEVEL / 2 - GREY_LEVEL / 96;
constexpr int TO_HIGHEST = GREY_LEVEL / 2 + GREY_LEVEL / 29;

using Patch = cpu::Patch<PATCH_COLS, PATCH_ROWS>;
using Columns = std::array<ushort, SAMPLED_SIDE << STEP_BITS>;
using Samples = std::array<int, SAMPLES>;

struct Tables {
    Tables()
    {
        for (int bit = 0; bit < DESCRIPTOR_BITS; ++bit) {
            xs[bit] = PATTERN[bit].firstX;
            ys[bit] = PATTERN[bit].firstY;
            xs[DESCRIPTOR_BITS + bit] = PATTERN[bit].secondX;
            ys[DESCRIPTOR_BITS + bit] = PATTERN[bit].secondY;
        }
        for (int y = 0; y <= DISC_RADIUS; ++y) {
            for (int x = -DISC_RADIUS; x <= DISC_RADIUS; ++x) {
                const bool isInside = x * x + y * y <= shared::DISC_SQUARE;
                discXs[y][DISC_RADIUS + x] = static_cast<short>(isInside ? x : 0);
                discYs[y][DISC_RADIUS + x] = static_cast<short>(isInside ? y : 0);
            }
        }
        for (int i = 0; i < LANES<short>; ++i) {
            const float weight =
                i % 8 < BLUR_TAPS ? shared::blurWeight(std::abs(i % 8 - BLUR_REACH)) : 0;
            taps[i] = static_cast<short>(cvRound(weight * (1 << WEIGHT_BITS)));
            floatTaps[i % 8] = weight;
        }
    }

    alignas(CV_SIMD_WIDTH) float xs[SAMPLES]{};
    float ys[SAMPLES]{};
    short discXs[DISC_RADIUS + 1][DISC_COLS]{}; ///< Over the disc's lower half; 0 outside it.
    short discYs[DISC_RADIUS + 1][DISC_COLS]{};
    short taps[LANES<short>]{}; ///< The blur's weights and a 0, in each block.
    float floatTaps[8]{};
};

float angleIn(const Patch& patch, const Tables& tables)
{
    v_int32 across = vx_setzero_s32();
    v_int32 down = vx_setzero_s32();
    for (int col = 0; col < DISC_COLS; col += LANES<short>) {
        const auto row = [&](int y) {
            return v_reinterpret_as_s16(
                vx_load_expand(patch[CENTRE + y] + CENTRE - DISC_RADIUS + col));
        };
        across = v_dotprod(row(0), vx_load(&tables.discXs[0][col]), across);
        for (int y = 1; y <= DISC_RADIUS; ++y) {
            const v_int16 below = row(y);
            const v_int16 above = row(-y);
            across =
                v_dotprod_fast(v_add_wrap(below, above), vx_load(&tables.discXs[y][col]), across);
            down = v_dotprod_fast(v_sub_wrap(below, above), vx_load(&tables.discYs[y][col]), down);
        }
    }
    return shared::angleOf(v_reduce_sum(across), v_reduce_sum(down));
}

/// The estimate's first pass, down the columns.
void blurColumns(const Patch& patch, const Tables& tables, Columns& columns)
{
    const auto weight = [&](int tap) { return broadcast<ushort>(tables.taps[tap]); };
    const v_uint16 weights[] = {weight(0), weight(1), weight(2), weight(3)};
    for (int col = 0; col + LANES<ushort> <= PATCH_COLS; col += LANES<ushort>) {
        const auto row = [&](int y) { return v_shl<COLUMN_BITS>(vx_load_expand(patch[y] + col)); };
        v_uint16 window[BLUR_TAPS] = {row(0), row(1), row(2), row(3), row(4), row(5), row(6)};
        const auto slideTo = [&](int y, int top) {
            const auto at = [&](int tap) -> v_uint16& { return window[(top + tap) % BLUR_TAPS]; };
            const auto pair = [&](int tap) {
                return v_mul_hi(v_add_wrap(at(tap), at(BLUR_TAPS - 1 - tap)), weights[tap]);
            };
            at(BLUR_TAPS - 1) = row(y + BLUR_TAPS - 1);
            v_store(&columns[(y << STEP_BITS) + col],
                    v_add_wrap(v_add_wrap(pair(0), pair(1)),
                               v_add_wrap(pair(2), v_mul_hi(at(3), weights[3]))));
        };
        for (int y = 0; y < SAMPLED_SIDE; y += BLUR_TAPS) {
            OCLFEAT_UNROLL
            for (int top = 0; top < BLUR_TAPS; ++top)
                if (y + top < SAMPLED_SIDE)
                    slideTo(y + top, top);
        }
    }
}

/// Finds the rotated samples. The low 16 bits of each are the index of its first tap in Columns.
void placeSamples(float angle, const Tables& tables, Samples& places)
{
    const shared::Direction direction = shared::directionOf(angle);
    const v_float32 cosine = vx_setall_f32(direction.cosine);
    const v_float32 sine = vx_setall_f32(direction.sine);
    const auto rounded = [](const v_float32& offset) {
        static_assert(PATTERN_REACH % 2 == 0, "halves must still round to even");
        return v_reinterpret_as_u32(v_add(offset, vx_setall_f32(UNITS_ONLY + PATTERN_REACH)));
    };
    for (int i = 0; i < SAMPLES; i += LANES<float>) {
        const v_float32 x = vx_load(tables.xs + i);
        const v_float32 y = vx_load(tables.ys + i);
        const v_uint32 col = rounded(v_sub(v_mul(x, cosine), v_mul(y, sine)));
        const v_uint32 row = rounded(v_add(v_mul(x, sine), v_mul(y, cosine)));
        v_store(&places[i], v_reinterpret_as_s32(v_add(v_shl<STEP_BITS>(row), col)));
    }
}

/// Returns the top left of a sample's taps in the patch.
Point cornerOf(int place)
{
    return {place & ((1 << STEP_BITS) - 1), static_cast<ushort>(place) >> STEP_BITS};
}

/// The estimate's second pass, along the row of each sample.
void blurSamples(const Columns& columns, const Samples& places, const Tables& tables,
                 Samples& estimates)
{
    const v_int16 taps = vx_load(tables.taps);
    for (int i = 0; i < SAMPLES; i += LANES<int>) {
        const auto products = [&](int sample) {
            const v_uint16 values = cpu::loadBlocks([&](int block) {
                return &columns[static_cast<ushort>(places[sample + 4 * block])];
            });
            return v_dotprod_fast(v_reinterpret_as_s16(values), taps);
        };
        v_store(&estimates[i],
                cpu::sumsInBlocks(products(i), products(i + 1), products(i + 2), products(i + 3)));
    }
}

/// Outside the level, ORB reads reflected pixels that are not blurred.
void restoreOutside(const Patch& patch, Rect level, const Samples& places, Samples& estimates)
{
    const Rect sampled(0, 0, SAMPLED_SIDE, SAMPLED_SIDE);
    if ((sampled & level) == sampled)
        return;
    for (int i = 0; i < SAMPLES; ++i) {
        const Point at = cornerOf(places[i]);
        if (!level.contains(at))
            estimates[i] = patch[BLUR_REACH + at.y][BLUR_REACH + at.x] * GREY_LEVEL;
    }
}

/// Returns the rounded blur of the taps from `corner` on.
int exactBlur(const Patch& patch, Point corner, const Tables& tables)
{
    // Without FMA the definition is slow, and nearly always plain floats are close enough.
    constexpr float largestError = 1.0F / 2048;
    v_float32x4 sums = v_setzero_f32();
    for (int y = 0; y < BLUR_TAPS; ++y) {
        v_int32x4 left;
        v_int32x4 right;
        v_expand(v_reinterpret_as_s16(v_load_expand(patch[corner.y + y] + corner.x)), left, right);
        const v_float32x4 row = v_add(v_mul(v_cvt_f32(left), v_load(tables.floatTaps)),
                                      v_mul(v_cvt_f32(right), v_load(tables.floatTaps + 4)));
        sums = v_add(sums, v_mul(row, v_setall_f32(tables.floatTaps[y])));
    }
    const float plain = v_reduce_sum(sums);
    if (cvRound(plain - largestError) == cvRound(plain + largestError))
        return cvRound(plain);

    float across[BLUR_TAPS];
    for (int y = 0; y < BLUR_TAPS; ++y) {
        float pixels[BLUR_TAPS];
        std::copy_n(patch[corner.y + y] + corner.x, BLUR_TAPS, pixels);
        across[y] = shared::blurredAcross(pixels + BLUR_REACH);
    }
    return shared::nearestInt(shared::blurredDown(across + BLUR_REACH, 1));
}

/// Returns a bit for each of the 32 pairs from `first` on: whether its first estimate plus `one`
/// lies on a lower grey level than its second plus `other`.
unsigned darkerBits(const Samples& estimates, int first, int one, int other)
{
    const auto isDarker = [&](int bit) {
        const v_int32 second = v_add(vx_load(&estimates[DESCRIPTOR_BITS + bit]), broadcast(other));
        return v_reinterpret_as_u32(v_gt(v_and(second, broadcast(-GREY_LEVEL)),
                                         v_add(vx_load(&estimates[bit]), broadcast(one))));
    };
    unsigned bits = 0;
    for (int at = 0; at + LANES<uchar> <= 32; at += LANES<uchar>) {
        const auto part = [&](int i) { return isDarker(first + at + i * LANES<int>); };
        bits |= static_cast<unsigned>(v_signmask(v_pack_b(part(0), part(1), part(2), part(3))))
                << at;
    }
    return bits;
}

void comparePairs(const Patch& patch, const Samples& places, const Samples& estimates,
                  const Tables& tables, uchar* descriptor)
{
    const auto blurred = [&](int sample) {
        const int lowest = (estimates[sample] + TO_LOWEST) >> ESTIMATE_BITS;
        const int highest = (estimates[sample] + TO_HIGHEST) >> ESTIMATE_BITS;
        return lowest == highest ? lowest : exactBlur(patch, cornerOf(places[sample]), tables);
    };
    for (int first = 0; first < DESCRIPTOR_BITS; first += 32) {
        unsigned bits = darkerBits(estimates, first, TO_HIGHEST, TO_LOWEST);
        for (unsigned open = darkerBits(estimates, first, TO_LOWEST, TO_HIGHEST) & ~bits; open != 0;
             open &= open - 1) {
            const auto bit = static_cast<int>(trailingZeros32(open));
            bits |= unsigned{blurred(first + bit) < blurred(DESCRIPTOR_BITS + first + bit)} << bit;
        }
        for (int shift = 0; shift < 32; shift += 8)
            *descriptor++ = static_cast<uchar>(bits >> shift);
    }
}

/// `descriptor` may be null.
void describe(const Mat& level, Point pixel, Angles angles, float& angle, uchar* descriptor)
{
    static const Tables tables;
    const Patch patch(level, pixel - Point(CENTRE, CENTRE));
    if (angles == Angles::FIND)
        angle = angleIn(patch, tables);
    if (!descriptor)
        return;
    alignas(CV_SIMD_WIDTH) Columns columns;
    alignas(CV_SIMD_WIDTH) Samples places;
    alignas(CV_SIMD_WIDTH) Samples estimates;
    blurColumns(patch, tables, columns);
    placeSamples(angle, tables, places);
    blurSamples(columns, places, tables, estimates);
    restoreOutside(patch, {Point(PATTERN_REACH, PATTERN_REACH) - pixel, level.size()}, places,
                   estimates);
    comparePairs(patch, places, estimates, tables, descriptor);
}

/// Asks for a keypoint's patch, which is likely to be in another core's cache or in none.
void prefetchPatch(const Mat& level, Point pixel)
{
    const Rect patch = Rect(pixel.x - CENTRE, pixel.y - CENTRE, PATCH_COLS, PATCH_ROWS) &
                       Rect(0, 0, level.cols, level.rows);
    for (int y = patch.y; y < patch.y + patch.height; ++y) {
        cpu::prefetch(level.ptr(y) + patch.x);
        cpu::prefetch(level.ptr(y) + patch.x + patch.width - 1);
    }
}

void describeRun(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                 Range part, KeyPoint* keypoints, Descriptor* rows)
{
    const auto pixelOf = [&](const KeyPoint& keypoint) -> Point {
        return keypoint.pt * shrinkOf(layout.levels[keypoint.octave]);
    };
    for (int i = part.start; i < part.end; ++i) {
        if (i + 1 < part.end && isDescribable(keypoints[i + 1], layout, angles))
            prefetchPatch(levels[keypoints[i + 1].octave], pixelOf(keypoints[i + 1]));
        KeyPoint& keypoint = keypoints[i];
        if (isDescribable(keypoint, layout, angles)) {
            describe(levels[keypoint.octave], pixelOf(keypoint), angles, keypoint.angle,
                     rows ? reinterpret_cast<uchar*>(rows + i) : nullptr);
        } else {
            keypoint.angle = -1;
            if (rows)
                rows[i] = {};
        }
    }
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(describeRun, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void describePart(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                  Range part, KeyPoint* keypoints, Descriptor* rows)
{
    OCLFEAT_SIMD_CALL(describeRun, layout, levels, angles, part, keypoints, rows);
}

Mat describeOnCpu(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                  const DescriptorOutput& output, std::vector<KeyPoint>& keypoints)
{
    const auto count = static_cast<int>(keypoints.size());
    Mat rows = output.dst.needed() ? Mat(count, DESCRIPTOR_BYTES, CV_8UC1) : Mat();
    const int64 pixelsEach = rows.empty() ? DISC_COLS * DISC_COLS / 4 : DISC_COLS * DISC_COLS;
    cpu::forEachPiece(
        divUp(count, PART_LENGTH), cpu::threadsFor(pixelsEach * count), [&](int piece) {
            const Range part(piece * PART_LENGTH, std::min((piece + 1) * PART_LENGTH, count));
            describePart(layout, levels, angles, part, keypoints.data(),
                         reinterpret_cast<Descriptor*>(rows.data));
        });
    return rows;
}
#endif

} // namespace cv::oclfeat::descriptors
