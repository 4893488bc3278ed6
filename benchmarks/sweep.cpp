// SPDX-License-Identifier: Apache-2.0
#include "modes.hpp"

#include "device.hpp"
#include "report.hpp"
#include "workload.hpp"

#include <iostream>
#include <stdexcept>
#include <tuple>

namespace bench {
namespace {

namespace ours = cv::oclfeat;

struct Candidate {
    ours::Shape shape;
    std::string text;
    std::vector<double> microseconds; ///< One for each row and size that it passed.
};

void addCandidate(std::vector<Candidate>& candidates, const ours::Shape& shape)
{
    const std::string text =
        shapeText(shape, candidates.empty() ? shape.style : candidates.front().shape.style);
    if (std::none_of(candidates.begin(), candidates.end(),
                     [&](const Candidate& other) { return other.text == text; }))
        candidates.push_back({shape, text, {}});
}

/// The family's current shape comes first.
std::vector<Candidate> candidatesFor(const std::string& family, const Options& options)
{
    const ours::Shape current = ours::getShape(family);
    std::vector<Candidate> candidates;
    addCandidate(candidates, current);
    for (const std::string& text : options.shapes)
        addCandidate(candidates, parseShape(text, current.style));
    if (options.shapes.empty())
        for (const ours::Shape& shape : ours::candidateShapes(family))
            if (options.allStyles ||
                (shape.style == ours::TILE_LOOPS) == (current.style == ours::TILE_LOOPS))
                addCandidate(candidates, shape);
    return candidates;
}

void addOtherGroups(std::vector<Candidate>& candidates, ours::Shape shape)
{
    for (const cv::Size group : {cv::Size(8, 8), {16, 4}, {16, 8}, {32, 4}, {32, 8}, {64, 2}}) {
        shape.groupCols = group.width;
        shape.groupRows = group.height;
        addCandidate(candidates, shape);
    }
}

using Ranking = std::multimap<double, const Candidate*>;

/// Those that passed on all of so many lines, by their mean time.
Ranking rankingOf(const std::vector<Candidate>& candidates, size_t lines)
{
    Ranking ranking;
    for (const Candidate& candidate : candidates)
        if (lines > 0 && candidate.microseconds.size() == lines)
            ranking.emplace(geometricMean(candidate.microseconds), &candidate);
    return ranking;
}

class Sweep {
public:
    Sweep(const Options& options, const cv::Mat& picture) : options(options), picture(picture) {}

    /// Leaves the family with its best shape.
    void tune(const std::string& family)
    {
        std::vector<Candidate> candidates = candidatesFor(family, options);
        const size_t lines = timeRows(family, candidates, 0);
        ours::Shape best = candidates.front().shape;
        if (options.method.timed && !rankingOf(candidates, lines).empty()) {
            best = rankingOf(candidates, lines).begin()->second->shape;
            if (options.shapes.empty() && options.shard.count == 1 &&
                best.style != ours::TILE_LOOPS) {
                const size_t tried = candidates.size();
                addOtherGroups(candidates, best);
                timeRows(family, candidates, tried);
            }
            best = reportBest(family, rankingOf(candidates, lines), candidates.front());
        }
        ours::setShape(family, best);
    }

    bool finish() const
    {
        if (jobs.empty())
            throw samples::UsageError("--sweep: none of the chosen rows is in those families");
        if (!tuningRows.empty())
            std::cout << "\n// " << deviceName() << ", " << describeSoftware() << '\n'
                      << tuningRows << std::flush;
        return failures == 0;
    }

private:
    /// Times the candidates from `from` on, and gives the number of lines.
    size_t timeRows(const std::string& family, std::vector<Candidate>& candidates, size_t from)
    {
        size_t lines = 0;
        for (const Row& row : options.rows) {
            if (row.family != family)
                continue;
            for (const cv::Size size : options.sizes) {
                timeShapes(row, size, candidates, from);
                ++lines;
            }
        }
        return lines;
    }

