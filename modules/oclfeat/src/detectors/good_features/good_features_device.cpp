// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/peaks.cl.
#include "detectors/good_features/good_features.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "filters/grey.hpp"
#include "lists/corners_device.hpp"
#include "shared/peaks.h"

#include <cstddef>

namespace cv::oclfeat::detectors {
namespace {

using device::Batch;
using device::Buffer;
using device::Kernel;
using device::View;

constexpr int PEAK_SPAN = 8;

/// The strongest so many peaks nearly always hold the answer. Past so many corners, a second wait
/// costs less than a wrong guess of their number.
constexpr int USUAL_PEAKS = 8192;

/// The local maxima of a response image.
class Peaks {
public:
    Peaks(const View& response, const View& mask)
        : Peaks(response, mask, maximaDefines(response, TIES_KEEP, PEAK_SPAN))
    {
    }

    /// Lists as many of the strongest as fit. The first call also finds them.
    void gather(Batch& batch, float quality, const lists::CornerList& list)
    {
        const int words = areMarked_ ? 0 : sizeof(shared::PeakState) / sizeof(int);
        const int size = gather_.groupSize(mark_.groupSize());
        const int groups = device::groupsFor(spans_, size);
        clear_.runItems(batch, std::max(words, 1), list, state_, words);
        if (!areMarked_)
            mark_.runGroups(batch, groups, size, response_, mask_, spans_, marks_, state_);
        areMarked_ = true;
        gather_.runGroups(batch, groups, size, response_, spans_, marks_, state_, quality, list,
                          list.capacity());
    }

private:
    Peaks(const View& response, const View& mask, const device::Defines& defines)
        : response_(response), mask_(mask), clear_(programs::peaks, "clearPeaks", defines),
          mark_(programs::peaks, "markPeaks", defines),
          gather_(programs::peaks, "gatherPeaks", defines)
    {
    }

    const View& response_;
    const View& mask_;
    Kernel clear_;
    Kernel mark_;
    Kernel gather_;
    int spans_ = divUp(response_.layout.cols, PEAK_SPAN) * response_.layout.rows;
    Buffer marks_ = Buffer::borrow(spans_ * sizeof(ushort));
    Buffer state_ = Buffer::borrow(sizeof(shared::PeakState));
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
    const View response = device::borrowImage(src.size(), CV_32F);
    corners::respondOnDevice(batch, src, src, response, rule.response);

    Peaks peaks(response, allowed);
    using Download = device::Download<shared::Corner>;
    // An inbox is for the host alone.
    const bool cornersStay = outputs.corners.staysOnDevice();
    const bool qualitiesStay = outputs.qualities ? outputs.qualities->staysOnDevice() : cornersStay;
    Download result = cornersStay && qualitiesStay ? Download(0)
                      : cornersStay || qualitiesStay || rule.wanted > USUAL_PEAKS
                          ? Download(USUAL_PEAKS)
                          : Download::preferringInbox(rule.wanted);
    const auto awaitSelection = [&](int capacity) {
        // The answer among the strongest peaks that fit.
        lists::DeviceCorners found(capacity, src.size(), rule.minDistance,
                                   std::min(rule.wanted, capacity));
        peaks.gather(batch, rule.quality, found.list);
        result.request(batch, found.choose(batch, capacity, result.inbox()), capacity);
        batch.wait();
    };
    const int pixels = src.size().area();
    const int64 likely =
        std::max<int64>(USUAL_PEAKS, std::min<int64>(int64{8} * rule.wanted, pixels / 32));
    awaitSelection(static_cast<int>(std::min<int64>(likely, pixels)));
    if (const int allPeaks = result.note(); allPeaks != 0 && result.count() < rule.wanted)
        awaitSelection(allPeaks);

    outputs.checkCount(result.count());
    if (outputs.qualities) // The high word of a key.
        device::returnList(batch, result, sizeof(unsigned), *outputs.qualities,
                           [](shared::Corner corner) {
                               Cv32suf quality;
                               quality.u = static_cast<unsigned>(corner.key >> 32U);
                               return quality.f;
                           });
    device::returnList(batch, result, offsetof(shared::Corner, x), outputs.corners,
                       [](shared::Corner corner) { return Point2f(corner.x, corner.y); });
    batch.leave();
}

} // namespace cv::oclfeat::detectors
