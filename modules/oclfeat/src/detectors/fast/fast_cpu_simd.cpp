// SPDX-License-Identifier: Apache-2.0
// FAST on the CPU. A row is scored in three stages, each on the vectors that the one before leaves.
#include "detectors/fast/fast_cpu.hpp"

#include "cpu/image.hpp"
#include "cpu/native/marks.hpp"
#include "cpu/pieces.hpp"
#include "detectors/fast/arcs_cpu.hpp"

#include <limits>
#include <utility>

namespace cv::oclfeat::detectors {
OCLFEAT_SIMD_BEGIN

/// Some of 64 successive vectors of a row.
struct VectorSet {
    static constexpr int ROOM = 64;

    /// Calls body(x) with each one's first column.
    template <int Lanes, typename Body>
    void forEach(const Body& body) const
    {
        for (uint64 rest = marks; rest != 0; rest &= rest - 1)
            body(std::min(first + cpu::lowestMark(rest) * Lanes, last), rest & (~rest + 1));
    }

    /// Returns those that pass test(x). A branch for each would often be mispredicted.
    template <int Lanes, typename Test>
    VectorSet where(const Test& test) const
    {
        uint64 passed = 0;
        forEach<Lanes>([&](int x, uint64 mark) { passed |= mark & (uint64{} - test(x)); });
        return {first, last, passed};
    }

    /// The same, and quicker if the set has no gaps.
    template <int Lanes, typename Test>
    VectorSet whereOfMany(const Test& test) const
    {
        if ((marks & (marks + 1)) != 0 || marks == 0)
            return where<Lanes>(test);
        uint64 passed = 0;
        uint64 mark = 1;
        int x = first;
        for (; mark <= marks / 2; mark *= 2, x += Lanes)
            passed |= mark & (uint64{} - test(x));
        return {first, last, passed | (mark & (uint64{} - test(std::min(x, last))))};
    }

    int first;
    int last; ///< Where the row's last vector starts. It overlaps the one before.
    uint64 marks;
};

template <typename Pixel>
class Scorer {
public:
    /// The least room for a row of scores. An image that is narrower is copied to such rows.
    static constexpr int LEAST_COLS = LANES<Pixel> + 2 * FAST_RADIUS;

    Scorer(const Mat& image, FastRule rule, Range rows, const FastThresholds& thresholds)
        : rule_(rule), thresholds_(static_cast<const Pixel*>(thresholds.data())), cols_(image.cols),
          rows_(rows & Range(FAST_RADIUS, image.rows - FAST_RADIUS)),
          step_(static_cast<ptrdiff_t>(image.step1())),
          searched_(divUp(cols_, VectorSet::ROOM * LANES<Pixel>))
    {
        const int end = cols_ - FAST_RADIUS;
        for (int i = 0; i < setsInRow(); ++i) {
            const int first = FAST_RADIUS + i * VectorSet::ROOM * LANES<Pixel>;
            const int count =
                std::min(divUp(std::max(end - first, 0), LANES<Pixel>), VectorSet::ROOM);
            const VectorSet all{first, std::max(end - LANES<Pixel>, FAST_RADIUS),
                                count > 0 ? ~uint64{} >> (VectorSet::ROOM - count) : 0};
            searched_[i] = all.where<LANES<Pixel>>([&](int x) {
                return cpu::anyExceeds(broadcast(std::numeric_limits<Pixel>::max()),
                                       vx_load(thresholds_ + x));
            });
        }
        if (rows_.empty())
            return;
        top_ = image.ptr<Pixel>(rows_.start - FAST_RADIUS);
        if (cols_ < LEAST_COLS)
            pad();
    }

    int setsInRow() const { return static_cast<int>(searched_.size()); }

    /// Writes row y, which may be any, and the vectors that have a corner.
    void score(int y, Pixel* out, VectorSet* scored) const
    {
        std::fill_n(out, cols_, Pixel{});
        if (y < rows_.start || y >= rows_.end) {
            std::fill_n(scored, setsInRow(), VectorSet{});
            return;
        }
        if constexpr (sizeof(Pixel) == 1) {
            if (rule_.arcLength < 9)
                return rule_.arcLength == 5 ? scoreRow<5>(y, out, scored)
                                            : scoreRow<7>(y, out, scored);
        }
        static constexpr std::array byArc{&Scorer::scoreRow<9>, &Scorer::scoreRow<10>,
                                          &Scorer::scoreRow<11>, &Scorer::scoreRow<12>};
        (this->*byArc[rule_.arcLength - 9])(y, out, scored);
    }

private:
    void pad()
    {
        padded_.allocate(static_cast<size_t>(rows_.size() + 2 * FAST_RADIUS) * LEAST_COLS);
        std::fill_n(padded_.data(), padded_.size(), Pixel{});
        for (ptrdiff_t y = 0; y < rows_.size() + 2 * FAST_RADIUS; ++y)
            std::copy_n(top_ + y * step_, cols_, padded_.data() + y * LEAST_COLS);
        top_ = padded_.data();
        step_ = LEAST_COLS;
    }

