// SPDX-License-Identifier: Apache-2.0
// 3x3 non-maximum suppression, which every detector uses.
#pragma once

#include "call/point_list.hpp"
#include "cpu/loops.hpp"
#include "device/image.hpp"
#include "device/kernel.hpp"
#include "shared/maxima.h"

#include <opencv2/oclfeat/detectors.hpp>

namespace cv::oclfeat::detectors {

/// An internal extra value of Ties that turns suppression off: every score above 0 passes.
constexpr int TIES_UNTESTED = 3;

/// Returns the macros that opencl/detectors/maxima.cl needs.
Defines maximaDefines(const View& scores, int ties, Size span = {shared::SPAN, 1});

using MaximaDownload = device::Download<shared::ScoredPixel>;

enum class Fetch { POINTS, POINTS_AND_SCORES };

/// Where the maxima are: one bit per pixel or candidate, in 16-bit spans, and a count per group.
struct Marks {
    Marks(Size size, int spansInGroup);

    int spans;
    int spansPerGroup;
    int groups;
    Buffer bits;
    device::List<unsigned> counts;
};

/// Queues the marking of maxima among `candidates` (one point per row), or all pixels if empty.
Marks markMaxima(Batch& batch, const View& scores, const View& candidates, int ties);

/// Lists the marked pixels in raster order, or in the candidates' order, and waits for the batch.
/// It needs a second wait if the list is far longer than this thread's previous one.
MaximaDownload awaitMaxima(Batch& batch, const Marks& marks, const View& scores,
                           const View& candidates, int ties, Fetch fetch);

/// The two paths of fastNMS. `candidates` is null if the caller omitted them.
void suppressOnDevice(const Input& scores, const Input* candidates, Ties ties,
                      const ListOutput& corners);
std::vector<Point> suppressOnCpu(const Mat& scores, const Input* candidates, Ties ties);

/// Returns the candidates as a vector. Throws if one lies outside an image of this size.
std::vector<Point> checkedCandidates(const Input& candidates, Size size);

/// Whether row[0] survives suppression by its eight neighbours.
template <int Rule, typename Score>
bool isMaximum(const Score* above, const Score* row, const Score* below)
{
    const Score centre = row[0];
    const auto beats = [=](Score other, bool mayTie) -> int {
        return mayTie ? centre >= other : centre > other;
    };
    constexpr bool earlier = Rule == TIES_KEEP;
    constexpr bool later = Rule != TIES_DROP;
    return (beats(above[-1], earlier) & beats(above[0], earlier) & beats(above[1], earlier) &
            beats(row[-1], earlier) & beats(row[1], later) & beats(below[-1], later) &
            beats(below[0], later) & beats(below[1], later)) != 0;
}

/// Calls body with the rule as a compile-time constant.
template <typename Body>
void withTies(Ties ties, const Body& body)
{
    switch (ties) {
    case TIES_DROP:
        return body(std::integral_constant<int, TIES_DROP>());
    case TIES_KEEP:
        return body(std::integral_constant<int, TIES_KEEP>());
    case TIES_FIRST:
        return body(std::integral_constant<int, TIES_FIRST>());
    }
}

struct Maximum {
    Point at;
    float score;
};

/// Returns the maxima above 0 of a CV_8U, CV_16U, CV_32S or CV_32F image, in raster order.
std::vector<Maximum> maximaOnCpu(const Mat& scores, Ties ties);

} // namespace cv::oclfeat::detectors
