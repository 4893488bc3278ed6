// SPDX-License-Identifier: Apache-2.0
// Corner responses on the CPU, row by row through rings of input rows and of row sums.
#include "corners/response.hpp"

#include "cpu/patch.hpp"
#include "cpu/rows.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

using cpu::HostSource;
using cpu::RowRing;

/// Whether an odd number of reflections brings a position into the image.
bool isMirrored(int position, int length, int border)
{
    if (border != BORDER_REFLECT && border != BORDER_REFLECT_101)
        return false;
    const int period = cpu::periodOf(length, border);
    return (position % period + period) % period >= length;
}

template <Measure Kind, typename Sum>
void measureRow(const Sum* xx, const Sum* xy, const Sum* yy, const ResponseSpec& spec, int count,
                float* out)
{
    const float scale = spec.scale;
    const float k = spec.k;
    for (int x = 0; x < count; ++x)
        out[x] = measure<Kind>(static_cast<float>(xx[x]), static_cast<float>(xy[x]),
                               static_cast<float>(yy[x]), scale, k);
}

/// One thread's state for a band of rows. Rings of three rows hold xx, xy and yy.
template <typename Sum>
class BandResponse {
public:
    BandResponse(const HostSource& src, const HostSource& second, Mat& dst,
                 const ResponseSpec& spec)
        : src_(src), dst_(dst), spec_(spec), radius_(spec.aperture.radius),
          gradientCols_(dst.cols + spec.block.width - 1), lineCols_(gradientCols_ + 2 * radius_),
          reader_(src, -spec.anchor.x - radius_, lineCols_),
          secondReader_(second, -spec.anchor.x, radius_ == 0 ? lineCols_ : 0),
          lines_(2 * radius_ + 1, lineCols_), down_(2, lineCols_), gradients_(2, gradientCols_),
          products_(3, gradientCols_), runs_(1, gradientCols_),
          across_(3 * (spec.block.height + 1), dst.cols), sums_(3, dst.cols)
    {
        const int left = src.origin.x - spec.anchor.x;
        for (const Range side : {Range(0, -left), Range(src.whole.cols - left, gradientCols_)})
            for (int c = side.start; c < side.end; ++c)
                if (isMirrored(left + c, src.whole.cols, src.borderType))
                    mirroredCols_.push_back(c);
        for (int part = 0; part < 3; ++part)
            listTapsAcross(part);
        const auto down = [&](int n) { return lines_[n]; };
        const auto& [radius, smooth, derive, unit] = spec.aperture;
        smoothDown_ = tapsOf(smooth, 1, down);
        deriveDown_ = tapsOf(derive, -1, down);
        deriveAcross_ = tapsOf(derive, -1, [&](int n) { return down_[0] + radius_ + n; });
        smoothAcross_ = tapsOf(smooth, 1, [&](int n) { return down_[1] + radius_ + n; });
    }

    void run(Range rows)
    {
        const int height = spec_.block.height;
        for (int i = rows.start; i < rows.start + height - 1; ++i)
            takeRow(i);
        // A running sum would let rounding depend on where the band starts.
        const bool slides =
            height > 3 && (spec_.integersAreExact() ||
                           (std::is_same_v<Sum, double> && spec_.largestSum < HUGE_VAL));
        std::array<Taps, 3> down;
        for (int part = 0; part < 3; ++part)
            for (int i = rows.start; i < rows.start + height; ++i)
                down[part].push_back({across(i, part), 1});
        for (int y = rows.start; y < rows.end; ++y) {
            takeRow(y + height - 1);
            for (int part = 0; part < 3; ++part) {
                if (slides && y > rows.start) {
                    down[part] = {{sums_[part], 1},
                                  {across(y - 1, part), -1},
                                  {across(y + height - 1, part), 1}};
                    cpu::weightedSum(down[part], dst_.cols, sums_[part]);
                } else {
                    cpu::weightedSum<false>(down[part], dst_.cols, sums_[part]);
                    across_.advance(down[part], 3);
                }
            }
            (spec_.measure == MEASURE_HARRIS
                 ? measureRow<MEASURE_HARRIS, Sum>
                 : measureRow<MEASURE_MIN_EIGEN, Sum>)(sums_[0], sums_[1], sums_[2], spec_,
                                                       dst_.cols, dst_.ptr<float>(y));
        }
    }

private:
    using Taps = std::vector<cpu::Tap<Sum>>;

    Sum* across(int i, int part) { return across_[3 * i + part]; }

