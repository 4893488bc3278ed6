// SPDX-License-Identifier: Apache-2.0
// Two ways to slide a filter's window down a band of an image.
#pragma once

#include "cpu/rows.hpp"
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

/// For any window, through copies of the rows with their border. read(reader, y, to) makes one, of
/// up to `room` elements if that is more. sum(rows, y) makes `step` rows of the result from y on,
/// and may be asked to pass the band's end.
template <typename Work, typename Read, typename Sum>
void slideOverCopies(const cpu::HostSource& source, const LinearFilter& filter, int cols,
                     Range band, int step, size_t room, const Read& read, const Sum& sum)
{
    // Each row is made a turn early, since a load is slow soon after stores that it straddles.
    const int height = filter.size.height + step;
    const cpu::RowReader reader(source, -filter.anchor.x, cols + filter.size.width - 1);
    cpu::RowRing<Work> copies(height, std::max(room, reader.inside.count + reader.outside.size()));
    AutoBuffer<Work*> rows(2 * height); // The ring twice over, so that any window is contiguous.
    for (int i = 0; i < height; ++i)
        rows[i] = rows[i + height] = copies[i];
    for (int y = band.start, next = y, top = 0; y < band.end; y += step) {
        for (; next < y + height; ++next, top = top + 1 == height ? 0 : top + 1)
            read(reader, next - filter.anchor.y, rows[top]);
        sum(&rows[top], y);
    }
}

/// Whether slideInPlace takes this window, which must also be square, and this image.
inline bool slidesInPlace(const cpu::HostSource& source, const LinearFilter& filter,
                          const Mat& result)
{
    const int side = filter.size.width;
    return (side == 3 || side == 5) && filter.size.height == side &&
           filter.anchor == Point(side / 2, side / 2) && source.borderType != BORDER_CONSTANT &&
           std::max(result.cols - side + 1, 0) * source.whole.elemSize() >= CV_SIMD_WIDTH;
}

/// For a small window, on the source's own rows, Step rows of the result at a time. Each call of
/// sum(at, to, whole) makes a vector of each of those rows, or one element if `whole` is false.
/// at(i, tap) points to that tap of input row i, and to(i) to the result in row i. Returns the row
/// at which goOn() became false, whose step is to be made again, or else the band's end.
template <int Side, int Step, typename Src, typename Dst, typename Sum, typename GoOn>
int slideInPlace(const cpu::HostSource& source, Mat& result, Range band, ptrdiff_t channels,
                 const Sum& sum, const GoOn& goOn)
{
    constexpr int radius = Side / 2;
    const ptrdiff_t margin = radius * channels;
    const ptrdiff_t last = result.cols * channels - margin - LANES<Src>;
    // For each column whose window needs the border: where it lies, and then where its taps do.
    std::array<std::array<ptrdiff_t, Side + 1>, Side - 1> edges{};
    for (int i = 0; i < Side - 1; ++i) {
        const int x = i < radius ? i : result.cols - Side + 1 + i;
        edges[i][0] = x * channels;
        for (int tap = 0; tap < Side; ++tap)
            edges[i][tap + 1] =
                (source.mapCol(source.origin.x + x + tap - radius) - source.origin.x) * channels;
    }
    std::vector<Dst> surplus(band.size() % Step != 0 ? result.cols * channels : 0);

    for (int top = band.start; top < band.end; top += Step) {
        std::array<const Src*, Step + Side - 1> rows;
        for (int i = 0; i < Step + Side - 1; ++i)
            rows[i] = source.whole.ptr<Src>(source.mapRow(source.origin.y + top + i - radius),
                                            source.origin.x);
        std::array<Dst*, Step> out;
        for (int i = 0; i < Step; ++i)
            out[i] = top + i < band.end ? result.ptr<Dst>(top + i) : surplus.data();
        // The first and the last vector overlap the others, whose stores are aligned.
        const auto skew =
            static_cast<ptrdiff_t>(reinterpret_cast<size_t>(out[0]) % CV_SIMD_WIDTH / sizeof(Dst));
        for (ptrdiff_t start = -skew; start < last + LANES<Src>; start += LANES<Src>) {
            const ptrdiff_t x = std::clamp(start, margin, last);
            sum([&](int i, int tap) { return rows[i] + x + (tap - radius) * channels; },
                [&](int i) { return out[i] + x; }, std::true_type());
        }
        for (const auto edge : edges)
            for (ptrdiff_t c = 0; c < channels; ++c)
                sum([&](int i, int tap) { return rows[i] + edge[tap + 1] + c; },
                    [&](int i) { return out[i] + edge[0] + c; }, std::false_type());
        if (!goOn())
            return top;
    }
    return band.end;
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::filters
