// SPDX-License-Identifier: Apache-2.0
#include "algorithm.hpp"
#include "module.hpp"
#include "records.hpp"

#include <opencv2/oclfeat/matching.hpp>

namespace binding {
namespace {

using cv::oclfeat::BFMatcher;
using cv::oclfeat::ORB;
using This = Self<BFMatcher>;
using Matches = std::vector<cv::DMatch>;
using MatchLists = std::vector<Matches>;

/// Masks stacked in one array. That looks like a train set, so it must be given by keyword.
struct StackedMasks : Masks {
    static constexpr auto NAME = const_name("_Array");
    using Masks::Masks;
};

Matches matchAdded(This self, const AnyImage& rows, const Masks& masks)
{
    Matches matches;
    self->match(rows, matches, masks);
    return matches;
}

void bindOrb(nb::module_& module)
{
    Class<ORB> type(module, "ORB",
                    "cv2.ORB's keypoints, angles and descriptors. They come by level, then "
                    "strongest first.");
    define(type, "create", &ORB::create,
           "With the arguments of cv2's.\n\n"
           "The device takes a firstLevel of 0, a WTA_K of 2 and a patchSize of 31.",
           "nfeatures"_a = 500, "scaleFactor"_a = 1.2, "nlevels"_a = 8, "edgeThreshold"_a = 31,
           "firstLevel"_a = 0, "WTA_K"_a = 2,
           defaulted("scoreType", "ORB_HARRIS_SCORE", ORB::HARRIS_SCORE), "patchSize"_a = 31,
           "fastThreshold"_a = 20);
    type.setting("MaxFeatures", &ORB::getMaxFeatures, &ORB::setMaxFeatures, "maxFeatures")
        .setting("ScaleFactor", &ORB::getScaleFactor, &ORB::setScaleFactor, "scaleFactor")
        .setting("NLevels", &ORB::getNLevels, &ORB::setNLevels, "nlevels")
        .setting("EdgeThreshold", &ORB::getEdgeThreshold, &ORB::setEdgeThreshold, "edgeThreshold")
        .setting("FirstLevel", &ORB::getFirstLevel, &ORB::setFirstLevel, "firstLevel")
        .setting("WTA_K", &ORB::getWTA_K, &ORB::setWTA_K, "wta_k")
        .setting("ScoreType", &ORB::getScoreType, &ORB::setScoreType, "scoreType")
        .setting("PatchSize", &ORB::getPatchSize, &ORB::setPatchSize, "patchSize")
        .setting("FastThreshold", &ORB::getFastThreshold, &ORB::setFastThreshold, "fastThreshold");
}

void bindSearches(Class<BFMatcher>& type)
{
    constexpr const char* amongAdded = "Among the sets that were added.";
    const auto query = "queryDescriptors"_a;
    const auto train = "trainDescriptors"_a;
    const auto compact = "compactResult"_a = false;
    defineMethod(
        type, "match",
        [](This self, AnyImage& rows, Deciding<Masks>& masks) {
            return matchAdded(self, rows, masks.value);
        },
        amongAdded, query, optional("masks"));
    defineMethod(
        type, "match",
        [](This self, AnyImage& rows, AnyImage& set, Mask& mask) {
            Matches matches;
            self->match(rows, set, matches, mask);
            return matches;
        },
        "The nearest train row to each query that has one.", query, train, optional("mask"));
    defineMethod(
        type, "match",
        [](This self, AnyImage& rows, StackedMasks& masks) {
            return matchAdded(self, rows, masks);
        },
        amongAdded, query, "masks"_a);

    defineMethod(
        type, "knnMatch",
        [](This self, AnyImage& rows, Deciding<int> k, Masks& masks, bool isCompact) {
            MatchLists lists;
            self->knnMatch(rows, lists, k.value, masks, isCompact);
            return lists;
        },
        amongAdded, query, "k"_a, optional("masks"), compact);
    defineMethod(
        type, "knnMatch",
        [](This self, AnyImage& rows, AnyImage& set, int k, Mask& mask, bool isCompact) {
            MatchLists lists;
            self->knnMatch(rows, set, lists, k, mask, isCompact);
            return lists;
        },
        "Up to k nearest train rows for each query; compactResult drops empty lists.", query, train,
        "k"_a, optional("mask"), compact);

    defineMethod(
        type, "radiusMatch",
        [](This self, AnyImage& rows, Deciding<float> radius, Masks& masks, bool isCompact) {
            MatchLists lists;
            self->radiusMatch(rows, lists, radius.value, masks, isCompact);
            return lists;
        },
        amongAdded, query, "maxDistance"_a, optional("masks"), compact);
    defineMethod(
        type, "radiusMatch",
        [](This self, AnyImage& rows, AnyImage& set, float radius, Mask& mask, bool isCompact) {
            MatchLists lists;
            self->radiusMatch(rows, set, lists, radius, mask, isCompact);
            return lists;
        },
        "Every train row within maxDistance of each query, found on the CPU.", query, train,
        "maxDistance"_a, optional("mask"), compact);
}

void bindMatcher(nb::module_& module)
{
    Class<BFMatcher> type(module, "BFMatcher",
                          "cv2.BFMatcher's matches. The device finds the nearest one or two under "
                          "NORM_HAMMING, if the query or a train set is a UMat.");
    constexpr const char* doc = "crossCheck keeps only pairs that are each other's nearest.";
    const auto norm = defaulted("normType", "NORM_L2", cv::NORM_L2);
    defineConstructor(type, &BFMatcher::create, doc, norm, "crossCheck"_a = false);
    define(type, "create", &BFMatcher::create, doc, norm, "crossCheck"_a = false);
    bindSearches(type);

    defineMethod(
        type, "add",
        [](This self, Images& sets) {
            sets.detach();
            self->add(sets);
        },
        "Adds a list of train sets. Arrays are copied, and UMats are shared.", "descriptors"_a);
    defineCall(type, "getTrainDescriptors", &BFMatcher::getTrainDescriptors,
               "The sets that were added, with None for each UMat.");
    defineCall(type, "train", &BFMatcher::train, "Does nothing, since there is no index.");
    defineCall(type, "isMaskSupported", &BFMatcher::isMaskSupported, "Always true.");
    defineMethod(
        type, "clone",
        [](This self, bool isEmpty) { return self->clone(isEmpty).dynamicCast<BFMatcher>(); },
        "A matcher with these settings, and unless emptyTrainData with copies of the sets.",
        "emptyTrainData"_a = false);
}

} // namespace

void bindMatching(nb::module_& module)
{
    bindOrb(module);
    bindMatcher(module);
}

} // namespace binding
