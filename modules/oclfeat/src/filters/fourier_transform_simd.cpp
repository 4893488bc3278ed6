// SPDX-License-Identifier: Apache-2.0
// Each lane of a vector has a column to itself, and rows become columns by transposition. The
// frequencies stay in the scrambled order that the forward passes leave, and the inverse ones take.
#include "filters/fourier_transform.hpp"

#include "cpu/image.hpp"
#include "cpu/simd.hpp"

#include <cmath>
#include <limits>

namespace cv::oclfeat::fourier {
OCLFEAT_SIMD_BEGIN

template <typename Real>
auto loadReals(const Real* first)
{
    return vx_load(first);
}

template <typename Real>
auto repeated(Real value)
{
    return broadcast(value);
}

#if !CV_SIMD_64F
// clang-format off
struct LoneDouble {
    friend LoneDouble v_add(LoneDouble a, LoneDouble b) { return {a.value + b.value}; }
    friend LoneDouble v_sub(LoneDouble a, LoneDouble b) { return {a.value - b.value}; }
    friend LoneDouble v_mul(LoneDouble a, LoneDouble b) { return {a.value * b.value}; }
    friend void v_store(double* to, LoneDouble a) { *to = a.value; }
    double value;
};
inline LoneDouble loadReals(const double* first) { return {*first}; }
inline LoneDouble repeated(double value) { return {value}; }
// clang-format on
#endif

template <typename Real>
using Reals = decltype(repeated(Real{}));
template <typename Real>
constexpr int REALS = sizeof(Reals<Real>) / sizeof(Real);

template <typename Real>
struct Complex {
    Complex operator+(const Complex& z) const { return {v_add(re, z.re), v_add(im, z.im)}; }
    Complex operator-(const Complex& z) const { return {v_sub(re, z.re), v_sub(im, z.im)}; }
    Complex operator*(const Complex& z) const
    {
        return {v_sub(v_mul(re, z.re), v_mul(im, z.im)), v_add(v_mul(re, z.im), v_mul(im, z.re))};
    }
    Complex timesConjugate(const Complex& z) const
    {
        return {v_add(v_mul(re, z.re), v_mul(im, z.im)), v_sub(v_mul(im, z.re), v_mul(re, z.im))};
    }
    Complex plusITimes(const Complex& z) const { return {v_sub(re, z.im), v_add(im, z.re)}; }
    Complex minusITimes(const Complex& z) const { return {v_add(re, z.im), v_sub(im, z.re)}; }

    Reals<Real> re;
    Reals<Real> im;
};

/// Columns of complex numbers, which are transformed together while a cache holds them.
template <typename Real>
struct Strip {
    static constexpr int WIDTH = CACHE_LINE / sizeof(Real);

    static Strip ofColumns(Mat& planes, int x)
    {
        Real* const first = planes.ptr<Real>() + x;
        return {first, first + planes.cols / 2, planes.cols, planes.rows};
    }

    static Strip packedIn(Mat memory, int row)
    {
        constexpr int both = 2 * WIDTH;
        return {memory.ptr<Real>(row), memory.ptr<Real>(row) + WIDTH, both, memory.cols / both};
    }

    Complex<Real> load(ptrdiff_t at) const { return {loadReals(re + at), loadReals(im + at)}; }
    void store(ptrdiff_t at, const Complex<Real>& z) const
    {
        v_store(re + at, z.re);
        v_store(im + at, z.im);
    }

    /// Calls body with the offset of each vector in every so many rows, from `first` on.
    template <typename Body>
    void forVectors(int first, int every, const Body& body) const
    {
        for (ptrdiff_t row = first * step; row < rows * step; row += every * step) {
            OCLFEAT_UNROLL
            for (int x = 0; x < WIDTH; x += REALS<Real>)
                body(row + x);
        }
    }

