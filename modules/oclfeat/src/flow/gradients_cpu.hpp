// SPDX-License-Identifier: Apache-2.0
// The gradients under a window of plain Lucas-Kanade on the CPU, for a *_simd.cpp. With several
// channels, a row is the run of all its pixels' values.
#pragma once

#include "cpu/native/flow.hpp"
#include "cpu/patch.hpp"
#include "shared/flow.h"

#include <cmath>
#include <vector>

namespace cv::oclfeat::flow::plain {
OCLFEAT_SIMD_BEGIN

using cpu::Block;
using Shorts = cpu::ShortsUpTo256;

constexpr int STEP = sizeof(Shorts) / sizeof(short);

static_assert(cpu::ShortBilinear::WEIGHT_BITS == shared::FLOW_WEIGHT_BITS);

inline Shorts shortsAt(const short* first)
{
    return OCLFEAT_UP_TO_256(load)(first);
}

/// Zeros that start on a cache line, with room for a vector that passes their end.
template <typename Value>
class Plane {
public:
    explicit Plane(ptrdiff_t count) : values_(count + 2 * MAX_LANES<Value>) {}

    Value* data() { return alignPtr(values_.data(), 64); }

private:
    std::vector<Value> values_;
};

/// A window between pixels: its first one, and the weights of that one's 2x2 block.
struct Placement {
    explicit Placement(Point2f origin)
    {
        constexpr int whole = 1 << shared::FLOW_WEIGHT_BITS;
        const Point2f floor(std::floor(origin.x), std::floor(origin.y));
        const Point2f after = origin - floor;
        const Point2f before = Point2f(1, 1) - after;
        const int a = cvRound(before.x * before.y * whole);
        const int b = cvRound(after.x * before.y * whole);
        const int c = cvRound(before.x * after.y * whole);
        pixel = floor;
        weights = {a, b, c, whole - a - b - c};
    }

    Point pixel;
    std::array<int, 4> weights{};
};

/// Scharr's derivatives, interpolated, in rows of pitch() values. They are 0 outside the level.
class Gradients {
public:
    Gradients(Size window, int channels)
        : size_(window), channels_(channels), width_(std::max((window.width + 1) * channels, STEP)),
          derivatives_(pitch() * (window.height + 1) + channels), values_(pitch() * window.height)
    {
    }

    /// The pixels that `load` reads of a row.
    int readCols() const { return divUp(static_cast<int>(width_), channels_) + 2; }

    /// The block starts a pixel above and left of the window.
    void load(Block block, Size level, const Placement& placement)
    {
        const Rect inside = Rect({}, size_ + Size(1, 1)) & Rect(-placement.pixel, level);
        for (ptrdiff_t strip = 0; strip < width_; strip += STEP) {
            const ptrdiff_t col = std::min(strip, width_ - STEP);
            const auto before = [&](ptrdiff_t x) { return firstLanes(x * channels_ - col); };
            takeDerivatives(block, col, v_xor(before(inside.x), before(inside.br().x)));
        }
        if (inside.height <= size_.height) {
            const auto row = [&](int y) { return derivatives_.data() + y * pitch(); };
            std::fill(row(0), row(inside.y), short{});
            std::fill(row(inside.br().y), row(size_.height + 1), short{});
        }
        interpolate(cpu::ShortBilinear(placement.weights));
    }

    ptrdiff_t pitch() const { return 2 * width_; }
    const short* x() { return values_.data(); }
    const short* y() { return values_.data() + width_; }

private:
    static Shorts firstLanes(ptrdiff_t count)
    {
        static constexpr std::array<short, 16> lanes{0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
        const auto end = static_cast<short>(std::clamp<ptrdiff_t>(count, 0, STEP));
        return v_gt(OCLFEAT_UP_TO_256(setall_s16)(end), shortsAt(lanes.data()));
    }

    /// Fills a vector of columns from `col` on, with zeros in the lanes that are not inside.
    void takeDerivatives(Block block, ptrdiff_t col, const Shorts& isInside)
    {
        const Shorts ofSides = v_and(isInside, OCLFEAT_UP_TO_256(setall_s16)(3));
        const Shorts ofCentre = v_and(isInside, OCLFEAT_UP_TO_256(setall_s16)(10));
        const auto smoothed = [&](const Shorts& before, const Shorts& centre, const Shorts& after) {
            return v_add_wrap(v_mul_wrap(v_add_wrap(before, after), ofSides),
                              v_mul_wrap(centre, ofCentre));
        };
        struct Across {
            Shorts slope, smooth;
        };
        const ptrdiff_t down = pitch(), right = channels_;
        const uchar* row = block.first + col;
        const auto nextRow = [&] {
            const auto pixelsAt = [&](ptrdiff_t x) {
                return v_reinterpret_as_s16(OCLFEAT_UP_TO_256(load_expand)(row + x));
            };
            const Shorts before = pixelsAt(0), centre = pixelsAt(right),
                         after = pixelsAt(2 * right);
            row += block.step;
            return Across{v_sub_wrap(after, before), smoothed(before, centre, after)};
        };
        short *const xs = derivatives_.data(), *const ys = xs + width_;
        Across above = nextRow();
        Across own = nextRow();
        for (ptrdiff_t at = col, end = down * (size_.height + 1); at < end; at += down) {
            const Across below = nextRow();
            v_store(xs + at, smoothed(above.slope, own.slope, below.slope));
            v_store(ys + at, v_sub_wrap(below.smooth, above.smooth));
            above = own, own = below;
        }
    }

    void interpolate(cpu::ShortBilinear weights)
    {
        const ptrdiff_t down = pitch(), right = channels_;
        const short* const from = derivatives_.data();
        short* const to = values_.data();
        for (ptrdiff_t done = 0, end = down * size_.height; done < end; done += STEP) {
            const ptrdiff_t i = std::min(done, end - STEP);
            v_store(to + i,
                    weights.of(shortsAt(from + i), shortsAt(from + i + right),
                               shortsAt(from + i + down), shortsAt(from + i + down + right)));
        }
    }

    Size size_;
    int channels_;
    ptrdiff_t width_;
    Plane<short> derivatives_, values_; ///< A row of either has all x, and then all y.
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::flow::plain
