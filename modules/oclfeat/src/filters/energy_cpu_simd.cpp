// SPDX-License-Identifier: Apache-2.0
// laplacianEnergy on the CPU. Its kernel is mirrored both ways, so rows with the same weights are
// added first, and each column's sum serves twice.
#include "cpu/native/colours.hpp"
#include "cpu/rows.hpp"
#include "filters/energy.hpp"
#include "filters/filter_cpu.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

constexpr int ENERGY_SIDE = 2 * ENERGY_RADIUS + 1;

template <int Channels, typename Element, typename Work>
void mixToGrey(const cpu::RowReader& reader, int y, Work* grey)
{
    static constexpr short blue = 114;
    static constexpr short green = 587;
    static constexpr short red = 299;
    static constexpr auto thousandth = static_cast<Work>(0.001);
    const auto mixed = [](const Element* pixel) {
        if constexpr (std::is_integral_v<Element>)
            return static_cast<Work>(blue * pixel[0] + green * pixel[1] + red * pixel[2]) *
                   thousandth;
        else
            return blue * thousandth * pixel[0] + green * thousandth * pixel[1] +
                   red * thousandth * pixel[2];
    };
    const auto* const row = reader.rowAt<Element>(y); // The border is never constant.
    for (size_t i = 0; i < reader.outside.size(); i += Channels)
        grey[reader.outside[i].first / Channels] = mixed(row + reader.outside[i].second);
    const Element* const colour = row + reader.inside.from;
    const size_t count = reader.inside.count / Channels;
    grey += reader.inside.to / Channels;
    if constexpr (std::is_same_v<Element, uchar>) {
        if (count >= LANES<float>) {
            cpu::forBlocks<LANES<float>, 1>(count, [=](size_t x, auto) {
                const v_int32 sums =
                    cpu::weighColours<Channels, blue, green, red>(colour + x * Channels);
                v_store(grey + x, v_mul(v_cvt_f32(sums), broadcast(thousandth)));
            });
            return;
        }
    }
    for (size_t x = 0; x < count; ++x)
        grey[x] = mixed(colour + x * Channels);
}

template <typename Element, typename Work>
void readAsGrey(const cpu::RowReader& reader, int channels, int y, Work* grey)
{
    if (channels == 1)
        reader.readAs<Element>(y, grey);
    else
        (channels == 3 ? mixToGrey<3, Element, Work> : mixToGrey<4, Element, Work>)(reader, y,
                                                                                    grey);
}

/// Sums down the left half of the kernel's columns, for whole vectors that cover `count` pixels.
OCLFEAT_FLATTEN inline void sumEnergyDown(std::array<float*, ENERGY_SIDE> rows, int count,
                                          std::array<float*, ENERGY_RADIUS + 1> columns)
{
    for (int x = 0; x < count; x += LANES<float>) {
        v_float32 folded[ENERGY_RADIUS + 1];
        OCLFEAT_UNROLL
        for (int y = 0; y < ENERGY_RADIUS; ++y)
            folded[y] = v_add(vx_load(rows[y] + x), vx_load(rows[ENERGY_SIDE - 1 - y] + x));
        folded[ENERGY_RADIUS] = cpu::loadOnce(rows[ENERGY_RADIUS] + x);
        OCLFEAT_UNROLL
        for (int column = 0; column <= ENERGY_RADIUS; ++column) {
            v_float32 sum = vx_setall_f32(-0.0F); // Which adds nothing, so compilers drop it.
            OCLFEAT_UNROLL
            for (int y = 0; y <= ENERGY_RADIUS; ++y) {
                const int weight = ENERGY_QUARTER[y][column];
                if (weight == 1)
                    sum = v_add(sum, folded[y]);
                else if (weight != 0)
                    sum = v_fma(broadcast(static_cast<float>(weight)), folded[y], sum);
            }
            v_store(columns[column] + x, sum);
        }
    }
}

