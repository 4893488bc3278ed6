// SPDX-License-Identifier: Apache-2.0
// CLAHE on the CPU. OpenCV's own rounds differently where its compiler fuses the blend, as on Arm.
#include "cpu/rows.hpp"
#include "histogram/counting.hpp"

#include <utility>

namespace cv::oclfeat::histogram {
OCLFEAT_SIMD_BEGIN

/// Adds to each lane those before it.
template <int Step = 1>
v_int32 runningSums(const v_int32& values)
{
    if constexpr (Step < LANES<int>)
        return runningSums<2 * Step>(v_add(values, v_rotate_left<Step>(values)));
    else
        return values;
}

/// Turns the counts of the first `used` bins, beyond which there is no pixel, into levels, and
/// leaves them 0. It gives each bin its part of shared::sharedUpTo, without that function's
/// divisions.
template <typename Pixel>
void makeTable(const Spec& spec, int* counts, int used, Pixel* table)
{
    const v_int32 limit = vx_setall_s32(spec.rules.clipLimit);
    v_int32 excesses = vx_setzero_s32();
    for (int bin = 0; bin < used; bin += LANES<int>) {
        const v_int32 all = vx_load(counts + bin);
        const v_int32 kept = v_min(all, limit);
        excesses = v_add(excesses, v_sub(all, kept));
        v_store(counts + bin, kept);
    }
    const int excess = v_reduce_sum(excesses);
    if (const int rest = excess % spec.bins; rest > 0) {
        const int step = spec.bins / rest;
        for (int bin = 0, end = std::min(rest * step, used); bin < end; bin += step)
            ++counts[bin];
    }
    const v_int32 share = vx_setall_s32(excess / spec.bins);
    const v_float32 scale = vx_setall_f32(spec.rules.scale);
    v_int32 before = vx_setzero_s32();
    const auto levelsFrom = [&](int bin) {
        const v_int32 sums = runningSums(v_add(vx_load(counts + bin), share));
        v_store(counts + bin, vx_setzero_s32());
        const v_float32 levels = v_mul(v_cvt_f32(v_add(before, sums)), scale);
        before = v_add(before, v_broadcast_element<LANES<int> - 1>(sums));
        return levels;
    };
    for (int bin = 0; bin < used; bin += LANES<ushort>) {
        const v_float32 first = levelsFrom(bin);
        storeLevels(table + bin, first, levelsFrom(bin + LANES<int>));
    }
}

/// A table of bytes is indexed by the pixel itself, whatever the bit shift.
void tabulateTile(const Spec& spec, const Mat& src, Rect area, int* counts, int used, uchar* table)
{
    const int shift = spec.bitShift;
    countBytes(src, area, counts);
    for (int level = 1; shift > 0 && level < used; ++level)
        counts[level >> shift] += std::exchange(counts[level], 0);
    makeTable(spec, counts, std::max(spec.bins, LANES<ushort>), table);
    for (int level = used - 1; shift > 0 && level > 0; --level)
        table[level] = table[level >> shift];
}

void tabulateTile(const Spec& spec, const Mat& src, Rect area, int* counts, int used, ushort* table)
{
    forEachRun<ushort>(src, area, [counts, shift = spec.bitShift](const ushort* pixels, int count) {
        for (int i = 0; i < count; ++i)
            ++counts[pixels[i] >> shift];
    });
    makeTable(spec, counts, used, table);
}

/// The entries that a table needs. Most cameras fill only 10 to 14 of the 16 bits.
int usedEntries(const Spec& spec, const Mat& src)
{
    if (src.depth() == CV_8U)
        return shared::BYTE_BINS;
    v_uint16 most = vx_setzero_u16();
    for (int y = 0; y < src.rows; ++y) {
        const auto* const pixels = src.ptr<ushort>(y);
        if (src.cols < LANES<ushort>)
            most = v_max(most, broadcast(*std::max_element(pixels, pixels + src.cols)));
        else
            cpu::forBlocks<LANES<ushort>, 1>(
                src.cols, [&](size_t x, auto) { most = v_max(most, vx_load(pixels + x)); });
    }
    ushort lanes[LANES<ushort>];
    v_store(lanes, most);
    const int brightest = *std::max_element(lanes, lanes + LANES<ushort>);
    return static_cast<int>(alignSize((brightest >> spec.bitShift) + 1, LANES<ushort>));
}

/// Returns a row for each tile.
template <typename Pixel>
Mat makeTables(const Spec& spec, const Mat& src)
{
    const shared::Tiles& tiles = spec.tiles;
    const int used = usedEntries(spec, src);
    Mat tables(tiles.across * tiles.down, used, src.type());
    cpu::Bands({std::max(tiles.cols * tiles.rows, used), tables.rows}, 0).run([&](int, Range part) {
        std::vector<int> counts(used);
        for (int tile = part.start; tile < part.end; ++tile) {
            const Rect area(tile % tiles.across * tiles.cols, tile / tiles.across * tiles.rows,
                            tiles.cols, tiles.rows);
            tabulateTile(spec, src, area, counts.data(), used, tables.ptr<Pixel>(tile));
        }
    });
    return tables;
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

    /// Equal only for the same two tiles.
    int number() const { return first + second; }

    int first, second;
    float weight;
};

/// What all rows have in common.
struct Columns {
    /// Columns between the same two tiles.
    struct Span {
        TilePair tiles;
        int end;
    };

