// SPDX-License-Identifier: Apache-2.0
// A search for each query's nearest train rows, on either path.
#pragma once

#include "call/input.hpp"

#include <vector>

namespace cv::oclfeat::matching {

struct TrainSet {
    Input rows;
    Input mask;   ///< A row for each query, or empty.
    int image;    ///< Its matches' imgIdx.
    int firstRow; ///< The rows of all sets are numbered through.
};

/// Checked, and with at least one query and one train row.
struct Job {
    int queries() const { return query.size().height; }
    int trainRows() const { return sets.back().firstRow + sets.back().rows.size().height; }

    Input query;
    std::vector<TrainSet> sets; ///< None is empty.
    int norm;
    int most;      ///< Neighbours of a query.
    float bound;   ///< A neighbour's distance is less.
    bool isMutual; ///< `most` is 1, and the query must be the nearest to its neighbour.
};

struct Neighbour {
    bool operator<(const Neighbour& other) const
    {
        return distance < other.distance || (distance == other.distance && row < other.row);
    }

    float distance;
    int row;
};

/// Of all queries, each one's nearest first.
struct Neighbours {
    std::vector<Neighbour> all;
    std::vector<size_t> ends; ///< Of each query's.
};

Neighbours searchOnDevice(const Job& job);
Neighbours searchOnCpu(const Job& job);

} // namespace cv::oclfeat::matching
