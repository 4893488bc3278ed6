// SPDX-License-Identifier: Apache-2.0
// Filters of 3x3 and 5x5 in floats or doubles. An image's size does not decide whether its filter
// comes here, so a part of it has the bits of the whole.
#include "cpu/native/taps.hpp"
#include "filters/filter_cpu.hpp"
#include "filters/small_window.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

/// How a line of weights mirrors about its centre. The only zeros are the centre of ODD and, for
/// GAPPED, the centre's two neighbours.
enum Symmetry { EVEN, ODD, GAPPED, NO_SYMMETRY };

template <typename Work>
Symmetry symmetryOf(const std::vector<double>& line)
{
    const size_t radius = line.size() / 2;
    const auto has = [&](double sign, size_t zeroAt) {
        for (size_t i = 0; i <= radius; ++i)
            if (line[radius + i] != sign * line[radius - i] ||
                (static_cast<Work>(line[radius + i]) == 0) != (i == zeroAt))
                return false;
        return true;
    };
    return has(1, SIZE_MAX) ? EVEN : has(-1, 0) ? ODD : has(1, 1) ? GAPPED : NO_SYMMETRY;
}

/// The weighted sum of the values, plus `start` if there is one. The weights are those from the
/// centre on.
template <Symmetry Kind, int Side, typename Vector, typename... Start>
Vector weighMirrored(const Vector* weights, const Vector (&values)[Side], const Start&... start)
{
    constexpr int radius = Side / 2;
    const auto pair = [&](int i) {
        return Kind == ODD ? v_sub(values[radius + i], values[radius - i])
                           : v_add(values[radius + i], values[radius - i]);
    };
    Vector sum;
    if constexpr (sizeof...(start) > 0)
        sum = v_fma(weights[radius], pair(radius), start...);
    else
        sum = v_mul(weights[radius], pair(radius));
    if constexpr (Side == 5 && Kind != GAPPED)
        sum = v_fma(weights[1], pair(1), sum);
    return Kind == ODD ? sum : v_fma(weights[0], values[radius], sum);
}

/// The same down a column, of which `above` holds all but the newest value.
template <Symmetry Kind, int Side, typename Vector>
Vector weighDown(const Vector* weights, Vector* above, const Vector& newest, const Vector& start)
{
    Vector values[Side];
    values[Side - 1] = newest;
    OCLFEAT_UNROLL
    for (int i = Side - 2; i >= 0; --i) {
        values[i] = above[i];
        above[i] = values[i + 1];
    }
    return weighMirrored<Kind>(weights, values, start);
}

/// One term, or with two Terms the sum of it and its transpose.
template <typename Work, int Side, Symmetry Across, Symmetry Down, int Terms = 1>
OCLFEAT_FLATTEN void sumMirroredStrip(const Strip<Work, Work>& strip)
{
    using Vector = decltype(broadcast(Work{}));
    Vector across[Side / 2 + 1];
    Vector down[Side / 2 + 1];
    for (int i = 0; i <= Side / 2; ++i) {
        across[i] = broadcast(strip.weights[Side / 2 + i]);
        down[i] = broadcast(strip.weights[Side + Side / 2 + i]);
    }
    const cpu::TapLoader<Work, Side> loader(strip.channels);
    strip.template forVectors<Terms*(Side - 1)>([&](const Work* from, Vector* above, Work* to) {
        Vector taps[Side];
        loader.load(from, taps);
        // A sum that starts from 0 is never -0.
        Vector sum = weighDown<Down, Side>(down, above, weighMirrored<Across>(across, taps),
                                           broadcast(Work{}));
        if constexpr (Terms == 2)
            sum = weighDown<Across, Side>(across, above + Side - 1, weighMirrored<Down>(down, taps),
                                          sum);
        v_store(to, sum);
    });
}

constexpr int ANY_ZEROS = -1;

/// A weight of 0 must not spread a NaN. Zeros has a bit for each that is skipped, and so an octal
/// digit for each row of 3x3. With ANY_ZEROS their pixels are masked.
template <int Side, int Zeros>
OCLFEAT_FLATTEN void sumDenseStrip(const Strip<float, float>& strip)
{
    v_float32 weights[Side * Side];
    for (int i = 0; i < Side * Side; ++i)
        weights[i] = broadcast(strip.weights[i]);
    const cpu::TapLoader<float, Side> loader(strip.channels);
    // begun[i] is the sum of the kernel's rows up to i.
    strip.forVectors<Side - 1>([&](const float* from, v_float32* begun, float* to) {
        v_float32 taps[Side];
        loader.load(from, taps);
        OCLFEAT_UNROLL
        for (int row = Side - 1; row >= 0; --row) {
            v_float32 sum = row > 0 ? begun[row - 1] : vx_setzero_f32();
            OCLFEAT_UNROLL
            for (int x = 0; x < Side; ++x) {
                const v_float32& weight = weights[row * Side + x];
                if constexpr (Zeros == ANY_ZEROS)
                    sum = v_fma(weight, v_and(taps[x], v_ne(weight, vx_setzero_f32())), sum);
                else if ((Zeros >> (row * Side + x) & 1) == 0)
                    sum = v_fma(weight, taps[x], sum);
            }
            if (row == Side - 1)
                v_store(to, sum);
            else
                begun[row] = sum;
        }
    });
}

