// SPDX-License-Identifier: Apache-2.0
// The search on the CPU: how threads share it, which way each part is done, and crossCheck.
#include "cpu/loops.hpp"
#include "matching/comparison.hpp"

namespace cv::oclfeat::matching {
namespace {

using Shortlists = std::vector<Shortlist>;

/// Judges by a few evenly spaced rows.
bool allowsMany(const Mat& mask)
{
    constexpr int oneIn = 16;
    const int rows = std::min(mask.rows, 4);
    const Mat sample(rows, mask.cols, CV_8UC1, mask.data, mask.step * (mask.rows / rows));
    return static_cast<size_t>(countNonZero(sample)) > sample.total() / oneIn;
}

bool planesRepay(const Comparison& comparison, Range queries)
{
    constexpr int leastQueries = 4;
    constexpr int leastRows = 32;
    return (comparison.norm == NORM_HAMMING || comparison.norm == NORM_HAMMING2) &&
           comparison.rows.cols <= MOST_PLANE_BYTES && queries.size() >= leastQueries &&
           comparison.rows.rows >= leastRows &&
           (comparison.mask.empty() || allowsMany(comparison.mask));
}

Shortlists search(const Job& job, const std::vector<Comparison>& sets)
{
    const Comparison& last = sets.back();
    const int queries = last.queryCount();
    Shortlists lists;
    lists.reserve(queries);
    for (int query = 0; query < queries; ++query)
        lists.emplace_back(job.most, job.bound);
    // Comparing 128 bytes takes about as long as a filter's pixel, and rearranging the rows as long
    // as 8 queries.
    const int64 bytes = std::max(static_cast<int>(last.rows.cols * last.rows.elemSize()), 32);
    const int cost = saturate_cast<int>((last.firstRow + last.rows.rows) * bytes / 128 + 1);
    cpu::Bands({cost, queries}, 8).run([&](int, Range band) {
        for (const Comparison& set : sets)
            (planesRepay(set, band) ? searchByPlanes : searchByPairs)(set, band, lists.data());
        for (int query = band.start; query < band.end; ++query)
            lists[query].finish();
    });
    return lists;
}

/// Returns for each query whether it is the nearest to its own nearest row. Only the rows that are
/// some query's nearest search back.
std::vector<bool> findMutual(const Job& job, const std::vector<Comparison>& sets,
                             const Shortlists& lists)
{
    std::vector<bool> isChosen(job.trainRows());
    for (const Shortlist& list : lists)
        if (list.size() > 0)
            isChosen[list[0].row] = true;
    std::vector<bool> isMutual(lists.size());
    for (const Comparison& set : sets) {
        std::vector<Comparison> back{{set.norm, set.rows, set.queries, 0, set.mask}};
        std::vector<int>& chosen = back.front().chosen;
        for (int row = 0; row < set.rows.rows; ++row)
            if (isChosen[set.firstRow + row])
                chosen.push_back(row);
        if (chosen.empty())
            continue;
        const Shortlists nearest = search(job, back);
        for (size_t i = 0; i < chosen.size(); ++i) {
            const int query = nearest[i][0].row;
            if (lists[query][0].row == set.firstRow + chosen[i])
                isMutual[query] = true;
        }
    }
    return isMutual;
}

} // namespace

Neighbours searchOnCpu(const Job& job)
{
    const Mat query = job.query.host();
    std::vector<Comparison> sets;
    sets.reserve(job.sets.size());
    for (const TrainSet& set : job.sets)
        sets.push_back({job.norm, query, set.rows.host(), set.firstRow, set.mask.host()});

    const Shortlists lists = search(job, sets);
    const std::vector<bool> isMutual =
        job.isMutual ? findMutual(job, sets, lists) : std::vector<bool>();
    Neighbours neighbours{{}, std::vector<size_t>(lists.size())};
    size_t count = 0;
    for (size_t own = 0; own < lists.size(); ++own)
        neighbours.ends[own] = count += !job.isMutual || isMutual[own] ? lists[own].size() : 0;
    neighbours.all.resize(count);
    for (size_t own = 0, next = 0; own < lists.size(); ++own)
        for (int i = 0; next < neighbours.ends[own]; ++i)
            neighbours.all[next++] = lists[own][i];
    return neighbours;
}

} // namespace cv::oclfeat::matching
