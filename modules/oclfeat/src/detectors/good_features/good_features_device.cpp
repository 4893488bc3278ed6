// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/peaks.cl.
#include "detectors/good_features/good_features.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "device/tuning.hpp"
#include "filters/grey.hpp"
#include "lists/corners_device.hpp"
#include "shared/peaks.h"

#include <cstddef>
#include <utility>

namespace cv::oclfeat::detectors {
namespace {

/// The answer nearly always lies among this many of the strongest peaks. It also caps the first
/// download: for more corners, a second wait costs less than guessing their number wrongly.
constexpr int USUAL_PEAKS = 8192;

/// The local maxima of an image's response.
class Peaks {
public:
    Peaks(const View& image, const View& mask, const GoodFeatureRule& rule)
        : image_(image), mask_(mask), rule_(rule)
    {
    }

    /// Chooses corners among the strongest `capacity` peaks. The first call also finds the peaks.
    lists::CornerList choose(Batch& batch, int capacity)
    {
        lists::DeviceCorners found(capacity, image_.size(), rule_.minDistance,
                                   std::min(rule_.wanted, capacity), map_);
        const int size = gather_.groupSize(mark_.groupSize());
        const int groups = device::groupsFor(spans_, size);
        if (std::exchange(areMarked_, true)) {
            found.list.assign(batch, 0, nullptr);
        } else {
            corners::respondOnDevice(batch, image_, image_, response_, rule_.response, state_,
                                     sizeof(shared::PeakState) / sizeof(int));
            mark_.runGroups(batch, groups, size, response_, mask_, spans_, marks_, state_,
                            found.list);
        }
        gather_.runGroups(batch, groups, size, response_, spans_, marks_, state_, rule_.quality,
                          found.list, capacity, map_, mapWords_);
        return found.choose(batch, capacity);
    }

private:
    const View& image_;
    const View& mask_;
    const GoodFeatureRule& rule_;
    View response_ = device::borrowImage(image_.size(), CV_32F);
    Size span_{device::listTraits().peakTile.cols, device::listTraits().peakTile.rows};
    Defines defines_ = maximaDefines(response_, TIES_KEEP, span_);
    Kernel mark_{programs::peaks, "markPeaks", defines_};
    Kernel gather_{programs::peaks, "gatherPeaks", defines_};
    int spans_ = divUp(image_.layout.cols, span_.width) * divUp(image_.layout.rows, span_.height);
    Buffer marks_ = Buffer::borrow(spans_ * sizeof(ushort));
    Buffer state_ = Buffer::borrow(sizeof(shared::PeakState));
    int mapWords_ = lists::DeviceSpacer::mapWords(image_.size(), rule_.minDistance, rule_.wanted);
    Buffer map_ = mapWords_ > 0 ? Buffer::borrow(mapWords_ * sizeof(int)) : Buffer();
    bool areMarked_ = false;
};

} // namespace

void goodFeaturesOnDevice(const Input& image, const Input& mask, const GoodFeatureRule& rule,
                          const GoodFeatureOutputs& outputs)
{
    corners::requireDeviceBlock(rule.response);
    Batch batch;
    const View src = filters::greyOnDevice(batch, image).with(BORDER_REFLECT_101);
    const View allowed = device::isolatedView(batch, mask);
    Peaks peaks(src, allowed, rule);
    const int pixels = src.size().area();
    const auto likely = static_cast<int>(std::min<int64>(
        std::max<int64>(USUAL_PEAKS, std::min<int64>(int64{8} * rule.wanted, pixels / 32)),
        pixels));
    const bool cornersStay = outputs.corners.staysOnDevice();
    const bool qualitiesStay = outputs.qualities ? outputs.qualities->staysOnDevice() : cornersStay;
    device::Download<shared::Corner> result(
        cornersStay && qualitiesStay ? 0 : std::min(rule.wanted, likely));
    const auto enqueue = [&](int capacity, int guess) {
        result.request(batch, peaks.choose(batch, capacity), std::min(guess, USUAL_PEAKS));
        return result.header();
    };
    device::waitWithRetry(batch, likely, likely, enqueue, rule.wanted);

    outputs.checkCount(result.count());
    if (outputs.qualities) // The quality is the high word of a peakKey.
        device::returnList(batch, result, sizeof(unsigned), *outputs.qualities,
                           [](shared::Corner corner) {
                               Cv32suf quality;
                               quality.u = responseBitsIn(corner);
                               return quality.f;
                           });
    device::returnList(batch, result, offsetof(shared::Corner, x), outputs.corners,
                       [](shared::Corner corner) { return Point2f(corner.x, corner.y); });
    batch.leave();
}

} // namespace cv::oclfeat::detectors
