// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <iostream>
#include <string>

namespace samples {

/// A bar under a scale. It only appends, so it reads the same in a terminal and in a log.
class ProgressBar {
public:
    ProgressBar() { std::cout << "0%" << std::string(length - 4, ' ') << "100%\n[" << std::flush; }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { std::cout << ']' << std::endl; }

    void show(int done, int total)
    {
        const long long due = total > 0 ? 1LL * length * done / total : length;
        for (; drawn_ < due; ++drawn_)
            std::cout << '#' << std::flush;
    }

private:
    static constexpr int length = 50;
    int drawn_ = 0;
};

} // namespace samples