template <typename Work, int Side>
typename Strip<Work, Work>::Sum mirroredSumOf(const SeparableTerm& term)
{
    const std::pair kinds(symmetryOf<Work>(term.across), symmetryOf<Work>(term.down));
    return kinds == std::pair(EVEN, EVEN)  ? sumMirroredStrip<Work, Side, EVEN, EVEN>
           : kinds == std::pair(ODD, EVEN) ? sumMirroredStrip<Work, Side, ODD, EVEN>
           : kinds == std::pair(EVEN, ODD) ? sumMirroredStrip<Work, Side, EVEN, ODD>
                                           : nullptr;
}

inline Strip<float, float>::Sum denseSumOf(const std::vector<double>& weights, bool mayHaveNaNs)
{
    int zeros = 0;
    for (size_t i = 0; i < weights.size(); ++i)
        zeros |= static_cast<float>(weights[i]) == 0 ? 1 << i : 0;
    const bool masks = zeros != 0 && mayHaveNaNs;
    if (weights.size() == 9) // The two Laplacians have sums of their own.
        return zeros == 0505   ? sumDenseStrip<3, 0505>
               : zeros == 0252 ? sumDenseStrip<3, 0252>
               : masks         ? sumDenseStrip<3, ANY_ZEROS>
                               : sumDenseStrip<3, 0>;
    if constexpr (CV_SIMD_WIDTH == 64) // So many weights need 32 registers.
        return masks ? sumDenseStrip<5, ANY_ZEROS> : sumDenseStrip<5, 0>;
    return nullptr;
}

/// Whether the kernel is a term plus its transpose, with the zeros of the Laplacian of 5x5.
inline bool isLikeLaplacian(const std::vector<SeparableTerm>& terms)
{
    return isTermAndTranspose(terms) && terms[0].across.size() == 5 &&
           symmetryOf<float>(terms[0].across) == GAPPED && symmetryOf<float>(terms[0].down) == EVEN;
}

/// Returns whether the filter is of one of these kinds.
template <typename Work>
bool sumSmallIn(const cpu::HostSource& source, const LinearFilter& filter, Mat& result)
{
    typename Strip<Work, Work>::Sum sum = nullptr;
    const SeparableTerm* term = soleTermOf(filter);
    if (term)
        sum = (filter.size.width == 3 ? mirroredSumOf<Work, 3> : mirroredSumOf<Work, 5>)(*term);
    if constexpr (std::is_same_v<Work, float>) {
        if (isLikeLaplacian(filter.terms)) {
            term = filter.terms.data();
            sum = sumMirroredStrip<float, 5, GAPPED, EVEN, 2>;
        } else if (!sum && filter.terms.empty()) {
            term = nullptr;
            sum = denseSumOf(filter.dense, source.whole.depth() == CV_32F);
        }
    }
    if (!sum || result.channels() > cpu::TapLoader<Work, 5>::MOST_APART)
        return false;
    std::array<Work, 25> weights{};
    const auto append = [](const std::vector<double>& from, Work* to) {
        for (const double weight : from)
            *to++ = static_cast<Work>(weight);
        return to;
    };
    if (term)
        append(term->down, append(term->across, weights.data()));
    else
        append(filter.dense, weights.data());
    cpu::Bands(result.size(), filter.size.height).run([&](int, Range band) {
        slideSmallWindow<Work, Work>(source, filter, result, band, sum, weights.data());
    });
    return true;
}

bool sumSmallBands(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                   bool needsDoubles)
{
    if (!isSmallWindow(filter, 5))
        return false;
#if CV_SIMD_64F
    if (needsDoubles)
        return sumSmallIn<double>(source, filter, result);
#endif
    return !needsDoubles && sumSmallIn<float>(source, filter, result);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumSmallBands, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
bool sumIfSmall(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                bool needsDoubles)
{
    return OCLFEAT_SIMD_CALL(sumSmallBands, source, filter, result, needsDoubles);
}
#endif

} // namespace cv::oclfeat::filters
