// SPDX-License-Identifier: Apache-2.0
// oclfeat_benchmark: see docs/benchmark.md.
#include "device.hpp"
#include "modes.hpp"

#include <opencv2/imgcodecs.hpp>

#include <fstream>
#include <iomanip>
#include <iostream>

namespace {

void listRows(const std::vector<bench::Row>& rows)
{
    for (const bench::Row& row : rows) {
        std::cout << std::left << std::setw(26) << row.name << std::setw(15) << row.family;
        for (const std::string& set : row.sets)
            std::cout << ' ' << set;
        std::cout << '\n';
    }
}

} // namespace

void samples::run(CommandLine& line)
{
    const bench::Options options = bench::parseOptions(line);
    if (options.list) {
        listRows(options.rows);
        return;
    }
    cv::oclfeat::setStrict(true);
    cv::oclfeat::setOffload(false);
    std::cout << bench::describeSoftware() << std::endl;
    if (options.tracking) {
#ifdef HAVE_OPENCV_VIDEO
        if (!bench::runTracking(options))
            reportFailure("a row failed");
        return;
#else
        throw UsageError("--tracking needs an OpenCV with the video module");
#endif
    }
    const std::string& file = options.inputs.front();
    const cv::Mat picture = std::ifstream(file) ? cv::imread(file, cv::IMREAD_COLOR) : cv::Mat();
    if (picture.empty())
        throw UsageError("cannot read the picture " + file);
    const auto mode = options.sweep        ? bench::runSweep
                      : options.planes > 0 ? bench::runStacks
                                           : bench::runTable;
    if (options.transfers)
        bench::runTransfers(options, picture);
    else if (!mode(options, picture))
        reportFailure("a row failed");
}
