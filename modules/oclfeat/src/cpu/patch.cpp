// SPDX-License-Identifier: Apache-2.0
#include "cpu/patch.hpp"

#include <algorithm>
#include <cstring>

namespace cv::oclfeat::cpu {

void copyReflected(const Mat& image, Point corner, Size size, uchar* to, ptrdiff_t step)
{
    const int begin = std::clamp(-corner.x, 0, size.width);
    const int end = std::clamp(image.cols - corner.x, begin, size.width);
    AutoBuffer<const uchar*, 64> rows(size.height);
    for (int y = 0; y < size.height; ++y) {
        rows[y] = image.ptr(reflected(corner.y + y, image.rows));
        if (begin < end)
            std::memcpy(to + y * step + begin, rows[y] + (corner.x + begin), end - begin);
    }
    for (const Range outside : {Range(0, begin), Range(end, size.width)}) {
        for (int x = outside.start; x < outside.end; ++x) {
            const int col = reflected(corner.x + x, image.cols);
            for (int y = 0; y < size.height; ++y)
                to[y * step + x] = rows[y][col];
        }
    }
}

} // namespace cv::oclfeat::cpu
