// SPDX-License-Identifier: Apache-2.0
#include "flow/window_cpu.hpp"

#include "cpu/lanes.hpp"
#include "cpu/loops.hpp"
#include "shared/flow.h"

#include <climits>

namespace cv::oclfeat::flow {
namespace {

using Ints = cpu::Lanes<int>;
using shared::FLOW_RUN;

constexpr int WEIGHT_BITS = shared::FLOW_WEIGHT_BITS;
constexpr int VALUE_SHIFT = WEIGHT_BITS - shared::FLOW_VALUE_BITS;
constexpr float SUM_SCALE = 0x1p-20F;
/// Bytes that are widened at a time.
constexpr int STRETCH = 32;

/// A sum's five chains.
class Sum {
public:
    void addWhole(const Ints& terms)
    {
        const cpu::Lanes<float> floats = terms.toFloat();
        runs_ = runs_ + floats.half(0) + floats.half(1);
    }

    void addPaired(const Ints& terms) { runs_ = runs_ + (terms.half(0) + terms.half(1)).toFloat(); }

    void addLeftOver(const Ints& terms, int count)
    {
        float floats[FLOW_RUN];
        terms.toFloat().store(floats);
        OCLFEAT_UNROLL
        for (int i = 0; i < FLOW_RUN - 1; ++i)
            if (i < count)
                last_ += floats[i];
    }

    float total() const
    {
        float chains[4];
        runs_.store(chains);
        return (last_ + ((chains[0] + chains[2]) + (chains[1] + chains[3]))) * SUM_SCALE;
    }

private:
    cpu::Lanes<float, 4> runs_{};
    float last_ = 0;
};

} // namespace

/// A window between pixels: its first one, and the weights of that one's 2x2 block.
struct HostWindow::Placement {
    Placement(Point2f origin, int channels, int pitch)
        : pixel(cvFloor(origin.x), cvFloor(origin.y)), right(channels), below(pitch)
    {
        constexpr int whole = 1 << WEIGHT_BITS;
        const Point2f after = origin - Point2f(pixel);
        const Point2f before = Point2f(1, 1) - after;
        a = cvRound(before.x * before.y * whole);
        b = cvRound(after.x * before.y * whole);
        c = cvRound(before.x * after.y * whole);
        d = whole - a - b - c;
    }

    Ints weigh(const int* at) const
    {
        return (Ints::load(at) * a + Ints::load(at + right) * b) +
               (Ints::load(at + below) * c + Ints::load(at + below + right) * d);
    }

