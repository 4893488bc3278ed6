// SPDX-License-Identifier: Apache-2.0
#include "repeatability/table.hpp"

#include <iomanip>
#include <iostream>

namespace samples {

void printHeading(const std::string& label, const std::vector<std::string>& columns)
{
    std::cout << '\n';
    printRow(label, columns);
    printRow("---", std::vector<std::string>(columns.size(), "---:"));
}

void printRow(const std::string& label, const std::vector<std::string>& cells)
{
    std::cout << "| " << std::left << std::setw(30) << label << " |" << std::right;
    for (const std::string& cell : cells)
        std::cout << ' ' << std::setw(10) << cell << " |";
    std::cout << '\n';
}

} // namespace samples
