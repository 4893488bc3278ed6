// SPDX-License-Identifier: Apache-2.0
// Corner responses on the CPU, row by row. Exact sums slide down the columns and are then summed
// across. Sums that round are floats; those of bytes keep the order that the device has.
#include "corners/response.hpp"

#include "corners/gradients_cpu.hpp"
#include "corners/sums_down_cpu.hpp"
#include "cpu/native/tensors.hpp"

#include <numeric>

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

/// measure() of each lane. For the smaller eigenvalue, `squareScale` is half of `scale`.
template <Measure Kind>
v_float32 measureLanes(const v_float32 (&sums)[PARTS], const v_float32& squareScale,
                       const v_float32& scale, const v_float32& k)
{
    const v_float32 a = v_mul(sums[0], squareScale);
    const v_float32 b = v_mul(sums[1], scale);
    const v_float32 c = v_mul(sums[2], squareScale);
    const v_float32 trace = v_add(a, c);
    if constexpr (Kind == MEASURE_HARRIS) {
        return v_sub(v_sub(v_mul(a, c), v_mul(b, b)), v_mul(v_mul(k, trace), trace));
    } else {
        const v_float32 gap = v_sub(a, c);
        return v_sub(trace, cpu::exactRoots(v_add(v_mul(gap, gap), v_mul(b, b))));
    }
}

inline v_float32 asFloats(const v_int32& sums)
{
    return v_cvt_f32(sums);
}

inline v_float32 asFloats(const v_float32& sums)
{
    return sums;
}

/// Adds rows of tensors in their order, and writes the measures of the first `count` sums. Rows is
/// their number, or 0 for any.
template <Measure Kind, size_t Rows, typename Sum>
OCLFEAT_FLATTEN void measureRow(const Terms<Sum>& terms, size_t step, const ResponseSpec& spec,
                                size_t count, float* out)
{
    constexpr int vectors = 2;
    constexpr size_t block = vectors * LANES<float>;
    const v_float32 scale = vx_setall_f32(spec.scale);
    const v_float32 squareScale = Kind == MEASURE_HARRIS ? scale : vx_setall_f32(0.5F * spec.scale);
    const v_float32 k = vx_setall_f32(spec.k);
    cpu::Tap<Sum> few[Rows + 1]; // These stay in registers.
    std::copy_n(terms.begin(), Rows, few);
    const cpu::Tap<Sum>* const rows = Rows > 0 ? few : terms.data();
    const size_t rowCount = Rows > 0 ? Rows : terms.size();
    const auto measureBlock = [&](size_t x, float* to) {
        const auto load = [&](size_t row, int i) {
            return vx_load(rows[row].values + x + i % PARTS * step + i / PARTS * LANES<float>);
        };
        decltype(load(0, 0)) sums[vectors * PARTS];
        OCLFEAT_UNROLL
        for (int i = 0; i < vectors * PARTS; ++i)
            sums[i] = load(0, i);
        for (size_t row = 1; row < rowCount; ++row) {
            OCLFEAT_UNROLL
            for (int i = 0; i < vectors * PARTS; ++i)
                sums[i] = v_add(sums[i], load(row, i));
        }
        OCLFEAT_UNROLL
        for (int i = 0; i < vectors; ++i) {
            const auto* const tensor = sums + i * PARTS;
            const v_float32 floats[] = {asFloats(tensor[0]), asFloats(tensor[1]),
                                        asFloats(tensor[2])};
            v_store(to + i * LANES<float>, measureLanes<Kind>(floats, squareScale, scale, k));
        }
    };
    size_t x = 0;
    for (; x + block <= count; x += block)
        measureBlock(x, out + x);
    if (x < count) {
        float last[block];
        measureBlock(x, last);
        std::copy_n(last, count - x, out + x);
    }
}