    /// Gradient row i is the first of output row i's window.
    void takeRow(int i)
    {
        Sum* const dx = gradients_[0];
        Sum* const dy = gradients_[1];
        const int y = i - spec_.anchor.y;
        if (radius_ == 0) {
            reader_.read(y, dx);
            secondReader_.read(y, dy);
        } else if (const int row = src_.mapRow(src_.origin.y + y); row >= 0) {
            takeGradients(row - src_.origin.y, dx, dy);
            extendGradients(dx, dy);
        } else {
            std::fill_n(dx, gradientCols_, Sum{});
            std::fill_n(dy, gradientCols_, Sum{});
        }
        multiply(dx, dy);
        for (int part = 0; part < 3; ++part)
            sumAcross(part, across(i, part));
    }

    /// A wide block is summed in runs, which neighbouring blocks share.
    void listTapsAcross(int part)
    {
        const int width = spec_.block.width;
        const int run = width > MAX_DEVICE_BLOCK_SIZE ? cvFloor(std::sqrt(width)) : 0;
        int x = 0;
        for (int i = 0; i < run; ++i)
            runTaps_[part].push_back({products_[part] + i, 1});
        for (; run > 0 && x + run <= width; x += run)
            acrossTaps_[part].push_back({runs_[0] + x, 1});
        acrossTaps_[part].reserve(width);
        for (; x < width; ++x)
            acrossTaps_[part].push_back({products_[part] + x, 1});
    }

    void sumAcross(int part, Sum* out)
    {
        if (const Taps& run = runTaps_[part]; !run.empty())
            cpu::weightedSum<false>(run, gradientCols_ - run.size() + 1, runs_[0]);
        cpu::weightedSum<false>(acrossTaps_[part], dst_.cols, out);
    }

    void multiply(const Sum* dx, const Sum* dy)
    {
        Sum* const xx = products_[0];
        Sum* const xy = products_[1];
        Sum* const yy = products_[2];
        const size_t count = alignSize(gradientCols_, LANES<Sum>);
        for (size_t x = 0; x < count; ++x)
            xx[x] = dx[x] * dx[x];
        for (size_t x = 0; x < count; ++x)
            xy[x] = dx[x] * dy[x];
        for (size_t x = 0; x < count; ++x)
            yy[x] = dy[x] * dy[x];
    }

    void takeGradients(int y, Sum* dx, Sum* dy)
    {
        // The ring counts the rows that it has taken, so that its taps only move on.
        for (int row = y == centreRow_ + 1 ? y + radius_ : y - radius_; row <= y + radius_; ++row) {
            reader_.read(row, lines_[++linesTaken_ + radius_]);
            lines_.advance(smoothDown_, 1);
            lines_.advance(deriveDown_, 1);
        }
        centreRow_ = y;
        cpu::weightedSum(smoothDown_, lineCols_, down_[0]);
        cpu::weightedSum(deriveDown_, lineCols_, down_[1]);
        cpu::weightedSum(deriveAcross_, gradientCols_, dx);
        cpu::weightedSum(smoothAcross_, gradientCols_, dy);
    }

    /// In pairs around the centre, so that a flat image has no gradient whatever the rounding.
    template <typename Values>
    Taps tapsOf(const Aperture::Taps& weights, int mirror, const Values& at) const
    {
        Taps taps;
        taps.reserve(2 * radius_ + 1);
        for (int n = radius_; n >= 0; --n) {
            const double weight = weights[n] * spec_.aperture.unit;
            if (weight != 0)
                taps.push_back({at(n), static_cast<Sum>(weight)});
            if (weight != 0 && n > 0)
                taps.push_back({at(-n), static_cast<Sum>(mirror * weight)});
        }
        return taps;
    }

    /// Turns gradients of the extended image into ones whose products are the extended products.
    void extendGradients(Sum* dx, Sum* dy) const
    {
        for (const int c : mirroredCols_)
            dx[c] = -dx[c];
        if (src_.borderType != BORDER_CONSTANT && src_.borderType != BORDER_REPLICATE)
            return;
        const int begin = std::max(spec_.anchor.x - src_.origin.x, 0);
        const int end = std::min(spec_.anchor.x - src_.origin.x + src_.whole.cols, gradientCols_);
        const bool repeats = src_.borderType == BORDER_REPLICATE;
        for (Sum* const row : {dx, dy}) {
            std::fill(row, row + begin, repeats ? row[begin] : Sum{});
            std::fill(row + end, row + gradientCols_, repeats ? row[end - 1] : Sum{});
        }
    }

