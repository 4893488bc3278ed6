// SPDX-License-Identifier: Apache-2.0
#include "options.hpp"

#include "common/device.hpp"
#include "common/outputs.hpp"
#include "npp.hpp"

#include <opencv2/core/ocl.hpp>

#include <algorithm>
#include <regex>
#include <sstream>

namespace bench {
namespace {

namespace ours = cv::oclfeat;

using samples::Arguments;

std::string valueOf(const Arguments& arguments, const std::string& name,
                    const std::string& otherwise = "")
{
    return arguments.has(name) ? arguments.text(name) : otherwise;
}

std::vector<std::string> split(const std::string& list)
{
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');)
        items.push_back(item);
    return items;
}

/// The pattern's groups; throws `complaint` if the text has another form.
std::vector<std::string> fields(const std::string& text, const char* pattern,
                                const std::string& complaint)
{
    std::smatch match;
    if (!std::regex_match(text, match, std::regex(pattern)))
        throw samples::UsageError(complaint + ", not '" + text + "'");
    return {match.begin() + 1, match.end()};
}

double number(const Arguments& arguments, const std::string& name,
              const std::string& otherwise = "")
{
    return std::stod(fields(valueOf(arguments, name, otherwise), R"((\d{1,6}|\d{0,6}\.\d{1,9}))",
                            "--" + name + " takes a number from 0 to 999999")[0]);
}

std::vector<cv::Size> parseSizes(const std::string& list)
{
    std::vector<cv::Size> sizes;
    for (const std::string& item :
         split(list == "all" ? "752x480,1241x376,1920x1080,3840x2160,7680x4320" : list)) {
        const auto sides = fields(item, R"(([1-9]\d{0,5})x([1-9]\d{0,5}))",
                                  "--sizes takes sizes such as 1920x1080");
        sizes.emplace_back(std::stoi(sides[0]), std::stoi(sides[1]));
    }
    return sizes;
}

const char* defaultSizes(bool sweep)
{
    if (sweep)
        return samples::isGpuChosen() ? "3840x2160" : "1920x1080";
    return samples::isGpuChosen() ? "all" : "752x480,1241x376,1920x1080";
}

bool isMeasurable(Column column)
{
    if (column == Column::npp)
        return nppDeviceName().has_value();
    return column == Column::fallback || column == Column::mat || cv::ocl::useOpenCL();
}

/// A column that was asked for by name must be measurable; "all" means those that are.
std::set<Column> parseColumns(const std::string& list)
{
    const bool all = list == "all";
    std::set<Column> columns;
    for (const std::string& name :
         all ? std::vector<std::string>(columnNames.begin(), columnNames.end()) : split(list)) {
        const size_t index =
            std::find(columnNames.begin(), columnNames.end(), name) - columnNames.begin();
        if (index == columnNames.size())
            throw samples::UsageError("--columns: there is no column '" + name + "'");
        const auto column = static_cast<Column>(index);
        if (isMeasurable(column))
            columns.insert(column);
        else if (!all)
            throw samples::UsageError("--columns: '" + name + "' needs " +
                                      (column == Column::npp ? "a build with NPP and a CUDA device"
                                                             : "an OpenCL device"));
    }
    return columns;
}

Shard parseShard(const std::string& text)
{
    const std::string complaint = "--shard takes I/N with I from 0 to N - 1";
    const auto parts = fields(text, R"((\d{1,4})/(\d{1,4}))", complaint);
    const Shard shard{std::stoi(parts[0]), std::stoi(parts[1])};
    if (shard.index >= shard.count)
        throw samples::UsageError(complaint + ", not '" + text + "'");
    return shard;
}

std::vector<std::string> parseFamilies(const std::string& list)
{
    std::vector<std::string> known = ours::tunableKernels();
    if (list.empty())
        return known;
    std::string names;
    for (const std::string& name : known)
        names += (names.empty() ? "" : "|") + name;
    std::vector<std::string> families = split(list);
    for (const std::string& family : families)
        fields(family, names.c_str(), "--sweep takes " + names);
    return families;
}

void parseSweep(const Arguments& arguments, Options& options)
{
    const std::string shapes = valueOf(arguments, "shapes");
    options.sweep = arguments.has("sweep");
    if (!options.sweep) {
        if (!shapes.empty() || arguments.has("save"))
            throw samples::UsageError("--shapes and --save need --sweep");
        return;
    }
    if (!cv::ocl::useOpenCL())
        throw samples::UsageError("--sweep needs an OpenCL device");
    options.families = parseFamilies(arguments.text("sweep"));
    options.tuningFile = valueOf(arguments, "save");
    if (arguments.has("save") && (arguments.has("check-only") || arguments.has("shard")))
        throw samples::UsageError(
            "--save needs every shape's time, so it goes without --check-only and --shard");
    options.allStyles = shapes == "all";
    if (!options.allStyles)
        options.shapes = split(shapes);
    for (const std::string& shape : options.shapes)
        parseShape(shape, ours::TILE_REGISTERS);
}

void requireWritable(const std::string& output, const std::vector<std::string>& inputs)
try {
    std::vector<samples::fs::path> files(inputs.begin(), inputs.end());
    for (const std::string& input : inputs)
        if (samples::fs::is_directory(input))
            for (const samples::fs::path& frame : samples::listPictures(input))
                files.push_back(frame);
    samples::Outputs(files).requireWritable(output);
} catch (const std::exception& error) {
    throw samples::UsageError(samples::describe(error));
}

} // namespace

samples::Usage usage()
{
    return {
        "PICTURE [OPTION]... | --tracking (LEFT [RIGHT] | PICTURE) [OPTION]...",
        "Times oclfeat beside stock OpenCV, NPP and a device copy, in microseconds a call.\n"
        "The picture is cropped or mirrored to each size; use a detailed photograph.\n"
        "Exit status: 1 if a row failed, 2 for a bad argument.",
        {{"rows", "LIST",
          "sets, or regular expressions for row names (default: targets). Sets:\n"
          "targets, histograms, cliffs (types, borders, windows, layouts, slam), tuning, all",
          ""},
         {"sizes", "LIST",
          "WxH each, or all (default: 752x480,1241x376,1920x1080, and on a GPU\n"
          "3840x2160,7680x4320)",
          ""},
         {"columns", "LIST", "ours,alone,host,pinned,fallback,umat,mat,npp,floor (default: all)",
          ""},
         {"out", "FILE", "also write the table to a .csv or .json file", ""},
         {"tflops", "N", "the device's float peak, which raises the floor of arithmetic-bound rows",
          ""},
         {"budget", "SECONDS", "about the most to spend on one figure", "0.3"},
         {"rotate-mb", "N", "rotate over this much memory (default: 128 on a GPU, else 64)", ""},
         {"check-only", "", "run and check everything once, without timing", ""},
         {"shard", "I/N", "do only part I (from 0) of N, to compile kernels in parallel processes",
          ""},
         {"transfers", "", "time only copyTo between the device and a Mat or a pinnedMat", ""},
         {"tracking", "",
          "time FeatureTracker, Lucas-Kanade and cornerSubPix on the frames in\n"
          "one folder or a stereo pair of them, or on moving views of a picture",
          ""},
         {"sweep", "[=LIST]",
          "time the tile shapes of these kernel families (default: all) and print\n"
          "the best",
          ""},
         {"save", "FILE", "for --sweep: write the best to a file for OPENCV_OCLFEAT_TUNING", ""},
         {"shapes", "LIST",
          "for --sweep: COLSxROWS:GROUPCOLSxGROUPROWS[:STYLE] each, or all. Styles:\n"
          "registers, staged, loops (default: the candidates for this kind of device)",
          ""},
         {"list", "", "print the chosen rows' names, families and sets", ""}}};
}

Options parseOptions(const Arguments& arguments)
{
    Options options;
    options.list = arguments.has("list");
    options.transfers = arguments.has("transfers");
    options.tracking = arguments.has("tracking");
    if (options.tracking && (options.list || options.transfers || arguments.has("sweep")))
        throw samples::UsageError("--tracking goes without --list, --transfers and --sweep");
    if (!options.list)
        samples::chooseDevice();
    parseSweep(arguments, options);
    options.rowChoices = split(valueOf(arguments, "rows",
                                       options.tracking ? "all"
                                       : options.sweep  ? "tuning"
                                                        : "targets"));
    if (!options.tracking)
        options.rows = chooseRows(options.rowChoices);
    options.sizes = parseSizes(valueOf(arguments, "sizes", defaultSizes(options.sweep)));
    options.teraflops = number(arguments, "tflops", "0");
    options.shard = parseShard(valueOf(arguments, "shard", "0/1"));
    options.method.timed = !arguments.has("check-only");
    options.method.budgetSeconds = number(arguments, "budget");
    options.method.rotationBytes =
        1e6 * number(arguments, "rotate-mb", samples::isGpuChosen() ? "128" : "64");
    const std::string columns = valueOf(arguments, "columns");
    options.out = valueOf(arguments, "out");

    if (options.transfers && (options.sweep || !cv::ocl::useOpenCL()))
        throw samples::UsageError("--transfers needs an OpenCL device, and goes without --sweep");
    if ((options.sweep || options.transfers) && !(columns.empty() && options.out.empty()))
        throw samples::UsageError(
            "--columns and --out apply to the table, not to --sweep or --transfers");
    if (!options.sweep)
        options.columns = parseColumns(columns.empty() ? "all" : columns);
    if (options.tracking)
        for (const Column column : {Column::alone, Column::npp, Column::floor})
            options.columns.erase(column);
    if (!options.out.empty())
        fields(options.out, R"(.+\.(?:csv|json))", "--out takes a .csv or .json file");
    if (options.list)
        return options;
    options.inputs = arguments.operands();
    if (options.inputs.empty() || options.inputs.size() > (options.tracking ? 2 : 1))
        throw samples::UsageError(options.tracking ? "give one or two folders, or a picture"
                                                   : "give one picture");
    for (const std::string& output : {options.out, options.tuningFile})
        if (!output.empty())
            requireWritable(output, options.inputs);
    return options;
}

ours::Shape parseShape(const std::string& text, ours::TileStyle style)
{
    const auto parts =
        fields(text, R"((\d{1,4})x(\d{1,4}):(\d{1,4})x(\d{1,4})(?::(registers|loops|staged))?)",
               "--shapes takes shapes such as 4x8:64x2");
    if (!parts[4].empty())
        style = static_cast<ours::TileStyle>(
            std::find(styleNames.begin(), styleNames.end(), parts[4]) - styleNames.begin());
    return {std::stoi(parts[0]), std::stoi(parts[1]), std::stoi(parts[2]), std::stoi(parts[3]),
            style};
}

std::string shapeText(const ours::Shape& shape, ours::TileStyle style)
{
    const std::string styleName = std::string(":") + styleNames.at(shape.style);
    return cv::format("%dx%d:%dx%d%s", shape.cols, shape.rows, shape.groupCols, shape.groupRows,
                      shape.style == style ? "" : styleName.c_str());
}

} // namespace bench
