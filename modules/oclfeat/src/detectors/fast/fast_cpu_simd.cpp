// SPDX-License-Identifier: Apache-2.0
// FAST scores on the CPU: the method of opencl/detectors/arc.cl, on a vector of pixels at a time.
#include "cpu/image.hpp"
#include "cpu/native.hpp"
#include "cpu/rows.hpp"
#include "detectors/fast/fast.hpp"

#include <limits>
#include <utility>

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
    const auto at = [&](int n) { return cpu::loadOnce(centre + ring[n % 16]); };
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

/// Every arc holds one of each two opposite pixels, so a few such pairs bound bestArc at a small
/// part of its cost.
template <int Pairs, typename Pixel>
auto contrastBound(const Pixel* centre, const Ring& ring)
{
    auto bright = broadcast(std::numeric_limits<Pixel>::max());
    auto dark = broadcast(Pixel{});
    OCLFEAT_UNROLL
    for (int n = 0; n < 8; n += 8 / Pairs) {
        const auto one = cpu::loadOnce(centre + ring[n]);
        const auto other = cpu::loadOnce(centre + ring[n + 8]);
        bright = n == 0 ? v_max(one, other) : v_min(bright, v_max(one, other));
        dark = n == 0 ? v_min(one, other) : v_max(dark, v_min(one, other));
    }
    return contrast(vx_load(centre), bright, dark);
}

/// Where some vectors of a row start.
struct VectorList {
    const int* begin() const { return starts; }
    const int* end() const { return starts + size; }

    int* starts = nullptr;
    size_t size = 0;
};

/// Lists at `to` the vectors in which some lane of values(x) exceeds its threshold. A branch for
/// each would often be mispredicted.
template <typename Pixel, typename Values>
VectorList exceeding(VectorList vectors, const Pixel* thresholds, int* to, const Values& values)
{
    const auto toTopBit = broadcast<Pixel>(std::numeric_limits<Pixel>::max() / 2);
    size_t size = 0;
    for (const int x : vectors) {
        to[size] = x;
        size += v_check_any(v_add(v_sub(values(x), vx_load(thresholds + x)), toTopBit)) ? 1 : 0;
    }
    return {to, size};
}

/// Scores an image's rows in three stages, each on the vectors that the one before leaves.
template <typename Pixel>
class Scorer {
public:
    /// Scores are 0 where `columns`, which is optional, has a zero.
    Scorer(const Mat& image, FastRule rule, const uchar* columns)
        : image_(image), rule_(rule), thresholds_(std::max(image.cols, LEAST_COLS), NEVER),
          step_(image.cols < LEAST_COLS ? LEAST_COLS : image.step1()),
          lists_(3, image.cols / LANES<Pixel> + 1), searched_{lists_[2]}
    {
        Pixel* const thresholds = thresholds_.data();
        const int end = image.cols - RADIUS;
        for (int x = RADIUS; x < end; ++x)
            thresholds[x] =
                !columns || columns[x] != 0 ? static_cast<Pixel>(rule.threshold) : NEVER;
        const int last = std::max(end - LANES<Pixel>, RADIUS); // It overlaps the one before.
        for (int x = RADIUS; x < end; x += LANES<Pixel>)
            searched_.starts[searched_.size++] = std::min(x, last);
        searched_ = exceeding(searched_, thresholds, searched_.starts,
                              [](int) { return broadcast(NEVER); });
    }

    /// Writes row y, which may lie outside the image. Returns the vectors that may have a score
    /// above 0; that list outlasts the next row's call.
    VectorList score(int y, Pixel* out)
    {
        std::fill_n(out, image_.cols, Pixel{});
        if (y < RADIUS || y >= image_.rows - RADIUS)
            return {};
        static constexpr std::array byArc{&Scorer::scoreRow<9>, &Scorer::scoreRow<10>,
                                          &Scorer::scoreRow<11>, &Scorer::scoreRow<12>};
        const auto run = byArc[rule_.arcLength - 9];
        if (image_.cols >= LEAST_COLS)
            return (this->*run)(image_.ptr<Pixel>(y), y, out);
        std::array<Pixel, (2 * RADIUS + 1) * LEAST_COLS> padded{};
        for (int r = 0; r <= 2 * RADIUS; ++r)
            std::copy_n(image_.ptr<Pixel>(y - RADIUS + r), image_.cols, &padded[r * LEAST_COLS]);
        std::array<Pixel, LEAST_COLS> scores{};
        const VectorList scored = (this->*run)(&padded[RADIUS * LEAST_COLS], y, scores.data());
        std::copy_n(scores.begin(), image_.cols, out);
        return scored;
    }

private:
    static constexpr int LEAST_COLS = LANES<Pixel> + 2 * RADIUS; ///< A narrower image is padded.
    static constexpr Pixel NEVER = std::numeric_limits<Pixel>::max();

