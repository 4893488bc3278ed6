// SPDX-License-Identifier: Apache-2.0
// One pyramid level on the CPU: vectors for grey bytes, OpenCV's own for its other usual rules, and
// a plain sum otherwise.
#include "cpu/native.hpp"
#include "cpu/rows.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::pyramid {
OCLFEAT_SIMD_BEGIN

template <typename Sum>
Sum binomial(Sum a, Sum b, Sum c, Sum d, Sum e)
{
    return (a + e) + 4 * (b + d) + 6 * c;
}

template <typename Pixel>
void reduceRows(const cpu::HostSource& source, Mat& result, PyramidRule rule, Range rows)
{
    using Sum = std::conditional_t<std::is_integral_v<Pixel>, int, Pixel>;
    const Point first = rule.firstCentre(source.whole.size()) - Point(2, 2);
    const int cols = result.cols;
    const int crowded = hasCrowdedColumn(source.whole.size(), result.size()) ? cols - 1 : -1;
    const int lineCols = 2 * cols + 3;
    const size_t channels = result.channels();
    const cpu::RowReader reader(source, first.x, lineCols);
    cpu::RowRing<Sum> lines(5, lineCols * channels);
    std::vector<Sum> down(lineCols * channels);
    std::vector<Sum> across((lineCols - 4) * channels);

    for (int y = rows.start, next = 2 * rows.start; y < rows.end; ++y) {
        for (; next < 2 * y + 5; ++next)
            reader.readAs<Pixel>(first.y + next, lines[next]);
        const std::array<const Sum*, 5> in{lines[2 * y], lines[2 * y + 1], lines[2 * y + 2],
                                           lines[2 * y + 3], lines[2 * y + 4]};
        for (size_t i = 0; i < down.size(); ++i)
            down[i] = binomial(in[0][i], in[1][i], in[2][i], in[3][i], in[4][i]);
        // Summing at every column vectorises, which is faster than at every second one.
        for (size_t i = 0; i < across.size(); ++i) {
            const Sum* const at = &down[i];
            const Sum sum =
                binomial(at[0], at[channels], at[2 * channels], at[3 * channels], at[4 * channels]);
            if constexpr (std::is_integral_v<Pixel>)
                across[i] = (sum + rule.rounding()) >> 8;
            else
                across[i] = sum / 256;
        }
        const Sum* const sums = across.data();
        auto* const out = result.ptr<Pixel>(y);
        for (size_t c = 0; c < channels; ++c)
            for (int x = 0; x < cols; ++x)
                out[x * channels + c] =
                    static_cast<Pixel>(sums[(2 * x - (x == crowded ? 1 : 0)) * channels + c]);
    }
}

void reduceBand(const cpu::HostSource& source, Mat& result, PyramidRule rule, Range rows)
{
    cpu::withFilterDepth(result.depth(), [&](auto depth) {
        reduceRows<decltype(depth)>(source, result, rule, rows);
    });
}

/// The sums along a row, around every second byte from `centre` on. Reads no byte beyond them.
template <int Times>
v_uint16 sumsAcross(const uchar* centre)
{
    return v_add_wrap(v_add_wrap(cpu::weighPairs<Times, 4 * Times>(centre - 2),
                                 cpu::weighPairs<6 * Times, 4 * Times>(centre)),
                      cpu::weighPairs<0, Times>(centre + 1));
}

/// The least width of halveBytes's source.
constexpr int LEAST_BYTES = 2 * MAX_LANES<uchar> + 4;

/// PYR_OPENCV for CV_8UC1, to the usual size. The border must not be constant.
void halveBytes(const cpu::HostSource& source, Mat& result, Range rows)
{
    constexpr int half = LANES<ushort>;
    const int inner = (source.whole.cols - 1) / 2; // Columns 1 to inner - 1 need no border.
    struct Edge {
        int x;
        std::array<int, 5> taps;
        std::array<int, 5> sums;
    };
    std::vector<Edge> edges;
    for (int x = 0; x < result.cols; x = x == 0 ? inner : x + 1) {
        Edge& edge = edges.emplace_back(Edge{x, {}, {}});
        for (int i = 0; i < 5; ++i)
            edge.taps[i] = source.mapCol(2 * x + i - 2);
    }
    const auto rowAt = [&](int y) { return source.whole.ptr(source.mapRow(y)); };
    // Down a column, 1 4 6 4 1 is 1 4 1 twice, with 4 more on the row that those share. For each
    // vector, this holds the previous 1 4 1 and that row.
    cpu::RowRing<ushort> carried(1, 2 * (inner + 2 * half));
    for (int y = rows.start - 2; y < rows.end; ++y) {
        const uchar* const odd = rowAt(2 * y + 1);
        const uchar* const even = rowAt(2 * y + 2);
        const uchar* const nextOdd = rowAt(2 * y + 3);
        const uchar* const nextEven = rowAt(2 * y + 4);
        // The first two turns only gather sums, and what they write is overwritten.
        uchar* const out = result.ptr(std::max(y, rows.start));
        ushort* state = carried[0];
        const auto next = [&](int x) {
            const v_uint16 shared = vx_load(state);
            const v_uint16 last = sumsAcross<1>(even + 2 * x);
            const v_uint16 lower = v_add_wrap(v_add_wrap(shared, sumsAcross<4>(odd + 2 * x)), last);
            const v_uint16 sum =
                v_add_wrap(v_add_wrap(vx_load(state + half), v_shl<2>(shared)), lower);
            v_store(state, last);
            v_store(state + half, lower);
            state += 2 * half;
            return sum;
        };
        for (int start = 1; start < inner; start += 2 * half) {
            const int x = std::min(start, inner - 2 * half);
            cpu::prefetch(nextOdd + 2 * x);
            cpu::prefetch(nextEven + 2 * x);
            const v_uint16 first = next(x);
            v_store(out + x, v_rshr_pack<8>(first, next(x + half)));
        }
        for (Edge& edge : edges) {
            const auto across = [&at = edge.taps](const uchar* row) {
                return binomial<int>(row[at[0]], row[at[1]], row[at[2]], row[at[3]], row[at[4]]);
            };
            std::array<int, 5>& sums = edge.sums;
            sums = {sums[2], sums[3], sums[4], across(odd), across(even)};
            out[edge.x] = static_cast<uchar>(
                (binomial(sums[0], sums[1], sums[2], sums[3], sums[4]) + 128) >> 8);
        }
    }
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(reduceBand, AVX2);
OCLFEAT_SIMD_EXPORT(halveBytes, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void reduceOnCpu(const Mat& source, Mat& result, PyramidRule rule)
{
    const bool isUsual = rule.convention == PYR_OPENCV && rule.border != BORDER_CONSTANT &&
                         result.size() == halved(source.size());
    if (isUsual && (source.type() != CV_8UC1 || source.cols < LEAST_BYTES)) {
        cv::pyrDown(source, result, result.size(), rule.border);
        return;
    }
    const cpu::HostSource extended(source, {rule.border, true});
    cpu::Bands(result.size(), 2).run([&](int, Range rows) {
        if (isUsual)
            OCLFEAT_SIMD_CALL(halveBytes, extended, result, rows);
        else
            OCLFEAT_SIMD_CALL(reduceBand, extended, result, rule, rows);
    });
}
#endif

} // namespace cv::oclfeat::pyramid
