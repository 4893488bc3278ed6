// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/peaks.cl.
#include "detectors/good_features/good_features.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "device/tuning.hpp"
#include "filters/grey.hpp"
#include "lists/corners_device.hpp"
#include "shared/peaks.h"

#include <cmath>
#include <cstddef>
#include <utility>

namespace cv::oclfeat::detectors {
namespace {

/// The answer nearly always lies among this many of the strongest peaks. It also caps the first
/// download: for more corners, a second wait costs less than guessing their number wrongly.
constexpr int USUAL_PEAKS = 8192;

/// Beyond this distance, a tile and its halo often hold more peaks than a group has room for.
constexpr double MOST_TILED_DISTANCE = 16;

/// The local maxima of an image's response.
class Peaks {
public:
    Peaks(const View& image, const View& mask, const GoodFeatureRule& rule)
        : image_(image), mask_(mask), rule_(rule)
    {
    }

    /// Chooses corners among the strongest `capacity` peaks, which one group visits in order.
    lists::CornerList chooseInOrder(Batch& batch, int capacity)
    {
        const int mapWords =
            lists::DeviceSpacer::mapWords(image_.size(), rule_.minDistance, rule_.wanted);
        const Buffer map = mapWords > 0 ? Buffer::borrow(mapWords * sizeof(int)) : Buffer();
        lists::DeviceCorners found(capacity, image_.size(), rule_.minDistance,
                                   std::min(rule_.wanted, capacity), map);
        prepare(batch, found.list);
        const Kernel gather = kernel("gatherPeaks");
        const int size = gather.groupSize();
        gather.runGroups(batch, device::groupsFor(spans_, size), size, response_, spans_, marks_,
                         state_, rule_.quality, found.list, capacity, map, mapWords);
        return found.choose(batch, capacity);
    }

    bool suitsTiles() const
    {
        return rule_.minDistance > 0 && rule_.minDistance <= MOST_TILED_DISTANCE &&
               kernel("spacePeaks").parallelGroupSize() == shared::MAX_GROUP;
    }

    /// Makes the same choice with a group for each tile, unless the list says shared::UNDECIDED.
    lists::CornerList chooseInTiles(Batch& batch, int capacity)
    {
        lists::DeviceCorners found(capacity, image_.size(), 0, std::min(rule_.wanted, capacity));
        prepare(batch, found.list);
        // A smaller tile would be little beside its halo, and a larger one could overflow.
        constexpr double peaksInTile = 32;
        const int side =
            std::clamp(cvRound(std::sqrt(peaksInTile * image_.size().area() / capacity)), 56, 128);
        const int tiles = divUp(image_.layout.cols, side) * divUp(image_.layout.rows, side);
        const int square = cvCeil(rule_.minDistance * rule_.minDistance) - 1;
        kernel("spacePeaks")
            .runGroups(batch, device::groupsFor(tiles, 1), shared::MAX_GROUP, response_, marks_,
                       state_, rule_.quality, found.list, capacity, side, square,
                       cvFloor(std::sqrt(square)));

        // Far fewer are left than there is room for, so one long run, on more groups, saves a
        // launch.
        lists::SortShape shape = device::listTraits().sort;
        if (capacity <= USUAL_PEAKS) {
            shape.runLength = 2 * USUAL_PEAKS;
            shape.together /= 2;
        }
        return found.choose(batch, capacity, shape);
    }

private:
    Kernel kernel(const char* name) const { return {programs::peaks, name, defines_}; }

    /// Empties the list. The first call also finds the peaks.
    void prepare(Batch& batch, const lists::CornerList& list)
    {
        if (std::exchange(areMarked_, true)) {
            list.assign(batch, 0, nullptr);
            return;
        }
        corners::respondOnDevice(batch, image_, image_, response_, rule_.response, state_,
                                 sizeof(shared::PeakState) / sizeof(int));
        const Kernel mark = kernel("markPeaks");
        const int size = mark.groupSize();
        mark.runGroups(batch, device::groupsFor(spans_, size), size, response_, mask_, spans_,
                       marks_, state_, list);
    }

    const View& image_;
    const View& mask_;
    const GoodFeatureRule& rule_;
    View response_ = device::borrowImage(image_.size(), CV_32F);
    Size span_{device::listTraits().peakTile.cols, device::listTraits().peakTile.rows};
    Defines defines_ = maximaDefines(response_, TIES_KEEP, span_);
    int spans_ = divUp(image_.layout.cols, span_.width) * divUp(image_.layout.rows, span_.height);
    Buffer marks_ = Buffer::borrow(spans_ * sizeof(unsigned));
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
    Peaks peaks(src, allowed, rule);
    const int pixels = src.size().area();
    bool inTiles = peaks.suitsTiles();
    const int64 forWanted = std::min<int64>(int64{8} * rule.wanted, pixels / 32);
    const int likely = std::min(std::max(USUAL_PEAKS, static_cast<int>(forWanted)), pixels);
    const bool cornersStay = outputs.corners.staysOnDevice();
    const bool qualitiesStay = outputs.qualities ? outputs.qualities->staysOnDevice() : cornersStay;
    device::Download<shared::Corner> result(
        cornersStay && qualitiesStay ? 0 : std::min(rule.wanted, likely));
    const auto enqueue = [&](int capacity, int guess) {
        guess = std::min(guess, USUAL_PEAKS);
        if (inTiles) {
            result.request(batch, peaks.chooseInTiles(batch, capacity), guess);
            batch.wait();
            inTiles = result.header()->needed != shared::UNDECIDED;
        }
        if (!inTiles)
            result.request(batch, peaks.chooseInOrder(batch, capacity), guess);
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
