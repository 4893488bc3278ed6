// SPDX-License-Identifier: Apache-2.0
#include "algorithm.hpp"
#include "detectors/fast/packed.hpp"
#include "listing.hpp"
#include "module.hpp"
#include "struct.hpp"

#include <opencv2/oclfeat/detectors.hpp>

namespace binding {

using PointList = std::vector<cv::Point2f>;

/// One camera's tracked points.
template <>
struct Convert<PointList> {
    static constexpr auto NAME = const_name("numpy.typing.ArrayLike | UMat | None");
    static PointList from(const Argument& given)
    {
        const Points list(given);
        const cv::_InputArray array = list;
        if (array.empty())
            return {};
        cv::Mat copy;
        {
            const WithoutGil released;
            array.copyTo(copy);
        }
        const int count = copy.checkVector(2, CV_32F);
        if (count < 0)
            given.refuse("points of shape (N, 2) or (N, 1, 2) for each image");
        return {copy.ptr<cv::Point2f>(), copy.ptr<cv::Point2f>() + count};
    }
};

using oclfeat::detectors::Unpack;
using KeyPoints = std::vector<cv::KeyPoint>;
using KeyPointLists = std::vector<KeyPoints>;

/// One image's keypoints, in either of two forms.
struct Found {
    KeyPoints keypoints;
    oclfeat::detectors::PackedCorners packed;
};

template <>
struct Convert<Found> {
    static constexpr auto NAME = Convert<KeyPoints>::NAME;
    static nb::object to(const Found& found)
    {
        const auto& [memory, first, count] = found.packed;
        return count > 0 ? ConvertList<cv::KeyPoint>::to(first, count, Unpack())
                         : ConvertList<cv::KeyPoint>::to(found.keypoints);
    }
};

template <>
struct Convert<InArrays<KeyPoints>> {
    static constexpr auto NAME = const_name("KeyPoints");
    static nb::object to(const InArrays<KeyPoints>& found)
    {
        return KEYPOINTS.toArrays(found.list);
    }
};

template <>
struct Convert<InArrays<Found>> {
    static constexpr auto NAME = const_name("KeyPoints");
    static nb::object to(const InArrays<Found>& found)
    {
        const auto& [memory, first, count] = found.list.packed;
        return count > 0 ? KEYPOINTS.toArrays(first, {count}, Unpack())
                         : KEYPOINTS.toArrays(found.list.keypoints);
    }
};

template <>
struct Convert<InArrays<KeyPointLists>> {
    static constexpr auto NAME = const_name("collections.abc.Sequence[KeyPoints]");
    static nb::object to(const InArrays<KeyPointLists>& found)
    {
        nb::list tables;
        for (const KeyPoints& keypoints : found.list)
            tables.append(KEYPOINTS.toArrays(keypoints));
        return nb::tuple(tables);
    }
};

namespace {

void bindFast(nb::module_& module)
{
    defineForStacks(
        module, "fastScore",
        [](Planes& image, int threshold, NewImage& scores, int arcLength) {
            oclfeat::fastScore(image, scores, threshold, arcLength);
        },
        "The response that FAST gives each corner, as an image with 0 elsewhere.", "image"_a,
        "threshold"_a, optional("scores"), "arcLength"_a = 9);
    define(
        module, "fastNMS",
        [](Image& scores, NewList& corners, Numbers& candidates, oclfeat::Ties ties) {
            oclfeat::fastNMS(scores, corners, candidates, ties);
        },
        "The (x, y) of each 3x3 maximum, as int32 of shape (N, 1, 2), also if N is 0.\n\n"
        "Only the candidates are tested, or if they are None every pixel above 0.",
        "scores"_a, optional("corners"), optional("candidates"),
        defaulted("ties", "TIES_DROP", oclfeat::TIES_DROP));
    defineListing(
        module, "FAST",
        [](Image& image, int threshold, bool suppresses, int arcLength) {
            Found found;
            oclfeat::detectors::fast(image, found.keypoints, threshold, suppresses, arcLength,
                                     &found.packed);
            return found;
        },
        "The keypoints of OpenCV's FAST in a grey image of uint8 or uint16, in raster order.",
        "image"_a, "threshold"_a, "nonmaxSuppression"_a = true, "arcLength"_a = 9);

    using Fast = oclfeat::FastFeatureDetector;
    Class<Fast> type(module, "FastFeatureDetector", "FAST, on grey, BGR or BGRA images.");
    define(type, "create", &Fast::create, "With the arguments of cv2's.", "threshold"_a = 10,
           "nonmaxSuppression"_a = true,
           defaulted("type", "FAST_FEATURE_DETECTOR_TYPE_9_16", Fast::TYPE_9_16));
    type.setting("Threshold", &Fast::getThreshold, &Fast::setThreshold, "threshold")
        .setting("NonmaxSuppression", &Fast::getNonmaxSuppression, &Fast::setNonmaxSuppression, "f")
        .setting("Type", &Fast::getType, &Fast::setType, "type");
}

void bindGoodFeatures(nb::module_& module)
{
    const auto harris = "useHarrisDetector"_a = false;
    const auto harrisK = "k"_a.none() = 0.04;
    define(
        module, "goodFeaturesToTrack",
        [](Image& image, int most, double quality, double distance, Mask& mask, Deciding<int> block,
           int gradient, NewImage& corners, bool isHarris, double k) {
            oclfeat::goodFeaturesToTrack(image, corners, most, quality, distance, mask, block.value,
                                         gradient, isHarris, k);
        },
        "With the gradients' aperture, which is otherwise 3.", "image"_a, "maxCorners"_a,
        "qualityLevel"_a, "minDistance"_a, "mask"_a, "blockSize"_a, "gradientSize"_a,
        optional("corners"), harris, harrisK);
    define(
        module, "goodFeaturesToTrack",
        [](Image& image, int most, double quality, double distance, NewImage& corners, Mask& mask,
           int block, bool isHarris, double k) {
            oclfeat::goodFeaturesToTrack(image, corners, most, quality, distance, mask, block, 3,
                                         isHarris, k);
        },
        "The strongest corners that keep a distance, as cv2.goodFeaturesToTrack finds them.\n\n"
        "They are float32 of shape (N, 1, 2), or None. A maxCorners of 0 means no limit.",
        "image"_a, "maxCorners"_a, "qualityLevel"_a, "minDistance"_a, optional("corners"),
        optional("mask"), "blockSize"_a = 3, harris, harrisK);
    define(
        module, "goodFeaturesToTrackWithQuality",
        [](Image& image, int most, double quality, double distance, Mask& mask, NewImage& corners,
           NewImage& responses, int block, int gradient, bool isHarris, double k) {
            oclfeat::goodFeaturesToTrack(image, corners, most, quality, distance, mask, responses,
                                         block, gradient, isHarris, k);
        },
        "goodFeaturesToTrack that also gives each corner's response.", "image"_a, "maxCorners"_a,
        "qualityLevel"_a, "minDistance"_a, "mask"_a, optional("corners"),
        optional("cornersQuality"), "blockSize"_a = 3, "gradientSize"_a = 3, harris, harrisK);

    using Gftt = oclfeat::GFTTDetector;
    Class<Gftt> type(module, "GFTTDetector", "goodFeaturesToTrack, on grey, BGR or BGRA images.");
    define(
        type, "create",
        [](int most, double quality, double distance, int block, bool isHarris,
           Deciding<double> k) {
            return Gftt::create(most, quality, distance, block, 3, isHarris, k.value);
        },
        "With the arguments of cv2's.", "maxCorners"_a = 1000, "qualityLevel"_a = 0.01,
        "minDistance"_a = 1, "blockSize"_a = 3, harris, harrisK);
    define(type, "create",
           nb::overload_cast<int, double, double, int, int, bool, double>(&Gftt::create),
           "With the gradients' aperture, which is otherwise 3.", "maxCorners"_a, "qualityLevel"_a,
           "minDistance"_a, "blockSize"_a, "gradientSize"_a, harris, harrisK);
    type.setting("MaxFeatures", &Gftt::getMaxFeatures, &Gftt::setMaxFeatures, "maxFeatures")
        .setting("QualityLevel", &Gftt::getQualityLevel, &Gftt::setQualityLevel, "qlevel")
        .setting("MinDistance", &Gftt::getMinDistance, &Gftt::setMinDistance, "minDistance")
        .setting("BlockSize", &Gftt::getBlockSize, &Gftt::setBlockSize, "blockSize")
        .setting("HarrisDetector", &Gftt::getHarrisDetector, &Gftt::setHarrisDetector, "val")
        .setting("K", &Gftt::getK, &Gftt::setK, "k")
        .storedSetting("GradientSize", "gradientSize_", "gradSize");
}

void bindFeature2D(nb::module_& module)
{
    using This = Self<cv::Feature2D>;
    Class<cv::Feature2D> type(module, "Feature2D", "The base of the detectors.");
    // In cv2's order: an array can stand for a list of images if the next argument is a list.
    defineListing(
        type, "detect",
        [](This self, Deciding<AnyImage>& image, Deciding<Mask>& mask) {
            Found found;
            oclfeat::detectors::detect(*self.object, image.value, found.keypoints, mask.value,
                                       &found.packed);
            return found;
        },
        "The keypoints of an image. None lies on a zero of the mask.", "image"_a.none(),
        optional("mask"));
    defineListing(
        type, "detect",
        [](This self, Images& images, Masks& masks) {
            KeyPointLists lists;
            self->detect(images, lists, masks);
            return lists;
        },
        "The keypoints of each image of a list.", "images"_a, optional("masks"));
    defineListing(
        type, "compute",
        [](This self, Deciding<Image>& image, Deciding<KeyPoints>& keypoints,
           NewImage& descriptors) {
            self->compute(image.value, keypoints.value, descriptors);
            return keypoints.value;
        },
        "The keypoints that could be described, and a row of bytes for each.", "image"_a.none(),
        "keypoints"_a.none(), optional("descriptors"));
    defineListing(
        type, "compute",
        [](This self, Images& images, KeyPointLists& lists, NewImages& descriptors) {
            self->compute(images, lists, descriptors);
            return lists;
        },
        "The same for each image of a list.", "images"_a, "keypoints"_a, optional("descriptors"));
    defineListing(
        type, "detectAndCompute",
        [](This self, Image& image, Mask& mask, NewImage& descriptors, bool useProvided) {
            KeyPoints keypoints;
            self->detectAndCompute(image, mask, keypoints, descriptors, useProvided);
            return keypoints;
        },
        "Keypoints and a row of bytes for each, with one wait. The rows of a UMat are a UMat.",
        "image"_a, optional("mask"), optional("descriptors"), "useProvidedKeypoints"_a = false);
    defineCall(type, "descriptorSize", &cv::Feature2D::descriptorSize,
               "The bytes of a descriptor.");
    defineCall(type, "descriptorType", &cv::Feature2D::descriptorType,
               "The depth of a descriptor's numbers.");
    defineCall(type, "defaultNorm", &cv::Feature2D::defaultNorm,
               "The norm to match descriptors by.");
}

void bindGridParams(nb::handle scope)
{
    using Params = oclfeat::GridDetector::Params;
    Struct<Params>(scope, "Params", "The detector's settings. Any can be given as a keyword.")
        .withKeywords()
        .field("threshold", &Params::threshold, "FAST's threshold.")
        .field("fallbackThreshold", &Params::fallbackThreshold,
               "A lower one for cells with no candidate; 0 means none.")
        .field("arcLength", &Params::arcLength, "As for FAST.")
        .field("ties", &Params::ties, "TIES_DROP, TIES_KEEP or TIES_FIRST.")
        .field("response", &Params::response,
               "Rank by RESPONSE_FAST, RESPONSE_MIN_EIGEN or RESPONSE_HARRIS.")
        .field("blockSize", &Params::blockSize, "For the eigenvalue and Harris responses.")
        .field("levels", &Params::levels, "Of the pyramid.")
        .field("scaleFactor", &Params::scaleFactor, "From one level to the next, above 1.")
        .field("cellSize", &Params::cellSize, "(width, height)")
        .field("gridPerLevel", &Params::gridPerLevel, "Each level has its own cells.")
        .field("perCell", &Params::perCell, "The most a cell keeps, less its tracked points.")
        .field("margin", &Params::margin, "Pixels left out along each edge of each level.")
        .field("trackRadius", &Params::trackRadius, "The least distance from a tracked point.")
        .field("maxFeatures", &Params::maxFeatures, "The most an image returns; 0 means no limit.")
        .field("minDistance", &Params::minDistance, "The least distance between new keypoints.")
        .field("levelQuotas", &Params::levelQuotas, "Share maxFeatures among levels, as ORB does.");
}

/// An image from each camera. An array is such a list unless it can be one image of up to BGRA.
struct Cameras : Images {
    using Images::Images;
    static bool claims(nb::handle value) { return isSequence(value) || isStack(value, 4); }
};

void bindGrid(nb::module_& module)
{
    using Grid = oclfeat::GridDetector;
    using This = Self<Grid>;
    Class<Grid> type(module, "GridDetector",
                     "The best FAST corners of each cell of a grid, over a pyramid, strongest "
                     "first, for trackers and SLAM.");
    bindGridParams(type);
    type.withParams();
    defineListing(
        type, "replenish",
        [](This self, Deciding<Cameras>& images, std::vector<PointList>& tracked, Masks& masks) {
            KeyPointLists lists;
            self->replenish(images.value, tracked, lists, masks);
            return lists;
        },
        "For several cameras, with one wait for all.", "images"_a, "tracked"_a, optional("masks"));
    defineListing(
        type, "replenish",
        [](This self, AnyImage& image, Points& tracked, Mask& mask) {
            KeyPoints keypoints;
            self->replenish(image, tracked, keypoints, mask);
            return keypoints;
        },
        "Detects new features only, where the tracked points leave room.", "image"_a, "tracked"_a,
        optional("mask"));
    defineMethod(
        type, "getLevels", [](This self, NewImages& levels) { self->getLevels(levels); },
        "Copies of the last image's pyramid: arrays, or UMats if levels is [UMat()].",
        optional("levels"));
}

} // namespace

void bindDetectors(nb::module_& module)
{
    bindFeature2D(module);
    bindFast(module);
    bindGoodFeatures(module);
    bindGrid(module);
}

} // namespace binding
