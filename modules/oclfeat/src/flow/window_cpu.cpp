// SPDX-License-Identifier: Apache-2.0
#include "flow/window_cpu.hpp"

#include "cpu/pairs.hpp"
#include "shared/flow.h"

#include <climits>

namespace cv::oclfeat::flow {
namespace {

using Ints = cpu::Lanes<int>;
using cpu::Pairs;
using shared::FLOW_RUN;

constexpr int WEIGHT_BITS = shared::FLOW_WEIGHT_BITS;
constexpr int VALUE_SHIFT = WEIGHT_BITS - shared::FLOW_VALUE_BITS;
constexpr float SUM_SCALE = 0x1p-20F;

Pairs pairsAt(const short* plane, ptrdiff_t place)
{
    return Pairs::load(plane + 2 * place);
}

Pairs pairsOf(int first, int second)
{
    const short pair[] = {static_cast<short>(first), static_cast<short>(second)};
    int bits = 0;
    std::memcpy(&bits, pair, sizeof bits);
    return (Ints{} + bits).as<short>();
}

/// Pairs whose product with an int that fits a short is the plain one.
Pairs asFactors(const Ints& values)
{
    return (values & 0xffff).as<short>();
}

/// What turns the later image's weighted sum into the change from this one of the earlier image,
/// once the two are added and shifted.
Ints biasOf(const Ints& weighed)
{
    constexpr int half = 1 << (VALUE_SHIFT - 1);
    return Ints{} + half - ((weighed + half) & -2 * half);
}

int reflected(int position, int length)
{
    return position >= 0 && position < length
               ? position
               : borderInterpolate(position, length, BORDER_REFLECT_101);
}

template <int Count>
using Columns = std::integral_constant<int, Count>;

/// Calls body(place, Columns) for each run of a window, in raster order.
template <int LeftOver = 0, typename Body>
void forEachRun(int width, int rows, ptrdiff_t pitch, const Body& body)
{
    if (width % FLOW_RUN == LeftOver) {
        for (ptrdiff_t row = 0; row < rows * pitch; row += pitch) {
            const ptrdiff_t last = row + width - LeftOver;
            for (ptrdiff_t at = row; at < last; at += FLOW_RUN)
                body(at, Columns<FLOW_RUN>());
            if constexpr (LeftOver > 0)
                body(last, Columns<LeftOver>());
        }
    } else if constexpr (LeftOver + 1 < FLOW_RUN) {
        forEachRun<LeftOver + 1>(width, rows, pitch, body);
    }
}

/// A sum's five chains.
class Sum {
public:
    template <int Count>
    void add(const Ints& terms, Columns<Count> /*unused*/)
    {
        const cpu::Lanes<float> floats = terms.toFloat();
        if constexpr (Count == FLOW_RUN) {
            runs_ = runs_ + floats.half(0) + floats.half(1);
        } else {
            float each[FLOW_RUN];
            floats.store(each);
            for (int i = 0; i < Count; ++i)
                last_ += each[i];
        }
    }

