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

} // namespace cv::oclfeat::pyramid
