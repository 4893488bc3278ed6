// SPDX-License-Identifier: Apache-2.0
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

LinearFilter checkedFilter(const char* function, InputArray src, int ddepth, int borderType)
{
    checkImage(function, "src", src);
    checkFilterDepth(function, "the depth of src", src.depth());
    LinearFilter filter;
    filter.depth = ddepth < 0 ? src.depth() : CV_MAT_DEPTH(ddepth);
    checkFilterDepth(function, "ddepth", filter.depth);
    filter.border = checkedBorder(function, borderType);
    return filter;
}

void applyFilter(Call& call, InputArray src, OutputArray dst, const LinearFilter& filter)
{
    const Input source(src);
    checkDestination(call.name, dst, source.size(), filter.resultType(source.channels()));
    call.dispatch(
        src.isUMat() || dst.isUMat(), [&] { filterOnDevice(source, dst, filter); },
        [&] { filterOnCpu(source, dst, filter); });
}

} // namespace cv::oclfeat::filters
