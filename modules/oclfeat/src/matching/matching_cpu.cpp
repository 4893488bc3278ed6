// SPDX-License-Identifier: Apache-2.0
// The search on the CPU: threads share the queries, and each goes through the train rows in blocks
// that stay in the cache.
#include "cpu/loops.hpp"
#include "matching/distances_cpu.hpp"
#include "matching/matching.hpp"

namespace cv::oclfeat::matching {
namespace {

/// A query's nearest rows so far. They are offered in order, so one that only ties is worse.
class Shortlist {
public:
    Shortlist(int most, float bound) : most_(most), bound_(bound) {}

    /// `allowed` is null, or has a byte for each row, `step` apart.
    void offer(const float* distances, int count, int firstRow, const uchar* allowed, size_t step)
    {
        constexpr int run = 16;
        int i = 0;
        for (; i + run <= count; i += run) {
            int nearer = 0;
            for (int n = 0; n < run; ++n)
                nearer += distances[i + n] < bound_;
            if (nearer > 0)
                offerEach(distances, i, i + run, firstRow, allowed, step);
        }
        offerEach(distances, i, count, firstRow, allowed, step);
    }

    /// Ends the search.
    std::vector<Neighbour>& sorted()
    {
        std::sort(found_.begin(), found_.end());
        return found_;
    }

private:
    void offerEach(const float* distances, int begin, int end, int firstRow, const uchar* allowed,
                   size_t step)
    {
        for (int i = begin; i < end; ++i)
            if (distances[i] < bound_ && (!allowed || allowed[i * step] != 0))
                take({distances[i], firstRow + i});
    }

    /// Once there are enough, they are a heap with the worst on top.
    void take(Neighbour neighbour)
    {
        if (found_.size() == most_) {
            std::pop_heap(found_.begin(), found_.end());
            found_.back() = neighbour;
            std::push_heap(found_.begin(), found_.end());
        } else {
            found_.reserve(2);
            found_.push_back(neighbour);
            if (found_.size() < most_)
                return;
            std::make_heap(found_.begin(), found_.end());
        }
        bound_ = found_.front().distance;
    }

    size_t most_;
    float bound_;
    std::vector<Neighbour> found_;
};

/// Rows to search among.
struct Target {
    Mat rows;
    int firstRow;
    Mat mask;
    bool isMaskTransposed; ///< It has a row for each of these, not a column.
};

void searchBand(const Job& job, const Mat& from, Range band, const Target& target,
                std::vector<Shortlist>& lists)
{
    constexpr int together = 32;
    const Mat& mask = target.mask;
    const size_t maskStep = mask.empty() ? 0 : mask.step[0];
    const size_t fromStep = target.isMaskTransposed ? 1 : maskStep;
    const size_t amongStep = target.isMaskTransposed ? maskStep : 1;
    DistanceBlock block;
    for (int first = 0, end = 0; first < target.rows.rows; first = end) {
        end = first + std::min(int{DistanceBlock::ROWS}, target.rows.rows - first);
        block.assign(job.norm, target.rows.rowRange(first, end));
        for (int start = band.start; start < band.end; start += together) {
            const Mat distances =
                block.distancesTo(from.rowRange(start, std::min(start + together, band.end)));
            for (int row = start; row < start + distances.rows; ++row)
                lists[row].offer(
                    distances.ptr<float>(row - start), distances.cols, target.firstRow + first,
                    mask.data ? mask.data + row * fromStep + first * amongStep : nullptr,
                    amongStep);
        }
    }
}

std::vector<Shortlist> search(const Job& job, const Mat& from, const std::vector<Target>& targets)
{
    std::vector<Shortlist> lists(from.rows, {job.most, job.bound});
    const int64 among = targets.back().firstRow + targets.back().rows.rows;
    const auto cost = static_cast<int>(std::min<int64>(among * divUp(from.cols, 32), INT_MAX));
    cpu::Bands({cost, from.rows}, 0).run([&](int, Range band) {
        for (const Target& target : targets)
            searchBand(job, from, band, target, lists);
    });
    return lists;
}

} // namespace

Neighbours searchOnCpu(const Job& job)
{
    const Mat query = job.query.host();
    std::vector<Target> targets;
    targets.reserve(job.sets.size());
    for (const TrainSet& set : job.sets)
        targets.push_back({set.rows.host(), set.firstRow, set.mask.host(), false});

    std::vector<int> nearestQuery;
    if (job.isMutual)
        for (const Target& set : targets)
            for (Shortlist& list : search(job, set.rows, {{query, 0, set.mask, true}}))
                nearestQuery.push_back(list.sorted().empty() ? -1 : list.sorted().front().row);

    Neighbours neighbours;
    for (Shortlist& list : search(job, query, targets)) {
        const auto own = static_cast<int>(neighbours.ends.size());
        for (const Neighbour& neighbour : list.sorted())
            if (!job.isMutual || nearestQuery[neighbour.row] == own)
                neighbours.all.push_back(neighbour);
        neighbours.ends.push_back(neighbours.all.size());
    }
    return neighbours;
}

} // namespace cv::oclfeat::matching
