// SPDX-License-Identifier: Apache-2.0
// A window of plain Lucas-Kanade on the CPU, for a *_simd.cpp. Its sums have the order that
// opencl/flow/sums.cl describes.
//
// The window is kept as two *panels*: the columns of its whole runs, and the *rest*. A panel's rows
// follow each other without a gap, so one loop over full vectors serves any size.
#pragma once

#include "flow/flow.hpp"
#include "flow/gradients_cpu.hpp"

#include <cfloat>
#include <climits>
#include <numeric>

namespace cv::oclfeat::flow::plain {
OCLFEAT_SIMD_BEGIN

using cpu::ByteBilinear;
using shared::FLOW_RUN;

static_assert(ByteBilinear::BITS == shared::FLOW_VALUE_BITS);

/// Some columns of a window.
class Panel {
public:
    Panel(int itsWidth, int rows)
        : width(itsWidth), count(ptrdiff_t{width} * rows), room_(count + width + 2 * STEP),
          pairs_(2 * room_), values_(count)
    {
    }

    /// Takes pixels of either image, with one more row and column. Reads whole runs.
    void setPixels(Block block, ptrdiff_t channels)
    {
        ptrdiff_t col = 0;
        for (; col + 16 <= width; col += 16)
            setStrip<16>(block, channels, col);
        if (col < width)
            setStrip<FLOW_RUN>(block, channels, col);
    }

    /// Makes the interpolated pixels the earlier image's values.
    void keepValues(ByteBilinear weights)
    {
        short* const values = values_.data();
        forEachValue(weights,
                     [&](ptrdiff_t i, const Shorts& value) { v_store(values + i, value); });
    }

    /// Calls body(index, changes) with the interpolated pixels less the kept values.
    template <typename Body>
    void forEachChange(ByteBilinear weights, const Body& body)
    {
        const short* const values = values_.data();
        forEachValue(weights, [&](ptrdiff_t i, const Shorts& value) {
            body(i, v_sub_wrap(value, shortsAt(values + i)));
        });
    }

    /// Returns the sizes of the changes, which take the place of the kept values.
    const short* sizesOfChanges(ByteBilinear weights)
    {
        short* const sizes = values_.data();
        forEachChange(weights, [&](ptrdiff_t i, const Shorts& change) {
            v_store(sizes + i, v_reinterpret_as_s16(v_abs(change)));
        });
        return sizes;
    }

    const int width;
    const ptrdiff_t count;

private:
    template <int Cols>
    void setStrip(Block block, ptrdiff_t channels, ptrdiff_t col)
    {
        const cpu::PixelPairs pairs{pairs_.data(), room_};
        const uchar* row = block.first + col;
        for (ptrdiff_t i = col, pitch = width, end = count + width; i < end;
             i += pitch, row += block.step)
            pairs.set<Cols>(i, row, row + channels);
    }

    template <typename Body>
    void forEachValue(ByteBilinear weights, const Body& body)
    {
        const cpu::PixelPairs pairs{pairs_.data(), room_};
        for (ptrdiff_t i = 0, pitch = width, end = count; i < end; i += STEP)
            body(i, weights.of(pairs, i, i + pitch));
    }

    ptrdiff_t room_;
    Plane<uchar> pairs_;
    Plane<short> values_;
};

/// The gradients' covariance.
struct Tensor {
    float xx, xy, yy;
};

/// Adds the four terms in each vector, one by one, to that vector's lane of the sums. In 256 bits,
/// each half does so by itself.
template <typename Floats>
Floats addInOrder(const Floats& sums, const std::array<Floats, 4>& terms)
{
    const std::array<Floats, 4> next = cpu::transposedFours(terms);
    return v_add(v_add(v_add(v_add(sums, next[0]), next[1]), next[2]), next[3]);
}

/// Completes such sums of the rest, each with a vector that has its whole runs' four accumulators.
template <typename Floats>
Floats totalsOf(const Floats& rest, const std::array<Floats, 4>& runs)
{
    const std::array<Floats, 4> parts = cpu::transposedFours(runs);
    return v_add(rest, v_add(v_add(parts[0], parts[2]), v_add(parts[1], parts[3])));
}

constexpr float SUM_SCALE = 0x1p-20F;

/// A *mismatch* is the sum of the changes from the earlier image to the later, weighted by the
/// gradient. In this one the rest is still to be added, which is quicker for several together.
struct OpenMismatch {
    const float* runSums;   ///< Four accumulators for x, and four for y.
    const float* changes;   ///< Of the rest.
    const float* gradients; ///< Of the rest: four x and four y in turn, filled up with zeros.
};

/// An origin is the position of the window's first pixel, at which it must touch the level.
class Window {
public:
    Window(Size size, int channels)
        : size_(size), channels_(channels),
          runs_(size.width * channels / FLOW_RUN * FLOW_RUN, size.height),
          rest_(size.width * channels % FLOW_RUN, size.height),
          readCols_(divUp(divUp(size.width * channels, FLOW_RUN) * FLOW_RUN, channels) + 1),
          spare_(ptrdiff_t{readCols_ + STEP} * channels * (size.height + 3)),
          runGradients_(2 * runs_.count), restX_(rest_.count), restY_(rest_.count),
          restGradients_(2 * rest_.count), restChanges_(rest_.count)
    {
    }

