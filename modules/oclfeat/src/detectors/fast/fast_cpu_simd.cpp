// SPDX-License-Identifier: Apache-2.0
// FAST scores on the CPU: the method of opencl/detectors/arc.cl, on a vector of pixels at a time.
#include "cpu/image.hpp"
#include "cpu/sparse.hpp"
#include "detectors/fast/fast.hpp"

namespace cv::oclfeat::detectors {
OCLFEAT_SIMD_BEGIN

constexpr int RADIUS = 3;

/// Where each pixel of the ring lies from the centre, in elements.
using Ring = std::array<ptrdiff_t, 16>;

Ring ringFor(ptrdiff_t step)
{
    constexpr std::array dx{0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    Ring ring{};
    for (size_t n = 0; n < ring.size(); ++n)
        ring[n] = dx[(n + 4) % 16] * step + dx[n];
    return ring;
}

template <bool Lower, typename Pixels>
Pixels pick(const Pixels& a, const Pixels& b)
{
    return Lower ? v_min(a, b) : v_max(a, b);
}

template <int Arc, bool Bright, typename Pixel>
auto bestArc(const Pixel* centre, const Ring& ring)
{
    const auto at = [&](int n) { return vx_load(centre + ring[n % 16]); };
    const auto two = [&](int n) { return pick<Bright>(at(n), at(n + 1)); };
    const auto four = [&](int n) { return pick<Bright>(two(n), two(n + 2)); };
    auto best = vx_load(centre);
    OCLFEAT_UNROLL
    for (int n = 0; n < 16; n += 2) {
        auto shared = pick<Bright>(four(n), four(n + 4));
        if (Arc >= 11)
            shared = pick<Bright>(shared, two(n + 8));
        if (Arc % 2 == 0)
            shared = pick<Bright>(shared, at(n + Arc - 2));
        best =
            pick<!Bright>(best, pick<Bright>(shared, pick<!Bright>(at(n + 15), at(n + Arc - 1))));
    }
    return best;
}

/// The differences saturate at 0.
template <typename Pixels>
Pixels contrast(const Pixels& centre, const Pixels& bright, const Pixels& dark)
{
    return v_max(v_sub(bright, centre), v_sub(centre, dark));
}

/// 0 where there can be no corner. Every arc holds one of each two opposite pixels, so the four
/// pixels at right angles from ring[n] on bound bestArc at a fifteenth of its cost.
template <typename Pixel>
auto quickTest(const Pixel* centre, const Ring& ring, int n, Pixel threshold)
{
    const auto a = vx_load(centre + ring[n]);
    const auto b = vx_load(centre + ring[n + 4]);
    const auto c = vx_load(centre + ring[n + 8]);
    const auto d = vx_load(centre + ring[n + 12]);
    return v_sub(
        contrast(vx_load(centre), v_min(v_max(a, c), v_max(b, d)), v_max(v_min(a, c), v_min(b, d))),
        broadcast(threshold));
}

/// At least a vector of pixels. The last vector overlaps the one before.
template <int Arc, typename Pixel>
OCLFEAT_FLATTEN void scoreRun(const Pixel* first, ptrdiff_t step, int count, FastRule rule,
                              Pixel* out)
{
    const Ring ring = ringFor(step);
    const auto threshold = static_cast<Pixel>(rule.threshold);
    const int last = count - LANES<Pixel>;
    for (int x = 0; x < last; x += LANES<Pixel>)
        v_store(out + x, quickTest(first + x, ring, 0, threshold));
    v_store(out + last, quickTest(first + last, ring, 0, threshold));
    const auto finish = [&](int x) {
        v_store(out + x, v_min(vx_load(out + x), quickTest(first + x, ring, 2, threshold)));
        if (!cpu::anyBitSet<LANES<Pixel>>(out + x))
            return;
        const auto found = contrast(vx_load(first + x), bestArc<Arc, true>(first + x, ring),
                                    bestArc<Arc, false>(first + x, ring));
        v_store(out + x, v_and(v_gt(found, broadcast(threshold)),
                               v_sub(found, broadcast<Pixel>(rule.bias))));
    };
    cpu::forEachNonZeroBlock<LANES<Pixel>>(out, last, finish);
    finish(last);
}

template <typename Pixel>
void scoreRow(const Mat& image, int y, FastRule rule, Pixel* out)
{
    const int count = image.cols - 2 * RADIUS;
    if (count <= 0 || y < RADIUS || y >= image.rows - RADIUS) {
        std::fill_n(out, image.cols, Pixel{});
        return;
    }
    std::fill_n(out, RADIUS, Pixel{});
    std::fill_n(out + RADIUS + count, RADIUS, Pixel{});
    constexpr std::array byArc{scoreRun<9, Pixel>, scoreRun<10, Pixel>, scoreRun<11, Pixel>,
                               scoreRun<12, Pixel>};
    const auto run = byArc[rule.arcLength - 9];
    if (count >= LANES<Pixel>) {
        run(image.ptr<Pixel>(y) + RADIUS, image.step1(), count, rule, out + RADIUS);
        return;
    }
    constexpr ptrdiff_t step = LANES<Pixel> + 2 * RADIUS;
    std::array<Pixel, (2 * RADIUS + 1) * step> padded{};
    for (int r = 0; r <= 2 * RADIUS; ++r)
        std::copy_n(image.ptr<Pixel>(y - RADIUS + r), image.cols, &padded[r * step]);
    std::array<Pixel, LANES<Pixel>> scores{};
    run(&padded[RADIUS * step + RADIUS], step, LANES<Pixel>, rule, scores.data());
    std::copy_n(scores.begin(), count, out + RADIUS);
}

/// Writes row y of the scores, in the image's depth.
void fastRow(const Mat& image, int y, FastRule rule, void* scores)
{
    if (image.depth() == CV_8U)
        scoreRow(image, y, rule, static_cast<uchar*>(scores));
    else
        scoreRow(image, y, rule, static_cast<ushort*>(scores));
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(fastRow, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
std::vector<Maximum> fastOnCpu(const Mat& image, FastRule rule, int ties)
{
    return maximaOnCpu(image.size(), image.depth(), ties, [&](int y, void* scores) {
        OCLFEAT_SIMD_CALL(fastRow, image, y, rule, scores);
    });
}

void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores)
{
    cpu::HostOutput output(scores, image.size(), image.type(), {&image});
    cpu::Bands(image.size(), 0).run([&](int, Range rows) {
        for (int y = rows.start; y < rows.end; ++y)
            OCLFEAT_SIMD_CALL(fastRow, image, y, rule, output.mat().ptr(y));
    });
    output.commit();
}

void keypointsOnCpu(const Mat& image, FastRule rule, int ties, std::vector<KeyPoint>& keypoints)
{
    const std::vector<Maximum> corners = fastOnCpu(image, rule, ties);
    keypoints.resize(corners.size());
    for (size_t i = 0; i < keypoints.size(); ++i)
        keypoints[i] = fastKeypoint(corners[i].at, ties == TIES_DROP ? corners[i].score : 0);
}
#endif

} // namespace cv::oclfeat::detectors
