// SPDX-License-Identifier: Apache-2.0
// Launches the programs of opencl/detectors/fast/.
#include "detectors/fast/fast.hpp"
#include "device/tiling.hpp"
#include "device/tuning.hpp"
#include "filters/grey.hpp"

namespace cv::oclfeat::detectors {
namespace {

Defines definesFor(const Shape& shape, bool aligned, int type, FastRule rule)
{
    return Defines()
        .tile(shape, aligned)
        .source(type)
        .set("ARC", rule.arcLength)
        .set("HAS_PAIRS", device::usesPairs(shape));
}

void score(Batch& batch, const View& src, const View& dst, FastRule rule)
{
    const Shape shape = device::shapeOf(device::Family::fastScore);
    const Kernel kernel(programs::fast_score, "fastScore",
                        definesFor(shape, src.aligned() && dst.aligned(), src.type, rule));
    device::runPlanes(batch, kernel, src.extent(), shape, src, dst, rule.threshold, rule.bias);
}

/// Scores and marks the corners. Afterwards `scores` is valid at least at the marked pixels.
Marks markCorners(Batch& batch, const View& src, const View& scores, FastRule rule, int ties)
{
    const Shape shape = device::shapeOf(device::Family::fastScore);
    const int spansAcross = divUp(src.layout.cols, int{shared::SPAN});
    const int fitting = shared::BAND_BYTES / (spansAcross * shared::SPAN * CV_ELEM_SIZE(src.type));
    // The fused kernel also scores the row above and below each band. That is worth the saved
    // launch if bands are tall, or if the device would otherwise be idle.
    constexpr int tallRows = 12;
    const int idleRows =
        roundUp(divUp(src.layout.rows, 2 * device::currentDevice().computeUnits) + 2, shape.rows);
    const int scoredRows = std::min(idleRows, fitting / shape.rows * shape.rows);
    if (shape.style == TILE_LOOPS || device::currentTuning().budget.hasFewRegisters ||
        scoredRows < std::min(idleRows, tallRows)) {
        score(batch, src, scores, rule);
        return markMaxima(batch, scores, {}, ties);
    }
    const Kernel kernel(programs::fast_marks, "markCorners",
                        definesFor(shape, src.aligned(), src.type, rule).set("TIES", ties));
    Marks marks(src.size(), spansAcross * (scoredRows - 2));
    kernel.runGroups(batch, marks.groups, kernel.groupSize(), src, scores, rule.threshold,
                     rule.bias, scoredRows - 2, marks.bits, marks.counts);
    return marks;
}

} // namespace

void scoresOnDevice(const Input& image, FastRule rule, OutputArray scores)
{
    Batch batch(scores);
    const View src = device::isolatedView(batch, image);
    device::Output output(scores, src.extent(), src.type, {&src});
    score(batch, src, output.view(), rule);
    output.commit(batch);
    batch.leave();
}

PackedCorners cornersOnDevice(const Input& image, FastRule rule, int ties, const Input& mask,
                              Mat& maskOnHost)
{
    Batch batch;
    if (mask.umat() && !mask.empty())
        device::returnCopy(batch, device::isolatedView(batch, mask), maskOnHost);
    const View src = filters::greyOnDevice(batch, image);
    const View scores = device::borrowImage(src.size(), src.type);
    MaximaDownload maxima =
        awaitMaxima(batch, markCorners(batch, src, scores, rule, ties), scores, {}, ties,
                    ties == TIES_DROP ? Fetch::POINTS_AND_SCORES : Fetch::POINTS);
    const shared::ScoredPixel* const entries = maxima.entries(batch);
    return {maxima.memory(), entries, maxima.count()};
}

} // namespace cv::oclfeat::detectors
