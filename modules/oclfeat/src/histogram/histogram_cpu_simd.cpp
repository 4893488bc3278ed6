// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE on the CPU. OpenCV's own CLAHE rounds differently where its compiler fuses
// the blend, as on Arm.
#include "cpu/dispatch.hpp"
#include "cpu/loops.hpp"
#include "histogram/histogram.hpp"

#include <limits>
#include <numeric>

namespace cv::oclfeat::histogram {
OCLFEAT_SIMD_BEGIN

/// Neighbouring pixels are often equal, and an increment waits for the last one of its bin. So they
/// are counted in separate copies of a small histogram.
class Counter {
public:
    explicit Counter(const Spec& spec)
        : bins_(spec.bins), shift_(spec.bitShift),
          counts_(bins_ == shared::BYTE_BINS ? COPIES * bins_ : bins_)
    {
    }

    /// The histogram of an area, which may reach past the image's right and lower edges.
    template <typename Pixel>
    int* count(const Mat& image, Rect area)
    {
        std::fill(counts_.begin(), counts_.end(), 0);
        int* const counts = counts_.data();
        const int shift = shift_;
        const int end = std::min(area.br().x, image.cols);
        for (int y = area.y; y < area.br().y; ++y) {
            const Pixel* row = image.ptr<Pixel>(
                y < image.rows ? y : borderInterpolate(y, image.rows, BORDER_REFLECT_101));
            int x = area.x;
            if (std::is_same_v<Pixel, uchar> && shift == 0) {
                for (; x + COPIES <= end; x += COPIES) {
                    std::array<Pixel, COPIES> pixels{}; // All are read before the first count is.
                    std::memcpy(pixels.data(), row + x, sizeof pixels);
                    OCLFEAT_UNROLL
                    for (int copy = 0; copy < COPIES; ++copy)
                        ++(counts + ptrdiff_t{copy} * shared::BYTE_BINS)[pixels[copy]];
                }
            }
            for (; x < end; ++x)
                ++counts[row[x] >> shift];
            for (; x < area.br().x; ++x)
                ++counts[row[borderInterpolate(x, image.cols, BORDER_REFLECT_101)] >> shift];
        }
        for (auto copy = counts_.begin() + bins_; copy != counts_.end(); copy += bins_)
            std::transform(copy, copy + bins_, counts, counts, std::plus<>());
        return counts;
    }

private:
    static constexpr int COPIES = 4;

    int bins_;
    int shift_;
    std::vector<int> counts_;
};

void equalizeWhole(const Spec& spec, const Mat& src, Mat& dst)
{
    using Histogram = std::array<int, shared::BYTE_BINS>;
    const cpu::Bands bands(src.size(), 0);
    std::vector<Histogram> parts(bands.count());
    bands.run([&](int band, Range rows) {
        Counter counter(spec);
        std::copy_n(counter.count<uchar>(src, {0, rows.start, src.cols, rows.size()}), spec.bins,
                    parts[band].begin());
    });
    Histogram sums{};
    for (const Histogram& part : parts)
        std::transform(part.begin(), part.end(), sums.begin(), sums.begin(), std::plus<>());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());

    const int darkest = *std::upper_bound(sums.begin(), sums.end(), 0);
    const int others = sums.back() - darkest;
    const float scale = static_cast<float>(spec.bins - 1) / static_cast<float>(std::max(others, 1));
    std::array<uchar, shared::BYTE_BINS> table{};
    for (int bin = 0; bin < spec.bins; ++bin)
        table[bin] =
            saturate_cast<uchar>(others == 0 ? static_cast<float>(bin)
                                             : static_cast<float>(sums[bin] - darkest) * scale);
    bands.run([&](int, Range rows) {
        const auto levels = table; // No store can alias a local copy.
        const int cols = src.cols;
        for (int y = rows.start; y < rows.end; ++y) {
            const uchar* const in = src.ptr(y);
            uchar* const out = dst.ptr(y);
            int x = 0;
            for (; x + 4 <= cols; x += 4) {
                const std::array four{levels[in[x]], levels[in[x + 1]], levels[in[x + 2]],
                                      levels[in[x + 3]]};
                std::memcpy(out + x, four.data(), sizeof four);
            }
            for (; x < cols; ++x)
                out[x] = levels[in[x]];
        }
    });
}

/// Of a value from 0 to 2^23, half to even. Unlike cvRound, this vectorises.
int nearestWhole(float value)
{
    return static_cast<int>(value + 0x1p23F - 0x1p23F);
}

