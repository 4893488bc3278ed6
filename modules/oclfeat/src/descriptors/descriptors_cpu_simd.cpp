// SPDX-License-Identifier: Apache-2.0
// Blurs only the pixels around each keypoint, in loops of whole vectors.
#include "cpu/loops.hpp"
#include "cpu/patch.hpp"
#include "cpu/simd.hpp"
#include "descriptors/descriptors.hpp"

namespace cv::oclfeat::descriptors {
OCLFEAT_SIMD_BEGIN

using shared::BLUR_REACH;
using shared::DESCRIPTOR_BITS;
using shared::DISC_RADIUS;
using shared::PATTERN_REACH;

constexpr int SAMPLES = 2 * DESCRIPTOR_BITS;
constexpr int SAMPLED_SIDE = 2 * PATTERN_REACH + 1;
constexpr int BLURRED_COLS = 40;
constexpr int CENTRE = PATTERN_REACH + BLUR_REACH;
constexpr int PATCH_COLS = 48;
constexpr int PATCH_ROWS = 2 * CENTRE + 1;
constexpr int DISC_COLS = 32;

using Patch = cpu::Patch<PATCH_COLS, PATCH_ROWS>;
using Pixels = std::array<float, size_t{PATCH_ROWS} * PATCH_COLS>;
using Blurred = std::array<float, size_t{SAMPLED_SIDE} * BLURRED_COLS>;

struct Tables {
    Tables()
    {
        for (int bit = 0; bit < DESCRIPTOR_BITS; ++bit) {
            xs[bit] = PATTERN[bit].firstX;
            ys[bit] = PATTERN[bit].firstY;
            xs[DESCRIPTOR_BITS + bit] = PATTERN[bit].secondX;
            ys[DESCRIPTOR_BITS + bit] = PATTERN[bit].secondY;
        }
        for (int y = 0; y <= DISC_RADIUS; ++y)
            for (int x = -DISC_RADIUS; x <= DISC_RADIUS; ++x)
                disc[y][DISC_RADIUS + x] = x * x + y * y <= shared::DISC_SQUARE ? -1 : 0;
    }