    template <int Arc>
    OCLFEAT_FLATTEN void scoreRow(int y, Pixel* out, VectorSet* scored) const
    {
        constexpr int lanes = LANES<Pixel>;
        const Ring ring = ringFor<ringLengthFor(Arc)>(step_, std::make_index_sequence<16>());
        const Pixel* const thresholds = thresholds_;
        const Pixel* const row = top_ + (y - rows_.start + FAST_RADIUS) * step_;
        const Pixel* const ahead = row + (FAST_RADIUS + std::min(rows_.end - 1 - y, 2)) * step_;
        const auto bias = broadcast<Pixel>(rule_.bias);
        const auto passesTwoPairs = [&](int x) {
            cpu::prefetch(ahead + x);
            return cpu::anyExceeds(boundOfPairs<2>(row + x, ring).contrastTo(vx_load(row + x)),
                                   vx_load(thresholds + x));
        };
        const auto passesFourPairs = [&](int x) {
            return cpu::anyExceeds(boundOfPairs<4>(row + x, ring).contrastTo(vx_load(row + x)),
                                   vx_load(thresholds + x));
        };
        const auto hasCorner = [&](int x) {
            const auto found = cornerContrast<Arc>(row + x, ring, vx_load(thresholds + x));
            v_store(out + x, v_sub(found, bias));
            return cpu::anyExceeds(found, bias);
        };
        for (int i = 0; i < setsInRow(); ++i) {
            VectorSet vectors = searched_[i];
            vectors = vectors.whereOfMany<lanes>(passesTwoPairs);
            vectors = vectors.where<lanes>(passesFourPairs);
            scored[i] = vectors.where<lanes>(hasCorner);
        }
    }

