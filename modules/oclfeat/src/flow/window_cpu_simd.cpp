// SPDX-License-Identifier: Apache-2.0
#include "flow/window_cpu.hpp"

#include "cpu/native.hpp"
#include "cpu/patch.hpp"
#include "shared/flow.h"

#include <climits>

namespace cv::oclfeat::flow {
OCLFEAT_SIMD_BEGIN

using cpu::reflected;
using shared::FLOW_RUN;

// A run of FLOW_RUN columns takes PARTS vectors. A lane is an int, or a pair of shorts in its
// place: v_dotprod multiplies two pairs and adds the products in one instruction.
using Ints = decltype(OCLFEAT_UP_TO_256(setzero_s32)());
using Pairs = decltype(OCLFEAT_UP_TO_256(setzero_s16)());
constexpr int STEP = sizeof(Ints) / sizeof(int);
constexpr int PARTS = FLOW_RUN / STEP;

constexpr int WEIGHT_BITS = shared::FLOW_WEIGHT_BITS;
constexpr int VALUE_SHIFT = WEIGHT_BITS - shared::FLOW_VALUE_BITS;
constexpr float SUM_SCALE = 0x1p-20F;

Ints intsOf(int value)
{
    return OCLFEAT_UP_TO_256(setall_s32)(value);
}

Pairs pairsOf(int first, int second)
{
    const short pair[] = {static_cast<short>(first), static_cast<short>(second)};
    int bits = 0;
    std::memcpy(&bits, pair, sizeof bits);
    return v_reinterpret_as_s16(intsOf(bits));
}

Pairs pairsAt(const short* plane, ptrdiff_t index)
{
    return OCLFEAT_UP_TO_256(load)(plane + 2 * index);
}

/// Scharr's smoothing.
Pairs smoothed(const Pairs& before, const Pairs& centre, const Pairs& after)
{
    return v_add_wrap(v_mul_wrap(v_add_wrap(before, after), pairsOf(3, 3)),
                      v_mul_wrap(centre, pairsOf(10, 10)));
}

/// Rounds weighted sums of derivatives, into pairs whose product with an int that fits a short is
/// the plain one.
Pairs asFactors(const Ints& weighted)
{
    const Ints rounded = v_shr<WEIGHT_BITS>(v_add(weighted, intsOf(1 << (WEIGHT_BITS - 1))));
    return v_reinterpret_as_s16(v_and(rounded, intsOf(0xffff)));
}

/// What turns the later image's weighted sum into the change from this one of the earlier image,
/// once the two are added and shifted.
Ints biasOf(const Ints& weighted)
{
    constexpr int half = 1 << (VALUE_SHIFT - 1);
    return v_sub(intsOf(half), v_and(v_add(weighted, intsOf(half)), intsOf(-2 * half)));
}

template <int Count>
using Columns = std::integral_constant<int, Count>;

/// Calls body(index, Columns) for each run of a window, in raster order.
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

/// Converts the terms of a run, and calls body with each of the first Count.
template <int Count, typename Body>
void forEachTerm(const Ints (&terms)[PARTS], const Body& body)
{
    float floats[FLOW_RUN];
    for (int part = 0; part < PARTS; ++part)
        v_store(floats + part * STEP, v_cvt_f32(terms[part]));
    for (int i = 0; i < Count; ++i)
        body(floats[i]);
}

/// A sum in five float accumulators, at any vector width: four for the whole runs, and one for the
/// columns that are left over.
class Sum {
public:
    Sum() : runs_(v_setzero_f32()) {}

    template <int Count>
    void add(const Ints (&terms)[PARTS], Columns<Count> /*unused*/)
    {
        if constexpr (Count == FLOW_RUN) {
            decltype(v_cvt_f32(terms[0])) floats[PARTS];
            for (int part = 0; part < PARTS; ++part)
                floats[part] = v_cvt_f32(terms[part]);
            runs_ = v_add(v_add(runs_, cpu::halfOf<0>(floats)), cpu::halfOf<1>(floats));
        } else {
            forEachTerm<Count>(terms, [&](float term) { last_ += term; });
        }
    }

