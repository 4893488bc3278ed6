// SPDX-License-Identifier: Apache-2.0
#include "columns.hpp"

#include "call/fork.hpp"
#include "gil.hpp"

#include <nanobind/stl/vector.h>

#include <opencv2/core/utility.hpp>

namespace binding {

nb::object tableClass(const char* name)
{
    return nb::module_::import_("oclfeat._records").attr(name);
}

nb::object columnOf(const Argument& table, size_t field, char dtype, const Sides& shape)
{
    const nb::object name = table.value.attr("__match_args__")[field];
    nb::object array = nb::module_::import_("numpy").attr("require")(nb::getattr(table.value, name),
                                                                     nb::str(&dtype, 1), "CA");
    if (const nb::tuple wanted(nb::cast(shape)); !wanted.equal(array.attr("shape")))
        table.refuseValue(nb::str("has a {} of shape {}; give it {}")
                              .format(name, array.attr("shape"), wanted)
                              .c_str());
    return array;
}

void forEachRun(size_t count, const std::function<void(size_t, size_t)>& copy)
{
    constexpr size_t runLength = 1024;
    constexpr int fewestRuns = 32; // Fewer do not repay waking other cores.
    const auto runs = static_cast<int>((count + runLength - 1) / runLength);
    const auto copyRuns = [&](const cv::Range& some) {
        for (int run = some.start; run < some.end; ++run)
            copy(run * runLength, std::min((run + 1) * runLength, count));
    };
    if (runs < fewestRuns) {
        copyRuns({0, runs});
        return;
    }
    const WithoutGil released;
    cv::oclfeat::prepareThreads();
    cv::parallel_for_({0, runs}, copyRuns);
}

} // namespace binding
