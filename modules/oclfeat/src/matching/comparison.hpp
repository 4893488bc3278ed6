// SPDX-License-Identifier: Apache-2.0
// One thread's work in a search on the CPU, and the two ways to do it.
#pragma once

#include "matching/shortlist.hpp"

namespace cv::oclfeat::matching {

/// Queries, and one set of rows to search among.
struct Comparison {
    int queryCount() const
    {
        return chosen.empty() ? queries.rows : static_cast<int>(chosen.size());
    }
    const uchar* query(int i) const { return queries.ptr(chosen.empty() ? i : chosen[i]); }

    /// Moves a block, which starts out empty, on to the next rows. Returns whether there are any.
    bool advance(Range& block, int most) const
    {
        block = {block.end, block.end + std::min(most, rows.rows - block.end)};
        return !block.empty();
    }

    /// The mask's bytes for a query and some rows. `room` receives them if they lie apart.
    const uchar* allowed(int i, Range some, uchar* room) const
    {
        if (chosen.empty())
            return mask.ptr(i) + some.start;
        const uchar* const column = mask.ptr(some.start) + chosen[i];
        const size_t step = mask.step;
        for (int row = 0; row < some.size(); ++row)
            room[row] = column[row * step];
        return room;
    }

    int norm;
    Mat queries;
    Mat rows;
    int firstRow; ///< The number under which the first row is offered.
    Mat mask;     ///< May be empty.
    /// For crossCheck's search back: only these queries search, and each has a column of the mask
    /// instead of a row.
    std::vector<int> chosen{};
};

/// The longest descriptor, in bytes, that searchByPlanes takes.
constexpr int MOST_PLANE_BYTES = 1024;

// Both offer the rows to lists[i], for each i in a range of queries.

/// For any norm. It reads the rows where they lie, and only those that the mask allows.
void searchByPairs(const Comparison& comparison, Range queries, Shortlist* lists);

/// For the norms that count bits. It is several times faster for each pair, but first rearranges
/// the rows, and measures the pairs that the mask forbids too.
void searchByPlanes(const Comparison& comparison, Range queries, Shortlist* lists);

} // namespace cv::oclfeat::matching
