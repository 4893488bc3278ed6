// SPDX-License-Identifier: Apache-2.0
// Content-aware shrinking on laplacianEnergy.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"
#include "seam_carving/carver.hpp"
#include "seam_carving/progress_bar.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>

namespace samples {
namespace {

Usage usage()
{
    return {"IN OUT [--width=W] [--height=H]",
            "Shrinks a picture by removing its least noticeable paths of pixels, and keeps its\n"
            "depth and alpha. A mask has the picture's size and marks pixels in white, or in any\n"
            "paint on a transparent layer. With --remove and no size, carves until the marked\n"
            "pixels are gone.",
            {{"width", "W", "the new width, in pixels or as a share such as 80%", ""},
             {"height", "H", "the new height, likewise", ""},
             {"protect", "MASK", "pixels that seams avoid", ""},
             {"remove", "MASK", "pixels that seams take first", ""},
             {"energy", "FILE", "also write a picture of the input's energy", ""},
             {"seams", "FILE", "also write the input with the removed pixels in red", ""}}};
}

int targetLength(const Arguments& arguments, const std::string& name, int current)
{
    if (!arguments.has(name))
        return current;
    const std::string& text = arguments.text(name);
    if (text.back() != '%')
        return arguments.integer(name, 1, current);
    char* end = nullptr;
    const double percent = std::strtod(text.c_str(), &end);
    if (end != &text.back() || !(percent > 0 && percent <= 100))
        throw UsageError("--" + name + " is '" + text + "'; give a share above 0% and up to 100%");
    return std::max(cvRound(current * percent / 100), 1);
}

/// Half of the mask's own peak divides it, so that 0/1 labels and JPEG ringing both come out right.
cv::Mat readMask(const Arguments& arguments, const std::string& name, cv::Size size)
{
    if (!arguments.has(name))
        return cv::Mat::zeros(size, CV_8UC1);
    const fs::path path = arguments.text(name);
    const cv::Mat mask = readPicture(path);
    if (mask.size() != size) {
        throw FileError(path, cv::format("the mask is %dx%d but the picture is %dx%d", mask.cols,
                                         mask.rows, size.width, size.height));
    }
    std::vector<cv::Mat> channels;
    cv::split(mask, channels);
    cv::Mat paint = channels[0];
    if (hasTransparency(mask))
        paint = channels[3];
    else if (channels.size() >= 3)
        paint = cv::max(cv::Mat(cv::max(channels[0], channels[1])), channels[2]);
    double peak = 0;
    cv::minMaxIdx(paint, nullptr, &peak);
    return paint > peak / 2;
}

/// Finds out before the carving whether its results can be kept.
void checkOutputs(const Arguments& arguments, const Outputs& outputs, const cv::Mat& picture)
{
    std::set<fs::path> taken;
    const auto check = [&](const fs::path& path, const cv::Mat& content) {
        requireFormatHolds(path, content);
        outputs.requireWritable(path);
        if (!taken.insert(fs::weakly_canonical(fs::absolute(path))).second)
            throw FileError(path, "is named for two outputs");
    };
    check(arguments.operands()[1], picture);
    for (const char* view : {"energy", "seams"}) {
        if (arguments.has(view))
            check(arguments.text(view), cv::Mat(1, 1, CV_8UC3, cv::Scalar::all(128)));
    }
}

void carveToSize(Carver& carver, cv::Size target)
{
    const cv::Size excess = carver.picture().size() - target;
    const int seams = excess.width + excess.height;
    ProgressBar progress;
    int done = 0;
    for (const int length : {target.width, target.height}) {
        while (carver.picture().cols > length) {
            carver.removeSeam();
            progress.show(++done, seams);
        }
        carver.transpose();
    }
    progress.show(seams, seams);
}

/// Carves across the marked area's narrower side, for as long as seams reach it.
void carveOutMarked(Carver& carver, const cv::Mat& remove)
{
    cv::Mat markedColumns;
    cv::Mat markedRows;
    cv::reduce(remove, markedColumns, 0, cv::REDUCE_MAX);
    cv::reduce(remove, markedRows, 1, cv::REDUCE_MAX);
    const bool lowers = cv::countNonZero(markedRows) < cv::countNonZero(markedColumns);
    const int marked = carver.pixelsLeftToRemove();
    ProgressBar progress;
    if (lowers)
        carver.transpose();
    while (carver.pixelsLeftToRemove() > 0 && carver.picture().cols > 1) {
        const int before = carver.pixelsLeftToRemove();
        carver.removeSeam();
        if (carver.pixelsLeftToRemove() == before)
            break;
        progress.show(marked - carver.pixelsLeftToRemove(), marked);
    }
    if (lowers)
        carver.transpose();
}

cv::Mat seamsView(const cv::Mat& picture, const cv::Mat& carved)
{
    cv::Mat view = toBgr8(picture);
    view.setTo(cv::Scalar(40, 40, 255), carved);
    return view;
}

void run(const Arguments& arguments)
{
    if (arguments.operands().size() != 2)
        throw UsageError("give one picture to read and one to write");
    const bool hasSize = arguments.has("width") || arguments.has("height");
    if (!hasSize && !arguments.has("remove"))
        throw UsageError("give --width, --height or --remove");

    std::vector<fs::path> inputs = {arguments.operands()[0]};
    for (const char* mask : {"protect", "remove"}) {
        if (arguments.has(mask))
            inputs.emplace_back(arguments.text(mask));
    }
    const cv::Mat picture = readPicture(inputs[0]);
    const cv::Size target(targetLength(arguments, "width", picture.cols),
                          targetLength(arguments, "height", picture.rows));
    const cv::Mat protect = readMask(arguments, "protect", picture.size());
    const cv::Mat remove = readMask(arguments, "remove", picture.size());
    checkOutputs(arguments, Outputs(inputs), picture);
    chooseDevice();

    attempt(inputs[0].string(), [&] {
        cv::TickMeter clock;
        clock.start();
        Carver carver(picture, protect, remove);
        if (arguments.has("energy"))
            writePicture(arguments.text("energy"), heatMap(carver.energy()));
        if (hasSize)
            carveToSize(carver, target);
        else
            carveOutMarked(carver, remove);
        clock.stop();

        const std::string& output = arguments.operands()[1];
        writePicture(output, carver.picture());
        if (arguments.has("seams"))
            writePicture(arguments.text("seams"), seamsView(picture, carver.carved()));
        std::cout << cv::format("%dx%d to %dx%d in %.1f s, energy on %s; wrote %s\n", picture.cols,
                                picture.rows, carver.picture().cols, carver.picture().rows,
                                clock.getTimeSec(), lastPath().c_str(), output.c_str());
        if (carver.protectedPixelsLost() > 0)
            std::cerr << "warning: seams had to cross " << carver.protectedPixelsLost()
                      << " protected pixels\n";
        if (carver.pixelsLeftToRemove() > 0)
            std::cerr << "warning: " << carver.pixelsLeftToRemove()
                      << " pixels marked for removal remain\n";
    });
}

} // namespace
} // namespace samples

int main(int argc, char** argv)
{
    return samples::runProgram(argc, argv, samples::usage, samples::run);
}
