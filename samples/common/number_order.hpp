// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <vector>

namespace samples {

/// Sorts with the numbers in the names compared by value: 9.png comes before 10.png, and 0.15.png
/// before 0.2.png. Digits after a point count whole if the names show them to be a counter, as
/// 1.9.png beside 1.10.png does, or if there are several points, as in a date.
void sortByNumber(std::vector<std::filesystem::path>& paths);

} // namespace samples
