// SPDX-License-Identifier: Apache-2.0
// fastScore and FAST.
#include "detectors/fast/fast.hpp"

#include "call/dispatch.hpp"
#include "detectors/checks.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {

void fastScore(InputArray image, OutputArray scores, int threshold, int arcLength)
{
    CV_TRACE_FUNCTION();
    Call call("fastScore");
    detectors::checkFast(call.name, image, threshold, arcLength);
    const Input source(image);
    checkDestination(call.name, scores, source.size(), source.type());
    const detectors::FastRule rule{threshold, arcLength};
    call.dispatch(
        image.isUMat() || scores.isUMat(), [&] { scoresOnDevice(source, rule, scores); },
        [&] { scoresOnCpu(source.host(), rule, scores); });
}

void FAST(InputArray image, std::vector<KeyPoint>& keypoints, int threshold, bool nonmaxSuppression,
          int arcLength)
{
    CV_TRACE_FUNCTION();
    Call call("FAST");
    if (image.empty()) {
        keypoints.clear();
        Call::skipEmptyImage();
        return;
    }
    detectors::checkFast(call.name, image, threshold, arcLength);
    const Input source(image);
    const detectors::FastRule rule{threshold, arcLength, nonmaxSuppression ? 1 : 0};
    const int ties = nonmaxSuppression ? static_cast<int>(TIES_DROP) : detectors::TIES_UNTESTED;
    call.dispatch(
        image.isUMat(), [&] { keypointsOnDevice(source, rule, ties, keypoints); },
        [&] { keypointsOnCpu(source.host(), rule, ties, keypoints); });
}

} // namespace cv::oclfeat
