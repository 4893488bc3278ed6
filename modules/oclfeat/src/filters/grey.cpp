// SPDX-License-Identifier: Apache-2.0
#include "filters/grey.hpp"

#include "device/kernel.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::filters {

void checkGreyOrColour(const char* function, const char* name, InputArray image)
{
    checkImage(function, name, image);
    const int type = image.type();
    OCLFEAT_REQUIRE(function, type == CV_8UC1 || type == CV_8UC3 || type == CV_8UC4,
                    "%s is %s; give grey, BGR or BGRA in CV_8U", name, typeToString(type).c_str());
}

Mat greyOnCpu(const Mat& image, Mat& room)
{
    if (image.channels() == 1)
        return image;
    cvtColor(image, room, image.channels() == 3 ? COLOR_BGR2GRAY : COLOR_BGRA2GRAY);
    return room;
}

device::View greyOnDevice(device::Batch& batch, const Input& image, const device::View& room,
                          device::Ramp& ramp)
{
    if (!image.umat()) { // Converting first leaves a third as much to upload.
        ramp.upload(batch, greyOnCpu(image.host(), ramp.room()), room);
        return room;
    }
    device::View given = device::isolatedView(batch, image);
    if (given.channels() == 1)
        return given;
    device::Kernel(programs::grey, "toGrey", device::Defines().source(given.type))
        .runItems(batch, given.size().area(), given, room);
    return room;
}

} // namespace cv::oclfeat::filters
