// SPDX-License-Identifier: Apache-2.0
// Sobel and Scharr.
#include "filters/linear_filter.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/filters.hpp>
#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat {
namespace {

filters::SeparableTerm scharrKernel(const char* function, int dx, int dy)
{
    OCLFEAT_REQUIRE(function, (dx == 1 && dy == 0) || (dx == 0 && dy == 1),
                    "dx is %d and dy is %d; Scharr's kernel takes 1 for one and 0 for the other",
                    dx, dy);
    const auto taps = [](int order) {
        return order == 0 ? std::vector<double>{3, 10, 3} : filters::sobelTaps(3, 1);
    };
    return {taps(dx), taps(dy)};
}

filters::SeparableTerm sobelKernel(const char* function, int dx, int dy, int ksize)
{
    checkOdd(function, "ksize", ksize, MAX_APERTURE_SIZE);
    const auto taps = [&](const char* name, int order) {
        checkRange(function, name, order, 0, std::max(ksize, 3) - 1);
        return filters::sobelTaps(order > 0 ? std::max(ksize, 3) : ksize, order);
    };
    OCLFEAT_REQUIRE(function, dx != 0 || dy != 0, "dx and dy are both 0; give one an order from 1");
    return {taps("dx", dx), taps("dy", dy)};
}

void derive(const char* function, InputArray src, OutputArray dst, int ddepth, int dx, int dy,
            int ksize, double scale, double delta, int borderType)
{
    Call call(function);
    filters::LinearFilter filter = filters::checkedFilter(function, src, ddepth, borderType);
    filter.setProduct(ksize > 0 ? sobelKernel(function, dx, dy, ksize)
                                : scharrKernel(function, dx, dy));
    filter.setGain(function, scale, delta);
    filters::applyFilter(call, src, dst, filter);
}

} // namespace

void Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize, double scale,
           double delta, int borderType)
{
    CV_TRACE_FUNCTION();
    derive("Sobel", src, dst, ddepth, dx, dy, ksize, scale, delta, borderType);
}

void Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy, double scale, double delta,
            int borderType)
{
    CV_TRACE_FUNCTION();
    derive("Scharr", src, dst, ddepth, dx, dy, FILTER_SCHARR, scale, delta, borderType);
}

} // namespace cv::oclfeat
