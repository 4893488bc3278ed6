// SPDX-License-Identifier: Apache-2.0
#include "pyramid/pyramid.hpp"

#include "pyramid/reduce.hpp"

#include <cmath>

namespace cv::oclfeat::pyramid {

Layout::Layout(Size size, int pixelType, int count, double scaleFactor, int leastSide)
    : type(pixelType), halves(scaleFactor == 2)
{
    for (int index = 0; index < count; ++index) {
        const double scale = std::pow(scaleFactor, index);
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

} // namespace cv::oclfeat::pyramid
