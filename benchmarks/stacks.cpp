// SPDX-License-Identifier: Apache-2.0
#include "modes.hpp"

#include "report.hpp"
#include "workload.hpp"

#include <iostream>

namespace bench {
namespace {

using catalogue::Frame;

bool takesStack(const Row& row)
{
    return !row.family.empty() && !row.prepare && (row.dstType >= 0 || row.family == "pyrDown");
}

/// Returns the most nearly square image that is made of so many planes.
cv::Size mosaicSize(int planes, cv::Size plane)
{
    auto across = static_cast<int>(std::sqrt(planes));
    while (planes % across != 0)
        --across;
    if (std::max(int64{plane.width} * across, int64{plane.height} * (planes / across)) >
        cv::oclfeat::MAX_IMAGE_SIDE)
        throw std::runtime_error("the planes do not fit one image");
    return {plane.width * across, plane.height * (planes / across)};
}

cv::Mat planeOf(const cv::Mat& stack, int plane)
{
    return {stack.size[1], stack.size[2], stack.type(), stack.data + plane * stack.step[0]};
}

cv::Mat cutIntoPlanes(const cv::Mat& mosaic, cv::Size plane)
{
    const int across = mosaic.cols / plane.width;
    cv::Mat stack(std::vector{across * (mosaic.rows / plane.height), plane.height, plane.width},
                  mosaic.type());
    for (int i = 0; i < stack.size[0]; ++i)
        mosaic({{i % across * plane.width, i / across * plane.height}, plane})
            .copyTo(planeOf(stack, i));
    return stack;
}

/// `src` is also the second image of a row that has one.
template <typename Image>
Frame<Image> frameOf(const Row& row, const cv::Mat& src)
{
    Frame<Image> frame(row, {});
    src.copyTo(frame.inputs[0]);
    if (row.second != catalogue::Second::none)
        src.copyTo(frame.inputs[1]);
    return frame;
}

/// Throws unless each plane of the timed result is what that plane gives alone.
template <typename Image>
double timeStack(const Row& row, const cv::Mat& stack, const Method& method, Pace pace)
{
    constexpr bool onDevice = std::is_same_v<Image, cv::UMat>;
    const auto run = [&](Frame<Image>& frame) {
        frame.run(row.ours);
        requireBackend(onDevice ? cv::oclfeat::BACKEND_OPENCL : cv::oclfeat::BACKEND_CPU);
    };
    std::vector<Frame<Image>> ring;
    while (ring.size() < method.slotsFor(2 * stack.total() * stack.elemSize()))
        run(ring.emplace_back(frameOf<Image>(row, stack)));
    const auto wipe = [&] {
        for (Image& output : ring[0].outputs)
            if (!output.empty())
                cv::Mat(3, output.size.p, output.type(), cv::Scalar::all(77)).copyTo(output);
    };
    const auto finish = [] {
        if (onDevice)
            cv::ocl::finish();
    };
    const double time = microsecondsPerCall(
        {ring.size(), [&](size_t slot) { run(ring[slot]); }, finish, wipe}, method, pace);

    const Results stacks = ring[0].results();
    for (int plane = 0; plane < stack.size[0]; ++plane) {
        Frame<Image> alone = frameOf<Image>(row, planeOf(stack, plane));
        run(alone);
        Results planes;
        for (const cv::Mat& result : stacks)
            planes.push_back(result.empty() ? result : planeOf(result, plane));
        if (!sameBits(alone.results(), planes))
            throw std::runtime_error(cv::format("plane %d differs from its result alone", plane));
    }
    return time;
}

double timeImage(const Row& row, const cv::Mat& picture, cv::Size size, const Method& method,
                 Pace pace)
{
    Workload workload(row, picture, size, method);
    const Timing timing = workload.timeOnDevice(Maker::ours, pace);
    if (const std::string difference = workload.difference(timing.results); !difference.empty())
        throw std::runtime_error(difference);
    return timing.microseconds;
}

std::vector<std::string> measure(const Row& row, const cv::Mat& picture, int planes, cv::Size size,
                                 const Method& method)
{
    const cv::Size whole = mosaicSize(planes, size);
    const cv::Mat stack = cutIntoPlanes(catalogue::sourceImage(picture, whole, row.type), size);
    std::vector<std::string> cells{figure(timeStack<cv::Mat>(row, stack, method, streamed))};
    if (!cv::ocl::useOpenCL())
        return cells;
    for (const Pace pace : {streamed, oneAtATime}) {
        cells.push_back(figure(timeStack<cv::UMat>(row, stack, method, pace)));
        cells.push_back(figure(timeImage(row, picture, whole, method, pace)));
    }
    cells.push_back(figure(planes * timeImage(row, picture, size, method, streamed)));
    return cells;
}

void print(const std::string& name, const std::string& size, const std::vector<std::string>& cells)
{
    std::cout << cv::format("%-24s %15s", name.c_str(), size.c_str());
    for (const std::string& cell : cells)
        std::cout << cv::format(" %11s", cell.c_str());
    std::cout << std::endl;
}

} // namespace

bool runStacks(const Options& options, const cv::Mat& picture)
{
    if (std::none_of(options.rows.begin(), options.rows.end(), takesStack))
        throw samples::UsageError("--rows: no row of --stacks matches");
    print("microseconds", "planes",
          {"fallback", "ours", "image", "alone", "image alone", "by plane"});
    bool allAreRight = true;
    for (const cv::Size size : options.sizes) {
        const std::string sides =
            cv::format("%d of %dx%d", options.planes, size.width, size.height);
        for (const Row& row : options.rows) {
            try {
                if (takesStack(row))
                    print(row.name, sides,
                          measure(row, picture, options.planes, size, options.method));
            } catch (const std::exception& error) {
                print(row.name, sides, {"FAILED: " + samples::describe(error)});
                allAreRight = false;
            }
        }
    }
    return allAreRight;
}

} // namespace bench