/// The rows that one thread computes. See respondInRows.
struct ResponseBand {
    /// Calls takeRow(gradients, y, i) for each row y of gradients that the blocks read, and then,
    /// if that completes the blocks of a row of the response, finishRow(that row). i counts from 0.
    template <typename Work, typename Take, typename Finish>
    void run(const Take& takeRow, const Finish& finishRow) const
    {
        GradientRows<Work> gradients(src, second, spec.aperture, -spec.anchor.x,
                                     dst.cols + spec.block.width - 1);
        for (int i = 0, y = rows.start - spec.block.height + 1; y < rows.end; ++i, ++y) {
            takeRow(gradients, rows.start - spec.anchor.y + i, i);
            if (y < rows.start)
                continue;
            finishRow(y);
            if (afterRow)
                afterRow(y);
        }
    }

    template <typename Sum>
    void deliver(int y, const Terms<Sum>& terms, size_t step) const
    {
        const auto measureRows = [&](auto count) {
            (spec.measure == MEASURE_HARRIS
                 ? measureRow<MEASURE_HARRIS, count.value, Sum>
                 : measureRow<MEASURE_MIN_EIGEN, count.value, Sum>)(terms, step, spec, dst.cols,
                                                                    dst.ptr<float>(y % dst.rows));
        };
        if (terms.size() == 3) // The usual block.
            measureRows(std::integral_constant<size_t, 3>());
        else
            measureRows(std::integral_constant<size_t, 0>());
    }

    const cpu::HostSource& src;
    const cpu::HostSource& second;
    Mat& dst;
    const ResponseSpec& spec;
    Range rows;
    const std::function<void(int)>& afterRow;
};

/// Adds a * b - c * d to the sums.
template <typename Work, typename Sum>
void slideProduct(const Lanes<Work>& a, const Lanes<Work>& b, const Lanes<Work>& c,
                  const Lanes<Work>& d, Sum* sums)
{
    if constexpr (std::is_same_v<Work, short>)
        cpu::addProductDifferences(a.values, b.values, c.values, d.values, sums);
    else
        (Lanes<Work>::at(sums) + (a * b - c * d)).store(sums);
}

/// Writes the sums of `width` neighbouring tensors, each from the sum before it. They must be
/// exact.
template <typename Sum>
void slideAcross(const Sum* columns, size_t step, int width, int count, float* out)
{
    using Total = std::conditional_t<std::is_same_v<Sum, int>, int64, double>;
    Total totals[PARTS] = {};
    for (int part = 0; part < PARTS; ++part)
        totals[part] =
            std::accumulate(columns + part * step, columns + part * step + width, Total{});
    for (int x = 0; x < count; ++x) {
        OCLFEAT_UNROLL
        for (int part = 0; part < PARTS; ++part) {
            const size_t at = part * step + x;
            out[at] = static_cast<float>(totals[part]);
            totals[part] += static_cast<Total>(columns[at + width]) - columns[at];
        }
    }
}

/// For exact sums. A gradient fits a Work, and the sum down a column of the block a Sum.
template <typename Work, typename Sum>
void respondInExactSums(const ResponseBand& band)
{
    const ResponseSpec& spec = band.spec;
    TensorRow<Sum> columns(band.src, spec, band.dst.cols, spec.integersAreExact());
    const size_t step = columns.step;
    cpu::RowRing<Work> ring(spec.block.height, 2 * step); // Of dx and dy. It starts as zeros.
    cpu::RowRing<float> totals(1, spec.integersAreExact() ? 0 : PARTS * step);
    const Terms<float> total{{totals[0], 1}};
    const auto slideDown = [&](GradientRows<Work>& gradients, int y, int i) {
        gradients.take(y, [step, sums = columns.values(),
                           kept = ring[i]](size_t x, const Lanes<Work>& dx, const Lanes<Work>& dy) {
            const auto oldDx = Lanes<Work>::at(kept + x);
            const auto oldDy = Lanes<Work>::at(kept + step + x);
            dx.store(kept + x);
            dy.store(kept + step + x);
            slideProduct(dx, dx, oldDx, oldDx, sums + x);
            slideProduct(dx, dy, oldDx, oldDy, sums + step + x);
            slideProduct(dy, dy, oldDy, oldDy, sums + 2 * step + x);
        });
    };
    band.run<Work>(slideDown, [&](int y) {
        columns.withBorder([&] {
            if constexpr (std::is_same_v<Sum, int>)
                if (spec.integersAreExact())
                    return band.deliver(y, columns.termsAcross(), step);
            slideAcross(columns.values(), step, spec.block.width, band.dst.cols, totals[0]);
            band.deliver(y, total, step);
        });
    });
}

