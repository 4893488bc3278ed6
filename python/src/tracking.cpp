// SPDX-License-Identifier: Apache-2.0
#include "algorithm.hpp"
#include "module.hpp"
#include "struct.hpp"

#include <opencv2/oclfeat/corners.hpp>
#include <opencv2/oclfeat/tracking.hpp>

namespace binding {

using oclfeat::FeatureTracker;
using oclfeat::Track;

template <>
struct Convert<std::vector<Track>> {
    static constexpr auto NAME = const_name("Tracks");

    static nb::object to(const std::vector<Track>& tracks)
    {
        const auto column = [&](char dtype, int width, auto member) {
            const auto [array, memory] = newArray(dtype, tracks.size(), width);
            auto* next = static_cast<std::decay_t<decltype(Track().*member)>*>(memory);
            for (const Track& track : tracks)
                *next++ = track.*member;
            return array;
        };
        return nb::module_::import_("oclfeat._tracks")
            .attr("Tracks")(column('q', 1, &Track::id), column('i', 1, &Track::age),
                            column('f', 2, &Track::point), column('f', 2, &Track::previous),
                            column('f', 2, &Track::right), column('f', 1, &Track::quality));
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
        const auto [array, memory] = newArray('q', ids.values.size(), 1);
        std::copy(ids.values.begin(), ids.values.end(), static_cast<int64*>(memory));
        return array;
    }
};

namespace {

using cv::Size;
using cv::TermCriteria;

using NextPoints = Result<Output::GUESSES>;

/// As in cv2, nextPts takes the shape of prevPts, unless it is the caller's own memory and has the
/// same type or holds guesses.
void shapeLike(cv::InputArray starts, NextPoints& next, bool holdsGuesses)
{
    const cv::_InputOutputArray points = next;
    if (!holdsGuesses) {
        if (!next.isDirect() || points.type() != starts.type())
            points.release();
    } else if (!next.isDirect() && !starts.empty()) {
        cv::Mat& guesses = points.getMatRef();
        if (int64{guesses.checkVector(2)} * 2 ==
            static_cast<int64>(starts.total()) * starts.channels())
            guesses = guesses.reshape(starts.channels(), starts.rows());
    }
}

void bindFunctions(nb::module_& module)
{
    define(
        module, "calcOpticalFlowPyrLK",
        [](Frame& first, Frame& second, Points& from, NextPoints& to, NewImage& status,
           NewImage& err, Size window, int maxLevel, TermCriteria criteria, int flags,
           double minEigThreshold) {
            shapeLike(from, to, (flags & oclfeat::FLOW_USE_INITIAL) != 0);
            oclfeat::calcOpticalFlowPyrLK(first, second, from, to, status, err, window, maxLevel,
                                          criteria, flags, minEigThreshold);
        },
        "Pyramidal Lucas-Kanade, bit for bit as cv2's on x86-64: nextPts, status and err.\n\n"
        "With FLOW_NORMALIZED the answer is oclfeat's own, and holds through a change of exposure. "
        "An image may be given as its levels from buildPyramid. The device takes grey uint8 images "
        "and windows up to 31x31.",
        "prevImg"_a, "nextImg"_a, "prevPts"_a, optional("nextPts"), optional("status"),
        optional("err"), "winSize"_a = nb::make_tuple(21, 21), "maxLevel"_a = 3,
        "criteria"_a = nb::make_tuple(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01),
        "flags"_a = 0, "minEigThreshold"_a = 1e-4);
    define(
        module, "cornerSubPix",
        [](AnyImage& image, MovedPoints& corners, Size window, Size zeroZone,
           TermCriteria criteria) {
            oclfeat::cornerSubPix(image, corners, window, zeroZone, criteria);
        },
        "Refines corners in place, as cv2.cornerSubPix does, and returns them.\n\n"
        "winSize is half the window; the device takes up to 15.",
        "image"_a, "corners"_a, "winSize"_a, "zeroZone"_a, "criteria"_a);
}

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

} // namespace

void bindTracking(nb::module_& module)
{
    bindFunctions(module);
    bindTracker(module);
}

} // namespace binding
