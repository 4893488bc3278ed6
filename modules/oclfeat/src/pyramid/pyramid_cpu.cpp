// SPDX-License-Identifier: Apache-2.0
#include "pyramid/pyramid.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::pyramid {

void HostPyramid::build(const Layout& layout, const Mat& image)
{
    levels_.resize(layout.levels.size());
    for (size_t i = 0; i < levels_.size(); ++i) {
        Mat& level = levels_[i];
        level.create(layout.levels[i].size, layout.type);
        if (i == 0)
            image.copyTo(level);
        else if (layout.halves)
            reduceOnCpu(levels_[i - 1], level, {BORDER_REFLECT_101, PYR_OPENCV});
        else
            cv::resize(levels_[i - 1], level, level.size(), 0, 0, INTER_LINEAR_EXACT);
    }
}

} // namespace cv::oclfeat::pyramid