/// Gives each bin its part of shared::sharedUpTo, without that function's divisions.
template <typename Pixel>
void makeTable(const Spec& spec, int* counts, Pixel* table)
{
    const int bins = spec.bins;
    const int limit = spec.rules.clipLimit;
    const float scale = spec.rules.scale;
    int excess = 0;
    for (int bin = 0; bin < bins; ++bin)
        excess += std::max(counts[bin] - limit, 0);
    for (int bin = 0; bin < bins; ++bin)
        counts[bin] = std::min(counts[bin], limit) + excess / bins;
    for (int rest = excess % bins, given = 0; given < rest; ++given)
        ++counts[given * (bins / rest)];
    std::partial_sum(counts, counts + bins, counts);
    for (int bin = 0; bin < bins; ++bin) {
        const int level = nearestWhole(static_cast<float>(counts[bin]) * scale);
        table[bin] = static_cast<Pixel>(std::min<int>(level, std::numeric_limits<Pixel>::max()));
    }
}

/// The two tiles that a column or row lies between, and the second one's weight.
struct TilePair {
    TilePair(int pixel, float inverseSide, int tiles)
    {
        const float place = shared::amongCentres(pixel, inverseSide);
        const int before = cvFloor(place);
        first = std::clamp(before, 0, tiles - 1);
        second = std::min(before + 1, tiles - 1);
        weight = place - static_cast<float>(before);
    }

    int first, second;
    float weight;
};

template <typename Pixel>
void blendRows(const Spec& spec, const std::vector<Pixel>& tables, const Mat& src, Mat& dst,
               Range rows)
{
    const int cols = src.cols;
    const int shift = spec.bitShift;
    std::vector<Point> places(cols); // Of the left and the right table, within a row of tiles.
    std::vector<float> weights(cols);
    for (int x = 0; x < cols; ++x) {
        const TilePair across(x, spec.rules.inverseCols, spec.tiles.across);
        places[x] = Point(across.first, across.second) * spec.bins;
        weights[x] = across.weight;
    }
    // Looking up comes first, by itself, so that the arithmetic vectorises.
    std::vector<std::array<Pixel, 4>> four(cols);
    for (int y = rows.start; y < rows.end; ++y) {
        const TilePair down(y, spec.rules.inverseRows, spec.tiles.down);
        const Pixel* const upper = &tables[down.first * spec.tiles.across * spec.bins];
        const Pixel* const lower = &tables[down.second * spec.tiles.across * spec.bins];
        const Pixel* const in = src.ptr<Pixel>(y);
        Pixel* const out = dst.ptr<Pixel>(y);
        for (int x = 0; x < cols; ++x) {
            const Point at = places[x] + Point(in[x] >> shift, in[x] >> shift);
            four[x] = {upper[at.x], upper[at.y], lower[at.x], lower[at.y]};
        }
        for (int x = 0; x < cols; ++x) {
            const float level = shared::blendTiles(four[x][0], four[x][1], four[x][2], four[x][3],
                                                   weights[x], down.weight);
            out[x] = static_cast<Pixel>(nearestWhole(level) << shift);
        }
    }
}

template <typename Pixel>
void equalizeAdaptively(const Spec& spec, const Mat& src, Mat& dst)
{
    const shared::Tiles& tiles = spec.tiles;
    const int count = tiles.across * tiles.down;
    std::vector<Pixel> tables(static_cast<size_t>(count) * spec.bins);
    cpu::Bands({std::max(tiles.cols * tiles.rows, spec.bins), count}, 0).run([&](int, Range part) {
        Counter counter(spec);
        for (int tile = part.start; tile < part.end; ++tile) {
            const Rect area(tile % tiles.across * tiles.cols, tile / tiles.across * tiles.rows,
                            tiles.cols, tiles.rows);
            makeTable(spec, counter.count<Pixel>(src, area), &tables[tile * spec.bins]);
        }
    });
    cpu::Bands(src.size(), 0).run([&](int, Range rows) {
        blendRows(spec, tables, src, dst, rows);
    });
}

void equalize(const Spec& spec, const Mat& src, Mat& dst)
{
    if (!spec.isAdaptive)
        equalizeWhole(spec, src, dst);
    else if (src.depth() == CV_8U)
        equalizeAdaptively<uchar>(spec, src, dst);
    else
        equalizeAdaptively<ushort>(spec, src, dst);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(equalize, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void equalizeOnCpu(const Spec& spec, const Mat& src, Mat& dst)
{
    OCLFEAT_SIMD_CALL(equalize, spec, src, dst);
}
#endif

} // namespace cv::oclfeat::histogram
