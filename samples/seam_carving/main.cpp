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

int targetLength(const std::string& name, const std::string& text, int current)
{
    if (text.empty())
        return current;
    if (text.back() != '%')
        return wholeNumber(name, text, 1, current);
    char* end = nullptr;
    const double percent = std::strtod(text.c_str(), &end);
    if (end != &text.back() || !(percent > 0 && percent <= 100))
        throw UsageError(name + " is '" + text + "'; give a share above 0% and up to 100%");
    return std::max(cvRound(current * percent / 100), 1);
}

/// Half of the mask's own peak divides it, so that 0/1 labels and JPEG ringing both come out right.
cv::Mat readMask(const fs::path& path, cv::Size size)
{
    if (path.empty())
        return cv::Mat::zeros(size, CV_8UC1);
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

/// Finds out before the carving whether the result and the optional views of it can be kept.
void checkOutputs(const Outputs& outputs, const fs::path& result, const cv::Mat& picture,
                  const std::vector<fs::path>& views)
{
    std::set<fs::path> taken;
    const auto check = [&](const fs::path& path, const cv::Mat& content) {
        requireFormatHolds(path, content);
        outputs.requireWritable(path);
        if (!taken.insert(fs::weakly_canonical(fs::absolute(path))).second)
            throw FileError(path, "is named for two outputs");
    };
    check(result, picture);
    for (const fs::path& view : views)
        if (!view.empty())
            check(view, cv::Mat(1, 1, CV_8UC3, cv::Scalar::all(128)));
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

} // namespace

void run(CommandLine& line)
{
    std::string width, height, protectFile, removeFile, energyFile, seamsFile;
    line.text("--width=W", width, "the new width, in pixels or as a share such as 80%");
    line.text("--height=H", height, "the new height, likewise");
    line.text("--protect=MASK", protectFile, "pixels that seams avoid");
    line.text("--remove=MASK", removeFile, "pixels that seams take first");
    line.text("--energy=FILE", energyFile, "also write a picture of the input's energy");
    line.text("--seams=FILE", seamsFile, "also write the input with the removed pixels in red");
    const std::vector<fs::path> files = line.parse(
        "IN OUT [--width=W] [--height=H]",
        "Shrinks a picture by removing its least noticeable paths of pixels, and keeps its\n"
        "depth and alpha. A mask has the picture's size and marks pixels in white, or in any\n"
        "paint on a transparent layer. With --remove and no size, carves until the marked\n"
        "pixels are gone.");
    if (files.size() != 2)
        throw UsageError("give one picture to read and one to write");
    const bool hasSize = !width.empty() || !height.empty();
    if (!hasSize && removeFile.empty())
        throw UsageError("give --width, --height or --remove");

    const cv::Mat picture = readPicture(files[0]);
    const cv::Size target(targetLength("--width", width, picture.cols),
                          targetLength("--height", height, picture.rows));
    const cv::Mat protect = readMask(protectFile, picture.size());
    const cv::Mat remove = readMask(removeFile, picture.size());
    checkOutputs(Outputs({files[0], protectFile, removeFile}), files[1], picture,
                 {energyFile, seamsFile});
    chooseDevice();

    attempt(files[0], [&] {
        cv::TickMeter clock;
        clock.start();
        Carver carver(picture, protect, remove);
        if (!energyFile.empty())
            writePicture(energyFile, heatMap(carver.energy()));
        if (hasSize)
            carveToSize(carver, target);
        else
            carveOutMarked(carver, remove);
        clock.stop();

        writePicture(files[1], carver.picture());
        if (!seamsFile.empty())
            writePicture(seamsFile, seamsView(picture, carver.carved()));
        std::cout << cv::format("%dx%d to %dx%d in %.1f s, energy on %s; wrote %s\n", picture.cols,
                                picture.rows, carver.picture().cols, carver.picture().rows,
                                clock.getTimeSec(), lastPath().c_str(), files[1].string().c_str());
        if (carver.protectedPixelsLost() > 0)
            std::cerr << "warning: seams had to cross " << carver.protectedPixelsLost()
                      << " protected pixels\n";
        if (carver.pixelsLeftToRemove() > 0)
            std::cerr << "warning: " << carver.pixelsLeftToRemove()
                      << " pixels marked for removal remain\n";
    });
}

} // namespace samples