    std::array<float, SAMPLES> xs{}; ///< Of the pairs' first pixels, and then of the second.
    std::array<float, SAMPLES> ys{};
    int disc[DISC_RADIUS + 1][DISC_COLS]{}; ///< Masks for its lower half.
};

float angleAt(const Pixels& pixels, const Tables& tables)
{
    constexpr int lanes = LANES<float>;
    Point moments;
    for (int col = 0; col < DISC_COLS; col += lanes) {
        const float* const centre = &pixels[CENTRE * PATCH_COLS + CENTRE - DISC_RADIUS + col];
        const auto inDisc = [&](int y) {
            return v_and(vx_load(centre + y * PATCH_COLS),
                         v_reinterpret_as_f32(vx_load(&tables.disc[std::abs(y)][col])));
        };
        v_float32 sums = inDisc(0); // Whole numbers under 2^24, so their order does not matter.
        v_float32 down = vx_setzero_f32();
        for (int y = 1; y <= DISC_RADIUS; ++y) {
            sums = v_add(sums, v_add(inDisc(y), inDisc(-y)));
            down = v_add(down, v_mul(v_sub(inDisc(y), inDisc(-y)), broadcast<float>(y)));
        }
        float columns[2][lanes];
        v_store(columns[0], sums);
        v_store(columns[1], down);
        for (int lane = 0; lane < lanes; ++lane)
            moments += Point((col + lane - DISC_RADIUS) * static_cast<int>(columns[0][lane]),
                             static_cast<int>(columns[1][lane]));
    }
    return shared::angleOf(moments.x, moments.y);
}

/// shared::nearestInt for small numbers, in a form that compilers vectorise.
float rounded(float value)
{
    return value + UNITS_ONLY - UNITS_ONLY;
}

void blur(const Pixels& pixels, Blurred& blurred)
{
    alignas(CV_SIMD_WIDTH) float across[PATCH_ROWS * BLURRED_COLS];
    for (int y = 0; y < PATCH_ROWS; ++y)
        for (int x = 0; x < BLURRED_COLS; ++x)
            across[y * BLURRED_COLS + x] =
                shared::blurredAcross(&pixels[y * PATCH_COLS + BLUR_REACH + x]);
    for (size_t i = 0; i < blurred.size(); ++i)
        blurred[i] =
            rounded(shared::blurredDown(&across[BLUR_REACH * BLURRED_COLS + i], BLURRED_COLS));
}

/// Outside the level, ORB reads reflected pixels that are not blurred.
void restoreOutside(const Patch& patch, Rect level, Blurred& blurred)
{
    const Rect sampled(0, 0, SAMPLED_SIDE, SAMPLED_SIDE);
    if ((sampled & level) == sampled)
        return;
    for (int y = 0; y < SAMPLED_SIDE; ++y)
        for (int x = 0; x < SAMPLED_SIDE; ++x)
            if (!level.contains(Point(x, y)))
                blurred[y * BLURRED_COLS + x] = patch[BLUR_REACH + y][BLUR_REACH + x];
}

void comparePairs(const Blurred& blurred, float angle, const Tables& tables, uchar* descriptor)
{
    const auto [cosine, sine] = shared::directionOf(angle);
    int places[SAMPLES];
    for (int i = 0; i < SAMPLES; ++i) {
        const float x = rounded(tables.xs[i] * cosine - tables.ys[i] * sine);
        const float y = rounded(tables.xs[i] * sine + tables.ys[i] * cosine);
        places[i] = static_cast<int>(y * BLURRED_COLS + x) + PATTERN_REACH * (BLURRED_COLS + 1);
    }
    uchar isDarker[DESCRIPTOR_BITS];
    for (int bit = 0; bit < DESCRIPTOR_BITS; ++bit)
        isDarker[bit] = blurred[places[bit]] < blurred[places[DESCRIPTOR_BITS + bit]];
    for (int byte = 0; byte < DESCRIPTOR_BYTES; ++byte) {
        int bits = 0;
        for (int bit = 0; bit < 8; ++bit)
            bits |= isDarker[8 * byte + bit] << bit;
        descriptor[byte] = static_cast<uchar>(bits);
    }
}

/// `descriptor` may be null.
void describe(const Mat& level, Point pixel, Angles angles, float& angle, uchar* descriptor)
{
    static const Tables tables;
    const Patch patch(level, pixel - Point(CENTRE, CENTRE));
    alignas(CV_SIMD_WIDTH) Pixels pixels;
    for (int y = 0; y < PATCH_ROWS; ++y)
        std::copy_n(patch[y], PATCH_COLS, &pixels[y * PATCH_COLS]);
    if (angles == Angles::FIND)
        angle = angleAt(pixels, tables);
    if (!descriptor)
        return;
    alignas(CV_SIMD_WIDTH) Blurred blurred;
    blur(pixels, blurred);
    restoreOutside(patch, {Point(PATTERN_REACH, PATTERN_REACH) - pixel, level.size()}, blurred);
    comparePairs(blurred, angle, tables, descriptor);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(describe, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
Mat describeOnCpu(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                  const DescriptorOutput& output, std::vector<KeyPoint>& keypoints)
{
    const auto count = static_cast<int>(keypoints.size());
    Mat rows = output.dst.needed() ? Mat::zeros(count, DESCRIPTOR_BYTES, CV_8UC1) : Mat();
    cpu::Bands({PATCH_COLS * PATCH_ROWS, count}, 0).run([&](int, Range part) {
        for (int i = part.start; i < part.end; ++i) {
            KeyPoint& keypoint = keypoints[i];
            if (isDescribable(keypoint, layout, angles))
                OCLFEAT_SIMD_CALL(describe, levels[keypoint.octave],
                                  keypoint.pt * shrinkOf(layout.levels[keypoint.octave]), angles,
                                  keypoint.angle, rows.empty() ? nullptr : rows.ptr(i));
            else
                keypoint.angle = -1;
        }
    });
    return rows;
}
#endif

} // namespace cv::oclfeat::descriptors
