// SPDX-License-Identifier: Apache-2.0
// Takes pictures through the filters, the pyramid and the corner detectors.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"
#include "features/comparison.hpp"
#include "features/views.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>

#include <array>
#include <functional>
#include <iostream>
#include <set>

namespace samples {
namespace {

namespace oclfeat = cv::oclfeat;

using SaveView = std::function<void(const std::string& suffix, const cv::Mat& view)>;

/// Every suffix that a SaveView is given.
constexpr std::array suffixes{"filtered", "laplacian", "energy", "pyramid",
                              "harris",   "fast",      "corners"};

struct CornerSettings {
    int threshold = 20;
    int maxCorners = 1000;
};

void runFilters(Comparison& comparison, const SaveView& save)
{
    const cv::Matx33f relief(-2, -1, 0, -1, 1, 1, 0, 1, 2);
    const auto filtered = comparison.step(
        "convolve 3x3", [&](auto& w) { oclfeat::convolve(w.colour, w.result, -1, relief); },
        [&](auto& w) { cv::filter2D(w.colour, w.result, -1, relief); });
    save("filtered", filtered.result);

    const auto laplacian = comparison.step(
        "laplacian 3", [](auto& w) { oclfeat::laplacian(w.grey, w.result, CV_32F, 3); },
        [](auto& w) { cv::Laplacian(w.grey, w.result, CV_32F, 3); });
    save("laplacian", sketchView(laplacian.result));

    // Each path is within 1e-5 of the magnitudes that it sums, and this kernel's come to 368.
    constexpr double rounding = 2 * 1e-5 * 368;
    // OpenCV has no such function: its nearest equivalent blurs by the same sigma first.
    const auto energy = comparison.step(
        "laplacianEnergy", [](auto& w) { oclfeat::laplacianEnergy(w.colour, w.result); },
        [](auto& w) {
            cv::cvtColor(w.colour, w.intermediate, cv::COLOR_BGR2GRAY);
            cv::GaussianBlur(w.intermediate, w.intermediate, cv::Size(7, 7), 1.4);
            cv::Laplacian(w.intermediate, w.result, CV_32F);
            cv::absdiff(w.result, cv::Scalar::all(0), w.result);
        },
        rounding);
    save("energy", heatMap(energy.result));
}

void runPyramid(Comparison& comparison, const SaveView& save)
{
    comparison.step(
        "pyrDown", [](auto& w) { oclfeat::pyrDown(w.colour, w.result); },
        [](auto& w) { cv::pyrDown(w.colour, w.result); });
    const auto pyramid = comparison.step(
        "buildPyramid 5 levels", [](auto& w) { oclfeat::buildPyramid(w.colour, w.levels, 4); },
        [](auto& w) { cv::buildPyramid(w.colour, w.levels, 4); });
    save("pyramid", pyramidView(pyramid.levels));
}

void runCorners(Comparison& comparison, const cv::Mat& colour, const cv::Mat& grey,
                CornerSettings settings, const SaveView& save)
{
    const auto harris = comparison.step(
        "cornerHarris 5", [](auto& w) { oclfeat::cornerHarris(w.grey, w.result, 5, 3, 0.04); },
        [](auto& w) { cv::cornerHarris(w.grey, w.result, 5, 3, 0.04); });
    save("harris", harrisView(grey, harris.result));

    std::vector<cv::KeyPoint> stockFast;
    const auto fast = comparison.step(
        "fastScore + fastNMS",
        [&](auto& w) {
            oclfeat::fastScore(w.grey, w.result, settings.threshold);
            w.notePath();
            oclfeat::fastNMS(w.result, w.pixels, cv::noArray(), oclfeat::TIES_FIRST);
        },
        [&](auto& w) { cv::FAST(w.grey, stockFast, settings.threshold); });
    save("fast", dotsView(grey, fast.pixels));

    const int count = settings.maxCorners;
    const int distance = 12 * strokeWidth(grey.size());
    const auto good = comparison.step(
        "goodFeaturesToTrack",
        [&](auto& w) { oclfeat::goodFeaturesToTrack(w.grey, w.corners, count, 0.01, distance); },
        [&](auto& w) { cv::goodFeaturesToTrack(w.grey, w.corners, count, 0.01, distance); });
    save("corners", ringsView(colour, good.corners));

    std::cout << "  " << fast.pixels.size() << " FAST corners, " << good.corners.size()
              << " good features to track\n";
}

/// The input's stem, numbered if an earlier input has it too.
std::string claimName(const fs::path& input, std::set<std::string>& taken)
{
    const std::string stem = input.stem().string();
    std::string name = stem;
    for (int copy = 2; !taken.insert(cv::toLowerCase(name)).second; ++copy)
        name = stem + '-' + std::to_string(copy);
    return name;
}

} // namespace

void run(CommandLine& line)
{
    std::string folder = "oclfeat-features";
    CornerSettings settings;
    line.text("--out=DIR", folder, "the folder to write to");
    line.number("--threshold", settings.threshold, 1, 255, "FAST threshold, 1 to 255");
    line.number("--corners", settings.maxCorners, 1, 1000000, "the most good features to keep");
    const std::vector<fs::path> inputs = line.parse(
        "IMAGE... [--out=DIR]",
        "Takes each picture through oclfeat's filters, pyramid and corner detectors. Prints\n"
        "each step's time on the CPU, on the device and in stock OpenCV, and whether the\n"
        "device's answer is the CPU's. Writes the results as DIR/NAME_STEP.png.");
    if (inputs.empty())
        throw UsageError("give one or more pictures");
    makeFolder(folder);
    const Outputs outputs(inputs);
    chooseDevice();
    if (cv::ocl::useOpenCL())
        std::cout << "Each step compiles its kernels at first use, which is not timed.\n";
    if (cv::ocl::useOpenCL() && !isGpuChosen())
        std::cout << "Without a GPU the device only shows that the kernels work. A program that\n"
                     "passes Mats gets the times in oclfeat's CPU column.\n";

    std::set<std::string> names;
    for (const fs::path& input : inputs) {
        attempt(input, [&] {
            const cv::Mat picture = readPicture(input);
            const std::string prefix = (fs::path(folder) / claimName(input, names)).string() + '_';
            for (const char* suffix : suffixes)
                outputs.claim(prefix + suffix + ".png");
            const SaveView save = [&](const std::string& suffix, const cv::Mat& view) {
                writeOwnPicture(prefix + suffix + ".png", view);
            };
            const Levels levels = levelsOf(picture);
            std::cout << '\n' << input.string() << ": " << picture.cols << 'x' << picture.rows;
            if (picture.depth() != CV_8U)
                std::cout << ", " << levels.black << " to " << levels.white << " mapped to 8 bits";
            std::cout << '\n';

            const cv::Mat colour = toBgr8(picture, levels);
            const cv::Mat grey = toGrey(colour);
            Comparison comparison(colour, grey);
            runFilters(comparison, save);
            runPyramid(comparison, save);
            runCorners(comparison, colour, grey, settings, save);
            std::cout << "  wrote " << prefix << "*.png\n";
        });
    }
}

} // namespace samples
