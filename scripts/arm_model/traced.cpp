// SPDX-License-Identifier: Apache-2.0
// Usage: oclfeat_traced PICTURE.pgm WIDTH HEIGHT REGEX ours|stock
// Prints the name of each chosen row of the catalogue, and calls it between the plugin's marks.
#include "catalogue/catalogue.hpp"
#include "catalogue/pgm.hpp"
#include "common/staged_tracker.hpp"
#include "marks.hpp"

#include <unistd.h>

#include <iostream>
#include <regex>
#include <set>

namespace {

using namespace catalogue;

/// Empty where OpenCV has no such function.
Function stockOf(const Operation& row)
{
    if (!row.isTracker)
        return row.stock;
    const std::shared_ptr tracker = samples::StagedTracker::ofStockCalls(trackerParams(row.name));
    return [tracker](const Arguments& a) {
        a.state.tracks = tracker->track(a.src.getMat(), a.second.getMat());
    };
}

/// What a camera that pans and rolls sees in that frame.
cv::Mat viewOf(const cv::Mat& still, int frame, float disparity = 0)
{
    const cv::Point2f shift = cv::Point2f(7.3F, 2.6F) * frame - cv::Point2f(disparity, 0);
    return shift == cv::Point2f() ? still : moved(still, shift, 0.5 * frame);
}

Inputs inputsOf(const Operation& row, const cv::Mat& still, int frame)
{
    const cv::Mat second = row.second == Second::rightCamera             ? viewOf(still, frame, 24)
                           : row.second == Second::none || row.isTracker ? cv::Mat()
                                                                         : viewOf(still, frame + 1);
    cv::RNG rng(1);
    return row.inputsFrom(viewOf(still, frame), second, rng);
}

void mark(int descriptor)
{
    CV_Assert(write(descriptor, "", 0) < 0);
}

/// The calls before the traced one allocate the results, and give a tracker its tracks.
void trace(const Operation& row, const Function& function, const cv::Mat& still)
{
    Frame<cv::Mat> frame(row, inputsOf(row, still, 0));
    const int warmUps = row.isTracker ? 3 : 1;
    for (int call = 1; call <= warmUps; ++call) {
        frame.run(function);
        if (row.isTracker) {
            const Inputs next = inputsOf(row, still, call);
            frame.inputs = {next.src, next.second};
        }
    }
    std::cout << row.name << std::flush;
    mark(START_MARK);
    frame.run(function);
    mark(END_MARK);
}

void traceRows(const cv::Mat& picture, cv::Size size, const std::regex& pattern, bool isOurs)
{
    std::set<std::string> names;
    for (const Operation& row : operations()) {
        if (!std::regex_search(row.name, pattern) || !names.insert(row.name).second)
            continue;
        if (const Function function = isOurs ? row.ours : stockOf(row))
            trace(row, function, sourceImage(picture, size, row.type));
    }
    if (names.empty())
        throw std::runtime_error("no row matches");
}

} // namespace

int main(int argc, char** argv)
{
    try {
        CV_Assert(argc == 6);
        cv::setNumThreads(1);
        cv::ocl::setUseOpenCL(false);
        traceRows(readPgm(argv[1]), {std::stoi(argv[2]), std::stoi(argv[3])}, std::regex(argv[4]),
                  argv[5] == std::string("ours"));
    } catch (const std::exception& error) {
        std::cerr << "oclfeat_traced: " << error.what() << '\n';
        return 1;
    }
}
