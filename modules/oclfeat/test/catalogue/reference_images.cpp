// SPDX-License-Identifier: Apache-2.0
// The definitions of the filters, the pyramid and the corner responses.
#include "images.hpp"
#include "reference.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace catalogue::reference {
namespace {

using cv::Mat;
using cv::Point;
using cv::Size;
using Plane = cv::Mat_<double>;

constexpr double relativeBound = 1e-5;
constexpr double largestExactSum = 1 << 24;

std::vector<Plane> planesOf(const Mat& image)
{
    Mat wide;
    image.convertTo(wide, CV_64F);
    std::vector<Mat> planes;
    cv::split(wide, planes);
    return {planes.begin(), planes.end()};
}

Mat merged(const std::vector<Mat>& planes)
{
    Mat image;
    cv::merge(planes, image);
    return image;
}

//! Window sums for an output of `size`. Raises `termPeak` to the largest sum of magnitudes.
Plane windowSums(const Plane& plane, const Plane& weights, Point anchor, int border, Size size,
                 double& termPeak)
{
    const int left = anchor.x < 0 ? weights.cols / 2 : anchor.x;
    const int top = anchor.y < 0 ? weights.rows / 2 : anchor.y;
    const Size added = size - plane.size() + weights.size() - Size(1, 1);
    Plane padded;
    cv::copyMakeBorder(plane, padded, top, added.height - top, left, added.width - left,
                       border | cv::BORDER_ISOLATED);

    Plane sums(size);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            double sum = 0;
            double magnitudes = 0;
            for (int j = 0; j < weights.rows; ++j) {
                const double* weight = weights[j];
                const double* pixel = padded[y + j] + x;
                for (int i = 0; i < weights.cols; ++i) {
                    const double term = weight[i] == 0 ? 0 : weight[i] * pixel[i];
                    sum += term;
                    magnitudes += std::abs(term);
                }
            }
            sums(y, x) = sum;
            termPeak = std::max(termPeak, std::isfinite(magnitudes) ? magnitudes : 0);
        }
    return sums;
}

bool hasIntegerDepth(const Mat& image)
{
    return image.depth() != CV_32F && image.depth() != CV_64F;
}

bool isWhole(double value)
{
    return value == std::floor(value);
}

double fullScale(int depth)
{
    return depth == CV_8U ? 255 : depth == CV_16U ? 65535 : depth == CV_16S ? 32767 : 1;
}

//! The coefficients of (z + 1)^(taps - 1 - order) (z - 1)^order, lowest power first.
std::vector<double> sobelTaps(int taps, int order)
{
    std::vector<double> product{1};
    for (int factor = 0; factor < taps - 1; ++factor) {
        const double constant = factor < order ? -1 : 1;
        std::vector<double> next(product.size() + 1, 0);
        for (size_t i = 0; i < product.size(); ++i) {
            next[i] += constant * product[i];
            next[i + 1] += product[i];
        }
        product = next;
    }
    return product;
}

Plane outerProduct(const std::vector<double>& down, const std::vector<double>& across)
{
    return Mat(column(down) * column(across).t());
}

Mat sumOfSecondDerivatives(const std::vector<double>& smooth, const std::vector<double>& second)
{
    return outerProduct(smooth, second) + outerProduct(second, smooth);
}

//! `gradientError` is what rounding may already have done to each gradient.
Answer tensorResponse(const Plane& dx, const Plane& dy, Size block, Point anchor, Measure measure,
                      int border, double gradientError)
{
    const Plane box(block, 1.0);
    const auto summed = [&](const Plane& a, const Plane& b) {
        double unused = 0;
        return windowSums(Plane(a.mul(b)), box, anchor, border, dx.size(), unused);
    };
    const Plane xx = summed(dx, dx);
    const Plane xy = summed(dx, dy);
    const Plane yy = summed(dy, dy);

    Plane response(dx.size());
    double termPeak = 0;
    double tracePeak = 0;
    for (int y = 0; y < dx.rows; ++y)
        for (int x = 0; x < dx.cols; ++x) {
            const double a = xx(y, x);
            const double b = xy(y, x);
            const double c = yy(y, x);
            const double penalty = measure.k * (a + c) * (a + c);
            const double radius = std::hypot((a - c) / 2, b);
            response(y, x) = measure.harris ? a * c - b * b - penalty : (a + c) / 2 - radius;
            termPeak = std::fmax(termPeak, measure.harris ? a * c + b * b + std::abs(penalty)
                                                          : (a + c) / 2 + radius);
            tracePeak = std::fmax(tracePeak, a + c);
        }

    const double disturbedTrace =
        std::pow(std::sqrt(tracePeak) + gradientError * std::sqrt(2.0 * block.area()), 2);
    const double inherited = measure.harris
                                 ? (disturbedTrace * disturbedTrace - tracePeak * tracePeak) / 2
                                 : disturbedTrace - tracePeak;
    return {response, relativeBound * termPeak + std::abs(inherited)};
}

} // namespace

Answer correlate(const Mat& image, const Mat& kernel, Point anchor, double delta, int border)
{
    const Plane weights = kernel;
    double termPeak = 0;
    std::vector<Mat> sums;
    for (const Plane& plane : planesOf(image))
        sums.emplace_back(windowSums(plane, weights, anchor, border, plane.size(), termPeak) +
                          delta);
    termPeak += std::abs(delta);
    const bool exact = hasIntegerDepth(image) && isWhole(delta) && termPeak < largestExactSum &&
                       std::all_of(weights.begin(), weights.end(), isWhole);
    return {merged(sums), exact ? 0 : relativeBound * termPeak};
}

