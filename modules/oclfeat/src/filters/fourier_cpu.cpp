// SPDX-License-Identifier: Apache-2.0
#include "filters/fourier_cpu.hpp"

#include "cpu/rows.hpp"
#include "filters/fourier_transform.hpp"

#include <cfloat>
#include <cmath>
#include <mutex>
#include <optional>

namespace cv::oclfeat::filters {
namespace {

using PlanePair = Mat_<double>;

/// A way to cover one axis.
struct Division {
    int transform;
    int tile;
    int tiles;
};

std::vector<Division> divisionsOf(int length, int taps)
{
    const int enough = std::min(length + taps - 1, std::max(8 * taps, 512));
    std::vector<Division> divisions;
    for (int side = fourier::SHORTEST_SIDE; divisions.empty() || side / 2 < enough; side *= 2) {
        if (side < taps)
            continue;
        const int tiles = divUp(length, side - taps + 1);
        divisions.push_back({side, divUp(length, tiles), tiles});
    }
    return divisions;
}

/// The time to transform two tiles forth and back, in float multiply-adds of a direct sum.
double costOf(Size transform, int depth)
{
    constexpr double perPass = 4;
    constexpr double perFloat = 20;
    constexpr double perRow = 2000;
    constexpr double cachedFloats = 48 << 10; // In each plane.
    constexpr double perDoubling = 50;        // Beyond those.
    const double elements = Size2d(transform).area();
    const double floats = elements * (depth == CV_32F ? 1 : 2);
    const double doublings = std::max(std::log2(floats / cachedFloats), 0.0);
    return floats * (perPass * std::log2(elements) + perFloat + perDoubling * doublings) +
           perRow * transform.height;
}

/// Floats do where their errors, about a millionth of the largest sum, are far below the 1 by which
/// an integer result may differ.
int depthOfSums(const LinearFilter& filter, int sourceDepth)
{
    constexpr double largestGain = 64;
    const bool floatsDo = sourceDepth == CV_8U && filter.depth <= CV_16S &&
                          wholeGain(filter) == HUGE_VAL &&
                          norm(filter.dense, NORM_L1) * std::abs(filter.scale) <= largestGain;
    return floatsDo ? CV_32F : CV_64F;
}

/// The transform of a function of each weight, made at its first use.
class LazySpectrum {
public:
    LazySpectrum(const LinearFilter& filter, Size transform, int depth, double (*of)(double))
        : filter_(filter), transform_(transform), depth_(depth), of_(of)
    {
    }

    const fourier::Spectrum& get()
    {
        std::call_once(isMade_, [&] {
            Mat_<double> kernel(filter_.size);
            std::transform(filter_.dense.begin(), filter_.dense.end(), kernel[0], of_);
            spectrum_.emplace(kernel, transform_, depth_);
        });
        return *spectrum_;
    }

private:
    const LinearFilter& filter_;
    Size transform_;
    int depth_;
    double (*of_)(double);
    std::once_flag isMade_;
    std::optional<fourier::Spectrum> spectrum_;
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
double limitOfOrdinary(const PlanePair& planes)
{
    constexpr size_t samples = 512;
    constexpr double headroom = 1 << 24;
    std::vector<double> sizes;
    sizes.reserve(2 * samples);
    for (size_t i = 0, total = planes.total(); i < total; i += total / samples | 1U)
        if (const double size = std::abs(planes[0][i]); size > 0 && size <= DBL_MAX)
            sizes.push_back(size);
    if (sizes.empty())
        return DBL_MAX;
    const auto small = sizes.begin() + static_cast<ptrdiff_t>(sizes.size() / 16);
    std::nth_element(sizes.begin(), small, sizes.end());
    return std::min(*small * headroom, DBL_MAX);
}

/// Correlates two tiles at a time. The threads share one.
class Correlator {
public:
    Correlator(const LinearFilter& filter, Size transform, bool areWhole, int depth)
        : weights_(filter, transform, depth, [](double weight) { return weight; }),
          signs_(filter, transform, depth, signOf),
          support_(filter, transform, depth, [](double w) { return std::abs(signOf(w)); }),
          areWhole_(areWhole), step_(areWhole_ && depth == CV_64F ? stepOf(filter.dense) : 0)
    {
    }

    /// Leaves the sums in the top left corner of each half of the pixels.
    void run(Mat& pixels, Mat& channelPlanes)
    {
        if (pixels.channels() == 1) {
            runChannel(pixels);
            return;
        }
        for (int channel = 0; channel < pixels.channels(); ++channel) {
            extractChannel(pixels, channelPlanes, channel);
            runChannel(channelPlanes);
            insertChannel(channelPlanes, pixels, channel);
        }
    }

private:
    void runChannel(Mat& pixels)
    {
        if (areWhole_) {
            // The sums are multiples of the step, so rounding removes any error below half of one.
            weights_.get().correlate(pixels, step_ < FLT_MIN ? 0 : step_);
            return;
        }
        PlanePair planes = pixels;
        const double limit = limitOfOrdinary(planes);
        const auto isOrdinary = [limit](double value) { return std::abs(value) <= limit; };
        if (std::all_of(planes[0], planes[0] + planes.total(), isOrdinary))
            weights_.get().correlate(planes);
        else
            runApart(planes, limit);
    }

