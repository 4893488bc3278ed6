// SPDX-License-Identifier: Apache-2.0
#include "pyramid/layout.hpp"

#include "pyramid/reduce.hpp"
#include "shared/pyramid.h"

#include <cmath>

namespace cv::oclfeat::pyramid {

Layout::Layout(Size size, int pixelType, int count, double scaleFactor, int leastSide)
    : type(pixelType), halves(scaleFactor == 2)
{
    for (int index = 0; index < count; ++index) {
        const double scale = halves ? std::ldexp(1.0, index) : std::pow(scaleFactor, index);
        const Size own = halves && index > 0
                             ? halved(levels.back().size)
                             : Size(cvRound(size.width / scale), cvRound(size.height / scale));
        if (std::min(own.width, own.height) < leastSide)
            break;
        levels.push_back({own, scale});
    }
}

std::vector<unsigned> Layout::firstIndices() const
{
    std::vector<unsigned> indices{0};
    for (const Level& level : levels)
        indices.push_back(alignSize(indices.back() + level.size.area(), 1 << INDEX_BLOCK_BITS));
    return indices;
}

std::vector<View> Layout::views() const
{
    std::vector<View> views;
    views.reserve(levels.size());
    size_t end = 0;
    for (const Level& level : levels) {
        const size_t step = alignSize(device::packedStep(level.size.width, type),
                                      views.empty() ? 1 : shared::ROW_ALIGNMENT);
        const size_t offset = alignSize(end, shared::LEVEL_ALIGNMENT);
        views.emplace_back(Buffer(), level.size, type, step, offset);
        end = offset + step * level.size.height;
    }
    return views;
}

} // namespace cv::oclfeat::pyramid
