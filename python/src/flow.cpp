// SPDX-License-Identifier: Apache-2.0
// Lucas-Kanade, as a function and as a class, and cornerSubPix.
#include "algorithm.hpp"
#include "call/configured.hpp"
#include "flow/settings.hpp"
#include "module.hpp"

#include <opencv2/oclfeat/corners.hpp>
#include <opencv2/oclfeat/tracking.hpp>

namespace binding {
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

struct FlowSettings {
    Size window;
    int maxLevel;
    TermCriteria criteria;
    int flags;
    double minEigThreshold;
};

void follow(const Frame& first, const Frame& second, const Points& from, NextPoints& to,
            NewImage& status, NewImage& err, const FlowSettings& settings)
{
    shapeLike(from, to, (settings.flags & oclfeat::FLOW_USE_INITIAL) != 0);
    oclfeat::calcOpticalFlowPyrLK(first, second, from, to, status, err, settings.window,
                                  settings.maxLevel, settings.criteria, settings.flags,
                                  settings.minEigThreshold);
}

/// The keys are those of FeatureTracker, and `flags`.
struct StoredFlow {
    using Settings = FlowSettings;
    static constexpr const char* NAME = "SparsePyrLKOpticalFlow";

    static void check(const Settings& settings)
    {
        oclfeat::flow::checkSettings(NAME, settings.window, settings.maxLevel, settings.criteria,
                                     settings.minEigThreshold);
    }

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("winSize", settings.window);
        visit("maxLevel", settings.maxLevel);
        visit("criteriaType", settings.criteria.type);
        visit("maxCount", settings.criteria.maxCount);
        visit("epsilon", settings.criteria.epsilon);
        visit("flags", settings.flags);
        visit("minEigThreshold", settings.minEigThreshold);
    }
};

struct SparseFlow final : oclfeat::Configured<cv::Algorithm, StoredFlow> {
    using Configured::Configured;
    using Configured::set;
    using Configured::settings;
};

nb::tuple usualCriteria()
{
    return nb::make_tuple(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01);
}

void bindFunctions(nb::module_& module)
{
    define(
        module, "calcOpticalFlowPyrLK",
        [](Frame& first, Frame& second, Points& from, NextPoints& to, NewImage& status,
           NewImage& err, Size window, int maxLevel, TermCriteria criteria, int flags,
           double minEigThreshold) {
            follow(first, second, from, to, status, err,
                   {window, maxLevel, criteria, flags, minEigThreshold});
        },
        "Pyramidal Lucas-Kanade, bit for bit as cv2's on x86-64: nextPts, status and err.\n\n"
        "With FLOW_NORMALIZED the answer is oclfeat's own, and holds through a change of exposure. "
        "An image may be given as its levels from buildPyramid. The device takes grey uint8 images "
        "and windows up to 31x31.",
        "prevImg"_a, "nextImg"_a, "prevPts"_a, optional("nextPts"), optional("status"),
        optional("err"), "winSize"_a = nb::make_tuple(21, 21), "maxLevel"_a = 3,
        "criteria"_a = usualCriteria(), "flags"_a = 0, "minEigThreshold"_a = 1e-4);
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

void bindClass(nb::module_& module)
{
    using Settings = FlowSettings;
    Class<SparseFlow> type(module, "SparsePyrLKOpticalFlow",
                           "calcOpticalFlowPyrLK with its settings kept in an object, as in cv2.");
    define(
        type, "create",
        [](Size window, int maxLevel, TermCriteria criteria, int flags, double minEigThreshold) {
            return cv::makePtr<SparseFlow>(
                Settings{window, maxLevel, criteria, flags, minEigThreshold});
        },
        "With the arguments of cv2's.", "winSize"_a = nb::make_tuple(21, 21), "maxLevel"_a = 3,
        "crit"_a = usualCriteria(), "flags"_a = 0, "minEigThreshold"_a = 1e-4);
    defineMethod(
        type, "calc",
        [](Self<SparseFlow> self, Frame& first, Frame& second, Points& from, NextPoints& to,
           NewImage& status,
           NewImage& err) { follow(first, second, from, to, status, err, self->settings()); },
        "nextPts, status and err, as from calcOpticalFlowPyrLK.", "prevImg"_a, "nextImg"_a,
        "prevPts"_a, optional("nextPts"), optional("status"), optional("err"));
    const auto setting = [&type](const char* name, auto field, const char* argument) {
        type.setting(
            name, [field](const SparseFlow& flow) { return flow.settings().*field; },
            [field](SparseFlow& flow, auto value) { flow.set(field, value); }, argument);
    };
    setting("WinSize", &Settings::window, "winSize");
    setting("MaxLevel", &Settings::maxLevel, "maxLevel");
    setting("TermCriteria", &Settings::criteria, "crit");
    setting("Flags", &Settings::flags, "flags");
    setting("MinEigThreshold", &Settings::minEigThreshold, "minEigThreshold");
}

} // namespace

void bindFlow(nb::module_& module)
{
    bindFunctions(module);
    bindClass(module);
}

} // namespace binding
