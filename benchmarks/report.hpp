// SPDX-License-Identifier: Apache-2.0
// The table, on the terminal and in a file.
#ifndef OCLFEAT_BENCHMARKS_REPORT_HPP
#define OCLFEAT_BENCHMARKS_REPORT_HPP

#include "options.hpp"

#include <fstream>
#include <map>

namespace bench {

/// The figures of one row at one size.
struct Line {
    std::string row;
    cv::Size size;
    std::map<Column, double> microseconds;
    std::map<Column, std::string> peerNotes; ///< How a peer's answer differs, or why it has none.
    size_t imageBytes = 0;
    std::optional<size_t> workingBytes;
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
    /// Opens the file and prints the headings; throws if the file cannot be written.
    explicit Report(const Options& options);

    /// Shows the line at once, so that a run that is cut short loses nothing.
    void add(const Line& line);

    /// Prints the geometric means and closes the file.
    void finish();

private:
    void print(const Line& line) const;
    void write(const Line& line);

    const Options& options;
    std::vector<Ratio> ratios;
    std::map<std::string, std::vector<double>> ratioValues;
    std::ofstream csv;
    cv::FileStorage json;
};

/// Three significant digits, or all the whole ones.
std::string figure(double value);

} // namespace bench

#endif
