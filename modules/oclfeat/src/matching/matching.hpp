// SPDX-License-Identifier: Apache-2.0
// A search for each query's nearest train rows, on either path.
#pragma once

#include "call/input.hpp"

#include <vector>

namespace cv::oclfeat::matching {

struct TrainSet {
    Input rows;
    Input mask;   ///< One row per query and one column per train row; may be empty.
    int image;    ///< The imgIdx of its matches.
    int firstRow; ///< The number of its first row, counted through all sets.
};

/// A search whose arguments have been checked. It has at least one query and one train row.
struct Job {
    int queries() const { return query.size().height; }
    int trainRows() const { return sets.back().firstRow + sets.back().rows.size().height; }

    Input query;
    std::vector<TrainSet> sets; ///< Only the sets that are not empty.
    int norm;
    int most;      ///< The most neighbours to find per query.
    float bound;   ///< An exclusive upper bound on a neighbour's distance.
    bool isMutual; ///< crossCheck: `most` is 1, and the query must be its neighbour's nearest.
};

struct Neighbour {
    float distance;
    int row;
};

/// The neighbours of all queries, query by query, and nearest first within each.
struct Neighbours {
    std::vector<Neighbour> all;
    std::vector<size_t> ends; ///< Where each query's neighbours end in `all`.
};

Neighbours searchOnDevice(const Job& job);
Neighbours searchOnCpu(const Job& job);

} // namespace cv::oclfeat::matching
