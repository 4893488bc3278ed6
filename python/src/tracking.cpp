// SPDX-License-Identifier: Apache-2.0
#include "algorithm.hpp"
#include "columns.hpp"
#include "module.hpp"
#include "struct.hpp"
#include "tracker/state.hpp"

#include <opencv2/oclfeat/tracking.hpp>

namespace binding {

using oclfeat::FeatureTracker;
using oclfeat::Track;
using oclfeat::tracker::CameraState;
using oclfeat::tracker::State;

constexpr Table<Track, &Track::id, &Track::age, &Track::point, &Track::previous, &Track::right,
                &Track::quality>
    TRACKS("Tracks");

template <>
struct Convert<std::vector<Track>> {
    static constexpr auto NAME = const_name("Tracks");
    static nb::object to(const std::vector<Track>& tracks) { return TRACKS.toArrays(tracks); }
};

template <>
struct Convert<CameraState> {
    static constexpr auto NAME = const_name("tuple[typing.Any, ...]");

    static CameraState from(const Argument& given)
    {
        const nb::tuple parts = given.parts(6, "a camera's state");
        const auto copy = [&](size_t i) {
            return parts[i].is_none()
                       ? cv::Mat()
                       : readArray(given.with(parts[i]), Content::PIXELS).mat.clone();
        };
        return {partOf<cv::Size>(given, parts, 0),
                copy(1),
                TRACKS.fromArrays(given.with(parts[2])),
                copy(3),
                copy(4),
                copy(5)};
    }

    static nb::object to(const CameraState& camera)
    {
        return nb::make_tuple(Convert<cv::Size>::to(camera.size), resultArray(camera.image),
                              TRACKS.toArrays(camera.tracks), resultArray(camera.credits),
                              resultArray(camera.shapes), resultArray(camera.patches));
    }
};

template <>
struct Convert<State> {
    static constexpr auto NAME = Convert<CameraState>::NAME;
    static nb::object to(const State& state)
    {
        return nb::make_tuple(state.nextId, ConvertList<CameraState>::to(state.cameras));
    }
};

/// A rig's images, of which any may be None.
struct AnyImages : Images {
    static constexpr auto NAME = const_name("collections.abc.Sequence[_Array | UMat | None]");
    using Images::Images;
};

/// A result that is an array, like the ids of Tracks.
struct Ids {
    std::vector<int64> values;
};

template <>
struct Convert<Ids> {
    static constexpr auto NAME = const_name("numpy.typing.NDArray[numpy.int64]");