    Point pixel;
    ptrdiff_t right, below; ///< From a value of a plane to its neighbours.
    int a, b, c, d;
};

HostWindow::HostWindow(Size size, int channels)
    : size_(size), channels_(channels), width_(size.width * channels),
      pitch_(static_cast<int>(alignSize(width_ + 3 * channels, STRETCH))),
      block_(static_cast<size_t>(pitch_) * (size.height + 4)), blockDx_(block_), blockDy_(block_),
      bias_(block_), dx_(block_), dy_(block_), columns_(pitch_)
{
}

bool HostWindow::touches(Point2f origin, const Mat& level) const
{
    return origin.x >= static_cast<float>(-size_.width) &&
           origin.x < static_cast<float>(level.cols) &&
           origin.y >= static_cast<float>(-size_.height) &&
           origin.y < static_cast<float>(level.rows);
}

/// The window's pixels, one more to the right and below, and a ring around those.
void HostWindow::loadBlock(const Mat& level, Point first, int ring)
{
    first -= Point(ring, ring);
    const int cols = size_.width + 1 + 2 * ring;
    const int count = cols * channels_;
    const int pitch = pitch_;
    const bool isInside = first.x >= 0 && int64{level.cols - first.x} * channels_ >= pitch;
    for (int x = 0; x < cols && !isInside; ++x)
        columns_[x] = borderInterpolate(first.x + x, level.cols, BORDER_REFLECT_101);

    int* to = block_.data();
    for (int y = first.y; y <= first.y + size_.height + 2 * ring; ++y, to += pitch) {
        const uchar* const row = level.ptr(
            y >= 0 && y < level.rows ? y : borderInterpolate(y, level.rows, BORDER_REFLECT_101));
        if (isInside) {
            for (int i = 0; i < count; i += STRETCH) {
                uchar bytes[STRETCH];
                std::memcpy(bytes, row + static_cast<size_t>(first.x) * channels_ + i, STRETCH);
                std::copy_n(bytes, STRETCH, to + i);
            }
        } else {
            const size_t channels = channels_;
            for (size_t c = 0; c < channels; ++c)
                for (int x = 0; x < cols; ++x)
                    to[x * channels + c] = row[columns_[x] * channels + c];
        }
    }
}

/// Scharr's, which are 0 outside the level.
void HostWindow::takeDerivatives(Size level, Point first)
{
    const ptrdiff_t pitch = pitch_;
    const ptrdiff_t right = channels_;
    const int rows = size_.height + 1;
    const int count = width_ + channels_;
    int* const dx = blockDx_.data();
    int* const dy = blockDy_.data();
    for (int x = 0; x < count; x += FLOW_RUN) {
        const int* from = block_.data() + x;
        Ints slopeAbove{}, slopeHere{}, smoothAbove{}, smoothHere{};
        for (int y = -2; y < rows; ++y, from += pitch) {
            const Ints before = Ints::load(from);
            const Ints after = Ints::load(from + 2 * right);
            const Ints slope = after - before;
            const Ints smooth = (before + after) * 3 + Ints::load(from + right) * 10;
            if (y >= 0) {
                ((slopeAbove + slope) * 3 + slopeHere * 10).store(dx + y * pitch + x);
                (smooth - smoothAbove).store(dy + y * pitch + x);
            }
            slopeAbove = slopeHere;
            slopeHere = slope;
            smoothAbove = smoothHere;
            smoothHere = smooth;
        }
    }

    const Rect whole(0, 0, size_.width + 1, rows);
    const Rect inside = whole & Rect(-first, level);
    for (int y = 0; y < rows && inside != whole; ++y) {
        const bool counts = y >= inside.y && y < inside.br().y;
        for (int* const row : {dx + y * pitch, dy + y * pitch}) {
            std::fill(row, row + inside.x * right, 0);
            std::fill(row + (counts ? inside.br().x * right : 0), row + count, 0);
        }
    }
}

/// A value is kept as a bias: what turns the later image's weighted sum into the change, once the
/// two are added and shifted.
Tensor HostWindow::interpolate(const Placement& placement)
{
    const int* const pixels = block_.data() + pitch_ + channels_;
    const int* const blockDx = blockDx_.data();
    const int* const blockDy = blockDy_.data();
    int* const biases = bias_.data();
    int* const dxs = dx_.data();
    int* const dys = dy_.data();
    const int width = width_;
    const ptrdiff_t pitch = pitch_;
    Sum xx, xy, yy;
    for (ptrdiff_t row = 0, end = size_.height * pitch; row < end; row += pitch) {
        for (int x = 0; x < width; x += FLOW_RUN) {
            constexpr int half = 1 << (VALUE_SHIFT - 1);
            const ptrdiff_t at = row + x;
            const Ints value = (placement.weigh(pixels + at) + half) >> VALUE_SHIFT;
            const Ints dx =
                (placement.weigh(blockDx + at) + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
            const Ints dy =
                (placement.weigh(blockDy + at) + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
            (value * (-2 * half) + half).store(biases + at);
            dx.store(dxs + at);
            dy.store(dys + at);
            if (x + FLOW_RUN <= width) {
                xx.addWhole(dx * dx);
                xy.addWhole(dx * dy);
                yy.addWhole(dy * dy);
            } else {
                xx.addLeftOver(dx * dx, width - x);
                xy.addLeftOver(dx * dy, width - x);
                yy.addLeftOver(dy * dy, width - x);
            }
        }
    }
    return {xx.total(), xy.total(), yy.total()};
}

Tensor HostWindow::load(const Mat& earlier, Point2f origin)
{
    Tensor tensor{};
    cpu::vectorized([&] {
        const Placement placement(origin, channels_, pitch_);
        loadBlock(earlier, placement.pixel, 1);
        takeDerivatives(earlier.size(), placement.pixel);
        tensor = interpolate(placement);
    });
    held_ = {INT_MIN, INT_MIN};
    return tensor;
}

HostWindow::Placement HostWindow::holdLater(const Mat& later, Point2f origin)
{
    const Placement placement(origin, channels_, pitch_);
    if (placement.pixel != held_)
        loadBlock(later, placement.pixel, 0);
    held_ = placement.pixel;
    return placement;
}

Point2f HostWindow::mismatchAt(const Mat& later, Point2f origin)
{
    Point2f mismatch;
    cpu::vectorized([&] {
        const Placement placement = holdLater(later, origin);
        const int* const pixels = block_.data();
        const int* const biases = bias_.data();
        const int* const dx = dx_.data();
        const int* const dy = dy_.data();
        const auto changeAt = [&](ptrdiff_t at) {
            return (placement.weigh(pixels + at) + Ints::load(biases + at)) >> VALUE_SHIFT;
        };
        const int leftOver = width_ % FLOW_RUN;
        const int whole = width_ - leftOver;
        Sum x, y;
        for (ptrdiff_t row = 0, end = size_.height * ptrdiff_t{pitch_}; row < end; row += pitch_) {
            if (leftOver > 0) {
                const Ints change = changeAt(row + whole);
                x.addLeftOver(change * Ints::load(dx + row + whole), leftOver);
                y.addLeftOver(change * Ints::load(dy + row + whole), leftOver);
            }
            for (ptrdiff_t at = row; at < row + whole; at += FLOW_RUN) {
                const Ints change = changeAt(at);
                x.addPaired(change * Ints::load(dx + at));
                y.addPaired(change * Ints::load(dy + at));
            }
        }
        mismatch = {x.total(), y.total()};
    });
    return mismatch;
}

float HostWindow::residualAt(const Mat& later, Point2f origin)
{
    float sum = 0;
    cpu::vectorized([&] {
        const Placement placement = holdLater(later, origin);
        float own = 0; // In raster order: past 2^24 that decides how it rounds.
        for (ptrdiff_t row = 0, end = size_.height * ptrdiff_t{pitch_}; row < end; row += pitch_) {
            for (int x = 0; x < width_; x += FLOW_RUN) {
                float changes[FLOW_RUN];
                const Ints weighed = placement.weigh(block_.data() + row + x);
                ((weighed + Ints::load(bias_.data() + row + x)) >> VALUE_SHIFT)
                    .toFloat()
                    .store(changes);
                for (int i = 0; i < std::min<int>(FLOW_RUN, width_ - x); ++i)
                    own += std::abs(changes[i]);
            }
        }
        sum = own;
    });
    return sum / static_cast<float>(int64{width_} * size_.height << shared::FLOW_VALUE_BITS);
}

} // namespace cv::oclfeat::flow