/// Makes `count` results, or a vector's if those are more.
OCLFEAT_FLATTEN inline void sumEnergyAcross(std::array<float*, ENERGY_RADIUS + 1> columns,
                                            int count, const LinearFilter& filter, float* out)
{
    const v_float32 scale = broadcast(static_cast<float>(filter.scale));
    const v_float32 kept = v_reinterpret_as_f32(vx_setall_s32(filter.absolute ? INT_MAX : -1));
    cpu::forBlocks<LANES<float>, 1>(count, [=](size_t x, auto) {
        v_float32 sum = vx_load(columns[ENERGY_RADIUS] + x + ENERGY_RADIUS);
        OCLFEAT_UNROLL
        for (int i = 0; i < ENERGY_RADIUS; ++i)
            sum = v_add(sum, v_add(vx_load(columns[i] + x + i),
                                   vx_load(columns[i] + x + ENERGY_SIDE - 1 - i)));
        v_store(out + x, v_and(v_mul(sum, scale), kept));
    });
}

/// Makes a part of the result.
inline void sumEnergyPart(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                          Rect part)
{
    const int lineCols = part.width + ENERGY_SIDE - 1;
    const cpu::RowReader reader(source, part.x - ENERGY_RADIUS, lineCols);
    cpu::RowRing<float> room(ENERGY_SIDE + ENERGY_RADIUS + 2, lineCols);
    std::array<float*, ENERGY_SIDE> rows{};
    std::array<float*, ENERGY_RADIUS + 1> columns{};
    int used = 0;
    std::generate(rows.begin(), rows.end(), [&] { return room[used++]; });
    std::generate(columns.begin(), columns.end(), [&] { return room[used++]; });
    for (int y = part.y - ENERGY_SIDE + 1; y < part.br().y; ++y) {
        float* const newest = rows[0];
        OCLFEAT_UNROLL
        for (int i = 0; i < ENERGY_SIDE; ++i)
            rows[i] = i + 1 < ENERGY_SIDE ? rows[i + 1] : newest;
        cpu::withDepth<uchar, ushort, short, float>(source.whole.depth(), [&](auto depth) {
            readAsGrey<decltype(depth)>(reader, source.whole.channels(), y + ENERGY_RADIUS, newest);
        });
        if (y < part.y)
            continue;
        // The processor does not foresee the jump from one row of a strip to the next.
        const size_t bytes = source.whole.elemSize1();
        const uchar* const next =
            reader.rowAt<uchar>(y + ENERGY_RADIUS + 1) + reader.inside.from * bytes;
        for (size_t i = 0; i < reader.inside.count * bytes; i += 64)
            cpu::prefetch(next + i);
        auto* const out = result.ptr<float>(y, part.x);
        for (int i = 0; i < part.width; i += 16)
            cpu::prefetch(out + i);
        sumEnergyDown(rows, lineCols, columns);
        const bool isShort = part.width < LANES<float>;
        sumEnergyAcross(columns, part.width, filter, isShort ? room[used] : out);
        if (isShort)
            std::copy_n(room[used], part.width, out);
    }
}

void sumEnergyBand(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                   Range band)
{
    // The rows of such a strip stay in the first cache.
    constexpr int widest = 448;
    const int width = static_cast<int>(
        alignSize(divUp(result.cols, divUp(result.cols, widest)), MAX_LANES<float>));
    for (int x = 0; x < result.cols; x += width)
        sumEnergyPart(source, filter, result,
                      {x, band.start, std::min(width, result.cols - x), band.size()});
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumEnergyBand, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void sumEnergy(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    if (source.whole.depth() == CV_64F) { // These are summed as doubles, like any other kernel.
        Mat_<double> grey(result.size());
        const cpu::RowReader reader(source, 0, grey.cols);
        for (int y = 0; y < grey.rows; ++y)
            readAsGrey<double>(reader, source.whole.channels(), y, grey[y]);
        sumInFloats({grey, filter.border}, filter, result, true);
        if (filter.absolute)
            absdiff(result, 0, result);
        return;
    }
    cpu::Bands(result.size(), ENERGY_SIDE).run([&](int, Range band) {
        OCLFEAT_SIMD_CALL(sumEnergyBand, source, filter, result, band);
    });
}
#endif

} // namespace cv::oclfeat::filters
