// SPDX-License-Identifier: Apache-2.0
#include "filters/grey.hpp"
#include "frames/frames.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::frames {

void HostFrame::load(const Spec& spec, const Mat& image)
{
    const pyramid::Layout& layout = spec.levels;
    levels_.resize(layout.levels.size());
    for (size_t i = 0; i < levels_.size(); ++i)
        levels_[i].create(layout.levels[i].size, layout.type);

    Mat& first = levels_.front();
    const Mat grey = filters::greyOnCpu(image, first);
    if (spec.equalization)
        histogram::equalizeOnCpu(*spec.equalization, grey, first);
    else if (layout.isMask)
        threshold(grey, first, 0, UCHAR_MAX, THRESH_BINARY);
    else
        grey.copyTo(first);

    for (size_t i = 1; i < levels_.size(); ++i) {
        Mat& level = levels_[i];
        if (layout.halves)
            pyramid::reduceOnCpu(levels_[i - 1], level, {BORDER_REFLECT_101, PYR_OPENCV});
        else
            cv::resize(levels_[i - 1], level, level.size(), 0, 0, INTER_LINEAR_EXACT);
        if (layout.isMask)
            threshold(level, level, UCHAR_MAX - 1, UCHAR_MAX, THRESH_BINARY);
    }
}

} // namespace cv::oclfeat::frames
