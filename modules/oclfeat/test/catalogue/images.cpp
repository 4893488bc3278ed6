// SPDX-License-Identifier: Apache-2.0
#include "images.hpp"

#include <opencv2/cvconfig.h>
#include <opencv2/imgproc.hpp>

#ifdef HAVE_OPENCL
namespace cv::ocl {
// Exported by opencv_core for ts, but declared in no header.
CV_EXPORTS utils::AllocatorStatisticsInterface& getOpenCLAllocatorStatistics();
} // namespace cv::ocl
#endif

namespace catalogue {

using namespace cv;

namespace {

int nearTileEdge(RNG& rng, std::initializer_list<int> tiles)
{
    const int tile = pick(rng, tiles);
    return tile + rng.uniform(-1, 2);
}

} // namespace

// The order in which a call's arguments are evaluated varies by compiler; that of a list does not.
Point randomPoint(RNG& rng, Size size)
{
    return {rng.uniform(0, size.width), rng.uniform(0, size.height)};
}

Points randomTracks(RNG& rng, Size size, int count)
{
    const Size2f extent(size);
    Points points;
    for (int i = 0; i < count; ++i) {
        Point2f point{rng.uniform(0.F, extent.width - 1), rng.uniform(0.F, extent.height - 1)};
        if (oneIn(rng, 3))
            point = Point(point);
        if (oneIn(rng, 8))
            point.x = pick(rng, {NAN, INFINITY, -1.F, extent.width, -1e30F});
        else if (oneIn(rng, 8))
            point.y = pick(rng, {NAN, -INFINITY, -2.F, extent.height + 1, 3e9F});
        points.push_back(point);
    }
    return points;
}

Mat positiveWeights(Size size)
{
    Mat weights(size, CV_32F);
    RNG(1).fill(weights, RNG::UNIFORM, 0, 2.0 / size.area());
    return weights;
}

Mat noise(RNG& rng, Size size, int type)
{
    Mat image(size, type);
    const int depth = CV_MAT_DEPTH(type);
    const int low = depth == CV_8U || depth == CV_16U ? 0 : depth == CV_16S ? -32768 : -256;
    const int high = depth == CV_16U ? 65536 : depth == CV_16S ? 32768 : 256;
    rng.fill(image.reshape(1), RNG::UNIFORM, low, high);
    return image;
}

Mat scene(RNG& rng, Size size)
{
    Mat image(size, CV_8UC1, Scalar(110));
    for (int box = 0; box < 4 + size.area() / 300; ++box) {
        const Point corner = randomPoint(rng, size);
        const Point extent = randomPoint(rng, {30, 30}) + Point(3, 3);
        image(Rect(corner, corner + extent) & Rect(Point(), size)).setTo(rng.uniform(0, 245));
    }
    Mat grain(size, CV_8UC1);
    rng.fill(grain, RNG::UNIFORM, 0, 12);
    return image + grain;
}

Mat checkerboard(Size size, int square)
{
    Mat_<uchar> image(size);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            image(y, x) = (x / square + y / square) % 2 == 0 ? 0 : 255;
    return {image};
}

Mat discMask(RNG& rng, Size size)
{
    Mat mask(size, CV_8UC1);
    rng.fill(mask, RNG::UNIFORM, 1, 256);
    for (int disc = 0; disc < 1 + size.area() / 1000; ++disc) {
        const Point centre = randomPoint(rng, size);
        circle(mask, centre, rng.uniform(1, 16), 0, FILLED);
    }
    return mask;
}

Mat deepened(RNG& rng, const Mat& image, int depth)
{
    if (depth == CV_8U)
        return image;
    Mat wide;
    image.convertTo(wide, CV_16U, 256);
    Mat lowBits(image.size(), CV_16UC1);
    rng.fill(lowBits, RNG::UNIFORM, 0, 256);
    Mat(wide + lowBits).convertTo(wide, depth, depth == CV_16U ? 1 : 1.0 / 65535);
    return wide;
}

Matx23d motionOf(Size size, Point2f shift, double degrees, double zoom)
{
    const double c = zoom * std::cos(degrees * CV_PI / 180);
    const double s = zoom * std::sin(degrees * CV_PI / 180);
    const Point2d centre = Point2d(size) / 2;
    return {c,  s, (1 - c) * centre.x - s * centre.y + shift.x, //
            -s, c, s * centre.x + (1 - c) * centre.y + shift.y};
}

Mat moved(const Mat& image, Point2f shift, double degrees)
{
    Mat result;
    warpAffine(image, result, motionOf(image.size(), shift, degrees), image.size(), INTER_LINEAR,
               BORDER_REFLECT_101);
    return result;
}

Mat sourceImage(const Mat& picture, Size size, int type)
{
    Mat image = picture(Rect({}, size) & Rect({}, picture.size())).clone();
    if (image.channels() == 1)
        cvtColor(image, image, COLOR_GRAY2BGR);
    if (CV_MAT_CN(type) != 3)
        cvtColor(image, image, CV_MAT_CN(type) == 1 ? COLOR_BGR2GRAY : COLOR_BGR2BGRA);
    Mat sized;
    copyMakeBorder(image, sized, 0, size.height - image.rows, 0, size.width - image.cols,
                   BORDER_REFLECT);
    const int depth = CV_MAT_DEPTH(type);
    const double white = depth == CV_16U ? 65535 : depth == CV_16S ? 32767 : 1;
    if (depth != CV_8U)
        sized.convertTo(sized, depth, white / 255);
    return sized;
}

Mat asUnalignedRoi(const Mat& image)
{
    Mat parent;
    copyMakeBorder(image, parent, 1, 1, 1, 15, BORDER_REFLECT);
    return parent(Rect({1, 1}, image.size()));
}

Size caseSize(RNG& rng, int n)
{
    switch (n % 12) {
    case 0:
        return {rng.uniform(270, 420), rng.uniform(40, 80)};
    case 1:
        return {1, 1};
    case 2:
        return {1, rng.uniform(2, 40)};
    case 3:
        return {rng.uniform(2, 140), 1};
    case 4:
    case 5:
        return {rng.uniform(2, 9), rng.uniform(2, 9)};
    case 6:
    case 7:
    case 8:
        return {nearTileEdge(rng, {4, 8, 16, 32, 64, 128, 256}), nearTileEdge(rng, {4, 8, 16, 32})};
    default:
        return {rng.uniform(9, 150), rng.uniform(9, 70)};
    }
}

Layout Layout::whole(Size size)
{
    return {size, Rect(Point(), size)};
}

Layout Layout::aligned(Size size)
{
    return {{(size.width + 47) / 16 * 16, size.height + 3}, Rect(Point(16, 2), size)};
}

Layout Layout::unaligned(Size size)
{
    return {{(size.width + 4) | 1, size.height + 3}, Rect(Point(3, 2), size)};
}

Layout Layout::random(RNG& rng, Size size)
{
    const int kind = rng.uniform(0, 5);
    if (kind < 2)
        return kind == 0 ? whole(size) : aligned(size);
    const auto margin = [&] { return pick(rng, {0, 0, 1, 2, 3, 5, 8, 19}); };
    const Point before{margin(), margin()};
    const Size after{margin(), margin()};
    return {size + Size(before) + after, Rect(before, size)};
}

std::ostream& operator<<(std::ostream& stream, const Layout& layout)
{
    return stream << layout.roi << " of " << layout.parent;
}

std::ostream& operator<<(std::ostream& stream, Memory memory)
{
    return stream << (memory == Memory::Host ? "Mat" : "UMat");
}

Placed::Placed(const Mat& parent, Rect roi, Memory where) : memory(where)
{
    if (parent.empty())
        return;
    hostParent = parent.clone();
    if (memory == Memory::Host) {
        host = hostParent(roi);
        return;
    }
    deviceParent = memory == Memory::Device ? uploaded(parent) : hostParent.getUMat(ACCESS_RW);
    device = deviceParent(roi);
}

Placed::Placed(const Mat& image, Memory where) : Placed(image, Rect(Point(), image.size()), where)
{
}

_InputOutputArray Placed::array()
{
    if (memory == Memory::Host)
        return {host};
    return {device};
}

Placed Placed::view(Rect roi) const
{
    Placed other = *this;
    if (memory == Memory::Host)
        other.host = hostParent(roi);
    else
        other.device = deviceParent(roi);
    return other;
}

Mat Placed::pixels() const
{
    return memory == Memory::Host ? host.clone() : downloaded(device);
}

Mat Placed::parentPixels() const
{
    return memory == Memory::Host ? hostParent.clone() : downloaded(deviceParent);
}

Placed placedInNoise(RNG& rng, const Mat& image, Memory memory)
{
    if (image.empty())
        return {image, memory};
    return placedInNoise(rng, image, memory, Layout::random(rng, image.size()));
}

Placed placedInNoise(RNG& rng, const Mat& image, Memory memory, const Layout& layout)
{
    const Mat parent = noise(rng, layout.parent, image.type());
    image.copyTo(parent(layout.roi));
    return {parent, layout.roi, memory};
}

UMat uploaded(const Mat& image)
{
    UMat device;
    image.copyTo(device);
    return device;
}

Mat downloaded(InputArray image)
{
    Mat host;
    image.copyTo(host);
    return host;
}

const utils::AllocatorStatisticsInterface& deviceStatistics()
{
#ifdef HAVE_OPENCL
    return ocl::getOpenCLAllocatorStatistics();
#else
    CV_Error(Error::OpenCLApiCallError, "OpenCV is built without OpenCL");
#endif
}

} // namespace catalogue
