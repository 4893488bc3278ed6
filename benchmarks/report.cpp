// SPDX-License-Identifier: Apache-2.0
#include "report.hpp"

#include "../modules/oclfeat/src/call/whole_file.hpp"
#include "device.hpp"
#include "npp.hpp"

#include <iomanip>
#include <iostream>
#include <sstream>
#include <variant>

namespace bench {
namespace {

constexpr int nameWidth = 25;
constexpr int cellWidth = 9;

constexpr std::array<Ratio, 5> allRatios{{{Column::umat, Column::ours, "umat/o"},
                                          {Column::mat, Column::ours, "mat/o"},
                                          {Column::npp, Column::ours, "npp/o"},
                                          {Column::ours, Column::floor, "o/floor"},
                                          {Column::mat, Column::fallback, "mat/fb"}}};

using Figure = std::optional<double>;

Figure timeOf(const Line& line, Column column)
{
    const auto found = line.microseconds.find(column);
    return found != line.microseconds.end() && found->second > 0 ? Figure(found->second) : Figure();
}

Figure valueOf(const Line& line, const Ratio& ratio)
{
    const Figure over = timeOf(line, ratio.over);
    const Figure under = timeOf(line, ratio.under);
    return over && under ? Figure(*over / *under) : Figure();
}

Figure peakMegabytes(const Line& line)
{
    return line.workingBytes && line.imageBytes > 0
               ? Figure(double(line.imageBytes + *line.workingBytes) / 1e6)
               : Figure();
}

Figure workingBytesPerPixel(const Line& line)
{
    return line.workingBytes ? Figure(double(*line.workingBytes) / line.size.area()) : Figure();
}

std::string keyOf(const Ratio& ratio)
{
    return nameOf(ratio.over) + "_over_" + nameOf(ratio.under);
}

void printName(const std::string& name, const std::string& size)
{
    std::cout << std::left << std::setw(nameWidth) << name << std::right << std::setw(cellWidth)
              << size;
}

void printCell(const std::string& text)
{
    std::cout << ' ' << std::setw(cellWidth - 1) << text;
}

void printCell(const Figure& value)
{
    printCell(value ? figure(*value) : "-");
}

using Field = std::pair<std::string, std::variant<std::string, Figure>>;

/// Every file has the same fields, whichever columns were chosen.
std::vector<Field> fieldsOf(const Line& line)
{
    std::vector<Field> fields{{"device", deviceName()},
                              {"row", line.row},
                              {"width", Figure(line.size.width)},
                              {"height", Figure(line.size.height)}};
    for (size_t i = 0; i < columnNames.size(); ++i)
        fields.emplace_back(nameOf(Column(i)) + "_us", timeOf(line, Column(i)));
    for (const Ratio& ratio : allRatios)
        fields.emplace_back(keyOf(ratio), valueOf(line, ratio));
    std::string notes;
    for (const auto& [column, note] : line.peerNotes)
        notes += (notes.empty() ? "" : "; ") + nameOf(column) + ": " + note;
    fields.insert(fields.end(), {{"peak_mb", peakMegabytes(line)},
                                 {"working_bytes_per_pixel", workingBytesPerPixel(line)},
                                 {"peer_notes", notes},
                                 {"failure", line.failure},
                                 {"p99_over_median", line.tailRatio},
                                 {"first_call_ms", line.firstMilliseconds}});
    return fields;
}

void writeCsvLine(std::ostream& csv, const std::vector<Field>& fields, bool headings)
{
    const char* separator = "";
    for (const auto& [key, value] : fields) {
        csv << std::exchange(separator, ",");
        if (headings)
            csv << key;
        else if (const auto* text = std::get_if<std::string>(&value))
            csv << std::quoted(*text, '"', '"');
        else if (const auto& number = std::get<Figure>(value))
            csv << *number;
    }
    csv << '\n';
}

} // namespace

void Line::fill(Column column, const std::function<std::string()>& measure)
{
    std::string fault;
    try {
        fault = measure();
    } catch (const std::exception& error) {
        fault = samples::describe(error);
    }
    if (fault.empty())
        return;
    if (column == Column::umat || column == Column::mat || column == Column::npp) {
        peerNotes[column] = fault;
        return;
    }
    microseconds.erase(column);
    if (failure.empty())
        failure = nameOf(column) + ": " + fault;
}

std::string figure(double value)
{
    return cv::format("%.*f", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value);
}

Report::Report(const Options& options) : options(options)
{
    if (options.columns.count(Column::npp) > 0)
        std::cout << "NPP device: " << nppDeviceName().value_or("none") << '\n';
    if (!options.method.timed)
        return;

    std::copy_if(
        allRatios.begin(), allRatios.end(), std::back_inserter(ratios), [&](const Ratio& ratio) {
            return options.columns.count(ratio.over) > 0 && options.columns.count(ratio.under) > 0;
        });
    std::cout << "Microseconds a call; o is ours, fb the fallback; * marks a peer that gives "
                 "another answer.\n";
    printName("row", "size");
    for (const Column column : options.columns)
        printCell(nameOf(column));
    for (const Ratio& ratio : ratios)
        printCell(std::string(ratio.heading));
    if (options.columns.count(Column::ours) > 0)
        std::cout << (options.tracking ? "  p99/med first ms work B/px" : "  peak MB work B/px");
    std::cout << std::endl;
}

void Report::add(const Line& line)
{
    print(line);
    lines.push_back(line);
    passed = passed && line.failure.empty();
    for (const Ratio& ratio : ratios)
        if (const Figure value = valueOf(line, ratio))
            ratioValues[keyOf(ratio)].push_back(*value);
}

void Report::print(const Line& line) const
{
    printName(line.row, cv::format("%dx%d", line.size.width, line.size.height));
    if (options.method.timed) {
        for (const Column column : options.columns) {
            const Figure time = timeOf(line, column);
            printCell((line.peerNotes.count(column) > 0 ? "*" : "") + (time ? figure(*time) : "-"));
        }
        for (const Ratio& ratio : ratios)
            printCell(valueOf(line, ratio));
        if (options.columns.count(Column::ours) > 0) {
            if (options.tracking)
                printCell(line.tailRatio);
            printCell(options.tracking ? line.firstMilliseconds : peakMegabytes(line));
            printCell(workingBytesPerPixel(line));
        }
    } else if (line.failure.empty()) {
        std::cout << " ok";
    }
    std::cout << (line.failure.empty() ? "" : " FAILED ") << line.failure << std::endl;
}

std::string Report::csv() const
{
    std::ostringstream text;
    writeCsvLine(text, fieldsOf({}), true);
    for (const Line& line : lines)
        writeCsvLine(text, fieldsOf(line), false);
    return text.str();
}

std::string Report::json() const
{
    cv::FileStorage storage(".json", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
    storage.write("software", describeSoftware());
    storage.startWriteStruct("rows", cv::FileNode::SEQ);
    for (const Line& line : lines) {
        storage.startWriteStruct("", cv::FileNode::MAP);
        for (const auto& [key, value] : fieldsOf(line)) {
            if (const auto* text = std::get_if<std::string>(&value))
                storage.write(key, *text);
            else if (const auto& number = std::get<Figure>(value))
                storage.write(key, *number);
        }
        storage.endWriteStruct();
    }
    storage.endWriteStruct();
    storage.startWriteStruct("geometric_means", cv::FileNode::MAP);
    for (const auto& [key, values] : ratioValues)
        storage.write(key, geometricMean(values));
    storage.endWriteStruct();
    return storage.releaseAndGetString();
}

bool Report::finish()
{
    if (!ratioValues.empty()) {
        printName("geometric mean", "");
        std::cout << std::string(options.columns.size() * cellWidth, ' ');
        for (const Ratio& ratio : ratios) {
            const auto values = ratioValues.find(keyOf(ratio));
            printCell(values == ratioValues.end() ? Figure() : geometricMean(values->second));
        }
        std::cout << std::endl;
    }
    if (!options.out.empty()) {
        const bool isJson = options.out.substr(options.out.rfind('.')) == ".json";
        cv::oclfeat::WholeFile(options.out).write(isJson ? json() : csv()).commit();
    }
    return passed;
}

} // namespace bench