    Columns(const Spec& spec, int cols) : weights(alignSize(cols, LANES<ushort>))
    {
        for (int x = 0; x < cols; ++x) {
            const TilePair across(x, spec.rules.inverseCols, spec.tiles.across);
            if (spans.empty() || across.number() != spans.back().tiles.number())
                spans.push_back({across, x});
            spans.back().end = x + 1;
            weights[x] = across.weight;
        }
    }

    std::vector<Span> spans;
    std::vector<float> weights; ///< Of the right tile, padded to whole pairs of vectors.
};

/// shared::blendTiles for whole rows. It first looks up the levels that the upper left, upper
/// right, lower left and lower right tile give each pixel, and packs them into one or two words.
/// Blending is then all in vectors.
template <typename Pixel>
class TileBlender {
public:
    TileBlender(const Spec& spec, const Mat& tables, const Columns& columns)
        : spec_(spec), tables_(tables), columns_(columns),
          merged_(IS_BYTE ? columns.spans.size() * shared::BYTE_BINS : 0),
          words_(columns.weights.size() * sizeof(Pixel))
    {
    }

    void blendRow(int y, const Pixel* pixels, Pixel* out)
    {
        const TilePair down(y, spec_.rules.inverseRows, spec_.tiles.down);
        if constexpr (IS_BYTE) {
            if (down.number() != mergedFor_)
                merge(down);
            lookUpMerged(pixels);
        } else {
            lookUpApart(down, pixels);
        }
        blend(down.weight, out);
    }

private:
    static constexpr bool IS_BYTE = sizeof(Pixel) == 1;

    std::array<const Pixel*, 4> tablesAround(const TilePair& across, const TilePair& down) const
    {
        const auto table = [&](int x, int y) {
            return tables_.ptr<Pixel>(y * spec_.tiles.across + x);
        };
        return {table(across.first, down.first), table(across.second, down.first),
                table(across.first, down.second), table(across.second, down.second)};
    }

    /// Makes one table of words from each span's four of bytes, so that a pixel takes one look-up.
    void merge(const TilePair& down)
    {
        unsigned* to = merged_.data();
        for (const Columns::Span& span : columns_.spans) {
            const auto four = tablesAround(span.tiles, down);
            for (int bin = 0; bin < shared::BYTE_BINS; bin += LANES<int>, to += LANES<int>) {
                const auto levels = [&](int tile) { return vx_load_expand_q(four[tile] + bin); };
                v_store(to, v_or(v_or(levels(0), v_shl<8>(levels(1))),
                                 v_or(v_shl<16>(levels(2)), v_shl<24>(levels(3)))));
            }
        }
        mergedFor_ = down.number();
    }

    void lookUpMerged(const uchar* pixels)
    {
        const unsigned* table = merged_.data();
        unsigned* const words = words_.data();
        ptrdiff_t x = 0;
        for (const Columns::Span& span : columns_.spans) {
            const ptrdiff_t end = span.end;
            for (; x + 8 <= end; x += 8) {
                OCLFEAT_UNROLL
                for (int i = 0; i < 8; ++i)
                    words[x + i] = table[pixels[x + i]];
            }
            for (; x < end; ++x)
                words[x] = table[pixels[x]];
            table += shared::BYTE_BINS;
        }
    }

