// SPDX-License-Identifier: Apache-2.0
#include "pyramid/pyramid.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::pyramid {

void HostPyramid::build(const Layout& layout, const Mat& image)
{
    image.copyTo(firstLevel(layout));
    buildFromFirst(layout);
}

Mat& HostPyramid::firstLevel(const Layout& layout)
{
    levels_.resize(layout.levels.size());
    for (size_t i = 0; i < levels_.size(); ++i)
        levels_[i].create(layout.levels[i].size, layout.type);
    return levels_.front();
}

void HostPyramid::buildFromFirst(const Layout& layout)
{
    if (layout.isMask)
        threshold(levels_.front(), levels_.front(), 0, UCHAR_MAX, THRESH_BINARY);
    for (size_t i = 1; i < levels_.size(); ++i) {
        Mat& level = levels_[i];
        if (layout.halves)
            reduceOnCpu(levels_[i - 1], level, {BORDER_REFLECT_101, PYR_OPENCV});
        else
            cv::resize(levels_[i - 1], level, level.size(), 0, 0, INTER_LINEAR_EXACT);
        if (layout.isMask)
            threshold(level, level, UCHAR_MAX - 1, UCHAR_MAX, THRESH_BINARY);
    }
}

} // namespace cv::oclfeat::pyramid
