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

using samples::UsageError;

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
        throw UsageError(complaint + ", not '" + text + "'");
    return {match.begin() + 1, match.end()};
}

double number(const std::string& name, const std::string& text)
{
    return std::stod(fields(text, R"((\d{1,6}|\d{0,6}\.\d{1,9}))",
                            name + " takes a number from 0 to 999999")[0]);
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

const char* defaultSizes(const Options& options)
{
    if (options.planes > 0)
        return "128x128";
    if (options.sweep)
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
            throw UsageError("--columns: there is no column '" + name + "'");
        const auto column = static_cast<Column>(index);
        if (isMeasurable(column))
            columns.insert(column);
        else if (!all)
            throw UsageError("--columns: '" + name + "' needs " +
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
        throw UsageError(complaint + ", not '" + text + "'");
    return shard;
}

std::vector<std::string> parseFamilies(const std::string& list)
{
    std::vector<std::string> known = ours::tunableKernels();
    if (list == "all")
        return known;
    std::string names;
    for (const std::string& name : known)
        names += (names.empty() ? "" : "|") + name;
    std::vector<std::string> families = split(list);
    for (const std::string& family : families)
        fields(family, names.c_str(), "--sweep takes " + names);
    return families;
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
    throw UsageError(samples::describe(error));
}

/// The options' values as they were typed; empty where the default depends on the run.
struct Typed {
    std::string rows, sizes, threads, rotateMb, families, shapes, cameras, planes;
    std::string columns = "all", tflops = "0", budget = "0.3", shard = "0/1";
    bool checkOnly = false;
};

void declareOptions(samples::CommandLine& line, Typed& typed, Options& options)
{
    line.text("--rows=LIST", typed.rows,
              "sets, or regular expressions for row names (default: targets). Sets:\n"
              "targets, histograms, matching, smoothing, tuning, all, and cliffs, which is\n"
              "types, borders, windows, layouts, slam and lists");
    line.text("--sizes=LIST", typed.sizes,
              "WxH each, or all (default: 752x480,1241x376,1920x1080, and on a GPU\n"
              "3840x2160,7680x4320)");
    line.text("--columns=LIST", typed.columns,
              "ours,alone,host,pinned,offload,fallback,umat,mat,npp,floor");
    line.text("--out=FILE", options.out, "also write the table to a .csv or .json file");
    line.text("--tflops=N", typed.tflops,
              "the device's float peak, for the floor; 0 for bytes only");
    line.text("--budget=SECONDS", typed.budget, "about the most to spend on one figure");
    line.text("--threads=N", typed.threads, "for the CPU columns (default: OpenCV's, every core)");
    line.text("--rotate-mb=N", typed.rotateMb,
              "rotate over this much memory (default: 128 on a GPU, else 64)");
    line.flag("--check-only", typed.checkOnly, "run and check everything once, without timing");
    line.text("--shard=I/N", typed.shard, "do only part I (from 0) of N, to compile in parallel");
    line.flag("--transfers", options.transfers,
              "time only copyTo between the device and a Mat or a pinnedMat");
    line.text("--stacks=N", typed.planes,
              "time the rows that take stacks, on N planes of each size (default: 128x128)");
    line.flag("--tracking", options.tracking,
              "time FeatureTracker, Lucas-Kanade and cornerSubPix on the frames in\n"
              "one folder or a stereo pair of them, or on moving views of a picture");
    line.text("--cameras=LIST", typed.cameras,
              "for --tracking: also time the trackers on rigs of so many cameras, for each camera");
    line.text("--sweep[=LIST]", typed.families,
              "time the tile shapes of these kernel families, or of all, and print the best");
    line.text("--save=FILE", options.tuningFile,
              "for --sweep: write the best to a file for OPENCV_OCLFEAT_TUNING");
    line.text("--shapes=LIST", typed.shapes,
              "for --sweep: COLSxROWS:GROUPCOLSxGROUPROWS[:STYLE] each, or all. Styles:\n"
              "registers, staged, loops (default: the candidates for this kind of device)");
    line.flag("--list", options.list, "print the chosen rows' names, families and sets");
    line.needs("--cameras", "--tracking");
    line.needs("--shapes", "--sweep");
    line.needs("--save", "--sweep");
    line.excludes("--save", {"--check-only", "--shard"}); // It needs every shape's time.
    line.excludes("--tracking", {"--transfers", "--sweep"});
    line.excludes("--transfers", {"--sweep", "--columns", "--out"});
    line.excludes("--stacks",
                  {"--tracking", "--transfers", "--sweep", "--columns", "--out", "--shard"});
    line.excludes("--sweep", {"--columns", "--out"});
}

} // namespace

Options parseOptions(samples::CommandLine& line)
{
    Options options;
    Typed typed;
    declareOptions(line, typed, options);
    for (const samples::fs::path& input : line.parse(
             "PICTURE [OPTION]... | --tracking (LEFT [RIGHT] | PICTURE) [OPTION]...",
             "Times oclfeat beside stock OpenCV, NPP and a device copy, in microseconds a call.\n"
             "The picture is cropped or mirrored to each size; use a detailed photograph.\n"
             "Exit status: 1 if a row failed, 2 for a bad argument."))
        options.inputs.push_back(input.string());
    if (!options.list)
        samples::chooseDevice();
    if (!typed.threads.empty())
        cv::setNumThreads(
            std::stoi(fields(typed.threads, R"(([1-9]\d{0,2}))", "--threads takes 1 to 999")[0]));
    if (!typed.planes.empty())
        options.planes =
            std::stoi(fields(typed.planes, R"(([1-9]\d{0,4}))", "--stacks takes 1 to 99999")[0]);
    options.sweep = !typed.families.empty();
    if ((options.sweep || options.transfers) && !cv::ocl::useOpenCL())
        throw UsageError("--sweep and --transfers need an OpenCL device");

    const auto orElse = [](const std::string& text, const char* otherwise) {
        return text.empty() ? otherwise : text;
    };
    const char* const defaultRows = options.tracking ? "all" : options.sweep ? "tuning" : "targets";
    options.rows = chooseRows(split(orElse(typed.rows, defaultRows)), options.tracking);
    options.sizes = parseSizes(orElse(typed.sizes, defaultSizes(options)));
    for (const std::string& count : split(typed.cameras))
        options.cameras.push_back(std::stoi(
            fields(count, R"(([1-9]\d{0,2}))", "--cameras takes numbers such as 4,16")[0]));
    options.teraflops = number("--tflops", typed.tflops);
    options.shard = parseShard(typed.shard);
    options.method.timed = !typed.checkOnly;
    options.method.budgetSeconds = number("--budget", typed.budget);
    options.method.rotationBytes =
        1e6 * number("--rotate-mb", orElse(typed.rotateMb, samples::isGpuChosen() ? "128" : "64"));
    if (options.sweep)
        options.families = parseFamilies(typed.families);
    else
        options.columns = parseColumns(typed.columns);
    options.allStyles = typed.shapes == "all";
    options.shapes = split(options.allStyles ? "" : typed.shapes);
    for (const std::string& shape : options.shapes)
        parseShape(shape, ours::TILE_REGISTERS);
    if (options.tracking)
        for (const Column column : {Column::alone, Column::npp, Column::floor})
            options.columns.erase(column);
    if (!options.out.empty())
        fields(options.out, R"(.+\.(?:csv|json))", "--out takes a .csv or .json file");
    if (options.list)
        return options;
    if (options.inputs.empty() || options.inputs.size() > (options.tracking ? 2 : 1))
        throw UsageError(options.tracking ? "give one or two folders, or a picture"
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
