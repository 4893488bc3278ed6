// SPDX-License-Identifier: Apache-2.0
#include "sweep.hpp"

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

/// The family's current shape comes first.
std::vector<Candidate> candidatesFor(const std::string& family, const Options& options)
{
    const ours::Shape current = ours::getShape(family);
    std::vector<Candidate> candidates;
    const auto add = [&](const ours::Shape& shape) {
        const std::string text = shapeText(shape, current.style);
        if (std::none_of(candidates.begin(), candidates.end(),
                         [&](const Candidate& other) { return other.text == text; }))
            candidates.push_back({shape, text, {}});
    };
    add(current);
    for (const std::string& text : options.shapes)
        add(parseShape(text, current.style));
    if (options.shapes.empty())
        for (const ours::Shape& shape : ours::candidateShapes(family))
            if (options.bothStyles ||
                (shape.style == ours::TILE_LOOPS) == (current.style == ours::TILE_LOOPS))
                add(shape);
    return candidates;
}

class Sweep {
public:
    Sweep(const Options& options, const cv::Mat& picture) : options(options), picture(picture) {}

    void tune(const std::string& family)
    {
        std::vector<Candidate> candidates = candidatesFor(family, options);
        size_t lines = 0;
        for (const Row& row : options.rows) {
            if (row.family != family)
                continue;
            for (const cv::Size size : options.sizes) {
                timeShapes(row, size, candidates);
                ++lines;
            }
        }
        ours::resetShapes();
        if (lines > 0 && options.method.timed)
            chooseBest(family, candidates, lines);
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
    /// Shapes that differ only in their work-group share a program, so one shard takes them all.
    bool inThisShard(const Row& row, const ours::Shape& shape)
    {
        const auto job = jobs.emplace(std::tuple(row.name, shape.cols, shape.rows, shape.style),
                                      static_cast<int>(jobs.size()));
        return options.shard.owns(job.first->second);
    }

    void timeShapes(const Row& row, cv::Size size, std::vector<Candidate>& candidates)
    {
        std::optional<Workload> workload;
        std::optional<Answer> first;
        std::string faults;
        std::cout << row.family << ' ' << row.name << ' ' << size.width << 'x' << size.height
                  << ':';
        for (Candidate& candidate : candidates) {
            if (!inThisShard(row, candidate.shape))
                continue;
            std::cout << ' ' << candidate.text << '=' << std::flush;
            try {
                if (!workload)
                    workload.emplace(row, picture, size, options.method);
                ours::setShape(row.family, candidate.shape);
                const Timing timing = workload->time(withPathAsserted(row.ours.onUMat), streamed);
                check(*workload, timing.answer, first);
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
    static void check(const Workload& workload, const Answer& answer, std::optional<Answer>& first)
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

    void chooseBest(const std::string& family, const std::vector<Candidate>& candidates,
                    size_t lines)
    {
        std::multimap<double, const Candidate*> ranking;
        for (const Candidate& candidate : candidates)
            if (candidate.microseconds.size() == lines)
                ranking.emplace(geometricMean(candidate.microseconds), &candidate);
        if (ranking.empty())
            return;
        std::cout << family << " best:";
        int place = 0;
        for (const auto& [mean, candidate] : ranking) {
            const bool current = candidate == &candidates.front();
            if (++place <= 3 || current)
                std::cout << ' ' << candidate->text << '=' << figure(mean)
                          << (current ? " (current)" : "");
        }
        std::cout << std::endl;
        const ours::Shape& best = ranking.begin()->second->shape;
        tuningRows += cv::format("{Family::%s, {%d, %d, %d, %d, %s}},\n", family.c_str(), best.cols,
                                 best.rows, best.groupCols, best.groupRows,
                                 ("TILE_" + cv::toUpperCase(styleNames.at(best.style))).c_str());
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
    Sweep sweep(options, picture);
    for (const std::string& family : options.families)
        sweep.tune(family);
    return sweep.finish();
}

} // namespace bench