    template <int Count>
    void addPaired(const Ints& terms, Columns<Count> count)
    {
        if constexpr (Count == FLOW_RUN)
            runs_ = runs_ + (terms.half(0) + terms.half(1)).toFloat();
        else
            add(terms, count);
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
    explicit Placement(Point2f origin) : pixel(cvFloor(origin.x), cvFloor(origin.y))
    {
        constexpr int whole = 1 << WEIGHT_BITS;
        const Point2f after = origin - Point2f(pixel);
        const Point2f before = Point2f(1, 1) - after;
        const int a = cvRound(before.x * before.y * whole);
        const int b = cvRound(after.x * before.y * whole);
        const int c = cvRound(before.x * after.y * whole);
        upper = pairsOf(a, b);
        lower = pairsOf(c, whole - a - b - c);
    }

    template <typename Pairing>
    Ints weigh(Pairing pairing, const Pairs& above, const Pairs& below) const
    {
        return dot(pairing, above, upper) + dot(pairing, below, lower);
    }

    Point pixel;
    Pairs upper{}, lower{};
};

HostWindow::HostWindow(Size size, int channels)
    : size_(size), channels_(channels), width_(size.width * channels),
      pitch_(
          static_cast<ptrdiff_t>(alignSize(alignSize(width_, FLOW_RUN) + 3 * channels, FLOW_RUN))),
      reflected_(pitch_ * (size.height + 4)), columns_(pitch_), block_(reflected_.size()),
      bias_(reflected_.size()), dx_(reflected_.size()), dy_(reflected_.size())
{
}

bool HostWindow::touches(Point2f origin, const HostLevel& level) const
{
    return origin.x >= static_cast<float>(-size_.width) &&
           origin.x < static_cast<float>(level.own.cols) &&
           origin.y >= static_cast<float>(-size_.height) &&
           origin.y < static_cast<float>(level.own.rows);
}

void HostWindow::reflectBlock(const Mat& level, Rect block)
{
    const int channels = channels_;
    const int count = block.width * channels;
    const int begin = std::clamp(-block.x, 0, block.width) * channels;
    const int end = std::clamp(level.cols - block.x, 0, block.width) * channels;
    int* const columns = columns_.data();
    for (int x = 0; x < block.width; ++x) {
        const int column = reflected(block.x + x, level.cols);
        for (int c = 0; c < channels; ++c)
            columns[x * channels + c] = column * channels + c;
    }
    for (int y = 0; y < block.height; ++y) {
        const uchar* const row = level.ptr(reflected(block.y + y, level.rows));
        uchar* const to = &reflected_[y * pitch_];
        for (int i = 0; i < begin; ++i)
            to[i] = row[columns[i]];
        if (begin < end)
            std::memcpy(to + begin, row + columns[begin], end - begin);
        for (int i = end; i < count; ++i)
            to[i] = row[columns[i]];
    }
}

/// The window's pixels, one more row of them, and a ring around those.
template <typename Pairing>
void HostWindow::loadBlock(Pairing /*unused*/, const Mat& level, Point first, int ring)
{
    const Rect block(first - Point(ring, ring), size_ + Size(1 + 2 * ring, 1 + 2 * ring));
    const ptrdiff_t right = channels_;
    const ptrdiff_t pitch = pitch_;
    const auto count = static_cast<ptrdiff_t>(alignSize(width_ + 2 * ring * right, FLOW_RUN));
    const bool isBetweenEdges = block.x >= 0 && (level.cols - block.x - 1) * right >= count;
    if (!isBetweenEdges)
        reflectBlock(level, block);
    const uchar* const pixels = isBetweenEdges ? level.data + block.x * right : reflected_.data();
    const size_t step = isBetweenEdges ? level.step[0] : pitch;
    const int levelRows = level.rows;
    short* to = block_.data();
    for (int y = 0; y < block.height; ++y, to += 2 * pitch) {
        const uchar* const row =
            pixels + step * (isBetweenEdges ? reflected(block.y + y, levelRows) : y);
        for (ptrdiff_t x = 0; x < count; x += FLOW_RUN) {
            Pairs pairs;
            Pairing::zip(row + x, row + x + right, pairs);
            pairs.store(to + 2 * x);
        }
    }
}

/// Takes Scharr's derivatives, which are 0 outside the level, and interpolates them and the pixels.
template <typename Pairing>
void HostWindow::interpolate(Pairing pairing, Size level, const Placement& placement)
{
    constexpr int halfWeight = 1 << (WEIGHT_BITS - 1);
    const ptrdiff_t pitch = pitch_;
    const ptrdiff_t right = channels_;
    const Rect inside = Rect({}, size_ + Size(1, 1)) & Rect(-placement.pixel, level);
    const Range insideValues(inside.x * channels_, inside.br().x * channels_);
    const int rows = size_.height;
    int* const biases = bias_.data();
    short* const dxs = dx_.data();
    short* const dys = dy_.data();
    for (int x = 0; x < width_; x += FLOW_RUN) {
        short counts[2 * FLOW_RUN];
        for (int i = 0; i < FLOW_RUN; ++i) {
            counts[2 * i] = x + i >= insideValues.start && x + i < insideValues.end ? -1 : 0;
            counts[2 * i + 1] =
                x + i + channels_ >= insideValues.start && x + i + channels_ < insideValues.end ? -1
                                                                                                : 0;
        }
        const Pairs columns = Pairs::load(counts);
        const short* from = block_.data() + ptrdiff_t{2} * x;
        // Row y of the derivatives comes from row y + 2 of the block, and completes row y - 1.
        Pairs slopes[2]{}, smooths[2]{}, centres[2]{}, dxAbove{}, dyAbove{};
        for (int y = -2; y <= rows; ++y, from += 2 * pitch) {
            const Pairs before = pairsAt(from, 0);
            const Pairs centre = pairsAt(from, right);
            const Pairs after = pairsAt(from, 2 * right);
            const Pairs slope = after - before;
            const Pairs smooth = (before + after) * 3 + centre * 10;
            const Pairs mask = y >= inside.y && y < inside.br().y ? columns : Pairs{};
            const Pairs dx = ((slopes[0] + slope) * 3 + slopes[1] * 10) & mask;
            const Pairs dy = (smooth - smooths[0]) & mask;
            if (y > 0) {
                const ptrdiff_t at = (y - 1) * pitch + x;
                biasOf(placement.weigh(pairing, centres[0], centres[1])).store(biases + at);
                asFactors((placement.weigh(pairing, dxAbove, dx) + halfWeight) >> WEIGHT_BITS)
                    .store(dxs + 2 * at);
                asFactors((placement.weigh(pairing, dyAbove, dy) + halfWeight) >> WEIGHT_BITS)
                    .store(dys + 2 * at);
            }
            slopes[0] = std::exchange(slopes[1], slope);
            smooths[0] = std::exchange(smooths[1], smooth);
            centres[0] = std::exchange(centres[1], centre);
            dxAbove = dx;
            dyAbove = dy;
        }
    }
}

template <typename Pairing>
void HostWindow::replaceValues(Pairing pairing, const cpu::HostSource& from,
                               const Placement& placement)
{
    loadBlock(pairing, from.whole, placement.pixel + from.origin, 0);
    const short* const above = block_.data();
    const short* const below = above + 2 * pitch_;
    for (ptrdiff_t at = 0; at < size_.height * pitch_; at += FLOW_RUN)
        biasOf(placement.weigh(pairing, pairsAt(above, at), pairsAt(below, at)))
            .store(bias_.data() + at);
}

template <typename Pairing>
Tensor HostWindow::sumTensor(Pairing pairing)
{
    const short* const dxs = dx_.data();
    const short* const dys = dy_.data();
    Sum xx, xy, yy;
    const auto add = [&](ptrdiff_t at, auto count) {
        const Pairs dx = pairsAt(dxs, at);
        const Pairs dy = pairsAt(dys, at);
        xx.add(dot(pairing, dx, dx), count);
        xy.add(dot(pairing, dx, dy), count);
        yy.add(dot(pairing, dy, dy), count);
    };
    forEachRun(width_, size_.height, pitch_, add);
    return {xx.total(), xy.total(), yy.total()};
}

Tensor HostWindow::load(const HostLevel& earlier, Point2f origin)
{
    Tensor tensor{};
    cpu::withPairs([&](auto pairing) {
        const Placement placement(origin);
        const Size size = earlier.own.size();
        loadBlock(pairing, earlier.own, placement.pixel, 1);
        interpolate(pairing, size, placement);
        const Rect read(placement.pixel, size_ + Size(1, 1));
        if (earlier.all.whole.size() != size && (read & Rect({}, size)) != read)
            replaceValues(pairing, earlier.all, placement);
        tensor = sumTensor(pairing);
    });
    held_ = {INT_MIN, INT_MIN};
    return tensor;
}

/// Calls body(changes, place, count) for each run, where the later image less the earlier is that.
template <typename Pairing, typename Body>
void HostWindow::forEachChange(Pairing pairing, const HostLevel& later, Point2f origin,
                               const Body& body)
{
    const Placement placement(origin);
    if (placement.pixel != held_)
        loadBlock(pairing, later.all.whole, placement.pixel + later.all.origin, 0);
    held_ = placement.pixel;
    const short* const above = block_.data();
    const short* const below = above + 2 * pitch_;
    const int* const biases = bias_.data();
    forEachRun(width_, size_.height, pitch_, [&](ptrdiff_t at, auto count) {
        const Ints weighed = placement.weigh(pairing, pairsAt(above, at), pairsAt(below, at));
        body((weighed + Ints::load(biases + at)) >> VALUE_SHIFT, at, count);
    });
}

Point2f HostWindow::mismatchAt(const HostLevel& later, Point2f origin)
{
    Point2f mismatch;
    cpu::withPairs([&](auto pairing) {
        const short* const dx = dx_.data();
        const short* const dy = dy_.data();
        Sum x, y;
        forEachChange(pairing, later, origin, [&](const Ints& changes, ptrdiff_t at, auto count) {
            x.addPaired(dot(pairing, changes.as<short>(), pairsAt(dx, at)), count);
            y.addPaired(dot(pairing, changes.as<short>(), pairsAt(dy, at)), count);
        });
        mismatch = {x.total(), y.total()};
    });
    return mismatch;
}

float HostWindow::residualAt(const HostLevel& later, Point2f origin)
{
    float sum = 0;
    cpu::withPairs([&](auto pairing) {
        float own = 0; // In raster order: past 2^24 that decides how it rounds.
        forEachChange(pairing, later, origin, [&](const Ints& changes, ptrdiff_t, auto count) {
            float floats[FLOW_RUN];
            changes.toFloat().store(floats);
            for (int i = 0; i < count; ++i)
                own += std::abs(floats[i]);
        });
        sum = own;
    });
    return sum / static_cast<float>(int64{width_} * size_.height << shared::FLOW_VALUE_BITS);
}

} // namespace cv::oclfeat::flow
