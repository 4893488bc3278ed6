// SPDX-License-Identifier: Apache-2.0
// Lists of structs as the classes of oclfeat/_records.py, which have an array for each field.
#pragma once

#include "cpu/loops.hpp"
#include "numpy.hpp"

#include <functional>
#include <numeric>
#include <tuple>

namespace binding {

using Sides = std::vector<Py_ssize_t>;

/// The array of one field, which is a number or a point.
template <typename Field>
struct Column {
    static constexpr char DTYPE = std::is_same_v<Field, int64> ? 'q'
                                  : std::is_same_v<Field, int> ? 'i'
                                                               : 'f';

    static Sides shapeFor(Sides records)
    {
        if constexpr (std::is_same_v<Field, cv::Point2f>)
            records.push_back(2);
        return records;
    }
};

nb::object tableClass(const char* name);

/// The array of a table's field, converted if need be. It refuses one of another shape.
nb::object columnOf(const Argument& table, size_t field, char dtype, const Sides& shape);

/// Calls copy(first, end) for runs of a list. A long one takes several cores, without the GIL.
void forEachRun(size_t count, const std::function<void(size_t, size_t)>& copy);

/// MEMBERS are in the order of the class's fields, and the widest number comes first.
template <typename Record, auto... MEMBERS>
class Table {
    template <auto MEMBER>
    using Field = std::decay_t<decltype(std::declval<Record>().*MEMBER)>;

public:
    constexpr explicit Table(const char* name) : name_(name) {}

    nb::object toArrays(const std::vector<Record>& records) const
    {
        return toArrays(records.data(), {static_cast<Py_ssize_t>(records.size())}, Same());
    }

    /// For entries that `unpack` makes records of. Each array's shape starts with `shape`.
    template <typename Entry, typename Unpack>
    nb::object toArrays(const Entry* entries, const Sides& shape, Unpack unpack) const
    {
        const size_t count =
            std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
        // One block, which malloc reuses from call to call. It would return several to the system.
        const nb::object block = newArray('B', count * sizeof(Record));
        void* unused = memoryOf(block);
        nb::list arrays;
        const auto add = [&](auto field) {
            using Its = Column<decltype(field)>;
            auto* const memory = static_cast<decltype(field)*>(unused);
            unused = memory + count;
            arrays.append(arrayIn(block, memory, Its::DTYPE, Its::shapeFor(shape)));
            return memory;
        };
        const std::tuple<Field<MEMBERS>*...> columns{add(Field<MEMBERS>())...};
        forEachRun(count, [&](size_t first, size_t end) {
            for (size_t i = first; i < end; i += 64 / sizeof(Entry))
                cv::oclfeat::cpu::prefetch(entries + i); // What a device wrote is in no cache.
            const auto copy = [=](Field<MEMBERS>*... to) {
                for (size_t i = first; i < end; ++i) {
                    const Record record = unpack(entries[i]);
                    ((to[i] = record.*MEMBERS), ...);
                }
            };
            std::apply(copy, columns);
        });
        return tableClass(name_)(*arrays);
    }

    bool isClassOf(nb::handle value) const
    {
        return !isListOrTuple(value) && nb::isinstance(value, tableClass(name_));
    }

    std::vector<Record> fromArrays(const Argument& given) const
    {
        std::vector<Record> records(nb::len(given.value));
        const Sides shape{static_cast<Py_ssize_t>(records.size())};
        size_t place = 0;
        const auto read = [&](auto member) {
            using Value = std::decay_t<decltype(records[0].*member)>;
            const nb::object array =
                columnOf(given, place++, Column<Value>::DTYPE, Column<Value>::shapeFor(shape));
            const auto* next = static_cast<const Value*>(memoryOf(array));
            for (Record& record : records)
                record.*member = *next++;
        };
        (read(MEMBERS), ...);
        return records;
    }

private:
    const char* name_;
};

} // namespace binding
