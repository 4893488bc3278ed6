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

using descriptors::DescriptorOutput;
using frames::Frame;
using frames::Frames;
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

} // namespace

struct DeviceOrb {
    explicit DeviceOrb(pyramid::Layout levels) : layout(std::move(levels)) {}

    const pyramid::Layout layout;
    Frames images{{{layout}}, Use::SINGLE_CALLS};
    descriptors::DeviceDescriber describer{layout};
    // Each is made when a call first needs it.
    std::optional<Frames> masks;
    std::optional<Finder> finder;
};

namespace {

Pool<DeviceOrb>::Lease leaseFor(Pool<DeviceOrb>& spaces, const pyramid::Layout& layout)
{
    static_assert(MAX_DEVICE_ORB_PIXELS == 1 << shared::ORB_PIXEL_BITS);
    if (layout.levels.front().size.area() > MAX_DEVICE_ORB_PIXELS)
        throw Declined(
            format("the device takes ORB's images up to %d pixels", MAX_DEVICE_ORB_PIXELS));
    return spaces.lease(
        [&](const DeviceOrb& idle) {
            return idle.images.isInCurrentContext() && idle.layout.levels == layout.levels;
        },
        [&] { return std::make_shared<DeviceOrb>(layout); });
}

} // namespace

void detectOnDevice(Pool<DeviceOrb>& spaces, const OrbSettings& settings,
                    const pyramid::Layout& layout, const Input& image, const Input& mask,
                    const DescriptorOutput& output, std::vector<KeyPoint>& keypoints)
{
    const auto space = leaseFor(spaces, layout);
    if (!space->finder || space->finder->margin != settings.margin())
        space->finder.emplace(layout, settings.margin());
    if (!space->masks && !mask.empty())
        space->masks.emplace(std::vector{maskSpec(layout)}, Use::SINGLE_CALLS);
    Finder& finder = *space->finder;

    Batch batch;
    const Frame frame = space->images.load(batch, {Source(image)}).front();
    const Frame allowed =
        mask.empty() ? Frame() : space->masks->load(batch, {Source(mask)}).front();
    const auto enqueue = [&](int capacity, int guess) {
        finder.reserve(capacity);
        const lists::CornerList& kept = finder.run(batch, settings, frame, allowed);
        return space->describer.enqueue(batch, frame, kept, finder.capacity(), guess, output);
    };
    const int usual = finder.usualLength(settings.rules());
    device::waitWithRetry(batch, std::max(usual, finder.capacity()),
                          std::min(settings.features, usual) * 9 / 8, enqueue);
    space->describer.deliver(batch, output, ORB_PATCH, keypoints);
}

void describeOnDevice(Pool<DeviceOrb>& spaces, const pyramid::Layout& layout, const Input& image,
                      const DescriptorOutput& output, std::vector<KeyPoint>& keypoints)
{
    const auto space = leaseFor(spaces, layout);
    Batch batch;
    const Frame frame = space->images.load(batch, {Source(image)}).front();
    space->describer.describeGiven(batch, frame, descriptors::Angles::GIVEN, output, keypoints);
}

} // namespace cv::oclfeat::detectors