    /// Values beyond the limit go apart, and are counted, so that they are added only where they
    /// reach.
    void runApart(PlanePair& planes, double limit)
    {
        const auto sumsOf = [&](LazySpectrum& spectrum, const auto& of) {
            PlanePair sums(planes.size());
            std::transform(planes[0], planes[0] + planes.total(), sums[0], of);
            if (std::any_of(sums[0], sums[0] + sums.total(), [](double v) { return v != 0; }))
                spectrum.get().correlate(sums);
            return sums;
        };
        const auto isHuge = [=](double v) { return std::isfinite(v) && std::abs(v) > limit; };
        const auto sums = sumsOf(weights_, [=](double v) { return std::abs(v) <= limit ? v : 0; });
        const auto hugeSums = sumsOf(weights_, [=](double v) { return isHuge(v) ? v : 0; });
        const auto huge = sumsOf(support_, isHuge);
        const auto holes = sumsOf(support_, [](double v) { return !std::isfinite(v); });
        const auto signs = sumsOf(signs_, [](double v) { return std::isinf(v) ? signOf(v) : 0; });
        for (size_t i = 0, total = planes.total(); i < total; ++i) {
            if (holes[0][i] < 0.5)
                planes[0][i] = huge[0][i] < 0.5 ? sums[0][i] : sums[0][i] + hugeSums[0][i];
            else if (std::abs(signs[0][i]) > holes[0][i] - 0.5) // All are infinities of one sign.
                planes[0][i] = signs[0][i] * HUGE_VAL;
            else
                planes[0][i] = NAN;
        }
    }

    LazySpectrum weights_;
    LazySpectrum signs_;
    LazySpectrum support_;
    bool areWhole_; ///< The pixels.
    double step_;
};

/// Reads all that the tile's windows reach into the top left corner of the plane.
void readTile(const cpu::HostSource& source, const LinearFilter& filter, Rect tile, Mat plane)
{
    const Rect reached(tile.tl() - filter.anchor, tile.size() + filter.size - Size(1, 1));
    const cpu::RowReader reader(source, reached.x, reached.width);
    for (int y = 0; y < reached.height; ++y)
        if (plane.depth() == CV_32F)
            reader.readAs<uchar>(reached.y + y, plane.ptr<float>(y));
        else
            reader.read(reached.y + y, plane.ptr<double>(y));
}

} // namespace

Fourier::Fourier(const cpu::HostSource& source, bool hasIntegers, const LinearFilter& filter,
                 Size image)
    : source_(source), filter_(filter), image_(image),
      hasWholeSums_(hasIntegers && wholeGain(filter) < HUGE_VAL),
      depth_(depthOfSums(filter, source.whole.depth()))
{
    if (hasWholeSums_) {
        // A transform errs by up to about 2^-48 of the largest sum, and rounding undoes half of 1.
        constexpr double largestExactSum = 0x1p45;
        const int depth = source.whole.depth();
        const double peak = depth == CV_64F ? norm(source.whole, NORM_INF) : fullScale(depth);
        if (peak * wholeGain(filter) > largestExactSum)
            return;
    }
    constexpr double kernelsShare = 0.4;                  // Of the time for a pair of tiles.
    const double toConvert = depth_ == CV_32F ? 15 : 120; // For each pixel.
    // The choice does not depend on the threads, so neither do the last bits of the result.
    const std::vector<Division> downs = divisionsOf(image.height, filter.size.height);
    for (const Division& across : divisionsOf(image.width, filter.size.width)) {
        for (const Division& down : downs) {
            const Size transform(across.transform, down.transform);
            const double pairs = std::ceil(0.5 * across.tiles * down.tiles);
            const double taps = toConvert + (pairs + kernelsShare) * costOf(transform, depth_) /
                                                Size2d(image).area();
            if (taps < tapsOfEqualCost_) {
                tapsOfEqualCost_ = taps;
                transform_ = transform;
                tile_ = {across.tile, down.tile};
            }
        }
    }
}

void Fourier::run(const std::function<void(Rect, Mat&)>& store) const
{
    Correlator correlator(filter_, transform_, hasWholeSums_ || source_.whole.depth() < CV_32F,
                          depth_);
    const int across = divUp(image_.width, tile_.width);
    const int tiles = across * divUp(image_.height, tile_.height);
    const auto tileAt = [&](int index) {
        const Point corner(index % across * tile_.width, index / across * tile_.height);
        return Rect(corner, tile_) & Rect({}, image_);
    };
    const auto runPairs = [&](const Range& pairs) {
        const int columns = fourier::columnsOfPlane(transform_.width, depth_);
        Mat pixels(transform_.height, 2 * columns, CV_MAKETYPE(depth_, source_.whole.channels()));
        Mat channelPlanes;
        std::array<Mat, 2> halves{pixels.colRange(0, columns),
                                  pixels.colRange(columns, 2 * columns)};
        for (int first = 2 * pairs.start; first < 2 * pairs.end; first += 2) {
            const int count = std::min(2, tiles - first);
            pixels.setTo(0);
            for (int i = 0; i < count; ++i)
                readTile(source_, filter_, tileAt(first + i), halves[i]);
            correlator.run(pixels, channelPlanes);
            for (int i = 0; i < count; ++i)
                store(tileAt(first + i), halves[i]);
        }
    };
    constexpr double leastForAThread = 1 << 22; // Multiply-adds. Fewer do not repay waking it.
    const double work = tapsOfEqualCost_ * Size2d(image_).area() * source_.whole.channels();
    const double pieces =
        std::clamp(work / leastForAThread, 1.0, 4.0 * std::max(getNumThreads(), 1));
    parallel_for_(Range(0, divUp(tiles, 2)), runPairs, pieces);
}

} // namespace cv::oclfeat::filters