template <typename Work>
void storeProducts(GradientRows<Work>& gradients, int y, size_t step, float* to)
{
    gradients.take(y, [step, to](size_t x, const Lanes<Work>& dx, const Lanes<Work>& dy) {
        (dx * dx).storeAsFloats(to + x);
        (dx * dy).storeAsFloats(to + step + x);
        (dy * dy).storeAsFloats(to + 2 * step + x);
    });
}

/// Sums each block in floats, across and then down, term by term.
template <typename Work>
void respondInOrder(const ResponseBand& band)
{
    TensorRow<float> products(band.src, band.spec, band.dst.cols, false);
    SumsInOrder down(band.spec.block.height, products.length);
    const auto sumAcross = [&](GradientRows<Work>& gradients, int y, int i) {
        storeProducts(gradients, y, products.step, products.values());
        products.withBorder(
            [&] { cpu::weightedSum<false>(products.termsAcross(), products.length, down[i]); });
    };
    band.run<Work>(sumAcross, [&](int y) {
        band.deliver(y, down.termsFrom(y - band.rows.start), products.step);
    });
}

/// Sums each block in floats, from parts that it shares with its neighbours.
template <typename Work>
void respondInSegments(const ResponseBand& band)
{
    TensorRow<float> columns(band.src, band.spec, band.dst.cols, true);
    const size_t step = columns.step;
    SumsInSegments down(band.spec.block.height, PARTS * step);
    const int origin = band.src.origin.y; // A ROI has its parent's segments.
    const auto take = [&](GradientRows<Work>& gradients, int y, int) {
        storeProducts(gradients, y, step, down[origin + y]);
        down.add(origin + y);
    };
    band.run<Work>(take, [&](int y) {
        cpu::weightedSum<false>(down.termsFrom(origin + y - band.spec.anchor.y), PARTS * step,
                                columns.values());
        columns.withBorder([&] { band.deliver(y, columns.termsAcross(), step); });
    });
}

void respondInBand(const cpu::HostSource& src, const cpu::HostSource& second, Mat& dst,
                   const ResponseSpec& spec, Range rows, const std::function<void(int)>& afterRow)
{
    const ResponseBand band{src, second, dst, spec, rows, afterRow};
    const int depth = src.whole.depth();
    const bool isLarge = std::max(spec.block.width, spec.block.height) > LONGEST_PLAIN_SUM;
    // Doubles serve to keep integers exact, so floats take none.
    if (depth == CV_32F || (!spec.integersAreExact() && !spec.needsDoubles))
        (isLarge && depth != CV_8U ? respondInSegments<float> : respondInOrder<float>)(band);
    else if (spec.largestSum / spec.block.width <= INT_MAX)
        respondInExactSums<short, int>(band);
    else if (spec.largestSum <= LARGEST_EXACT_DOUBLE)
        respondInExactSums<double, double>(band);
    else
        (isLarge ? respondInSegments<double> : respondInOrder<double>)(band);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(respondInBand, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void respondOnCpu(const cpu::HostSource& src, const cpu::HostSource& second, Mat& dst,
                  const ResponseSpec& spec)
{
    cpu::Bands(dst.size(), spec.block.height).run([&](int, Range rows) {
        OCLFEAT_SIMD_CALL(respondInBand, src, second, dst, spec, rows, nullptr);
    });
}

void respondInRows(const cpu::HostSource& src, Mat& ring, const ResponseSpec& spec, Range rows,
                   const std::function<void(int)>& afterRow)
{
    OCLFEAT_SIMD_CALL(respondInBand, src, src, ring, spec, rows, afterRow);
}
#endif

} // namespace cv::oclfeat::corners
