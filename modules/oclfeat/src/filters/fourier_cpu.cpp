// SPDX-License-Identifier: Apache-2.0
#include "filters/fourier_cpu.hpp"

#include "cpu/rows.hpp"

#include <cfloat>
#include <cmath>
#include <mutex>

namespace cv::oclfeat::filters {
namespace {

using Plane = Mat_<double>;

/// A way to cover one axis.
struct Division {
    int transform;
    int tile;
    int tiles;
};

std::vector<Division> divisionsOf(int length, int taps)
{
    const int longest = getOptimalDFTSize(std::min(length + taps - 1, std::max(8 * taps, 512)));
    std::vector<Division> divisions;
    for (int side = getOptimalDFTSize(taps); side <= longest; side = getOptimalDFTSize(side + 1)) {
        const int tiles = divUp(length, side - taps + 1);
        divisions.push_back({side, divUp(length, tiles), tiles});
    }
    return divisions;
}

/// The time of a transform, in multiply-adds of a direct sum.
double costOf(Size transform)
{
    constexpr double perPass = 3.2;
    constexpr double perElement = 12;
    constexpr double perCall = 20000;
    const double elements = Size2d(transform).area();
    return elements * (perPass * std::log2(elements) + perElement) + perCall;
}

/// The transform of a function of each weight, made at its first use.
class Spectrum {
public:
    Spectrum(const LinearFilter& filter, Size transform, double (*of)(double))
        : filter_(filter), transform_(transform), of_(of)
    {
    }

    const Plane& values()
    {
        std::call_once(isMade_, [&] {
            values_ = Plane::zeros(transform_);
            const double scale = 1 / Size2d(transform_).area();
            auto weight = filter_.dense.begin();
            for (int y = 0; y < filter_.size.height; ++y)
                for (int x = 0; x < filter_.size.width; ++x)
                    values_(y, x) = of_(*weight++) * scale;
            dft(values_, values_, 0, nonZeroRows(filter_.size.height));
        });
        return values_;
    }

    /// Replaces a plane's transform by its correlation, of which the first rows are wanted.
    void correlate(Plane& plane, int rows)
    {
        mulSpectrums(plane, values(), plane, 0, true);
        dft(plane, plane, DFT_INVERSE, nonZeroRows(rows));
    }

private:
    /// OpenCV takes no such hint for a single column.
    int nonZeroRows(int rows) const { return transform_.width > 1 ? rows : 0; }

    const LinearFilter& filter_;
    Size transform_;
    double (*of_)(double);
    std::once_flag isMade_;
    Plane values_;
};

double signOf(double value)
{
    return value > 0 ? 1 : value < 0 ? -1 : 0;
}

/// The greatest power of two that divides every weight.
double stepOf(const std::vector<double>& weights)
{
    double step = HUGE_VAL;
    for (const double weight : weights) {
        // Without its lowest bit, which for a power of two is the only one.
        Cv64suf rest{};
        rest.f = std::abs(weight);
        rest.u = rest.u << (65 - DBL_MANT_DIG) == 0 ? 0 : rest.u & (rest.u - 1);
        if (weight != 0)
            step = std::min(step, std::abs(weight) - rest.f);
    }
    return step;
}

/// The size beyond which a value's rounding errors would swamp the sums of most others.
double limitOfOrdinary(const Plane& plane)
{
    constexpr size_t samples = 512;
    constexpr double headroom = 1 << 24;
    std::vector<double> sizes;
    for (size_t i = 0; i < plane.total(); i += plane.total() / samples | 1U)
        if (const double size = std::abs(plane[0][i]); size > 0 && size <= DBL_MAX)
            sizes.push_back(size);
    if (sizes.empty())
        return DBL_MAX;
    const auto small = sizes.begin() + static_cast<ptrdiff_t>(sizes.size() / 16);
    std::nth_element(sizes.begin(), small, sizes.end());
    return std::min(*small * headroom, DBL_MAX);
}

/// Correlates a tile at a time. The threads share one.
class Correlator {
public:
    Correlator(const LinearFilter& filter, Size transform, int depth)
        : weights_(filter, transform, [](double weight) { return weight; }),
          signs_(filter, transform, signOf),
          support_(filter, transform, [](double weight) { return std::abs(signOf(weight)); }),
          step_(depth < CV_32F ? stepOf(filter.dense) : 0)
    {
    }

    /// What the first tile would otherwise do after its own transform.
    void prepare() { weights_.values(); }

