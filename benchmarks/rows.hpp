// SPDX-License-Identifier: Apache-2.0
// The catalogue's operations as the rows of the table.
#pragma once

#include "catalogue/catalogue.hpp"

namespace bench {

/// The NPP function that does a row's work.
enum class NppFunction { none, filter, harris, pyrDown };

struct Row : catalogue::Operation {
    std::vector<std::string> sets; ///< Its own, and those that gather several.
    NppFunction npp;
};

/// The rows, in table order, that are in a set named in `choices` or whose name matches one of them
/// as a regular expression. Throws if a choice selects nothing.
std::vector<Row> chooseRows(const std::vector<std::string>& choices, bool isTracking);

} // namespace bench