    const HostSource& src_;
    Mat& dst_;
    const ResponseSpec& spec_;
    int radius_;
    int gradientCols_;
    int lineCols_;
    cpu::RowReader reader_;
    cpu::RowReader secondReader_;
    std::vector<int> mirroredCols_; ///< Of the gradients.
    int centreRow_ = INT_MIN;       ///< Of the rows in lines_.
    int linesTaken_ = 0;
    RowRing<Sum> lines_;
    RowRing<Sum> down_;
    RowRing<Sum> gradients_;
    RowRing<Sum> products_;
    RowRing<Sum> runs_;
    RowRing<Sum> across_;
    RowRing<Sum> sums_;
    Taps smoothDown_, deriveDown_, deriveAcross_, smoothAcross_;
    std::array<Taps, 3> runTaps_, acrossTaps_;
};

void respondInBand(const HostSource& src, const HostSource& second, Mat& dst,
                   const ResponseSpec& spec, Range rows)
{
    if (spec.integersAreExact() && !spec.floatsAreExact())
        BandResponse<int>(src, second, dst, spec).run(rows);
    else if (spec.needsDoubles)
        BandResponse<double>(src, second, dst, spec).run(rows);
    else
        BandResponse<float>(src, second, dst, spec).run(rows);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(respondInBand, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
namespace {

template <typename Pixel>
std::array<int64, 3> tensorAt(const Mat& image, Rect window)
{
    std::array<int64, 3> sums{};
    for (int r = window.y; r < window.br().y; ++r) {
        const int y = cpu::reflected(r, image.rows);
        const auto* const above = image.ptr<Pixel>(cpu::reflected(y - 1, image.rows));
        const auto* const row = image.ptr<Pixel>(y);
        const auto* const below = image.ptr<Pixel>(cpu::reflected(y + 1, image.rows));
        for (int c = window.x; c < window.br().x; ++c) {
            const int x = cpu::reflected(c, image.cols);
            const int left = cpu::reflected(x - 1, image.cols);
            const int right = cpu::reflected(x + 1, image.cols);
            const int64 dx = above[right] - above[left] + 2 * (row[right] - row[left]) +
                             below[right] - below[left];
            const int64 dy =
                below[left] - above[left] + 2 * (below[x] - above[x]) + below[right] - above[right];
            sums[0] += dx * dx;
            sums[1] += dx * dy;
            sums[2] += dy * dy;
        }
    }
    return sums;
}

} // namespace

void respondOnCpu(const HostSource& src, const HostSource& second, Mat& dst,
                  const ResponseSpec& spec)
{
    cpu::Bands(dst.size(), spec.block.height).run([&](int, Range rows) {
        OCLFEAT_SIMD_CALL(respondInBand, src, second, dst, spec, rows);
    });
}

SparseResponse::SparseResponse(const Mat& image, const ResponseSpec& spec, size_t pixels)
    : image_(image), spec_(spec)
{
    // The whole response has vectors, and neighbouring blocks share its sums.
    const double timeOfAll = static_cast<double>(image.total()) *
                             (1 + std::min<int>(spec.block.width, MAX_DEVICE_BLOCK_SIZE) / 16.0);
    if (static_cast<double>(pixels) * spec.block.area() < timeOfAll)
        return;
    ResponseSpec exact = spec;
    if (image.depth() == CV_16U) {
        exact.largestSum = std::pow(4.0 * USHRT_MAX, 2) * spec.block.area();
        exact.needsDoubles = true;
    }
    const HostSource source(image, {BORDER_REFLECT_101, true});
    all_.create(image.size());
    respondOnCpu(source, source, all_, exact);
}

float SparseResponse::at(Point pixel) const
{
    if (!all_.empty())
        return all_(pixel);
    const Rect window(pixel - spec_.anchor, spec_.block);
    const std::array<int64, 3> sums = image_.depth() == CV_8U ? tensorAt<uchar>(image_, window)
                                                              : tensorAt<ushort>(image_, window);
    return (spec_.measure == MEASURE_HARRIS
                ? measure<MEASURE_HARRIS>
                : measure<MEASURE_MIN_EIGEN>)(static_cast<float>(sums[0]),
                                              static_cast<float>(sums[1]),
                                              static_cast<float>(sums[2]), spec_.scale, spec_.k);
}
#endif

} // namespace cv::oclfeat::corners
