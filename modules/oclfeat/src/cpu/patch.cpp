// SPDX-License-Identifier: Apache-2.0
#include "cpu/patch.hpp"

#include <algorithm>
#include <cstring>

namespace cv::oclfeat::cpu {
namespace {

/// Copies a word, or its bytes in reverse. Compilers make one instruction of the shifts.
template <int Bytes, bool Reverses>
void copyWord(const uchar* from, uchar* to)
{
    if constexpr (Reverses) {
        std::conditional_t<Bytes == 8, uint64, std::conditional_t<Bytes == 4, uint32_t, uchar>>
            word = 0;
        std::memcpy(&word, from, Bytes);
        uint64 bits = word;
        bits = (bits & 0x00ff00ff00ff00ffU) << 8U | (bits >> 8U & 0x00ff00ff00ff00ffU);
        bits = (bits & 0x0000ffff0000ffffU) << 16U | (bits >> 16U & 0x0000ffff0000ffffU);
        word = static_cast<decltype(word)>((bits << 32U | bits >> 32U) >> (64 - 8 * Bytes));
        std::memcpy(to, &word, Bytes);
    } else {
        std::memcpy(to, from, Bytes);
    }
}

/// Copies rows of bytes, two words at a time, which overlap at the end.
template <bool Reverses, int Bytes = Reverses ? 8 : 16>
void copyArea(Block from, Size size, uchar* to, ptrdiff_t step)
{
    if constexpr (Bytes > 1)
        if (size.width < Bytes)
            return copyArea < Reverses, Bytes == 4 ? 1 : Bytes / 2 > (from, size, to, step);
    const ptrdiff_t last = size.width - Bytes;
    for (ptrdiff_t done = 0; done < size.width; done += ptrdiff_t{2} * Bytes) {
        const ptrdiff_t x = std::min(done, last), apart = std::min<ptrdiff_t>(Bytes, last - x);
        for (int y = 0; y < size.height; ++y) {
            const uchar* const source = from[y] + (Reverses ? last - x : x);
            uchar* const target = to + y * step + x;
            copyWord<Bytes, Reverses>(source, target);
            copyWord<Bytes, Reverses>(Reverses ? source - apart : source + apart, target + apart);
        }
    }
}

/// Positions from one on that reflect to neighbours, up to a number of them.
struct Stretch {
    Stretch(int position, int most, int length)
        : first(reflected(position, length)), runsBack(reflected(position + 1, length) < first),
          count(std::min(runsBack ? first + 1 : length - first, most))
    {
    }

    int first;
    bool runsBack;
    int count;
};

} // namespace

void copyReflected(const Mat& image, Point corner, Size size, uchar* to, ptrdiff_t step)
{
    const int channels = image.channels();
    const auto down = static_cast<ptrdiff_t>(image.step[0]);
    // The reflections of a small image repeat, so the rest is copied from their first period.
    const Size once(std::min(size.width, std::max(2 * image.cols - 2, 1)),
                    std::min(size.height, std::max(2 * image.rows - 2, 1)));
    for (int y = 0; y < once.height;) {
        const Stretch rows(corner.y + y, once.height - y, image.rows);
        for (int x = 0; x < once.width;) {
            Stretch cols(corner.x + x, once.width - x, image.cols);
            const Block from{image.ptr(rows.first, cols.first), rows.runsBack ? -down : down};
            uchar* const target = to + y * step + ptrdiff_t{x} * channels;
            if (cols.runsBack && channels == 1) {
                copyArea<true>({from.first - (cols.count - 1), from.step}, {cols.count, rows.count},
                               target, step);
            } else {
                cols.count = cols.runsBack ? 1 : cols.count;
                copyArea<false>(from, {cols.count * channels, rows.count}, target, step);
            }
            x += cols.count;
        }
        y += rows.count;
    }
    for (int x = once.width; x < size.width; x *= 2)
        copyArea<false>({to, step}, {std::min(x, size.width - x) * channels, once.height},
                        to + ptrdiff_t{x} * channels, step);
    for (int y = once.height; y < size.height; y *= 2)
        copyArea<false>({to, step}, {size.width * channels, std::min(y, size.height - y)},
                        to + y * step, step);
}

} // namespace cv::oclfeat::cpu
