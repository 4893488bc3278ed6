// SPDX-License-Identifier: Apache-2.0
// Lists of structs as the classes of oclfeat/_records.py, which have an array for each field.
#pragma once

#include "numpy.hpp"

#include <cstddef>

namespace binding {

/// A field of a struct: a number of 4 or 8 bytes, or a point.
struct Column {
    const char* name;
    size_t offset;
    char dtype; ///< 'f', 'i' or 'q'.
    int width = 1;
};

struct Table {
    const char* name; ///< Of the Python class.
    size_t recordBytes;
    std::vector<Column> columns;

    /// Each array's shape starts with `shape`, and there are that many records.
    nb::object toArrays(const void* records, const std::vector<Py_ssize_t>& shape) const;

    template <typename Record>
    nb::object toArrays(const std::vector<Record>& records) const
    {
        return toArrays(records.data(), {static_cast<Py_ssize_t>(records.size())});
    }

    bool isClassOf(nb::handle value) const;

    /// Refuses arrays of the wrong shapes, and converts those of other types.
    void fromArrays(const Argument& given, void* records, size_t count) const;

    template <typename Record>
    std::vector<Record> fromArrays(const Argument& given) const
    {
        std::vector<Record> records(nb::len(given.value));
        fromArrays(given, records.data(), records.size());
        return records;
    }
};

const Table& keypointTable();
const Table& matchTable();
const Table& trackTable();

} // namespace binding
