// SPDX-License-Identifier: Apache-2.0
#include "algorithm.hpp"
#include "listing.hpp"
#include "module.hpp"

#include <opencv2/oclfeat/matching.hpp>

#include <map>

namespace binding {

using Matches = std::vector<cv::DMatch>;
using MatchLists = std::vector<Matches>;

/// Lists of up to k matches.
struct Nearest : MatchLists {
    int k;
};

template <>
struct Convert<Nearest> : Convert<MatchLists> {
};

struct ConvertMatches {
    static constexpr auto NAME = const_name("Matches");

    static nb::object to(const InArrays<Matches>& found) { return MATCHES.toArrays(found.list); }

    /// Lists of any lengths follow one another.
    static nb::object to(const InArrays<MatchLists>& found)
    {
        Matches all;
        for (const Matches& matches : found.list)
            all.insert(all.end(), matches.begin(), matches.end());
        return MATCHES.toArrays(all);
    }

    static nb::object to(const InArrays<Nearest>& found)
    {
        const Nearest& lists = found.list;
        Matches all;
        all.reserve(lists.size() * lists.k);
        for (size_t i = 0; i < lists.size(); ++i) {
            const int query = lists[i].empty() ? static_cast<int>(i) : lists[i].front().queryIdx;
            all.insert(all.end(), lists[i].begin(), lists[i].end());
            all.resize((i + 1) * lists.k, {query, -1, -1, INFINITY});
        }
        return MATCHES.toArrays(all.data(), {static_cast<Py_ssize_t>(lists.size()), lists.k},
                                Same());
    }
};

template <typename List>
struct Convert<InArrays<List>, std::enable_if_t<std::is_same_v<List, Matches> ||
                                                std::is_base_of_v<MatchLists, List>>>
    : ConvertMatches {
};

/// Two lists of one length. Each set is in only one of them.
struct TrainSets {
    std::vector<cv::Mat> onHost;
    std::vector<cv::UMat> onDevice;
};

template <>
struct Convert<TrainSets> {
    static constexpr auto NAME = const_name("tuple[_Array | UMat | None, ...]");
    static nb::object to(const TrainSets& given)
    {
        const auto& [onHost, onDevice] = given;
        nb::list sets;
        for (size_t i = 0; i < onHost.size(); ++i)
            sets.append(onDevice[i].empty() ? resultArray(onHost[i]) : nb::cast(onDevice[i]));
        return nb::tuple(sets);
    }
};

namespace {

using cv::DescriptorMatcher;
using cv::oclfeat::BFMatcher;
using cv::oclfeat::ORB;
using This = Self<BFMatcher>;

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
    defineListing(
        type, "match",
        [](This self, AnyImage& rows, Deciding<Masks>& masks) {
            return matchAdded(self, rows, masks.value);
        },
        amongAdded, query, optional("masks"));
    defineListing(
        type, "match",
        [](This self, AnyImage& rows, AnyImage& set, Mask& mask) {
            Matches matches;
            self->match(rows, set, matches, mask);
            return matches;
        },
        "The nearest train row to each query that has one.", query, train, optional("mask"));
    defineListing(
        type, "match",
        [](This self, AnyImage& rows, StackedMasks& masks) {
            return matchAdded(self, rows, masks);
        },
        amongAdded, query, "masks"_a);

    defineListing(
        type, "knnMatch",
        [](This self, AnyImage& rows, Deciding<int> k, Masks& masks, bool isCompact) {
            Nearest lists{{}, k.value};
            self->knnMatch(rows, lists, k.value, masks, isCompact);
            return lists;
        },
        amongAdded, query, "k"_a, optional("masks"), compact);
    defineListing(
        type, "knnMatch",
        [](This self, AnyImage& rows, AnyImage& set, int k, Mask& mask, bool isCompact) {
            Nearest lists{{}, k};
            self->knnMatch(rows, set, lists, k, mask, isCompact);
            return lists;
        },
        "Up to k nearest train rows for each query; compactResult drops empty lists.", query, train,
        "k"_a, optional("mask"), compact);

