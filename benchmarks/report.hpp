// SPDX-License-Identifier: Apache-2.0
// The table, on the terminal and in a file.
#pragma once

#include "options.hpp"

#include <map>

namespace bench {

/// The figures of one row at one size.
struct Line {
    /// Runs `measure`, which says what is wrong with the column's answer, if anything. That or an
    /// exception fails the line, unless the column is a peer's.
    void fill(Column column, const std::function<std::string()>& measure);

    std::string row;
    cv::Size size;
    std::map<Column, double> microseconds;
    std::map<Column, std::string> peerNotes; ///< How a peer's answer differs, or why it has none.
    size_t imageBytes = 0;
    std::optional<size_t> workingBytes;
    std::optional<double> tailRatio; ///< The 99th percentile over the median, at its worst.
    std::optional<double> firstMilliseconds;
    std::string failure; ///< Empty if all of the library's answers are right.
};

/// One column's time over another's.
struct Ratio {
    Column over;
    Column under;
    const char* heading;
};

class Report {
public:
    /// Prints the headings.
    explicit Report(const Options& options);

    /// Shows the line at once.
    void add(const Line& line);

    /// Prints the geometric means and writes the file. False if a line failed.
    bool finish();

private:
    void print(const Line& line) const;
    std::string csv() const;
    std::string json() const;

    const Options& options;
    std::vector<Ratio> ratios;
    std::map<std::string, std::vector<double>> ratioValues;
    std::vector<Line> lines;
    bool passed = true;
};

/// Three significant digits, or all the whole ones.
std::string figure(double value);

} // namespace bench