    FastRule rule_;
    const Pixel* thresholds_;
    int cols_;
    Range rows_;                 ///< Those that have scores.
    const Pixel* top_ = nullptr; ///< The first row that they read.
    ptrdiff_t step_;
    AutoBuffer<VectorSet, 8> searched_;
    AutoBuffer<Pixel, 64 * LEAST_COLS> padded_;
};

template <typename Pixel>
void listCorners(const Mat& image, FastRule rule, int ties, Range rows,
                 const FastThresholds& thresholds, const FastSink& sink)
{
    const int halo = ties == TIES_UNTESTED ? 0 : 1;
    const Scorer<Pixel> scorer(image, rule, {rows.start - halo, rows.end + halo}, thresholds);
    const size_t step = alignSize(std::max(image.cols, Scorer<Pixel>::LEAST_COLS), LANES<Pixel>);
    AutoBuffer<Pixel, 4096> scores(3 * step + 2 * LANES<Pixel>);
    std::fill_n(scores.data(), scores.size(), Pixel{});
    Pixel* above = alignPtr(scores.data() + FAST_RADIUS, CV_SIMD_WIDTH) - FAST_RADIUS;
    Pixel* row = above + step;
    Pixel* below = row + step;
    AutoBuffer<VectorSet, 16> sets(size_t{2} * scorer.setsInRow());
    VectorSet* inRow = sets.data();
    VectorSet* inNext = inRow + scorer.setsInRow();
    AutoBuffer<FastCorner, 1024> corners(image.cols);

    // The rule of isMaximum, as what to take off the neighbours before a corner must exceed them.
    const auto earlier = broadcast<Pixel>(ties == TIES_KEEP ? 1 : 0);
    const auto later = broadcast<Pixel>(ties == TIES_DROP ? 0 : 1);
    const auto greatest = [](const Pixel* line, const Pixel* beside) {
        return v_max(v_max(vx_load(line - 1), vx_load(line)),
                     v_max(vx_load(line + 1), vx_load(beside)));
    };
    const auto rivalAt = [&](int x) {
        return halo == 0 ? broadcast(Pixel{})
                         : v_max(v_sub(greatest(above + x, row + x - 1), earlier),
                                 v_sub(greatest(below + x, row + x + 1), later));
    };
    scorer.score(rows.start - 1, above, inRow);
    scorer.score(rows.start, row, inRow);
    for (int y = rows.start; y < rows.end; ++y) {
        scorer.score(y + 1, below, inNext);
        FastCorner* end = corners.data();
        int listed = 0; // The end of the vector before, which the last one overlaps.
        const auto list = [&](int x, uint64) {
            uint64 marks = cpu::marksOf(v_gt(vx_load(row + x), rivalAt(x))) &
                           ~uint64{} << std::max(listed - x, 0);
            for (listed = x + LANES<Pixel>; marks != 0; marks &= marks - 1) {
                const int at = x + cpu::lowestMark(marks);
                *end++ = {at, row[at]};
            }
        };
        for (int i = 0; i < scorer.setsInRow(); ++i)
            inRow[i].forEach<LANES<Pixel>>(list);
        if (end != corners.data())
            sink(y, corners.data(), end);
        above = std::exchange(row, std::exchange(below, above));
        std::swap(inRow, inNext);
    }
}

void fastCorners(const Mat& image, FastRule rule, int ties, Range rows,
                 const FastThresholds& thresholds, const FastSink& sink)
{
    cpu::withDepth<uchar, ushort>(image.depth(), [&](auto pixel) {
        listCorners<decltype(pixel)>(image, rule, ties, rows, thresholds, sink);
    });
}

void fastScores(const Mat& image, FastRule rule, Range rows, const FastThresholds& thresholds,
                Mat& scores)
{
    cpu::withDepth<uchar, ushort>(image.depth(), [&](auto pixel) {
        using Pixel = decltype(pixel);
        const Scorer<Pixel> scorer(image, rule, rows, thresholds);
        AutoBuffer<VectorSet, 8> unused(scorer.setsInRow());
        std::array<Pixel, Scorer<Pixel>::LEAST_COLS> padded{};
        const bool isNarrow = image.cols < Scorer<Pixel>::LEAST_COLS;
        for (int y = rows.start; y < rows.end; ++y) {
            scorer.score(y, isNarrow ? padded.data() : scores.ptr<Pixel>(y), unused.data());
            if (isNarrow)
                std::copy_n(padded.data(), image.cols, scores.ptr<Pixel>(y));
        }
    });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(fastCorners, AVX512);
OCLFEAT_SIMD_EXPORT(fastScores, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
FastThresholds::FastThresholds(const Mat& image)
    : cols_(image.cols), depth_(image.depth()),
      values_(image.cols * image.elemSize() / sizeof(ushort) + MAX_LANES<ushort> + FAST_RADIUS)
{
    std::fill_n(values_.data(), values_.size(), USHRT_MAX);
}

void FastThresholds::set(Range columns, int threshold)
{
    const int start = std::max(columns.start, FAST_RADIUS);
    const int count = std::min(columns.end, cols_ - FAST_RADIUS) - start;
    if (count <= 0)
        return;
    if (depth_ == CV_8U)
        std::fill_n(reinterpret_cast<uchar*>(values_.data()) + start, count,
                    saturate_cast<uchar>(threshold));
    else
        std::fill_n(values_.data() + start, count, saturate_cast<ushort>(threshold));
}

void scanFast(const Mat& image, FastRule rule, int ties, Range rows,
              const FastThresholds& thresholds, const FastSink& sink)
{
    OCLFEAT_SIMD_CALL(fastCorners, image, rule, ties, rows, thresholds, sink);
}

void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores)
{
    cpu::HostOutput output(scores, image.size(), image.type(), {&image});
    FastThresholds thresholds(image);
    thresholds.set({0, image.cols}, rule.threshold);
    cpu::Bands(image.size(), 0).run([&](int, Range rows) {
        OCLFEAT_SIMD_CALL(fastScores, image, rule, rows, thresholds, output.mat());
    });
    output.commit();
}

void keypointsOnCpu(const Mat& image, FastRule rule, int ties, std::vector<KeyPoint>& keypoints)
{
    FastThresholds thresholds(image);
    thresholds.set({0, image.cols}, rule.threshold);
    const auto append = [&](Range rows, std::vector<KeyPoint>& list) {
        scanFast(image, rule, ties, rows, thresholds,
                 [&list, ties](int y, const FastCorner* corner, const FastCorner* end) {
                     const size_t before = list.size();
                     list.resize(before + (end - corner));
                     for (KeyPoint* next = &list[before]; corner != end; ++corner, ++next)
                         *next = fastKeypoint(
                             {corner->x, y},
                             static_cast<float>(ties == TIES_DROP ? corner->score : 0));
                 });
    };
    keypoints.clear();
    const cpu::Bands bands(image.size(), 2);
    if (bands.count() == 1)
        return append({0, image.rows}, keypoints);
    std::vector<std::vector<KeyPoint>> parts(bands.count());
    bands.run([&](int band, Range rows) {
        std::vector<KeyPoint> own; // Neighbours in `parts` share a cache line.
        append(rows, own);
        parts[band] = std::move(own);
    });
    cpu::join(parts, keypoints);
}
#endif

} // namespace cv::oclfeat::detectors
