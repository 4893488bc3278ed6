// SPDX-License-Identifier: Apache-2.0
// FAST scores on the CPU: the method of opencl/detectors/arc.cl, on blocks that fill a vector.
#include "cpu/image.hpp"
#include "cpu/sparse.hpp"
#include "detectors/fast/fast.hpp"

namespace cv::oclfeat::detectors {
namespace {

constexpr int RADIUS = 3;
constexpr int BLOCK = cpu::SPARSE_BLOCK;

template <typename Pixel>
using Block = std::array<Pixel, BLOCK>;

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

template <bool Lower, typename Pixel>
Pixel pick(Pixel a, Pixel b)
{
    return Lower ? (a < b ? a : b) : (a > b ? a : b);
}

template <int Arc, bool Bright, typename Pixel>
Pixel bestArc(const Pixel* centre, const Ring& ring)
{
    const auto at = [&](int n) { return centre[ring[n % 16]]; };
    const auto two = [&](int n) { return pick<Bright>(at(n), at(n + 1)); };
    const auto four = [&](int n) { return pick<Bright>(two(n), two(n + 2)); };
    Pixel best = *centre;
    OCLFEAT_UNROLL
    for (int n = 0; n < 16; n += 2) {
        Pixel shared = pick<Bright>(four(n), four(n + 4));
        if (Arc >= 11)
            shared = pick<Bright>(shared, two(n + 8));
        if (Arc % 2 == 0)
            shared = pick<Bright>(shared, at(n + Arc - 2));
        best =
            pick<!Bright>(best, pick<Bright>(shared, pick<!Bright>(at(n + 15), at(n + Arc - 1))));
    }
    return best;
}

/// Every arc holds one of each two opposite pixels, so the four pixels from ring[n] on that lie at
/// right angles bound bestArc at a fifteenth of its cost.
template <bool Bright, typename Pixel>
Pixel arcBound(const Pixel* centre, const Ring& ring, int n)
{
    const auto either = [&](int m) { return pick<!Bright>(centre[ring[m]], centre[ring[m + 8]]); };
    return pick<!Bright>(*centre, pick<Bright>(either(n), either(n + 4)));
}

template <typename Pixel>
Pixel contrast(Pixel centre, Pixel bright, Pixel dark)
{
    return pick<false>(static_cast<Pixel>(bright - centre), static_cast<Pixel>(centre - dark));
}

/// Leaves 0 where the bound from ring[n] on rules a corner out, and with `narrows`, where it was 0.
template <typename Pixel>
void testBlock(const Pixel* first, const Ring& ring, int n, Pixel threshold, bool narrows,
               Pixel* out)
{
    Block<Pixel> left;
    for (int i = 0; i < BLOCK; ++i) {
        const Pixel bound = contrast(first[i], arcBound<true>(first + i, ring, n),
                                     arcBound<false>(first + i, ring, n));
        const auto excess = static_cast<Pixel>(pick<false>(bound, threshold) - threshold);
        left[i] = narrows ? pick<true>(out[i], excess) : excess;
    }
    cpu::Lanes<Pixel, BLOCK>::load(left.data()).store(out);
}

template <int Arc, typename Pixel>
void scoreBlock(const Pixel* first, const Ring& ring, Pixel threshold, Pixel bias, Pixel* out)
{
    Block<Pixel> scores; // It overlaps no pixel, so the loop vectorises.
    for (int i = 0; i < BLOCK; ++i) {
        const Pixel found = contrast(first[i], bestArc<Arc, true>(first + i, ring),
                                     bestArc<Arc, false>(first + i, ring));
        scores[i] = found > threshold ? static_cast<Pixel>(found - bias) : 0;
    }
    cpu::Lanes<Pixel, BLOCK>::load(scores.data()).store(out);
}

/// At least BLOCK pixels. The last block overlaps the one before.
template <int Arc, typename Pixel>
void scoreRun(const Pixel* first, ptrdiff_t step, int count, FastRule rule, Pixel* out)
{
    cpu::vectorized([=] {
        const Ring ring = ringFor(step);
        const auto threshold = static_cast<Pixel>(rule.threshold);
        const int last = count - BLOCK;
        for (int x = 0; x < last; x += BLOCK)
            testBlock(first + x, ring, 0, threshold, false, out + x);
        testBlock(first + last, ring, 0, threshold, false, out + last);
        const auto finish = [&](int x) {
            testBlock(first + x, ring, 2, threshold, true, out + x);
            if (cpu::hasBits(out + x))
                scoreBlock<Arc>(first + x, ring, threshold, static_cast<Pixel>(rule.bias), out + x);
        };
        cpu::forEachBusyBlock(out, last, finish);
        finish(last);
    });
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
    if (count >= BLOCK) {
        run(image.ptr<Pixel>(y) + RADIUS, image.step1(), count, rule, out + RADIUS);
        return;
    }
    constexpr ptrdiff_t step = BLOCK + 2 * RADIUS;
    std::array<Pixel, (2 * RADIUS + 1) * step> padded{};
    for (int r = 0; r <= 2 * RADIUS; ++r)
        std::copy_n(image.ptr<Pixel>(y - RADIUS + r), image.cols, &padded[r * step]);
    Block<Pixel> scores{};
    run(&padded[RADIUS * step + RADIUS], step, BLOCK, rule, scores.data());
    std::copy_n(scores.begin(), count, out + RADIUS);
}

/// Writes row y of the scores, in the image's depth.
void fastRowOnCpu(const Mat& image, int y, FastRule rule, void* scores)
{
    if (image.depth() == CV_8U)
        scoreRow(image, y, rule, static_cast<uchar*>(scores));
    else
        scoreRow(image, y, rule, static_cast<ushort*>(scores));
}

} // namespace

std::vector<Maximum> fastOnCpu(const Mat& image, FastRule rule, int ties)
{
    return maximaOnCpu(image.size(), image.depth(), ties,
                       [&](int y, void* scores) { fastRowOnCpu(image, y, rule, scores); });
}

void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores)
{
    cpu::HostOutput output(scores, image.size(), image.type(), {&image});
    cpu::Bands(image.size(), 0).run([&](int, Range rows) {
        for (int y = rows.start; y < rows.end; ++y)
            fastRowOnCpu(image, y, rule, output.mat().ptr(y));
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

} // namespace cv::oclfeat::detectors
