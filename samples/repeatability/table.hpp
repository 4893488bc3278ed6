// SPDX-License-Identifier: Apache-2.0
// Markdown tables on the standard output.
#pragma once

#include <string>
#include <vector>

namespace samples {

/// Starts a table, after an empty line.
void printHeading(const std::string& label, const std::vector<std::string>& columns);

void printRow(const std::string& label, const std::vector<std::string>& cells);

} // namespace samples