    /// Shapes that differ only in their work-group share a program, so one shard takes them all.
    bool inThisShard(const Row& row, const ours::Shape& shape)
    {
        const auto job = jobs.emplace(std::tuple(row.name, shape.cols, shape.rows, shape.style),
                                      static_cast<int>(jobs.size()));
        return options.shard.owns(job.first->second);
    }

    void timeShapes(const Row& row, cv::Size size, std::vector<Candidate>& candidates, size_t from)
    {
        std::optional<Workload> workload;
        std::optional<Results> first;
        std::string faults;
        std::cout << row.family << ' ' << row.name << ' ' << size.width << 'x' << size.height
                  << ':';
        for (size_t i = from; i < candidates.size(); ++i) {
            Candidate& candidate = candidates[i];
            if (!inThisShard(row, candidate.shape))
                continue;
            std::cout << ' ' << candidate.text << '=' << std::flush;
            try {
                if (!workload)
                    workload.emplace(row, picture, size, options.method);
                ours::setShape(row.family, candidate.shape);
                const Timing timing = workload->timeOnDevice(Maker::ours, streamed);
                check(*workload, timing.results, first);
                candidate.microseconds.push_back(timing.microseconds);
                std::cout << (options.method.timed ? figure(timing.microseconds) : "ok");
            } catch (const std::exception& error) {
                std::cout << "FAILED";
                faults += "  " + candidate.text + ": " + samples::describe(error) + '\n';
                ++failures;
            }
        }
        std::cout << '\n' << faults << std::flush;
    }

    /// The first right answer is checked against the CPU's, and all the later ones against it.
    static void check(const Workload& workload, const Results& answer,
                      std::optional<Results>& first)
    {
        if (first) {
            if (!sameBits(answer, *first))
                throw std::runtime_error("the bits differ from the first shape's");
            return;
        }
        if (const std::string difference = workload.difference(answer); !difference.empty())
            throw std::runtime_error(difference);
        first = answer;
    }

    ours::Shape reportBest(const std::string& family, const Ranking& ranking,
                           const Candidate& former)
    {
        std::cout << family << " best:";
        int place = 0;
        for (const auto& [mean, candidate] : ranking) {
            const bool current = candidate == &former;
            if (++place <= 3 || current)
                std::cout << ' ' << candidate->text << '=' << figure(mean)
                          << (current ? " (current)" : "");
        }
        std::cout << std::endl;
        const ours::Shape& best = ranking.begin()->second->shape;
        tuningRows += cv::format(
            "{%d, %d, %d, %d, %s}, // %s\n", best.cols, best.rows, best.groupCols, best.groupRows,
            ("TILE_" + cv::toUpperCase(styleNames.at(best.style))).c_str(), family.c_str());
        return best;
    }

    const Options& options;
    const cv::Mat& picture;
    std::map<std::tuple<std::string, int, int, ours::TileStyle>, int> jobs;
    std::string tuningRows;
    int failures = 0;
};

} // namespace

bool runSweep(const Options& options, const cv::Mat& picture)
{
    const std::string& file = options.tuningFile;
    Sweep sweep(options, picture);
    const int64_t start = cv::getTickCount();
    size_t started = 0;
    for (const std::string& family : options.families) {
        const double seconds =
            static_cast<double>(cv::getTickCount() - start) / cv::getTickFrequency();
        std::cout << '[' << ++started << '/' << options.families.size() << "] " << family
                  << ", after " << cvRound(seconds) << " s" << std::endl;
        sweep.tune(family);
    }
    const bool passed = sweep.finish();
    if (!file.empty()) {
        ours::saveShapes(file);
        std::cout << "\nSaved. To use these shapes, set OPENCV_OCLFEAT_TUNING to the path of "
                  << file << '\n';
    }
    return passed;
}

} // namespace bench
