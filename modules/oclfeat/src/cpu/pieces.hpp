// SPDX-License-Identifier: Apache-2.0
// Spreads pieces of work that take unequal times over the cores.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/utility.hpp>

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace cv::oclfeat::cpu {

/// Returns how many threads repay their waking, for as much work as a simple pass over `pixels`.
inline int threadsFor(int64 pixels)
{
    constexpr int64 pixelsForEach = 1 << 15;
    return static_cast<int>(
        std::clamp<int64>(pixels / pixelsForEach, 1, std::max(getNumThreads(), 1)));
}

/// Calls body(piece) for each of `count` pieces. They are begun in order, each by whichever thread
/// is free, so the short ones should come last.
template <typename Body>
void forEachPiece(int count, int threads, const Body& body)
{
    std::atomic<int> next{0};
    const auto work = [&](const Range&) {
        for (int piece = next++; piece < count; piece = next++)
            body(piece);
    };
    if (std::min(count, threads) > 1)
        parallel_for_(Range(0, std::min(count, threads)), work);
    else
        work({});
}

/// Work in groups, such as the levels of a pyramid, in one parallel loop. It calls
/// - begin(group, piece) for each of the group's counts[group] pieces;
/// - gather(group) once those have ended, if there are any. It returns a number of further pieces;
/// - finish(group, piece) for each of these.
/// The groups take turns, so that a piece can profit from its group's earlier ones. The first
/// groups are gathered first, so they may take longest.
void forEachPieceOfGroups(const std::vector<int>& counts, int threads,
                          const std::function<void(int, int)>& begin,
                          const std::function<int(int)>& gather,
                          const std::function<void(int, int)>& finish = {});

/// What earlier pieces have learnt, which saves later ones time but does not change their results.
/// So a thread that finds it in use does without, and never sleeps.
template <typename Value>
class Hint {
public:
    template <typename Use>
    void read(const Use& use)
    {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (lock && value_)
            use(*value_);
    }

    /// The first update changes a copy of `initial`.
    template <typename Change>
    void update(const Value& initial, const Change& change)
    {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (lock)
            change(value_ ? *value_ : value_.emplace(initial));
    }

private:
    std::mutex mutex_;
    std::optional<Value> value_;
};

/// Appends the pieces' results to `all`, and frees them.
template <typename Item>
void join(std::vector<std::vector<Item>>& parts, std::vector<Item>& all)
{
    size_t total = all.size();
    for (const std::vector<Item>& part : parts)
        total += part.size();
    all.reserve(total);
    for (const std::vector<Item>& part : parts)
        all.insert(all.end(), part.begin(), part.end());
    parts.clear();
}

/// Copies an image to one of its size and type, unless they are the same. One thread would be slow
/// to take back what others have read of the destination.
void copyInBands(const Mat& from, Mat& to);

} // namespace cv::oclfeat::cpu