    /// Leaves the sums in the top left corner of the pixels.
    void run(Mat& pixels, Size tile)
    {
        Plane plane;
        if (pixels.channels() == 1) {
            plane = pixels;
            runPlane(plane, tile);
            pixels = plane;
            return;
        }
        for (int channel = 0; channel < pixels.channels(); ++channel) {
            extractChannel(pixels, plane, channel);
            runPlane(plane, tile);
            insertChannel(plane, pixels, channel);
        }
    }

private:
    void runPlane(Plane& plane, Size tile)
    {
        if (step_ > 0) {
            correlate(plane, weights_, tile);
            roundToSteps(plane(Rect({}, tile)));
            return;
        }
        const double limit = limitOfOrdinary(plane);
        const auto isOrdinary = [limit](double value) { return std::abs(value) <= limit; };
        if (std::all_of(plane[0], plane[0] + plane.total(), isOrdinary)) {
            correlate(plane, weights_, tile);
            return;
        }

        // The others go apart, and are counted, so that they are added only where they reach.
        const Plane given = std::exchange(plane, Plane());
        const auto sumsOf = [&](Spectrum& spectrum, const auto& of) {
            Plane sums(given.size());
            std::transform(given[0], given[0] + given.total(), sums[0], of);
            if (std::any_of(sums[0], sums[0] + sums.total(), [](double v) { return v != 0; }))
                correlate(sums, spectrum, tile);
            return sums;
        };
        const auto isHuge = [&](double value) {
            return std::isfinite(value) && !isOrdinary(value);
        };
        plane = sumsOf(weights_, [&](double v) { return isOrdinary(v) ? v : 0; });
        const Plane hugeSums = sumsOf(weights_, [&](double v) { return isHuge(v) ? v : 0; });
        const Plane huge = sumsOf(support_, isHuge);
        const Plane holes = sumsOf(support_, [](double v) { return !std::isfinite(v); });
        const Plane signs = sumsOf(signs_, [](double v) { return std::isinf(v) ? signOf(v) : 0; });
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                if (holes(y, x) > 0.5) // Infinite if all are infinities of one sign.
                    plane(y, x) =
                        std::abs(signs(y, x)) > holes(y, x) - 0.5 ? signs(y, x) * HUGE_VAL : NAN;
                else if (huge(y, x) > 0.5)
                    plane(y, x) += hugeSums(y, x);
            }
        }
    }

    static void correlate(Plane& plane, Spectrum& spectrum, Size tile)
    {
        dft(plane, plane);
        spectrum.correlate(plane, tile.height);
    }

    /// Sums of whole pixels are multiples of the step, so this removes any error below half of one.
    void roundToSteps(Plane sums) const
    {
        if (step_ < FLT_MIN)
            return;
        const double rounder = step_ * 1.5 / DBL_EPSILON;
        for (int y = 0; y < sums.rows; ++y)
            std::transform(sums[y], sums[y] + sums.cols, sums[y],
                           [rounder](double sum) { return (sum + rounder) - rounder; });
    }

    Spectrum weights_;
    Spectrum signs_;
    Spectrum support_;
    double step_; ///< 0 unless the pixels are whole.
};

} // namespace

Fourier::Fourier(const LinearFilter& filter, Size image) : filter_(filter), image_(image)
{
    // The choice does not depend on the threads, so neither do the last bits of the result.
    const std::vector<Division> downs = divisionsOf(image.height, filter.size.height);
    for (const Division& across : divisionsOf(image.width, filter.size.width)) {
        for (const Division& down : downs) {
            const Size transform(across.transform, down.transform);
            const double transforms = 2.0 * across.tiles * down.tiles + 1;
            const double taps = transforms * costOf(transform) / Size2d(image).area();
            if (taps < tapsOfEqualCost_) {
                tapsOfEqualCost_ = taps;
                transform_ = transform;
                tile_ = {across.tile, down.tile};
            }
        }
    }
}

void Fourier::run(const cpu::HostSource& source, const std::function<void(Rect, Mat&)>& store) const
{
    Correlator correlator(filter_, transform_, source.whole.depth());
    const int channels = source.whole.channels();
    const int across = divUp(image_.width, tile_.width);
    const int tiles = across * divUp(image_.height, tile_.height);
    parallel_for_(
        Range(-1, tiles),
        [&](const Range& range) {
            if (range.start < 0)
                correlator.prepare();
            Mat pixels;
            for (int index = std::max(range.start, 0); index < range.end; ++index) {
                const Rect tile =
                    Rect({index % across * tile_.width, index / across * tile_.height}, tile_) &
                    Rect({}, image_);
                const Rect reached(tile.tl() - filter_.anchor,
                                   tile.size() + filter_.size - Size(1, 1));
                pixels.create(transform_, CV_64FC(channels));
                pixels.setTo(0);
                const cpu::RowReader reader(source, reached.x, reached.width);
                for (int y = 0; y < reached.height; ++y)
                    reader.read(reached.y + y, pixels.ptr<double>(y));
                correlator.run(pixels, tile.size());
                store(tile, pixels);
            }
        },
        std::min(tiles + 1, 4 * getNumThreads()));
}

} // namespace cv::oclfeat::filters
