// SPDX-License-Identifier: Apache-2.0
// oclfeat_benchmark: see docs/benchmark.md.
#include "device.hpp"
#include "report.hpp"
#include "sweep.hpp"
#include "table.hpp"

#include <opencv2/imgcodecs.hpp>

#include <iomanip>
#include <iostream>
#include <stdexcept>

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

bool run(const bench::Options& options)
{
    if (options.list) {
        listRows(options.rows);
        return true;
    }
    const cv::Mat picture =
        std::ifstream(options.picture) ? cv::imread(options.picture, cv::IMREAD_COLOR) : cv::Mat();
    if (picture.empty())
        throw std::invalid_argument("cannot read the picture " + options.picture);
    cv::oclfeat::setStrict(true);
    std::cout << bench::describeSoftware() << std::endl;
    return options.sweep ? bench::runSweep(options, picture) : bench::runTable(options, picture);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const std::optional<bench::Options> options = bench::parseOptions(argc, argv);
        return !options || run(*options) ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << "oclfeat_benchmark: " << bench::messageOf(error) << '\n';
        return 2;
    }
}