    /// Tables of 16 bits have more entries than a span has pixels, so merging would not repay.
    void lookUpApart(const TilePair& down, const ushort* pixels)
    {
        const int shift = spec_.bitShift;
        unsigned* const above = words_.data();
        unsigned* const below = above + columns_.weights.size();
        int x = 0;
        for (const Columns::Span& span : columns_.spans) {
            const auto four = tablesAround(span.tiles, down);
            for (const int end = span.end; x < end; ++x) {
                const int bin = pixels[x] >> shift;
                above[x] = four[0][bin] | unsigned{four[1][bin]} << 16U;
                below[x] = four[2][bin] | unsigned{four[3][bin]} << 16U;
            }
        }
    }

    /// The levels in one field of a vector of words.
    template <int Field>
    static v_float32 unpack(const unsigned* words)
    {
        constexpr int bits = 8 * sizeof(Pixel);
        constexpr int shift = Field * bits % 32;
        v_uint32 levels = vx_load(words);
        if constexpr (shift > 0)
            levels = v_shr<shift>(levels);
        if constexpr (shift + bits < 32)
            levels = v_and(levels, vx_setall_u32((1U << bits) - 1));
        return v_cvt_f32(v_reinterpret_as_s32(levels));
    }

    OCLFEAT_FLATTEN void blend(float lowerWeight, Pixel* out) const
    {
        const float* const rightWeights = columns_.weights.data();
        const unsigned* const above = words_.data();
        const unsigned* const below = IS_BYTE ? above : above + columns_.weights.size();
        const v_float32 lower = vx_setall_f32(lowerWeight);
        const v_float32 upper = vx_setall_f32(1 - lowerWeight);
        const auto blended = [&](int x) {
            const v_float32 right = vx_load(rightWeights + x);
            const v_float32 left = v_sub(vx_setall_f32(1), right);
            const v_float32 top =
                v_add(v_mul(unpack<0>(above + x), left), v_mul(unpack<1>(above + x), right));
            const v_float32 bottom =
                v_add(v_mul(unpack<2>(below + x), left), v_mul(unpack<3>(below + x), right));
            return v_add(v_mul(top, upper), v_mul(bottom, lower));
        };
        const int cols = columns_.spans.back().end;
        Pixel spare[LANES<ushort>]; // For a row that is shorter than a step.
        Pixel* const to = cols < LANES<ushort> ? spare : out;
        const int last = std::max(cols - LANES<ushort>, 0);
        for (int next = 0; next < cols; next += LANES<ushort>) {
            const int x = std::min(next, last);
            storeLevels(to + x, blended(x), blended(x + LANES<int>));
        }
        if (const int shift = spec_.bitShift; shift > 0 || to == spare)
            for (int x = 0; x < cols; ++x)
                out[x] = static_cast<Pixel>(to[x] << shift);
    }

    const Spec& spec_;
    const Mat& tables_;
    const Columns& columns_;
    std::vector<unsigned> merged_;
    int mergedFor_ = -1;
    std::vector<unsigned> words_;
};

template <typename Pixel>
void equalizeTiles(const Spec& spec, const Mat& src, Mat& dst)
{
    const Mat tables = makeTables<Pixel>(spec, src);
    const Columns columns(spec, src.cols);
    cpu::Bands(src.size(), 0).run([&](int, Range rows) {
        TileBlender<Pixel> blender(spec, tables, columns);
        for (int y = rows.start; y < rows.end; ++y)
            blender.blendRow(y, src.ptr<Pixel>(y), dst.ptr<Pixel>(y));
    });
}

void equalizeAdaptively(const Spec& spec, const Mat& src, Mat& dst)
{
    if (src.depth() == CV_8U)
        equalizeTiles<uchar>(spec, src, dst);
    else
        equalizeTiles<ushort>(spec, src, dst);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(equalizeAdaptively, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void claheOnCpu(const Spec& spec, const Mat& src, Mat& dst)
{
    OCLFEAT_SIMD_CALL(equalizeAdaptively, spec, src, dst);
}
#endif

} // namespace cv::oclfeat::histogram
