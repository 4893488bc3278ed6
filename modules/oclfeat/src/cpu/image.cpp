// SPDX-License-Identifier: Apache-2.0
#include "cpu/image.hpp"

#include "call/input.hpp"

namespace cv::oclfeat::cpu {
namespace {

const uchar* endOf(const Mat& image)
{
    const Extent extent = extentOf(image);
    const uchar* const lastRow = extent.isStack
                                     ? image.ptr(extent.planes - 1, extent.size.height - 1)
                                     : image.ptr(extent.size.height - 1);
    return lastRow + extent.size.width * image.elemSize();
}

/// OpenCV 5 makes a vector a Mat of one dimension.
Mat twoDimensional(const Mat& image)
{
    return image.dims >= 2 ? image : Mat(1, image.cols, image.type(), image.data);
}

} // namespace

Mat planeOf(const Mat& stack, int plane)
{
    return stack.dims < 3 ? twoDimensional(stack)
                          : Mat(extentOf(stack).size, stack.type(),
                                stack.data + plane * stack.step[0], stack.step[1]);
}

HostSource::HostSource(const Mat& image, Border border)
    : whole(twoDimensional(image)), borderType(border.type)
{
    if (border.isolated)
        return;
    const Rect parent = parentOf(whole);
    origin = -parent.tl();
    whole.adjustROI(origin.y, parent.br().y - whole.rows, origin.x, parent.br().x - whole.cols);
}

void HostSource::crop(Size size, int reach)
{
    const Rect all({}, whole.size());
    const Rect wanted(origin - Point(reach, reach), size + Size(2 * reach, 2 * reach));
    Rect part = wanted & all;
    if (borderType == BORDER_WRAP && part.width < wanted.width)
        part = {0, part.y, all.width, part.height};
    if (borderType == BORDER_WRAP && part.height < wanted.height)
        part = {part.x, 0, part.width, all.height};
    whole = whole(part);
    origin -= part.tl();
}

HostOutput::HostOutput(OutputArray dst, Extent extent, int type,
                       std::initializer_list<const Mat*> sources, int index)
{
    createWith(extent, dst, type, index);
    destination_ = dst.getMat(index);
    if (extentOf(destination_).size != extent.size) // A vector is always one row.
        destination_ = destination_.reshape(0, extent.size.height);
    const bool overlaps = std::any_of(sources.begin(), sources.end(), [&](const Mat* source) {
        return overlap(source->data, endOf(*source), destination_.data, endOf(destination_));
    });
    if (overlaps)
        createWith(extent, result_, type);
    else
        result_ = twoDimensional(destination_);
}

void HostOutput::commit()
{
    if (result_.data != destination_.data)
        result_.copyTo(twoDimensional(destination_));
}

} // namespace cv::oclfeat::cpu
