// SPDX-License-Identifier: Apache-2.0
// The command line.
#pragma once

#include "common/program.hpp"
#include "rows.hpp"
#include "timing.hpp"

#include <array>
#include <set>

namespace bench {

enum class Column { ours, alone, host, pinned, offload, fallback, umat, mat, npp, floor };

/// In the order of Column.
constexpr std::array<const char*, 10> columnNames{"ours",     "alone", "host", "pinned", "offload",
                                                  "fallback", "umat",  "mat",  "npp",    "floor"};

inline std::string nameOf(Column column)
{
    return columnNames.at(static_cast<size_t>(column));
}

/// One of several processes that share a run's work.
struct Shard {
    int index = 0;
    int count = 1;

    bool owns(int job) const { return job % count == index; }
};

struct Options {
    std::vector<std::string> inputs; ///< A picture, or for `tracking` perhaps folders.
    std::vector<Row> rows;
    std::vector<cv::Size> sizes;
    std::set<Column> columns; ///< Only those that this machine can measure.
    std::string out;
    Method method;
    double teraflops = 0;
    Shard shard;
    int planes = 0; ///< Of each stack; 0 for single images.
    bool list = false;
    bool transfers = false;
    bool tracking = false;
    std::vector<int> cameras; ///< For `tracking`: the sizes of the rigs to time as well.
    bool sweep = false;
    std::vector<std::string> families;
    std::string tuningFile; ///< To save a sweep's winners in.
    bool allStyles = false;
    std::vector<std::string> shapes; ///< Empty means the library's candidates.
};

/// Throws samples::UsageError for a bad option. Chooses and prints the OpenCL device, on which the
/// defaults depend.
Options parseOptions(samples::CommandLine& line);

/// By the values of TileStyle.
inline constexpr std::array<const char*, 3> styleNames{"registers", "loops", "staged"};

/// Reads "4x8:64x2", which may end in a colon and a style's name to override `style`.
cv::oclfeat::Shape parseShape(const std::string& text, cv::oclfeat::TileStyle style);

/// The inverse of parseShape.
std::string shapeText(const cv::oclfeat::Shape& shape, cv::oclfeat::TileStyle style);

} // namespace bench
