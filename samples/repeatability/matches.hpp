// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "repeatability/pairs.hpp"

#include <opencv2/oclfeat/matching.hpp>

namespace samples {

/// How many matches between two views their homography confirms, for each source of descriptors.
class MatchTable {
public:
    MatchTable(int features, double tolerance);

    /// Adds a column; none if it throws.
    void add(const ViewPair& pair);
    void print(std::vector<std::string> columns) const;

private:
    struct Describer {
        std::string name;
        cv::Ptr<cv::Feature2D> detector;
        bool isStock; ///< It runs on a Mat, and with OpenCV's matcher.
    };
    struct Count {
        int right = 0;
        int all = 0;
    };

    Count countMatches(const Describer& describer, const ViewPair& pair) const;

    double tolerance_;
    std::vector<Describer> describers_;
    std::vector<std::vector<Count>> columns_;
};

} // namespace samples