    defineListing(
        type, "radiusMatch",
        [](This self, AnyImage& rows, Deciding<float> radius, Masks& masks, bool isCompact) {
            MatchLists lists;
            self->radiusMatch(rows, lists, radius.value, masks, isCompact);
            return lists;
        },
        amongAdded, query, "maxDistance"_a, optional("masks"), compact);
    defineListing(
        type, "radiusMatch",
        [](This self, AnyImage& rows, AnyImage& set, float radius, Mask& mask, bool isCompact) {
            MatchLists lists;
            self->radiusMatch(rows, set, lists, radius, mask, isCompact);
            return lists;
        },
        "Every train row within maxDistance of each query, found on the CPU.", query, train,
        "maxDistance"_a, optional("mask"), compact);
}

/// `key` is one of cv2's names or numbers for a kind of matcher, and `norms` has those that we
/// have.
template <typename Key>
cv::Ptr<BFMatcher> matcherOf(const Key& key, const std::map<Key, int>& norms,
                             const cv::String& text)
{
    if (norms.count(key) == 0)
        CV_Error_(
            cv::Error::StsBadArg,
            ("DescriptorMatcher.create: %s is not a brute-force matcher; give \"BruteForce\", "
             "that with -L1, -SL2, -Hamming or -Hamming(2), or a DescriptorMatcher_BRUTEFORCE "
             "constant. For FLANN use cv2's",
             text.c_str()));
    return BFMatcher::create(norms.at(key));
}

void bindKinds(nb::module_& module)
{
    Class<DescriptorMatcher> type(module, "DescriptorMatcher",
                                  "The base of BFMatcher, which create() makes by cv2's names.");
    define(
        type, "create",
        [](Deciding<int> kind) {
            return matcherOf<int>(kind.value,
                                  {{DescriptorMatcher::BRUTEFORCE, cv::NORM_L2},
                                   {DescriptorMatcher::BRUTEFORCE_L1, cv::NORM_L1},
                                   {DescriptorMatcher::BRUTEFORCE_SL2, cv::NORM_L2SQR},
                                   {DescriptorMatcher::BRUTEFORCE_HAMMING, cv::NORM_HAMMING},
                                   {DescriptorMatcher::BRUTEFORCE_HAMMINGLUT, cv::NORM_HAMMING}},
                                  std::to_string(kind.value));
        },
        "For a constant such as DescriptorMatcher_BRUTEFORCE_HAMMING.", "matcherType"_a);
    define(
        type, "create",
        [](const cv::String& kind) {
            return matcherOf<cv::String>(kind,
                                         {{"BruteForce", cv::NORM_L2},
                                          {"BruteForce-L1", cv::NORM_L1},
                                          {"BruteForce-SL2", cv::NORM_L2SQR},
                                          {"BruteForce-Hamming", cv::NORM_HAMMING},
                                          {"BruteForce-HammingLUT", cv::NORM_HAMMING},
                                          {"BruteForce-Hamming(2)", cv::NORM_HAMMING2}},
                                         '"' + kind + '"');
        },
        "For a name such as BruteForce-Hamming.", "descriptorMatcherType"_a);
}

/// Reaches the UMats among the train sets, which OpenCV's class keeps to itself.
struct OpenMatcher : BFMatcher {
    static TrainSets setsOf(This self)
    {
        return {self->getTrainDescriptors(), self.object->*&OpenMatcher::utrainDescCollection};
    }
};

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
    define(module, "_trainSets", &OpenMatcher::setsOf, "For pickles.", "matcher"_a);
}

} // namespace

void bindMatching(nb::module_& module)
{
    bindOrb(module);
    bindKinds(module);
    bindMatcher(module);
}

} // namespace binding