    template <int Arc>
    OCLFEAT_FLATTEN VectorList scoreRow(const Pixel* row, int y, Pixel* out)
    {
        const Ring ring = ringFor(step_);
        const Pixel* const thresholds = thresholds_.data();
        const auto* const ahead = image_.ptr<Pixel>(std::min(y + RADIUS + 2, image_.rows - 1));
        const auto bias = broadcast<Pixel>(rule_.bias);
        VectorList vectors = exceeding(searched_, thresholds, lists_[y % 2], [&](int x) {
            cpu::prefetch(ahead + x);
            return contrastBound<2>(row + x, ring);
        });
        vectors = exceeding(vectors, thresholds, vectors.starts,
                            [&](int x) { return contrastBound<4>(row + x, ring); });
        for (const int x : vectors) {
            const auto found = contrast(vx_load(row + x), bestArc<Arc, true>(row + x, ring),
                                        bestArc<Arc, false>(row + x, ring));
            v_store(out + x, v_and(v_gt(found, vx_load(thresholds + x)), v_sub(found, bias)));
        }
        return vectors;
    }

    const Mat& image_;
    FastRule rule_;
    std::vector<Pixel> thresholds_; ///< For each column.
    ptrdiff_t step_;
    cpu::RowRing<int> lists_;
    VectorList searched_;
};

template <typename Pixel>
void listCorners(const Mat& image, FastRule rule, int ties, Range rows, const uchar* columns,
                 std::vector<Maximum>& corners)
{
    // The rule of isMaximum, as what to take off the neighbours before a corner must exceed them.
    const auto allowance = [=](bool mayTie) {
        return ties == TIES_UNTESTED ? std::numeric_limits<Pixel>::max() : Pixel{mayTie};
    };
    const auto earlier = broadcast<Pixel>(allowance(ties == TIES_KEEP));
    const auto later = broadcast<Pixel>(allowance(ties != TIES_DROP));
    const auto greatest = [](const Pixel* line, const Pixel* beside) {
        return v_max(v_max(vx_load(line - 1), vx_load(line)),
                     v_max(vx_load(line + 1), vx_load(beside)));
    };
    Scorer<Pixel> scorer(image, rule, columns);
    cpu::RowRing<Pixel> ring(3, image.cols);
    Pixel* above = ring[0];
    Pixel* row = ring[1];
    Pixel* below = ring[2];
    scorer.score(rows.start - 1, above);
    VectorList scored = scorer.score(rows.start, row);
    for (int y = rows.start; y < rows.end; ++y) {
        int listed = 0; // The end of the vector before, which the last one overlaps.
        for (const int x : std::exchange(scored, scorer.score(y + 1, below))) {
            const auto rival = v_max(v_sub(greatest(above + x, row + x - 1), earlier),
                                     v_sub(greatest(below + x, row + x + 1), later));
            const uint64 marks = static_cast<uint64>(v_signmask(v_gt(vx_load(row + x), rival))) &
                                 ~uint64{} << std::max(listed - x, 0);
            listed = x + LANES<Pixel>;
            for (int part = 0; part < LANES<Pixel>; part += 32) {
                for (auto bits = static_cast<unsigned>(marks >> part); bits != 0;
                     bits &= bits - 1) {
                    const int at = x + part + static_cast<int>(trailingZeros32(bits));
                    corners.push_back({{at, y}, static_cast<float>(row[at])});
                }
            }
        }
        above = std::exchange(row, std::exchange(below, above));
    }
}

void fastCorners(const Mat& image, FastRule rule, int ties, Range rows, const uchar* columns,
                 std::vector<Maximum>& corners)
{
    cpu::withDepth<uchar, ushort>(image.depth(), [&](auto pixel) {
        listCorners<decltype(pixel)>(image, rule, ties, rows, columns, corners);
    });
}

void fastScores(const Mat& image, FastRule rule, Range rows, Mat& scores)
{
    cpu::withDepth<uchar, ushort>(image.depth(), [&](auto pixel) {
        using Pixel = decltype(pixel);
        Scorer<Pixel> scorer(image, rule, nullptr);
        for (int y = rows.start; y < rows.end; ++y)
            scorer.score(y, scores.ptr<Pixel>(y));
    });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(fastCorners, AVX2);
OCLFEAT_SIMD_EXPORT(fastScores, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void appendFastCorners(const Mat& image, FastRule rule, int ties, Range rows, const uchar* columns,
                       std::vector<Maximum>& corners)
{
    OCLFEAT_SIMD_CALL(fastCorners, image, rule, ties, rows, columns, corners);
}

std::vector<Maximum> fastOnCpu(const Mat& image, FastRule rule, int ties)
{
    return maximaOfBands(image.size(), [&](Range rows) {
        std::vector<Maximum> corners;
        appendFastCorners(image, rule, ties, rows, nullptr, corners);
        return corners;
    });
}

void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores)
{
    cpu::HostOutput output(scores, image.size(), image.type(), {&image});
    cpu::Bands(image.size(), 0).run([&](int, Range rows) {
        OCLFEAT_SIMD_CALL(fastScores, image, rule, rows, output.mat());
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