    /// Takes the earlier image's values and gradients. Windows may share `gradients`.
    Tensor load(const HostLevel& earlier, Point2f origin, Gradients& gradients)
    {
        const Placement placement(origin);
        const Block block =
            blockOf(earlier.own, {placement.pixel - Point(1, 1), size_ + Size(3, 3)},
                    std::max(gradients.readCols(), readCols_ + 1));
        gradients.load(block, earlier.own.size(), placement);
        if (earlier.all.whole.size() == earlier.own.size())
            setPixels({block[1] + channels_, block.step});
        else
            setPixels(earlier, placement.pixel);
        pixel_ = {INT_MIN, INT_MIN};
        gatherRest(gradients);
        const std::array<v_float32x4, 4> ofRuns = takeRuns(gradients);
        std::array<float, 4> totals{};
        v_store(totals.data(), v_mul(totalsOf(takeRest(), ofRuns), v_setall_f32(SUM_SCALE)));
        const ByteBilinear weights(placement.weights);
        runs_.keepValues(weights);
        rest_.keepValues(weights);
        return {totals[0], totals[1], totals[2]};
    }

    /// Places the window on the later image, which must stay the same until the next load.
    void moveTo(const HostLevel& later, Point2f origin)
    {
        const Placement placement(origin);
        weights_ = ByteBilinear(placement.weights);
        if (placement.pixel != pixel_)
            setPixels(later, placement.pixel);
        pixel_ = placement.pixel;
    }

    /// Takes the changes where the window is now, and sums those of the whole runs.
    void startMismatch()
    {
        float* const changes = restChanges_.data();
        rest_.forEachChange(weights_, [&](ptrdiff_t i, const Shorts& change) {
            v_store(changes + i, v_cvt_f32(v_expand_low(change)));
            v_store(changes + i + STEP / 2, v_cvt_f32(v_expand_high(change)));
        });
        auto first = OCLFEAT_UP_TO_256(setzero_f32)();
        [[maybe_unused]] auto second = first;
        const short* const gradients = runGradients_.data();
        runs_.forEachChange(weights_, [&](ptrdiff_t i, const Shorts& change) {
            const Shorts paired = cpu::pairedHalves(change);
            const auto add = [&](auto& sums, const Shorts& run, int part) {
                const Shorts factors = shortsAt(gradients + 2 * i + part * STEP);
                sums = v_add(sums, v_cvt_f32(cpu::dotHalves(run, factors)));
            };
            if constexpr (STEP == FLOW_RUN) {
                add(first, paired, 0);
                add(second, paired, 1);
            } else { // A vector has two runs of changes, or one run's x and y.
                add(first, v_combine_low(paired, paired), 0);
                add(first, v_combine_high(paired, paired), 1);
            }
        });
        v_store(runSums_.data(), first);
        if constexpr (STEP == FLOW_RUN)
            v_store(&runSums_[4], second);
    }

    OpenMismatch mismatch()
    {
        return {runSums_.data(), restChanges_.data(), restGradients_.data()};
    }

    ptrdiff_t restCount() const { return rest_.count; }

