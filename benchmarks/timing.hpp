// SPDX-License-Identifier: Apache-2.0
// The one way in which every figure is timed.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <vector>

namespace bench {

struct Method {
    bool timed = true;        ///< If not, everything runs once and takes "0 microseconds".
    double budgetSeconds = 0; ///< Slow calls get smaller and fewer batches to stay near this.
    double rotationBytes = 0; ///< Calls rotate over this much memory, so no cache holds it.

    /// How many sets of buffers, each of `bytes`, the calls rotate over.
    size_t slotsFor(size_t bytes) const
    {
        const double wanted = std::ceil(rotationBytes / static_cast<double>(bytes));
        return timed ? static_cast<size_t>(std::clamp(wanted, 2.0, 512.0)) : 1;
    }
};

/// The work to time.
struct Subject {
    size_t slots;
    std::function<void(size_t slot)> call;
    std::function<void()> finish; ///< Waits for every call.
    /// Wipes slot 0's result after the warm-up, so that a later check sees a timed call's work.
    std::function<void()> wipe;
};

struct Pace {
    int callsPerBatch;
    int batches;
};

constexpr Pace streamed{64, 5};
constexpr Pace oneAtATime{1, 31};

/// Microseconds a call: the median over batches, each ended by one finish.
inline double microsecondsPerCall(const Subject& subject, const Method& method, Pace pace)
{
    size_t next = 0;
    const auto secondsPerCall = [&](int calls) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < calls; ++i)
            subject.call(next++ % subject.slots);
        subject.finish();
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        return spent.count() / calls;
    };
    if (!method.timed) {
        subject.wipe();
        secondsPerCall(1);
        return 0;
    }

    // The first call may compile, so it is believed only if it is quick. The rest of the warm-up
    // is left out where one call fills the budget.
    double estimate = secondsPerCall(1);
    for (int i = 0; i < 3 && (i == 0 || estimate * 16 < method.budgetSeconds); ++i)
        estimate = std::min(estimate, secondsPerCall(1));
    const double affordable = method.budgetSeconds / std::max(estimate, 1e-9);
    const auto limited = [](double count, int most) {
        return static_cast<int>(std::clamp<double>(count, 1, most));
    };
    const int calls = limited(affordable / (pace.batches + 1), pace.callsPerBatch);
    if (calls > 1)
        secondsPerCall(calls);

    subject.wipe();
    subject.finish();
    next = 0;
    std::vector<double> seconds(limited(affordable / calls, pace.batches));
    for (double& batch : seconds)
        batch = secondsPerCall(calls);
    std::sort(seconds.begin(), seconds.end());
    return 1e6 * seconds[(seconds.size() - 1) / 2];
}

inline double geometricMean(const std::vector<double>& values)
{
    double logarithms = 0;
    for (const double value : values)
        logarithms += std::log(value);
    return std::exp(logarithms / static_cast<double>(values.size()));
}

} // namespace bench
