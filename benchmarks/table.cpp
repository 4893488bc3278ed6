// SPDX-License-Identifier: Apache-2.0
#include "modes.hpp"

#include "common/device.hpp"
#include "device.hpp"
#include "npp.hpp"
#include "report.hpp"
#include "workload.hpp"

#include <iostream>
#include <stdexcept>

namespace bench {
namespace {

double floorMicroseconds(const Options& options, const Row& row, const Workload& workload)
{
    const double copy = copyMicroseconds(workload.imageBytes(), options.method);
    if (options.teraflops == 0 || !options.method.timed)
        return copy;
    const double operations = 2 * row.multiplyAdds * workload.size().area();
    return std::max(copy, operations / (options.teraflops * 1e6));
}

/// What is wrong with the results; empty if nothing is, or if the row has no such column.
std::string timeAndCheck(const Options& options, const Row& row, Workload& workload, Column column,
                         Line& line)
{
    const auto record = [&](const Timing& timing) {
        line.microseconds[column] = timing.microseconds;
        return workload.difference(timing.results);
    };
    switch (column) {
    case Column::ours:
        line.workingBytes = workload.measureWorkingBytes();
        return record(workload.timeOnDevice(Maker::ours, streamed));
    case Column::alone:
        return record(workload.timeOnDevice(Maker::ours, oneAtATime));
    case Column::host:
    case Column::pinned:
        return record(workload.timeHostToHost(column == Column::pinned));
    case Column::offload: {
        const std::optional<Timing> timing = workload.timeOffloaded();
        return timing ? record(*timing) : "";
    }
    case Column::fallback:
        return record(workload.timeOnHost(Maker::ours));
    case Column::umat:
        if (row.stockOnDevice == catalogue::StockOnDevice::crashesOnPocl && !samples::isGpuChosen())
            return "not run: it crashes on PoCL";
        return row.stock ? record(workload.timeOnDevice(Maker::stock, streamed)) : "";
    case Column::mat:
        return row.stock ? record(workload.timeOnHost(Maker::stock)) : "";
    case Column::npp:
        return row.npp != NppFunction::none ? record(timeNpp(row, workload, options.method)) : "";
    case Column::floor:
        line.microseconds[column] = floorMicroseconds(options, row, workload);
    }
    return {};
}

Line measureLine(const Options& options, const Row& row, const cv::Mat& picture, cv::Size size)
{
    Line line;
    line.row = row.name;
    line.size = size;
    try {
        Workload workload(row, picture, size, options.method);
        line.size = workload.size();
        line.imageBytes = workload.imageBytes();
        for (const Column column : options.columns)
            line.fill(column, [&] { return timeAndCheck(options, row, workload, column, line); });
    } catch (const std::exception& error) {
        line.failure = "reference: " + samples::describe(error);
    }
    return line;
}

} // namespace

bool runTable(const Options& options, const cv::Mat& picture)
{
    if (options.method.timed && options.columns.count(Column::floor) > 0)
        std::cout << "An empty kernel: " << figure(launchMicroseconds(options.method))
                  << " microseconds a launch\n";
    Report report(options);
    for (const cv::Size size : options.sizes) {
        int job = 0;
        for (const Row& row : options.rows) {
            if (options.shard.owns(job++))
                report.add(measureLine(options, row, picture, size));
        }
    }
    return report.finish();
}

} // namespace bench
