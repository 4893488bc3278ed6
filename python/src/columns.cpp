// SPDX-License-Identifier: Apache-2.0
#include "columns.hpp"

#include "call/fork.hpp"
#include "gil.hpp"

#include <opencv2/core/utility.hpp>
#include <opencv2/oclfeat/tracking.hpp>

#include <cstring>
#include <functional>
#include <numeric>

#define COLUMN(Record, field, ...) Column({#field, offsetof(Record, field), __VA_ARGS__})

namespace binding {
namespace {

size_t bytesOf(const Column& column)
{
    return (column.dtype == 'q' ? sizeof(int64) : sizeof(int)) * column.width;
}

template <size_t BYTES>
void copyEach(const uchar* from, size_t fromStep, uchar* to, size_t toStep, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        std::memcpy(to + i * toStep, from + i * fromStep, BYTES);
}

auto copierOf(const Column& column)
{
    return bytesOf(column) == 4 ? &copyEach<4> : &copyEach<8>;
}

nb::object classOf(const Table& table)
{
    return nb::module_::import_("oclfeat._records").attr(table.name);
}

} // namespace

nb::object Table::toArrays(const void* records, const std::vector<Py_ssize_t>& shape) const
{
    const size_t count = std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
    // One block, which malloc reuses from call to call. It would give several back to the system.
    const nb::object block = newArray('B', count * recordBytes);
    const auto arrayOf = [&, start = static_cast<uchar*>(memoryOf(block))](const Column& column) {
        return start + column.offset * count;
    };

    constexpr size_t runLength = 1024; // Its records stay in the first cache for every column.
    const auto copyRuns = [&](const cv::Range& runs) {
        for (size_t first = runs.start * runLength; first < runs.end * runLength;
             first += runLength)
            for (const Column& column : columns)
                copierOf(column)(static_cast<const uchar*>(records) + first * recordBytes +
                                     column.offset,
                                 recordBytes, arrayOf(column) + first * bytesOf(column),
                                 bytesOf(column), std::min(runLength, count - first));
    };
    constexpr int parallelFrom = 32;
    const cv::Range runs(0, static_cast<int>((count + runLength - 1) / runLength));
    if (runs.end < parallelFrom) {
        copyRuns(runs);
    } else {
        const WithoutGil released;
        cv::oclfeat::prepareThreads();
        cv::parallel_for_(runs, copyRuns, runs.end / 4.0);
    }

    nb::list arrays;
    for (const Column& column : columns) {
        std::vector<Py_ssize_t> sides = shape;
        if (column.width > 1)
            sides.push_back(column.width);
        arrays.append(arrayIn(block, arrayOf(column), column.dtype, sides));
    }
    return classOf(*this)(*arrays);
}

bool Table::isClassOf(nb::handle value) const
{
    return !isListOrTuple(value) && nb::isinstance(value, classOf(*this));
}

void Table::fromArrays(const Argument& given, void* records, size_t count) const
{
    const nb::object packed = nb::module_::import_("numpy").attr("ascontiguousarray");
    for (const Column& column : columns) {
        const nb::object array = packed(given.value.attr(column.name), nb::str(&column.dtype, 1));
        const nb::tuple wanted =
            column.width > 1 ? nb::make_tuple(count, column.width) : nb::make_tuple(count);
        if (!wanted.equal(array.attr("shape")))
            given.refuseValue(nb::str("has a {} of shape {}; give it {}")
                                  .format(column.name, array.attr("shape"), wanted)
                                  .c_str());
        if (count > 0)
            copierOf(column)(static_cast<const uchar*>(memoryOf(array)), bytesOf(column),
                             static_cast<uchar*>(records) + column.offset, recordBytes, count);
    }
}

const Table& keypointTable()
{
    using cv::KeyPoint;
    static const auto* const table =
        new Table{"KeyPoints",
                  sizeof(KeyPoint),
                  {COLUMN(KeyPoint, pt, 'f', 2), COLUMN(KeyPoint, size, 'f'),
                   COLUMN(KeyPoint, angle, 'f'), COLUMN(KeyPoint, response, 'f'),
                   COLUMN(KeyPoint, octave, 'i'), COLUMN(KeyPoint, class_id, 'i')}};
    return *table;
}

const Table& matchTable()
{
    using cv::DMatch;
    static const auto* const table =
        new Table{"Matches",
                  sizeof(DMatch),
                  {COLUMN(DMatch, queryIdx, 'i'), COLUMN(DMatch, trainIdx, 'i'),
                   COLUMN(DMatch, imgIdx, 'i'), COLUMN(DMatch, distance, 'f')}};
    return *table;
}

const Table& trackTable()
{
    using cv::oclfeat::Track;
    static const auto* const table =
        new Table{"Tracks",
                  sizeof(Track),
                  {COLUMN(Track, id, 'q'), COLUMN(Track, age, 'i'), COLUMN(Track, point, 'f', 2),
                   COLUMN(Track, previous, 'f', 2), COLUMN(Track, right, 'f', 2),
                   COLUMN(Track, quality, 'f')}};
    return *table;
}

} // namespace binding
