// SPDX-License-Identifier: Apache-2.0
#include "images.hpp"

#include "environment.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/ts.hpp>

#include <fstream>
#include <iostream>

namespace opencv_test {

using cv::Mat;
using cv::Point;
using cv::Rect;
using cv::RNG;
using cv::Size;

namespace {

// The order in which a call's arguments are evaluated varies by compiler; that of a list does not.
Point randomPoint(RNG& rng, Size size)
{
    return {rng.uniform(0, size.width), rng.uniform(0, size.height)};
}

int nearTileEdge(RNG& rng, std::initializer_list<int> tiles)
{
    const int tile = pick(rng, tiles);
    return tile + rng.uniform(-1, 2);
}

} // namespace

Mat noise(RNG& rng, Size size, int type)
{
    Mat image(size, type);
    const int depth = CV_MAT_DEPTH(type);
    const int low = depth == CV_8U || depth == CV_16U ? 0 : depth == CV_16S ? -32768 : -256;
    const int high = depth == CV_16U ? 65536 : depth == CV_16S ? 32768 : 256;
    Mat values = image.reshape(1);
    rng.fill(values, RNG::UNIFORM, low, high);
    return image;
}

Mat scene(RNG& rng, Size size)
{
    Mat image(size, CV_8UC1, cv::Scalar(110));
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
    cv::Mat_<uchar> image(size);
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
        cv::circle(mask, centre, rng.uniform(1, 16), 0, cv::FILLED);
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

std::string dataFile(const std::string& name)
{
    const std::string folder = environmentValue("OCLFEAT_TEST_DATA");
    const std::string path = folder + "/" + name;
    return !folder.empty() && std::ifstream(path).good() ? path : "";
}

std::string requiredDataFile(const std::string& name)
{
    std::string path = dataFile(name);
    if (path.empty())
        throw cvtest::SkipTestException(name + " is not in OCLFEAT_TEST_DATA");
    return path;
}

Mat greyFrame(const std::string& name)
{
    const std::string path = dataFile(name);
    if (path.empty()) {
        std::cout << "A synthetic scene stands in for " << name << "\n";
        uint64_t seed = 1;
        for (const char letter : name)
            seed = seed * 31 + static_cast<unsigned char>(letter);
        RNG rng(seed);
        return scene(rng, {752, 480});
    }
    Mat frame = cv::imread(path, cv::IMREAD_GRAYSCALE | cv::IMREAD_ANYDEPTH);
    CV_Assert(!frame.empty());
    return frame;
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
    deviceParent = memory == Memory::Device ? uploaded(parent) : hostParent.getUMat(cv::ACCESS_RW);
    device = deviceParent(roi);
}

Placed::Placed(const Mat& image, Memory where) : Placed(image, Rect(Point(), image.size()), where)
{
}

cv::_InputOutputArray Placed::array()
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

cv::UMat uploaded(const Mat& image)
{
    cv::UMat device;
    image.copyTo(device);
    return device;
}

Mat downloaded(cv::InputArray image)
{
    Mat host;
    image.copyTo(host);
    return host;
}

} // namespace opencv_test