    /// The mean size of the change, in grey levels. Afterwards the window needs a new load.
    float residual()
    {
        const short* run = runs_.sizesOfChanges(weights_);
        const short* rest = rest_.sizesOfChanges(weights_);
        const int64 exact = std::accumulate(rest, rest + rest_.count,
                                            std::accumulate(run, run + runs_.count, int64{}));
        auto sum = static_cast<float>(exact);
        if (exact > 1 << FLT_MANT_DIG) { // Then a sum of floats depends on its order.
            sum = 0;
            for (int y = 0; y < size_.height; ++y, run += runs_.width, rest += rest_.width)
                sum = std::accumulate(rest, rest + rest_.width,
                                      std::accumulate(run, run + runs_.width, sum));
        }
        return sum / static_cast<float>((runs_.count + rest_.count) << ByteBilinear::BITS);
    }

private:
    /// Returns an area whose rows may be read up to `readCols` pixels. The extra ones mean nothing.
    Block blockOf(const Mat& image, Rect area, int readCols)
    {
        if (area.x >= 0 && area.y >= 0 && area.x + readCols <= image.cols &&
            area.br().y <= image.rows)
            return {image.ptr(area.y, area.x), static_cast<ptrdiff_t>(image.step[0])};
        const ptrdiff_t step = ptrdiff_t{readCols} * channels_;
        cpu::copyReflected(image, area.tl(), area.size(), spare_.data(), step);
        return {spare_.data(), step};
    }

    void setPixels(Block block)
    {
        runs_.setPixels(block, channels_);
        rest_.setPixels({block.first + runs_.width, block.step}, channels_);
    }

    void setPixels(const HostLevel& level, Point pixel)
    {
        setPixels(
            blockOf(level.all.whole, {pixel + level.all.origin, size_ + Size(1, 1)}, readCols_));
    }

    /// Keeps the gradients of the whole runs, and returns the accumulators of their tensor.
    std::array<v_float32x4, 4> takeRuns(Gradients& gradients)
    {
        const short *const xs = gradients.x(), *const ys = gradients.y();
        const ptrdiff_t pitch = gradients.pitch(), cols = runs_.width;
        short* to = runGradients_.data();
        v_float32x4 xx = v_setzero_f32(), xy = xx, yy = xx;
        // The products are exact, so it does not matter whether they are fused with the sums.
        const auto add = [&](ptrdiff_t at) {
            const v_float32x4 x = floatsAt(xs + at), y = floatsAt(ys + at);
            xx = v_muladd(x, x, xx), xy = v_muladd(x, y, xy), yy = v_muladd(y, y, yy);
        };
        for (ptrdiff_t row = 0, end = pitch * size_.height; row < end; row += pitch) {
            for (ptrdiff_t at = row; at < row + cols; at += FLOW_RUN, to += 2 * FLOW_RUN) {
                add(at);
                add(at + 4);
                v_store(to, cpu::pairedHalves(v_load(xs + at)));
                v_store(to + FLOW_RUN, cpu::pairedHalves(v_load(ys + at)));
            }
        }
        return {xx, xy, yy, yy};
    }

    void gatherRest(Gradients& gradients)
    {
        const ptrdiff_t pitch = gradients.pitch(), cols = rest_.width, count = rest_.count;
        const short *const fromX = gradients.x(), *const fromY = gradients.y();
        short *const xs = restX_.data(), *const ys = restY_.data();
        for (ptrdiff_t i = 0, at = runs_.width; i < count; i += cols, at += pitch) {
            v_store(xs + i, v_load(fromX + at));
            v_store(ys + i, v_load(fromY + at));
        }
        v_store(xs + count, v_setzero_s16());
        v_store(ys + count, v_setzero_s16());
    }

    /// Keeps the gradients that were gathered, and returns their tensor.
    v_float32x4 takeRest()
    {
        const short *const xs = restX_.data(), *const ys = restY_.data();
        float* const to = restGradients_.data();
        v_float32x4 sums = v_setzero_f32();
        for (ptrdiff_t i = 0, end = rest_.count; i < end; i += 4) {
            const v_float32x4 x = floatsAt(xs + i), y = floatsAt(ys + i), yy = v_mul(y, y);
            v_store(to + 2 * i, x);
            v_store(to + 2 * i + 4, y);
            sums = addInOrder(sums, {v_mul(x, x), v_mul(x, y), yy, yy});
        }
        return sums;
    }

    static v_float32x4 floatsAt(const short* four) { return v_cvt_f32(v_load_expand(four)); }

    Size size_;
    int channels_;
    Panel runs_, rest_;
    int readCols_; ///< The pixels of a row that the panels read.
    Plane<uchar> spare_;
    Plane<short> runGradients_; ///< Each run's x and then its y, and zeros after the last.
    Plane<short> restX_, restY_;
    Plane<float> restGradients_, restChanges_;
    Point pixel_; ///< The later image's first pixel in the panels.
    ByteBilinear weights_{{}};
    std::array<float, 8> runSums_{};
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::flow::plain
