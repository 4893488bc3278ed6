// SPDX-License-Identifier: Apache-2.0
#include "cpu/pieces.hpp"
#include "filters/grey.hpp"
#include "frames/frames.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::frames {

namespace {

void allocate(const pyramid::Layout& layout, size_t first, std::vector<Mat>& levels)
{
    levels.resize(layout.levels.size());
    for (size_t i = first; i < levels.size(); ++i)
        levels[i].create(layout.levels[i].size, layout.type);
}

} // namespace

void HostFrame::load(const Spec& spec, const Mat& image)
{
    const pyramid::Layout& layout = spec.levels;
    allocate(layout, 0, levels_);
    Mat& first = levels_.front();
    const Mat grey = filters::greyOnCpu(image, first);
    if (spec.equalization)
        histogram::equalizeOnCpu(*spec.equalization, grey, first);
    else if (layout.isMask)
        threshold(grey, first, 0, UCHAR_MAX, THRESH_BINARY);
    const Mat& prepared = spec.equalization || layout.isMask ? first : grey;

    if (!layout.halves) {
        resizer_.run(prepared, levels_, layout.isMask);
        return;
    }
    cpu::copyInBands(prepared, first);
    for (size_t i = 1; i < levels_.size(); ++i)
        pyramid::reduceOnCpu(levels_[i - 1], levels_[i], {BORDER_REFLECT_101, PYR_OPENCV});
}

std::vector<Mat> HostFrame::borrow(const pyramid::Layout& layout, const Mat& image)
{
    allocate(layout, 1, levels_);
    std::vector<Mat> levels = levels_;
    levels.front() = filters::greyOnCpu(image, levels_.front());
    resizer_.run(levels.front(), levels, false);
    return levels;
}

} // namespace cv::oclfeat::frames
