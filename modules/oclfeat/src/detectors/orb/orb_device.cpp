// SPDX-License-Identifier: Apache-2.0
// Launches the programs of opencl/detectors/orb/, and then the describer.
#include "call/dispatch.hpp"
#include "detectors/grid/plan.hpp"
#include "detectors/orb/orb.hpp"
#include "device/context.hpp"
#include "device/kernel.hpp"
#include "device/tuning.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::detectors {
namespace {

using frames::DeviceFrame;
using frames::Frame;
using frames::Source;
using frames::Use;

/// The stages from a pyramid to the corners that are kept.
class Finder {
public:
    Finder(const pyramid::Layout& layout, int itsMargin)
        : margin(itsMargin), levels_(static_cast<int>(layout.levels.size())),
          plan_(GridLayout(layout, margin)),
          counts_(Buffer::borrow(levels_ * sizeof(shared::OrbCounts)))
    {
        std::vector<int> firstSlots;
        for (const pyramid::Layout::Level& level : layout.levels) {
            firstSlots.push_back(slots_);
            // No two maxima are neighbours.
            const Size sparse = (level.size - Size(2 * margin - 1, 2 * margin - 1)) / 2;
            slots_ += sparse.empty() ? 0 : sparse.area();
        }
        firstSlots_ = Buffer::holding(firstSlots);
        pixels_ = Buffer::borrow(slots_ * sizeof(int));
        scores_ = Buffer::borrow(slots_);
    }

    /// Returns a length that the shortlist seldom exceeds: ties add little, and corners are sparse.
    int usualLength(const shared::OrbRules& rules) const
    {
        constexpr int spare = 512;
        const int64 wanted = int64{rules.features} * (rules.byHarris ? 3 : 2);
        return static_cast<int>(
            std::min<int64>(std::min<int64>(wanted, slots_ / 8) + spare, slots_));
    }

    int capacity() const { return corners_ ? corners_->list.capacity() : 0; }

    /// Makes room for `length` corners. A list that must grow gets an eighth extra, to grow seldom.
    void reserve(int length)
    {
        const int room = corners_ ? length + length / 8 : length;
        if (length > capacity())
            corners_.emplace(room, Size(), 0, room);
    }

    /// Queues the stages. The result is wrong if the shortlist overflows. The mask may be empty.
    const lists::CornerList& run(Batch& batch, const OrbSettings& settings, const Frame& frame,
                                 const Frame& mask)
    {
        Defines defines;
        defines.source(CV_8UC1)
            .set("ARC", 9)
            .set("TIES", TIES_DROP)
            .set("HAS_PAIRS", device::usesPairs());
        const int words = levels_ * static_cast<int>(sizeof(shared::OrbCounts) / sizeof(int));
        Kernel(programs::orb_find, "clearCounts", defines)
            .runItems(batch, words, counts_, words, corners_->list);
        const Kernel find(programs::orb_find, "findCandidates", defines);
        find.runGroups(batch, plan_.parts.count, find.parallelGroupSize(128), frame.image,
                       frame.levels, mask.image, mask.levels, plan_.tables, plan_.parts,
                       settings.clampedThreshold(), firstSlots_, counts_, pixels_, scores_);

        const shared::OrbRules rules = settings.rules();
        const Defines cutDefines =
            Defines().set("LOADS_UNALIGNED", device::listTraits().loadsUnaligned);
        const Kernel shortlist(programs::orb_cuts, "shortlist", cutDefines);
        const int size = shortlist.parallelGroupSize(64);
        const int groupsEach = device::groupsFor(slots_, 32 * size);
        shortlist.runGroups(batch, levels_ * groupsEach, size, frame.image, frame.levels,
                            plan_.tables, rules, groupsEach, firstSlots_, counts_, pixels_, scores_,
                            corners_->list, capacity());
        const lists::CornerList& sorted = corners_->choose(batch, capacity());
        const Kernel keep(programs::orb_cuts, "keepBest", cutDefines);
        keep.runGroups(batch, device::groupsFor(capacity(), shared::MAX_GROUP), keep.groupSize(),
                       sorted, plan_.tables, levels_, rules, counts_, corners_->spare);
        return corners_->spare;
    }

    const int margin;

private:
    int levels_;
    GridPlan plan_;
    Buffer counts_;
    int slots_ = 0; ///< An upper bound on the number of candidates.
    Buffer firstSlots_;
    Buffer pixels_;
    Buffer scores_;
    std::optional<lists::DeviceCorners> corners_;
};

/// The working space for one layout, and the steps of an image.
class DeviceOrb {
public:
    explicit DeviceOrb(pyramid::Layout layout) : layout_(std::move(layout)) {}