    Real* re;
    Real* im;
    ptrdiff_t step;
    int rows;
};

/// Transforms sets of four rows: the row `first` of each run of `length` rows, and those that
/// follow at each quarter of it. All but the first are turned by powers of the root of unity at
/// `root`: afterwards in a forward pass, and beforehand in an inverse one.
template <bool IsForward, bool Turns, typename Real>
void combineFours(Strip<Real> strip, int length, int first, const Real* roots, ptrdiff_t root)
{
    Complex<Real> turns[4];
    OCLFEAT_UNROLL
    for (int i = 1; i < 4; ++i)
        turns[i] = {repeated(roots[i * root]), repeated(roots[i * root + 1])};
    const ptrdiff_t apart = length / 4 * strip.step;
    strip.forVectors(first, length, [&](ptrdiff_t at) {
        Complex<Real> z[4];
        OCLFEAT_UNROLL
        for (int i = 0; i < 4; ++i) {
            z[i] = strip.load(at + i * apart);
            if (Turns && !IsForward && i > 0)
                z[i] = z[i] * turns[i];
        }
        const Complex<Real> evenSum = z[0] + z[2];
        const Complex<Real> evenDifference = z[0] - z[2];
        const Complex<Real> oddSum = z[1] + z[3];
        const Complex<Real> oddDifference = z[1] - z[3];
        z[0] = evenSum + oddSum;
        z[1] = evenDifference.minusITimes(oddDifference);
        z[2] = evenSum - oddSum;
        z[3] = evenDifference.plusITimes(oddDifference);
        OCLFEAT_UNROLL
        for (int i = 0; i < 4; ++i)
            strip.store(at + i * apart, Turns && IsForward && i > 0 ? z[i] * turns[i] : z[i]);
    });
}

/// One pass over the runs of `length` rows.
template <bool IsForward, typename Real>
OCLFEAT_FLATTEN void runPass(Strip<Real> strip, int length, const Mat& roots)
{
    if (length == 2) {
        strip.forVectors(0, 2, [&](ptrdiff_t at) {
            const Complex<Real> a = strip.load(at);
            const Complex<Real> b = strip.load(at + strip.step);
            strip.store(at, a + b);
            strip.store(at + strip.step, a - b);
        });
        return;
    }
    const Real* const parts = roots.ptr<Real>();
    const ptrdiff_t root = 2 * roots.rows / length;
    combineFours<IsForward, false>(strip, length, 0, parts, 0);
    for (int first = 1; first < length / 4; ++first)
        combineFours<IsForward, true>(strip, length, first, parts, first * root);
}

template <typename Real>
void transformForth(const Strip<Real>& strip, const Mat& roots)
{
    for (int length = strip.rows; length > 1; length /= 4)
        runPass<true>(strip, length, roots);
}

/// Swapping the two parts of every number reverses the direction in which the roots turn it.
template <typename Real>
void transformBack(const Strip<Real>& strip, const Mat& roots)
{
    int length = strip.rows;
    while (length > 4)
        length /= 4;
    for (; length <= strip.rows; length *= 4)
        runPass<false, Real>({strip.im, strip.re, strip.step, strip.rows}, length, roots);
}

/// Of as many rows as a vector has lanes.
template <typename Real>
void transposeSquare(const Real* from, ptrdiff_t fromStep, Real* to, ptrdiff_t toStep)
{
    constexpr int side = REALS<Real>;
    Reals<Real> rows[side];
    OCLFEAT_UNROLL
    for (int i = 0; i < side; ++i)
        rows[i] = loadReals(from + i * fromStep);
    if constexpr (side > 1) {
        OCLFEAT_UNROLL
        for (int shuffled = 1; shuffled < side; shuffled *= 2) {
            Reals<Real> zipped[side];
            OCLFEAT_UNROLL
            for (int i = 0; i < side; i += 2)
                v_zip(rows[i / 2], rows[(i + side) / 2], zipped[i], zipped[i + 1]);
            OCLFEAT_UNROLL
            for (int i = 0; i < side; ++i)
                rows[i] = zipped[i];
        }
    }
    OCLFEAT_UNROLL
    for (int i = 0; i < side; ++i)
        v_store(to + i * toStep, rows[i]);
}

/// Copies the planes' rows from `top` on to the strip's columns, or back.
template <bool ToStrip, typename Real>
OCLFEAT_FLATTEN void transposeRows(Mat& planes, int top, Strip<Real> strip)
{
    const ptrdiff_t step = planes.cols;
    const int columns = std::min(strip.rows, planes.cols / 2);
    Real* const first = planes.ptr<Real>(top);
    for (int part = 0; part < 2; ++part) {
        for (int x = 0; x < columns; x += REALS<Real>) {
            Real* const inPlanes = first + part * step / 2 + x;
            Real* const inStrip = (part == 0 ? strip.re : strip.im) + x * strip.step;
            for (int y = 0; y < strip.WIDTH; y += REALS<Real>) {
                if constexpr (ToStrip)
                    transposeSquare(inPlanes + y * step, step, inStrip + y, strip.step);
                else
                    transposeSquare(inStrip + y, strip.step, inPlanes + y * step, step);
            }
        }
    }
}

/// The planes may be narrower than the transform. The result starts as zeros, and has a strip in
/// each row.
void transformPlanes(Mat& planes, const Mat& roots, Mat& spectrum)
{
    cpu::withDepth<float, double>(planes.depth(), [&](auto real) {
        using Part = Strip<decltype(real)>;
        for (int x = 0; x < planes.cols / 2; x += Part::WIDTH)
            transformForth(Part::ofColumns(planes, x), roots);
        for (int row = 0; row < spectrum.rows; ++row) {
            transposeRows<true>(planes, row * Part::WIDTH, Part::packedIn(spectrum, row));
            transformForth(Part::packedIn(spectrum, row), roots);
        }
    });
}

/// By the conjugates, which makes a correlation and not a convolution.
template <typename Real>
void multiplyStrips(Strip<Real> strip, Strip<Real> factors)
{
    strip.forVectors(0, 1, [&](ptrdiff_t at) {
        strip.store(at, strip.load(at).timesConjugate(factors.load(at)));
    });
}

/// Adding and then subtracting a large number drops the bits below the step.
template <typename Real>
void roundStrip(Strip<Real> strip, double step)
{
    const auto large = static_cast<Real>(step * 1.5 / std::numeric_limits<Real>::epsilon());
    const Complex<Real> both{repeated(large), repeated(large)};
    strip.forVectors(0, 1, [&](ptrdiff_t at) { strip.store(at, strip.load(at) + both - both); });
}

void correlatePlanes(Mat& planes, const Mat& spectrum, const Mat& roots, int columns, double step)
{
    const Mat memory(1, spectrum.cols, spectrum.type());
    cpu::withDepth<float, double>(planes.depth(), [&](auto real) {
        using Part = Strip<decltype(real)>;
        const Part turned = Part::packedIn(memory, 0);
        for (int x = 0; x < turned.rows; x += Part::WIDTH)
            transformForth(Part::ofColumns(planes, x), roots);
        for (int row = 0; row < spectrum.rows; ++row) {
            transposeRows<true>(planes, row * Part::WIDTH, turned);
            transformForth(turned, roots);
            multiplyStrips(turned, Part::packedIn(spectrum, row));
            transformBack(turned, roots);
            transposeRows<false>(planes, row * Part::WIDTH, turned);
        }
        for (int x = 0; x < columns; x += Part::WIDTH) {
            transformBack(Part::ofColumns(planes, x), roots);
            if (step > 0)
                roundStrip(Part::ofColumns(planes, x), step);
        }
    });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(transformPlanes, AVX512);
OCLFEAT_SIMD_EXPORT(correlatePlanes, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0

Spectrum::Spectrum(const Mat& kernel, Size transform, int depth)
    : wholeWindows_(transform.width - kernel.cols + 1)
{
    Mat_<double> roots(std::max(transform.width, transform.height), 2);
    for (int i = 0, quarter = roots.rows / 4; i < roots.rows; ++i) {
        const double angle = -CV_PI / 2 * i / quarter;
        roots(i, 0) = i < quarter ? std::cos(angle) : roots(i - quarter, 1);
        roots(i, 1) = i < quarter ? std::sin(angle) : -roots(i - quarter, 0);
    }
    roots.convertTo(roots_, depth);

    const int strip = CACHE_LINE / CV_ELEM_SIZE(depth);
    Mat planes = Mat::zeros(transform.height, 2 * strip * divUp(kernel.cols, strip), depth);
    // The transforms forth and back together multiply by the area.
    kernel.convertTo(planes(Rect({}, kernel.size())), depth, 1 / Size2d(transform).area());
    values_ = Mat::zeros(transform.height / strip, transform.width * 2 * strip, depth);
    OCLFEAT_SIMD_CALL(transformPlanes, planes, roots_, values_);
}

void Spectrum::correlate(Mat& planes, double step) const
{
    OCLFEAT_SIMD_CALL(correlatePlanes, planes, values_, roots_, wholeWindows_, step);
}

#endif

} // namespace cv::oclfeat::fourier
