// SPDX-License-Identifier: Apache-2.0
#include "table.hpp"

#include "common/device.hpp"
#include "device.hpp"
#include "npp.hpp"
#include "report.hpp"
#include "workload.hpp"

#include <iostream>
#include <stdexcept>

namespace bench {
namespace {

/// Measures the columns of one line.
class LineMeter {
public:
    LineMeter(const Options& options, const Row& row, Workload& workload, Line& line)
        : options(options), row(row), workload(workload), line(line)
    {
    }

    /// What is wrong with the answer; empty if nothing is, or if the row has no such column.
    std::string timeAndCheck(Column column)
    {
        const Call<cv::UMat> ours = withPathAsserted(row.ours.onUMat);
        switch (column) {
        case Column::ours:
            line.workingBytes = workload.measureWorkingBytes();
            return record(column, workload.time(ours, streamed));
        case Column::alone:
            return record(column, workload.time(ours, oneAtATime));
        case Column::host:
            return record(column, workload.timeHostToHost(ours, false));
        case Column::pinned:
            return record(column, workload.timeHostToHost(ours, true));
        case Column::fallback:
            return record(column, workload.time(withPathAsserted(row.ours.onMat)));
        case Column::umat:
            if (row.stockCrashesOnCpuDevice && !samples::isGpuChosen())
                return "not run: it crashes on PoCL";
            return row.stock.onUMat ? record(column, workload.time(row.stock.onUMat, streamed))
                                    : "";
        case Column::mat:
            return row.stock.onMat ? record(column, workload.time(row.stock.onMat)) : "";
        case Column::npp:
            return row.npp != NppFunction::none ? recordNpp() : "";
        case Column::floor:
            line.microseconds[column] = floorMicroseconds();
            break;
        }
        return {};
    }

private:
    std::string record(Column column, const Timing& timing)
    {
        line.microseconds[column] = timing.microseconds;
        return workload.difference(timing.answer);
    }

    std::string recordNpp()
    {
        const NppTiming timing = timeNpp(row, workload, options.method);
        line.microseconds[Column::npp] = timing.microseconds;
        return timing.difference;
    }

    double floorMicroseconds() const
    {
        const double copy = copyMicroseconds(workload.imageBytes(), options.method);
        if (options.teraflops == 0 || !options.method.timed)
            return copy;
        const double operations = 2 * row.multiplyAdds * workload.size().area();
        return std::max(copy, operations / (options.teraflops * 1e6));
    }

    const Options& options;
    const Row& row;
    Workload& workload;
    Line& line;
};

Line measureLine(const Options& options, const Row& row, const cv::Mat& picture, cv::Size size)
{
    Line line;
    line.row = row.name;
    line.size = size;
    try {
        Workload workload(row, picture, size, options.method);
        line.size = workload.size();
        line.imageBytes = workload.imageBytes();
        LineMeter meter(options, row, workload, line);
        for (const Column column : options.columns)
            line.fill(column, [&] { return meter.timeAndCheck(column); });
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
