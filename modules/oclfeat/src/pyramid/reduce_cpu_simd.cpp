// SPDX-License-Identifier: Apache-2.0
// One pyramid level on the CPU: OpenCV's own where it has the rule, and a plain sum otherwise.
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

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(reduceBand, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void reduceOnCpu(const Mat& source, Mat& result, PyramidRule rule)
{
    if (rule.convention == PYR_OPENCV && rule.border != BORDER_CONSTANT &&
        result.size() == halved(source.size())) {
        cv::pyrDown(source, result, result.size(), rule.border);
        return;
    }
    const cpu::HostSource extended(source, {rule.border, true});
    cpu::Bands(result.size(), 2).run([&](int, Range rows) {
        OCLFEAT_SIMD_CALL(reduceBand, extended, result, rule, rows);
    });
}
#endif

} // namespace cv::oclfeat::pyramid
