// SPDX-License-Identifier: Apache-2.0
// Launches opencl/corners/sub_pixel.cl.
#include "call/dispatch.hpp"
#include "corners/sub_pixel.hpp"
#include "device/kernel.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::corners {

void requireDeviceWindow(const SubPixelSpec& spec)
{
    if (std::max(spec.half.width, spec.half.height) > MAX_DEVICE_WINDOW_SIZE / 2)
        throw Declined(
            format("the device takes half-windows up to %d", MAX_DEVICE_WINDOW_SIZE / 2));
}

void refineOnDevice(Batch& batch, const SubPixelSpec& spec, const Buffer& weights,
                    const View& image, const View& from, const View& to, const Buffer& done,
                    const Buffer& header)
{
    Kernel kernel(programs::sub_pixel, "refineCorners",
                  Defines()
                      .source(image.type)
                      .set("HALF_COLS", spec.half.width)
                      .set("HALF_ROWS", spec.half.height));
    const int size = kernel.parallelGroupSize(128);
    constexpr double eachPixel = 20;
    kernel.costing(eachPixel * (spec.half * 2 + Size(1, 1)).area() * spec.rules.iterations / size)
        .runGroups(batch, from.layout.rows, size, image, weights, spec.rules, from, to, done,
                   header);
}

} // namespace cv::oclfeat::corners
