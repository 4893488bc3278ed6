// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/fast_score.cl.
#include "detectors/fast/fast.hpp"
#include "device/tuning.hpp"
#include "filters/grey.hpp"

namespace cv::oclfeat::detectors {
namespace {

using device::Batch;
using device::View;

void score(Batch& batch, const View& src, const View& dst, FastRule rule)
{
    const Shape shape = device::shapeOf(device::Family::fastScore);
    const device::Kernel kernel(programs::fast_score, "fastScore",
                                device::Defines()
                                    .tile(shape, src.aligned() && dst.aligned())
                                    .source(src.type)
                                    .set("ARC", rule.arcLength));
    kernel.runTiles(batch, src.size(), shape, src.with(BORDER_REPLICATE), dst, rule.threshold,
                    rule.bias);
}

} // namespace

void scoresOnDevice(const Input& image, FastRule rule, OutputArray scores)
{
    Batch batch(scores);
    const View src = device::isolatedView(batch, image);
    device::Output output(scores, src.size(), src.type, {&src});
    score(batch, src, output.view(), rule);
    output.commit(batch);
    batch.leave();
}

void keypointsOnDevice(const Input& image, FastRule rule, int ties,
                       std::vector<KeyPoint>& keypoints, const Input& mask, Mat& maskOnHost)
{
    Batch batch;
    if (mask.umat() && !mask.empty())
        device::returnCopy(batch, device::isolatedView(batch, mask), maskOnHost);
    const View src = filters::greyOnDevice(batch, image);
    const View scores = device::borrowImage(src.size(), src.type);
    score(batch, src, scores, rule);
    MaximaDownload maxima = awaitMaxima(
        batch, scores, {}, ties, ties == TIES_DROP ? Fetch::POINTS_AND_SCORES : Fetch::POINTS);
    const shared::ScoredPixel* const entries = maxima.entries(batch);
    cpu::convertList(entries, maxima.count(), keypoints, [](shared::ScoredPixel entry) {
        return fastKeypoint({colOf(entry), rowOf(entry)}, static_cast<float>(scoreOf(entry)));
    });
}

} // namespace cv::oclfeat::detectors
