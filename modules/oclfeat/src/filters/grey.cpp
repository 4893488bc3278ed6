// SPDX-License-Identifier: Apache-2.0
#include "filters/grey.hpp"

#include "call/dispatch.hpp"
#include "device/kernel.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::filters {

void checkGreyOrColour(const char* function, const char* name, InputArray image,
                       std::initializer_list<int> depths)
{
    checkImage(function, name, image);
    OCLFEAT_REQUIRE(function,
                    image.channels() <= 4 && image.channels() != 2 &&
                        std::find(depths.begin(), depths.end(), image.depth()) != depths.end(),
                    "%s is %s; give grey, BGR or BGRA in %s", name,
                    typeToString(image.type()).c_str(), namesOf(depths).c_str());
}

Mat greyOnCpu(const Mat& image, Mat& room)
{
    if (image.channels() == 1)
        return image;
    cvtColor(image, room, image.channels() == 3 ? COLOR_BGR2GRAY : COLOR_BGRA2GRAY);
    return room;
}

Mat greyOnCpu(const Input& image)
{
    Mat room;
    return greyOnCpu(image.host(), room);
}

View greyOnDevice(Batch& batch, const View& image, const View& room)
{
    if (image.channels() == 1)
        return image;
    if (image.depth() == CV_32F)
        throw Declined("the device takes colour frames only in CV_8U and CV_16U");
    Kernel(programs::grey, "toGrey", Defines().source(image.type))
        .runItems(batch, image.size().area(), image, room);
    return room;
}

View greyOnDevice(Batch& batch, const Input& image)
{
    // Converting on the host leaves a third as much to upload.
    View given = device::isolatedView(batch, image.umat() ? image : Input(greyOnCpu(image)));
    if (given.channels() == 1)
        return given;
    return greyOnDevice(batch, given, device::borrowImage(given.size(), given.depth()));
}

} // namespace cv::oclfeat::filters