    /// Adds the halves of a whole run as ints first.
    template <int Count>
    void addPaired(const Ints (&terms)[PARTS], Columns<Count> count)
    {
        if constexpr (Count == FLOW_RUN)
            runs_ = v_add(runs_, v_cvt_f32(v_add(cpu::halfOf<0>(terms), cpu::halfOf<1>(terms))));
        else
            add(terms, count);
    }

    float total() const
    {
        float four[4];
        v_store(four, runs_);
        return (last_ + ((four[0] + four[2]) + (four[1] + four[3]))) * SUM_SCALE;
    }

private:
    v_float32x4 runs_;
    float last_ = 0;
};

/// A window between pixels: its first one, and the bilinear weights of that one's 2x2 block.
struct Placement {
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

    Ints weigh(const Pairs& above, const Pairs& below) const
    {
        return v_add(v_dotprod(above, upper), v_dotprod(below, lower));
    }

    Point pixel;
    Pairs upper, lower;
};

void reflectBlock(WindowData& w, const Mat& level, Rect block)
{
    const int channels = w.channels;
    const int count = block.width * channels;
    const int begin = std::clamp(-block.x, 0, block.width) * channels;
    const int end = std::clamp(level.cols - block.x, 0, block.width) * channels;
    int* const columns = w.columns.data();
    for (int x = 0; x < block.width; ++x) {
        const int column = reflected(block.x + x, level.cols);
        for (int c = 0; c < channels; ++c)
            columns[x * channels + c] = column * channels + c;
    }
    for (int y = 0; y < block.height; ++y) {
        const uchar* const row = level.ptr(reflected(block.y + y, level.rows));
        uchar* const to = &w.reflected[static_cast<size_t>(y) * w.pitch];
        for (int i = 0; i < begin; ++i)
            to[i] = row[columns[i]];
        if (begin < end)
            std::memcpy(to + begin, row + columns[begin], end - begin);
        for (int i = end; i < count; ++i)
            to[i] = row[columns[i]];
    }
}

/// The window's pixels, one more row of them, and a margin around those.
void loadBlock(WindowData& w, const Mat& level, Point first, int margin)
{
    const Rect block(first - Point(margin, margin), w.size + Size(1 + 2 * margin, 1 + 2 * margin));
    const ptrdiff_t right = w.channels;
    const ptrdiff_t pitch = w.pitch;
    const auto count = static_cast<ptrdiff_t>(alignSize(w.width + 2 * margin * right, FLOW_RUN));
    const bool isBetweenEdges = block.x >= 0 && (level.cols - block.x - 1) * right >= count;
    if (!isBetweenEdges)
        reflectBlock(w, level, block);
    const uchar* const pixels = isBetweenEdges ? level.data + block.x * right : w.reflected.data();
    const size_t step = isBetweenEdges ? level.step[0] : pitch;
    const int levelRows = level.rows;
    short* to = w.block[0];
    for (int y = 0; y < block.height; ++y, to += 2 * pitch) {
        const uchar* const row =
            pixels + step * (isBetweenEdges ? reflected(block.y + y, levelRows) : y);
        for (ptrdiff_t x = 0; x < count; x += FLOW_RUN)
            cpu::interleaveEight(row + x, row + x + right, to + 2 * x);
    }
}

/// Takes Scharr's derivatives, which are 0 outside the level, and interpolates them and the pixels.
void interpolate(WindowData& w, Size level, const Placement& placement)
{
    const ptrdiff_t pitch = w.pitch;
    const ptrdiff_t right = w.channels;
    const Rect inside = Rect({}, w.size + Size(1, 1)) & Rect(-placement.pixel, level);
    const Range insideValues(inside.x * w.channels, inside.br().x * w.channels);
    const int rows = w.size.height;
    int* const biases = w.bias[0];
    short* const dxs = w.dx[0];
    short* const dys = w.dy[0];
    const auto push = [](Pairs(&lastTwo)[2], const Pairs& next) {
        lastTwo[0] = lastTwo[1];
        lastTwo[1] = next;
    };
    const auto maskAt = [&](int x) {
        return x >= insideValues.start && x < insideValues.end ? -1 : 0;
    };
    for (int x = 0; x < w.width; x += STEP) {
        short isInside[2 * STEP];
        for (int i = 0; i < STEP; ++i) {
            isInside[2 * i] = maskAt(x + i);
            isInside[2 * i + 1] = maskAt(x + i + w.channels);
        }
        const Pairs columns = pairsAt(isInside, 0);
        const Pairs zero = pairsOf(0, 0);
        const short* from = w.block[0] + ptrdiff_t{2} * x;
        // Row y of the derivatives comes from row y + 2 of the block, and completes row y - 1.
        Pairs slopes[]{zero, zero}, smooths[]{zero, zero}, centres[]{zero, zero};
        Pairs dxAbove = zero, dyAbove = zero;
        for (int y = -2; y <= rows; ++y, from += 2 * pitch) {
            const Pairs before = pairsAt(from, 0);
            const Pairs centre = pairsAt(from, right);
            const Pairs after = pairsAt(from, 2 * right);
            const Pairs slope = v_sub_wrap(after, before);
            const Pairs smooth = smoothed(before, centre, after);
            const Pairs mask = y >= inside.y && y < inside.br().y ? columns : zero;
            const Pairs dx = v_and(smoothed(slopes[0], slopes[1], slope), mask);
            const Pairs dy = v_and(v_sub_wrap(smooth, smooths[0]), mask);
            if (y > 0) {
                const ptrdiff_t at = (y - 1) * pitch + x;
                v_store(biases + at, biasOf(placement.weigh(centres[0], centres[1])));
                v_store(dxs + 2 * at, asFactors(placement.weigh(dxAbove, dx)));
                v_store(dys + 2 * at, asFactors(placement.weigh(dyAbove, dy)));
            }
            push(slopes, slope);
            push(smooths, smooth);
            push(centres, centre);
            dxAbove = dx;
            dyAbove = dy;
        }
    }
}

/// Interpolates the pixels again, from an image that has others around it.
void replaceValues(WindowData& w, const cpu::HostSource& from, const Placement& placement)
{
    loadBlock(w, from.whole, placement.pixel + from.origin, 0);
    const short* const above = w.block[0];
    const short* const below = w.block[1];
    for (ptrdiff_t at = 0; at < ptrdiff_t{w.size.height} * w.pitch; at += STEP)
        v_store(w.bias[0] + at, biasOf(placement.weigh(pairsAt(above, at), pairsAt(below, at))));
}

Tensor sumTensor(WindowData& w)
{
    const short* const dxs = w.dx[0];
    const short* const dys = w.dy[0];
    Sum xx, xy, yy;
    forEachRun(w.width, w.size.height, w.pitch, [&](ptrdiff_t at, auto count) {
        const auto add = [&](Sum& sum, const short* a, const short* b) {
            Ints terms[PARTS];
            for (int part = 0; part < PARTS; ++part)
                terms[part] = v_dotprod(pairsAt(a, at + part * STEP), pairsAt(b, at + part * STEP));
            sum.add(terms, count);
        };
        add(xx, dxs, dxs);
        add(xy, dxs, dys);
        add(yy, dys, dys);
    });
    return {xx.total(), xy.total(), yy.total()};
}

Tensor loadWindow(WindowData& w, const HostLevel& earlier, Point2f origin)
{
    const Placement placement(origin);
    const Size size = earlier.own.size();
    loadBlock(w, earlier.own, placement.pixel, 1);
    interpolate(w, size, placement);
    const Rect read(placement.pixel, w.size + Size(1, 1));
    if (earlier.all.whole.size() != size && (read & Rect({}, size)) != read)
        replaceValues(w, earlier.all, placement);
    w.blockAt = {INT_MIN, INT_MIN};
    return sumTensor(w);
}

/// Calls body(changes, index, count) for each run, where the later image less the earlier is that.
template <typename Body>
void forEachChange(WindowData& w, const HostLevel& later, Point2f origin, const Body& body)
{
    const Placement placement(origin);
    if (placement.pixel != w.blockAt)
        loadBlock(w, later.all.whole, placement.pixel + later.all.origin, 0);
    w.blockAt = placement.pixel;
    const short* const above = w.block[0];
    const short* const below = w.block[1];
    const int* const biases = w.bias[0];
    forEachRun(w.width, w.size.height, w.pitch, [&](ptrdiff_t first, auto count) {
        Ints changes[PARTS];
        for (int part = 0; part < PARTS; ++part) {
            const ptrdiff_t at = first + part * STEP;
            const Ints weighted = placement.weigh(pairsAt(above, at), pairsAt(below, at));
            changes[part] =
                v_shr<VALUE_SHIFT>(v_add(weighted, OCLFEAT_UP_TO_256(load)(biases + at)));
        }
        body(changes, first, count);
    });
}

Point2f sumMismatch(WindowData& w, const HostLevel& later, Point2f origin)
{
    const short* const dxs = w.dx[0];
    const short* const dys = w.dy[0];
    Sum x, y;
    forEachChange(w, later, origin, [&](const Ints(&changes)[PARTS], ptrdiff_t at, auto count) {
        const auto add = [&](Sum& sum, const short* derivatives) {
            Ints terms[PARTS];
            for (int part = 0; part < PARTS; ++part)
                terms[part] = v_dotprod(v_reinterpret_as_s16(changes[part]),
                                        pairsAt(derivatives, at + part * STEP));
            sum.addPaired(terms, count);
        };
        add(x, dxs);
        add(y, dys);
    });
    return {x.total(), y.total()};
}

float sumResidual(WindowData& w, const HostLevel& later, Point2f origin)
{
    float sum = 0; // In raster order: past 2^24 that decides how it rounds.
    forEachChange(w, later, origin, [&](const Ints(&changes)[PARTS], ptrdiff_t, auto count) {
        forEachTerm<count>(changes, [&](float change) { sum += std::abs(change); });
    });
    return sum;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(loadWindow, AVX2);
OCLFEAT_SIMD_EXPORT(sumMismatch, AVX2);
OCLFEAT_SIMD_EXPORT(sumResidual, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
WindowData::WindowData(Size window, int channelCount)
    : size(window), channels(channelCount), width(size.width * channels),
      pitch(static_cast<int>(alignSize(alignSize(width, FLOW_RUN) + 3 * channels, FLOW_RUN))),
      reflected(static_cast<size_t>(pitch) * (size.height + 4)), columns(pitch),
      block(size.height + 4, 2 * pitch, short{}), bias(size.height, pitch, 0),
      dx(size.height, 2 * pitch, short{}), dy(dx.clone())
{
}

Tensor HostWindow::load(const HostLevel& earlier, Point2f origin)
{
    return OCLFEAT_SIMD_CALL(loadWindow, data_, earlier, origin);
}

Point2f HostWindow::mismatchAt(const HostLevel& later, Point2f origin)
{
    return OCLFEAT_SIMD_CALL(sumMismatch, data_, later, origin);
}

float HostWindow::residualAt(const HostLevel& later, Point2f origin)
{
    const int64 values = int64{data_.width} * data_.size.height;
    return OCLFEAT_SIMD_CALL(sumResidual, data_, later, origin) /
           static_cast<float>(values << shared::FLOW_VALUE_BITS);
}
#endif

} // namespace cv::oclfeat::flow