    static nb::object to(const Ids& ids)
    {
        nb::object array = newArray('q', ids.values.size());
        std::copy(ids.values.begin(), ids.values.end(), static_cast<int64*>(memoryOf(array)));
        return array;
    }
};

namespace {

void bindParams(nb::handle scope)
{
    using Params = FeatureTracker::Params;
    Struct<Params>(scope, "Params", "The tracker's settings. Any can be given as a keyword.")
        .withKeywords()
        .field("maxTracks", &Params::maxTracks,
               "Tracks are detected only below this number. Above what the cells hold, each gives "
               "more.")
        .field("equalization", &Params::equalization,
               "EQUALIZE_NONE, EQUALIZE_HISTOGRAM or EQUALIZE_CLAHE.")
        .field("clipLimit", &Params::clipLimit, "As for createCLAHE.")
        .field("claheTiles", &Params::claheTiles, "As for createCLAHE.")
        .field("winSize", &Params::winSize, "As for calcOpticalFlowPyrLK.")
        .field("maxLevel", &Params::maxLevel, "As for calcOpticalFlowPyrLK.")
        .field("criteria", &Params::criteria, "As for calcOpticalFlowPyrLK.")
        .field("minEigThreshold", &Params::minEigThreshold, "As for calcOpticalFlowPyrLK.")
        .field("backwardTolerance", &Params::backwardTolerance,
               "Followed back, a point must return within this; negative means no check.")
        .field("mergeDistance", &Params::mergeDistance,
               "Of two tracks that come closer than this, the younger ends.")
        .field("subPixWindow", &Params::subPixWindow,
               "cornerSubPix's half-window for new points; 0 means none.")
        .field("normalize", &Params::normalize,
               "Follow with FLOW_NORMALIZED, through changes of exposure.")
        .field("anchor", &Params::anchor,
               "Align each track to its first patch, so that it does not drift.")
        .field("maxDisparity", &Params::maxDisparity,
               "How far left the stereo search goes, in pixels; 0 means none.")
        .field("rectified", &Params::rectified,
               "The rows of a pair agree, so a match must lie on its point's row.")
        .nested("detector", &Params::detector, "How new tracks are found.");
}

void bindTracker(nb::module_& module)
{
    using This = Self<FeatureTracker>;
    Class<FeatureTracker> type(
        module, "FeatureTracker",
        "Keeps feature tracks alive from frame to frame, for a camera, a "
        "stereo pair or a rig.\n\nIt takes arrays to a GPU itself, and gives the "
        "same tracks on every device and on the CPU.");
    bindParams(type);
    type.withParams();
    defineMethod(
        type, "track",
        [](This self, AnyImage& image, Mask& mask, Points& predicted) {
            std::vector<Track> tracks;
            self->track(image, tracks, mask, predicted);
            return tracks;
        },
        "Takes the next frame, of uint8 grey, BGR or BGRA, and gives the live tracks.\n\n"
        "No track lies on a zero of the mask. predicted is where the search starts for each track "
        "of the last result that was not dropped, and then for those added; a NaN means none.",
        "image"_a, optional("mask"), optional("predicted"));
    defineMethod(
        type, "trackStereo",
        [](This self, AnyImage& left, AnyImage& right, Mask& mask, Points& predicted) {
            std::vector<Track> tracks;
            self->trackStereo(left, right, tracks, mask, predicted);
            return tracks;
        },
        "track for the left image, and then each point's place in the right one.", "left"_a,
        "right"_a, optional("mask"), optional("predicted"));
    defineMethod(
        type, "trackRig",
        [](This self, AnyImages& images, AnyImages& rights, Masks& masks,
           Several<Content::POINTS>& predicted) {
            std::vector<std::vector<Track>> tracks;
            self->trackRig(images, tracks, rights, masks, predicted);
            return tracks;
        },
        "Takes the next frame of up to 256 cameras, of any sizes, and gives each one's tracks.\n\n"
        "They are what a tracker for each would give, but ids are unique over the rig. A camera "
        "whose image is None sits the frame out and keeps its tracks. rights, masks and predicted "
        "have an entry for each camera, which may be None.",
        "images"_a, optional("rights"), optional("masks"), optional("predicted"));
    defineMethod(
        type, "add",
        [](This self, Points& points, int camera) {
            Ids ids;
            self->add(points, ids.values, camera);
            return ids;
        },
        "Starts tracks at your points in the last frame, also beyond maxTracks, and gives their "
        "ids.\n\nA point outside the image gets -1. camera is a place in trackRig's list.",
        "points"_a, "camera"_a = 0);
    defineMethod(
        type, "drop", [](This self, const std::vector<int64>& ids) { self->drop(ids); },
        "Ends tracks, such as your outliers. Unknown ids are ignored.", "ids"_a);
}

void bindState(nb::module_& module)
{
    using This = Self<FeatureTracker>;
    define(
        module, "_trackerState",
        [](This tracker) { return oclfeat::tracker::stateOf(*tracker.object); }, "For pickles.",
        "tracker"_a);
    define(
        module, "_resumeTracker",
        [](This tracker, int64 nextId, const std::vector<CameraState>& cameras) {
            oclfeat::tracker::resume(*tracker.object, {nextId, cameras});
        },
        "For pickles.", "tracker"_a, "nextId"_a, "cameras"_a);
}

} // namespace

void bindTracking(nb::module_& module)
{
    bindTracker(module);
    bindState(module);
}

} // namespace binding
