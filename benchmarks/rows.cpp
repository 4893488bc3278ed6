// SPDX-License-Identifier: Apache-2.0
#include "rows.hpp"

#include "common/program.hpp"

#include <algorithm>
#include <regex>

namespace bench {
namespace {

NppFunction nppFunctionOf(const std::string& name)
{
    static const std::regex filters(R"(convolve\d+/32F)");
    return std::regex_match(name, filters) ? NppFunction::filter
           : name == "harris3/8U"          ? NppFunction::harris
           : name == "pyrDown/8U"          ? NppFunction::pyrDown
                                           : NppFunction::none;
}

/// The rows that speak for their family in a sweep.
bool isRepresentative(const std::string& name)
{
    static const std::regex names("(convolve(3|5|9|17)|separable(17|31)|row31)/32F|energy/8UC3|"
                                  "(convolve(3|5)|log9|harris(3|7)|pyrDown|fastScore)/8U");
    return std::regex_match(name, names);
}

std::vector<Row> allRows(bool isTracking)
{
    const std::vector<catalogue::Operation> operations = catalogue::operations();
    std::vector<Row> rows;
    const auto add = [&](const std::string& set, std::vector<std::string> sets) {
        sets.push_back(set);
        for (const catalogue::Operation& operation : operations) {
            if (operation.set != set)
                continue;
            rows.push_back({operation, sets, nppFunctionOf(operation.name)});
            if (isRepresentative(operation.name))
                rows.back().sets.emplace_back("tuning");
        }
    };
    if (isTracking) {
        add("tracking", {"all"});
        return rows;
    }
    for (const char* set : {"targets", "histograms", "matching", "smoothing"})
        add(set, {"all"});
    for (const char* set : {"types", "borders", "windows", "layouts", "slam", "lists"})
        add(set, {"all", "cliffs"});
    return rows;
}

std::regex patternOf(const std::string& choice)
try {
    return std::regex(choice);
} catch (const std::regex_error&) {
    throw samples::UsageError("--rows: '" + choice + "' is not a regular expression");
}

} // namespace

std::vector<Row> chooseRows(const std::vector<std::string>& choices, bool isTracking)
{
    const std::vector<Row> all = allRows(isTracking);
    std::vector<bool> chosen(all.size());
    for (const std::string& choice : choices) {
        const std::regex pattern = patternOf(choice);
        bool found = false;
        for (size_t i = 0; i < all.size(); ++i) {
            const Row& row = all[i];
            if (std::count(row.sets.begin(), row.sets.end(), choice) > 0 ||
                std::regex_search(row.name, pattern))
                chosen[i] = found = true;
        }
        if (!found)
            throw samples::UsageError("--rows: no set or row matches '" + choice +
                                      "'; --list --rows=all shows them");
    }
    std::vector<Row> rows;
    for (size_t i = 0; i < all.size(); ++i)
        if (chosen[i])
            rows.push_back(all[i]);
    return rows;
}

} // namespace bench
