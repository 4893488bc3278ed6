// SPDX-License-Identifier: Apache-2.0
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

LinearFilter checkedFilter(const char* function, InputArray src, int ddepth, int borderType)
{
    runtime::checkImage(function, "src", src);
    runtime::checkFilterDepth(function, "the depth of src", src.depth());
    LinearFilter filter;
    filter.depth = ddepth < 0 ? src.depth() : CV_MAT_DEPTH(ddepth);
    runtime::checkFilterDepth(function, "ddepth", filter.depth);
    filter.border = runtime::checkedBorder(function, borderType);
    return filter;
}

void applyFilter(runtime::Call& call, InputArray src, OutputArray dst, const LinearFilter& filter)
{
    const runtime::Input source(src);
    runtime::checkDestination(call.name, dst, source.size(), filter.resultType(source.channels()));
    call.dispatch(
        src.isUMat() || dst.isUMat(), [&] { filterOnDevice(source, dst, filter); },
        [&] { filterOnCpu(source, dst, filter); });
}

} // namespace cv::oclfeat::filters
