// SPDX-License-Identifier: Apache-2.0
#include "cpu/dispatch.hpp"
#include "detectors/good_features/good_features.hpp"
#include "lists/spacing.hpp"

#include <cstring>
#include <tuple>

namespace cv::oclfeat::detectors {
OCLFEAT_SIMD_BEGIN

/// The highest response inside the mask, or 0 if that is more. A NaN is passed over.
float bestResponse(const Mat& response, const Mat& mask)
{
    static constexpr int infinity = 0x7f800000; // Positive floats order as their bits do.
    const cpu::Bands bands(response.size(), 0);
    std::vector<int> best(bands.count());
    const std::vector<uchar> everywhere(response.cols, 1);
    bands.run([&](int band, Range rows) {
        int highest = 0;
        for (int y = rows.start; y < rows.end; ++y) {
            const int* const bits = response.ptr<int>(y);
            const uchar* const allowed = mask.empty() ? everywhere.data() : mask.ptr(y);
            for (int x = 0; x < response.cols; ++x)
                highest = std::max(highest, bits[x] & -((allowed[x] != 0) & (bits[x] <= infinity)));
        }
        best[band] = highest;
    });
    float value = 0;
    std::memcpy(&value, &*std::max_element(best.begin(), best.end()), sizeof value);
    return value;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(bestResponse, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
std::vector<Maximum> goodFeaturesOnCpu(const Mat& image, const Mat& mask,
                                       const GoodFeatureRule& rule)
{
    const cpu::HostSource src(image, {BORDER_REFLECT_101, true});
    Mat response(image.size(), CV_32F);
    corners::respondOnCpu(src, src, response, rule.response);

    const float threshold = OCLFEAT_SIMD_CALL(bestResponse, response, mask) * rule.quality;
    const Rect inner(1, 1, image.cols - 2, image.rows - 2);
    std::vector<Maximum> peaks = maximaOnCpu(response, TIES_KEEP);
    const auto isDropped = [&](const Maximum& peak) {
        return !(peak.score > threshold) || !inner.contains(peak.at) ||
               (!mask.empty() && mask.at<uchar>(peak.at) == 0);
    };
    peaks.erase(std::remove_if(peaks.begin(), peaks.end(), isDropped), peaks.end());

    // Sorted a growing batch at a time, since the strongest few are usually enough.
    const int wanted = std::min(rule.wanted, static_cast<int>(peaks.size()));
    lists::Spacer spacer(image.size(), rule.minDistance, wanted);
    std::vector<Maximum> corners;
    const auto isFull = [&] { return static_cast<int>(corners.size()) == wanted; };
    ptrdiff_t batch = ptrdiff_t{3} * rule.wanted;
    for (auto next = peaks.begin(); next != peaks.end() && !isFull(); batch *= 2) {
        const auto end = next + std::min(batch, peaks.end() - next);
        const auto isStronger = [](const Maximum& a, const Maximum& b) {
            return std::tie(a.score, a.at.y, a.at.x) > std::tie(b.score, b.at.y, b.at.x);
        };
        std::nth_element(next, end, peaks.end(), isStronger);
        std::sort(next, end, isStronger);
        for (; next != end && !isFull(); ++next)
            if (spacer.offer(next->at))
                corners.push_back(*next);
    }
    return corners;
}
#endif

} // namespace cv::oclfeat::detectors