Mat laplacianKernel(int ksize)
{
    if (ksize == 1)
        return sumOfSecondDerivatives({0, 1, 0}, {1, -2, 1});
    return sumOfSecondDerivatives(sobelTaps(ksize, 0), sobelTaps(ksize, 2));
}

Mat sobelKernel(int dx, int dy, int ksize)
{
    const auto taps = [&](int order) {
        return ksize == cv::FILTER_SCHARR && order == 0
                   ? std::vector<double>{3, 10, 3}
                   : sobelTaps(order > 0 ? std::max(ksize, 3) : ksize, order);
    };
    return outerProduct(taps(dy), taps(dx));
}

Mat laplacianOfGaussianKernel(double sigma, int ksize)
{
    const int radius = ksize > 0 ? ksize / 2 : static_cast<int>(std::floor(4 * sigma + 0.5));
    const double variance = sigma * sigma;
    double total = 0;
    for (int x = -radius; x <= radius; ++x)
        total += std::exp(-x * x / (2 * variance));
    std::vector<double> gaussian;
    std::vector<double> second;
    for (int x = -radius; x <= radius; ++x) {
        gaussian.push_back(std::exp(-x * x / (2 * variance)) / total);
        second.push_back(gaussian.back() * (x * x - variance) / (variance * variance));
    }
    return sumOfSecondDerivatives(gaussian, second);
}

Answer laplacianEnergy(const Mat& image, bool absolute)
{
    const double quarter[5][5] = {{0, 1, 1, 2, 2},
                                  {1, 2, 4, 5, 5},
                                  {1, 4, 5, 3, 0},
                                  {2, 5, 3, -12, -24},
                                  {2, 5, 0, -24, -40}};
    Plane kernel(9, 9);
    for (int y = 0; y < 9; ++y)
        for (int x = 0; x < 9; ++x)
            kernel(y, x) = quarter[std::min(y, 8 - y)][std::min(x, 8 - x)];

    const std::vector<Plane> bgr = planesOf(image);
    Mat grey = bgr[0];
    if (bgr.size() > 1)
        grey = Mat(0.114 * bgr[0] + 0.587 * bgr[1] + 0.299 * bgr[2]);
    Answer energy =
        correlate(grey / fullScale(image.depth()), kernel, {-1, -1}, 0, cv::BORDER_REPLICATE);
    if (absolute)
        energy.value = cv::abs(energy.value);
    return energy;
}

Answer pyrDown(const Mat& image, Size dstSize, int border,
               cv::oclfeat::PyramidConvention convention)
{
    const bool arm = convention == cv::oclfeat::PYR_ARM_COMPUTE;
    if (dstSize.empty())
        dstSize = Size((image.cols + 1) / 2, (image.rows + 1) / 2);
    const auto centre = [arm](int i, int length) { return 2 * i + (arm && length % 2 == 0); };
    // OpenCV centres the extra column of an even width on the last pixel, unless the width is 2.
    const int lastColumn = image.cols > 2 ? image.cols - 1 : image.cols;
    const Plane taps = sobelKernel(0, 0, 5);

    double termPeak = 0;
    std::vector<Mat> halves;
    for (const Plane& plane : planesOf(image)) {
        const Plane sums =
            windowSums(plane, taps, {2, 2}, border, plane.size() + Size(1, 1), termPeak);
        Plane half(dstSize);
        for (int y = 0; y < half.rows; ++y)
            for (int x = 0; x < half.cols; ++x) {
                const double mean =
                    sums(centre(y, plane.rows), std::min(centre(x, plane.cols), lastColumn)) / 256;
                half(y, x) = hasIntegerDepth(image) ? std::floor(mean + (arm ? 0 : 0.5)) : mean;
            }
        halves.push_back(half);
    }
    return {merged(halves), hasIntegerDepth(image) ? 0 : relativeBound * termPeak / 256};
}

Answer cornerResponse(const Mat& image, int blockSize, int ksize, Measure measure, int border)
{
    const int gain = ksize == cv::FILTER_SCHARR ? 8 : 1 << (ksize - 1);
    const double scale = 1 / (gain * fullScale(image.depth()) * blockSize);
    const Plane plane = image;
    const Point centre(-1, -1);
    double termPeak = 0;
    const Plane dx =
        windowSums(plane, sobelKernel(1, 0, ksize), centre, border, plane.size(), termPeak);
    const Plane dy =
        windowSums(plane, sobelKernel(0, 1, ksize), centre, border, plane.size(), termPeak);
    // The gradients of a float image are sums that cancel too; those of integers are exact, but
    // past 2^53 the doubles here are not.
    const double unit = !hasIntegerDepth(image) ? FLT_EPSILON : termPeak > 0x1p53 ? DBL_EPSILON : 0;
    const double gradientError = unit * termPeak * scale;
    return tensorResponse(Plane(dx * scale), Plane(dy * scale), {blockSize, blockSize}, centre,
                          measure, border, gradientError);
}

Answer harrisFromGradients(const Mat& dx, const Mat& dy, Size block, double k, Point anchor,
                           int border)
{
    return tensorResponse(dx, dy, block, anchor, {true, k}, border, 0);
}

} // namespace catalogue::reference