    bool serves(const pyramid::Layout& layout) const
    {
        return image_.isCurrent() && layout_.levels == layout.levels;
    }

    void enqueue(Batch& batch, const OrbSettings& settings, const OrbJob& job,
                 const Request& request)
    {
        const Frame frame = image_.load(batch, Source(request.image));
        if (!job.given.empty()) {
            describer_.enqueueGiven(batch, frame, descriptors::Angles::GIVEN, request.output,
                                    job.given);
            return;
        }
        if (!finder_ || finder_->margin != settings.margin())
            finder_.emplace(layout_, settings.margin());
        if (!mask_ && !request.mask.empty())
            mask_.emplace(maskSpec(layout_), Use::SINGLE_CALLS);
        loaded_ = {frame,
                   request.mask.empty() ? Frame() : mask_->load(batch, Source(request.mask))};
        const int usual = finder_->usualLength(settings.rules());
        find(batch, settings, request, usual, std::min(settings.features, usual) * 9 / 8);
    }

    void finish(Batch& batch, const OrbSettings& settings, const OrbJob& job,
                const Request& request)
    {
        if (!job.given.empty()) {
            describer_.finish(batch, request.output);
            request.keypoints = job.given;
            return;
        }
        device::retryIfShort(batch, *header_, finder_->capacity(), [&](int capacity, int guess) {
            find(batch, settings, request, capacity, guess);
        });
        loaded_ = {};
        describer_.deliver(batch, request.output, ORB_PATCH, request.keypoints);
    }

private:
    void find(Batch& batch, const OrbSettings& settings, const Request& request, int capacity,
              int guess)
    {
        finder_->reserve(capacity);
        const lists::CornerList& kept = finder_->run(batch, settings, loaded_.image, loaded_.mask);
        header_ = describer_.enqueue(batch, loaded_.image, kept, finder_->capacity(), guess,
                                     request.output);
    }

    const pyramid::Layout layout_;
    DeviceFrame image_{{layout_}, Use::SINGLE_CALLS};
    descriptors::DeviceDescriber describer_{layout_};
    // Each is made when a call first needs it.
    std::optional<DeviceFrame> mask_;
    std::optional<Finder> finder_;
    // From enqueue to finish.
    struct {
        Frame image, mask;
    } loaded_;
    const shared::ListHeader* header_ = nullptr;
};

} // namespace

struct DeviceOrbs {
    bool isRig;
    Pool<device::Arena> arenas{};
    Pool<DeviceOrb> cameras{};
};

void orbOnDevice(Pool<DeviceOrbs>& spaces, const OrbSettings& settings,
                 const std::vector<OrbJob>& jobs, const Requests& requests)
{
    static_assert(MAX_DEVICE_ORB_PIXELS == 1 << shared::ORB_PIXEL_BITS);
    device::RigScale scale;
    for (const OrbJob& job : jobs) {
        if (!job.layout)
            throw Declined("the device takes only WTA_K 2, patchSize 31, firstLevel 0 and a "
                           "scaleFactor above 1");
        if (job.layout->levels.front().size.area() > MAX_DEVICE_ORB_PIXELS)
            throw Declined(
                format("the device takes ORB's images up to %d pixels", MAX_DEVICE_ORB_PIXELS));
        scale.add(job.layout->levels.front().size, job.layout->levels.size());
    }
    const bool isRig = jobs.size() > 1;
    const auto space =
        spaces.lease([&](const DeviceOrbs& idle) { return idle.isRig == isRig; },
                     [&] { return std::make_shared<DeviceOrbs>(DeviceOrbs{isRig}); }, 1);
    std::vector<Pool<DeviceOrb>::Lease> cameras;
    device::Rig rig(space->arenas, scale, isRig);
    for (size_t i = 0; i < jobs.size(); ++i) {
        // To describe, it makes as many levels as to detect, so that the two share their space.
        const auto needed = static_cast<int>(jobs[i].layout->levels.size());
        const pyramid::Layout layout =
            needed < settings.levels && settings.areUsual(settings.levels)
                ? settings.layoutOf(requests[i].image.size(), settings.levels)
                : *jobs[i].layout;
        cameras.push_back(space->cameras.lease(
            [&](const DeviceOrb& idle) { return idle.serves(layout); },
            [&] { return std::make_shared<DeviceOrb>(layout); }, jobs.size() - 1 - i));
        cameras[i]->enqueue(rig[i], settings, jobs[i], requests[i]);
    }
    rig.wait();
    for (size_t i = 0; i < jobs.size(); ++i)
        cameras[i]->finish(rig[i], settings, jobs[i], requests[i]);
    rig.leave();
}

} // namespace cv::oclfeat::detectors
