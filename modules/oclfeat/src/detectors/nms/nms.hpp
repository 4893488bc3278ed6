// SPDX-License-Identifier: Apache-2.0
// 3x3 non-maximum suppression, which every detector uses.
#pragma once

#include "call/point_list.hpp"
#include "cpu/loops.hpp"
#include "device/image.hpp"
#include "device/kernel.hpp"
#include "shared/maxima.h"

#include <opencv2/oclfeat/detectors.hpp>

#include <functional>

namespace cv::oclfeat::detectors {

/// Beside the values of Ties: every score above 0 passes.
constexpr int TIES_UNTESTED = 3;

/// The macros of opencl/detectors/maxima.cl.
device::Defines maximaDefines(const device::View& scores, int ties, Size span = {shared::SPAN, 1});

using MaximaDownload = device::Download<shared::ScoredPixel>;

enum class Fetch { COUNT_ONLY, POINTS, POINTS_AND_SCORES };

/// Where the maxima are: a bit for each pixel or candidate, in spans, and a count for each group.
struct Marks {
    Marks(Size size, int spansInGroup);

    int spans;
    int spansPerGroup;
    int groups;
    device::Buffer bits;
    device::Buffer counts;
};

/// `candidates` has no buffer, or one point a row.
Marks markMaxima(device::Batch& batch, const device::View& scores, const device::View& candidates,
                 int ties);

/// The marked pixels in raster order, or in that of the candidates. It ends with the batch's wait,
/// and needs a second if the list is far longer than the last one.
MaximaDownload awaitMaxima(device::Batch& batch, const Marks& marks, const device::View& scores,
                           const device::View& candidates, int ties, Fetch fetch);

/// fastNMS. `candidates` is null if they are omitted.
void suppressOnDevice(const Input& scores, const Input* candidates, Ties ties,
                      const ListOutput& corners);
std::vector<Point> suppressOnCpu(const Mat& scores, const Input* candidates, Ties ties);

/// Refuses a point outside the scores.
std::vector<Point> checkedCandidates(const Input& candidates, Size size);

/// Whether the centre of three pixels in three rows survives.
template <int Rule, typename Score>
bool isMaximum(const Score* above, const Score* row, const Score* below)
{
    const Score centre = row[0];
    const auto beats = [=](Score other, bool mayTie) -> int {
        return Rule == TIES_UNTESTED || (mayTie ? centre >= other : centre > other);
    };
    constexpr bool earlier = Rule == TIES_KEEP;
    constexpr bool later = Rule != TIES_DROP;
    return (beats(above[-1], earlier) & beats(above[0], earlier) & beats(above[1], earlier) &
            beats(row[-1], earlier) & beats(row[1], later) & beats(below[-1], later) &
            beats(below[0], later) & beats(below[1], later)) != 0;
}

/// Calls body with the rule as a compile-time constant.
template <typename Body>
void withTies(int ties, const Body& body)
{
    switch (ties) {
    case TIES_DROP:
        return body(std::integral_constant<int, TIES_DROP>());
    case TIES_KEEP:
        return body(std::integral_constant<int, TIES_KEEP>());
    case TIES_FIRST:
        return body(std::integral_constant<int, TIES_FIRST>());
    default:
        return body(std::integral_constant<int, TIES_UNTESTED>());
    }
}

struct Maximum {
    Point at;
    float score;
};

/// Writes row y of a score image; called from several threads.
using RowScorer = std::function<void(int y, void* scores)>;

/// The maxima above 0 of a CV_8U, CV_16U, CV_32S or CV_32F image, in raster order.
std::vector<Maximum> maximaOnCpu(Size size, int depth, int ties, const RowScorer& scoreRow);
std::vector<Maximum> maximaOnCpu(const Mat& scores, int ties);

/// Calls body with a value of the C++ type of a score depth.
template <typename Body>
void withScoreDepth(int depth, const Body& body)
{
    switch (depth) {
    case CV_8U:
        return body(uchar{});
    case CV_16U:
        return body(ushort{});
    case CV_32S:
        return body(int{});
    default:
        return body(float{});
    }
}

} // namespace cv::oclfeat::detectors
