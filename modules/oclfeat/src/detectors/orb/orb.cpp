// SPDX-License-Identifier: Apache-2.0
#include "detectors/orb/orb.hpp"

#include "call/dispatch.hpp"
#include "detectors/checks.hpp"
#include "detectors/detector.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace detectors {

Size2f OrbSettings::sizeOf(Size image, int level) const
{
    const Size2f exact = Size2f(image) * (1 / scaleOf(level));
    return {std::rint(exact.width), std::rint(exact.height)};
}

double OrbSettings::widestLevel(Size image) const
{
    constexpr double alignment = 16;
    constexpr double harrisReach = 4;
    const int halfPatch = patchSize / 2;
    const double borders =
        2 * (std::max<double>({static_cast<double>(edgeThreshold),
                               std::ceil(halfPatch * std::sqrt(2.0)), harrisReach}) +
             1);
    return std::ceil((sizeOf(image, 0).width + borders) / alignment) * alignment - borders;
}

pyramid::Layout OrbSettings::layoutOf(Size image, int levelCount) const
{
    std::vector<pyramid::Layout::Level> resized{{image, 1}};
    for (int level = 1; level < levelCount; ++level) {
        const Size size = sizeOf(image, level);
        if (std::min(size.width, size.height) < 2)
            break;
        resized.push_back({size, scaleOf(level)});
    }
    return {CV_8UC1, std::move(resized)};
}

} // namespace detectors

namespace {

using descriptors::Angles;
using descriptors::DescriptorOutput;
using detectors::ORB_NAME;
using detectors::OrbSettings;

/// The keys are those of OpenCV's class.
struct StoredOrb {
    using Settings = OrbSettings;
    static constexpr const char* NAME = ORB_NAME;

    static void check(const Settings& settings)
    {
        checkRange(NAME, "nfeatures", settings.features, 0, INT_MAX);
        OCLFEAT_REQUIRE(NAME, settings.scaleFactor > 0 && std::isfinite(settings.scaleFactor),
                        "scaleFactor is %g; use a finite number above 1", settings.scaleFactor);
        checkRange(NAME, "nlevels", settings.levels, 1, MAX_LEVELS);
        checkRange(NAME, "edgeThreshold", settings.edgeThreshold, 0, MAX_IMAGE_SIDE);
        checkRange(NAME, "firstLevel", settings.firstLevel, 0, MAX_LEVELS);
        checkRange(NAME, "WTA_K", settings.comparedPixels, 2, 4);
        checkRange(NAME, "scoreType", settings.score, ORB::HARRIS_SCORE, ORB::FAST_SCORE);
        checkRange(NAME, "patchSize", settings.patchSize, 2, MAX_WINDOW_SIZE);
    }

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("nfeatures", settings.features);
        visit("scaleFactor", settings.scaleFactor);
        visit("nlevels", settings.levels);
        visit("edgeThreshold", settings.edgeThreshold);
        visit("firstLevel", settings.firstLevel);
        visit("wta_k", settings.comparedPixels);
        visit("scoreType", settings.score, ValueNames{"HARRIS_SCORE", "FAST_SCORE"});
        visit("patchSize", settings.patchSize);
        visit("fastThreshold", settings.fastThreshold);
    }
};

struct HostSpace {
    frames::HostFrame image;
    frames::HostFrame mask;
};

struct Spaces {
    Pool<HostSpace>::Lease leaseOnHost()
    {
        return onHost.lease([](const HostSpace&) { return true; },
                            [] { return std::make_shared<HostSpace>(); });
    }

    Pool<HostSpace> onHost;
    Pool<detectors::DeviceOrb> onDevice;
};

/// The arguments and steps of one call of detectAndCompute.
struct Job {
    void find() const
    {
        const Size size = image.size();
        if (checkLevels(settings.levels) <= 2.0F * settings.margin()) {
            deliver({}, Mat());
            Call::skip("the image has no pixel within edgeThreshold");
            return;
        }
        if (!settings.areUsual(settings.levels)) {
            runOpenCv(false, {});
            return;
        }
        const pyramid::Layout layout = settings.layoutOf(size, settings.levels);
        const auto onDevice = [&] {
            detectOnDevice(spaces.onDevice, settings, layout, image, mask, output, result);
        };
        const auto onCpu = [&] {
            const auto space = spaces.leaseOnHost();
            const Mat pixels = image.host();
            const std::vector<Mat> levels = space->image.borrow(layout, pixels);
            if (!mask.empty())
                space->mask.load(detectors::maskSpec(layout), mask.host());
            detectors::OrbFeatures found = detectors::orbOnCpu(
                settings, layout, levels, mask.empty() ? std::vector<Mat>() : space->mask.levels(),
                output.dst.needed());
            const Mat rows(static_cast<int>(found.descriptors.size()),
                           descriptors::DESCRIPTOR_BYTES, CV_8UC1, found.descriptors.data());
            deliver(std::move(found.keypoints), rows);
        };
        call.dispatch(hasUMat(), onDevice, onCpu);
    }

    void describe() const
    {
        if (!output.dst.needed()) {
            Call::skip("no descriptors were asked for");
            return;
        }
        descriptors::checkOctaves(call.name, result, MAX_LEVELS);
        const Size size = image.size();
        std::vector<KeyPoint> kept = describable();
        if (kept.empty()) {
            deliver({}, Mat());
            Call::skip("no keypoint lies within edgeThreshold");
            return;
        }
        const int needed = kept.back().octave + 1;
        checkLevels(needed);
        if (!settings.areUsual(needed)) {
            runOpenCv(true, std::move(kept));
            return;
        }
        const pyramid::Layout layout = settings.layoutOf(size, needed);
        OCLFEAT_REQUIRE(call.name, static_cast<int>(layout.levels.size()) == needed,
                        "a keypoint has octave %d; a %dx%d image has levels up to %zu", needed - 1,
                        size.width, size.height, layout.levels.size() - 1);
        const auto onDevice = [&] {
            // Uses as many levels as detect does, so that the two share their working space.
            const int levels = settings.areUsual(settings.levels) ? settings.levels : 1;
            describeOnDevice(spaces.onDevice, settings.layoutOf(size, std::max(needed, levels)),
                             image, output, kept);
            result = std::move(kept);
        };
        const auto onCpu = [&] {
            const auto space = spaces.leaseOnHost();
            const Mat pixels = image.host();
            const Mat rows = describeOnCpu(layout, space->image.borrow(layout, pixels),
                                           Angles::GIVEN, output, kept);
            deliver(std::move(kept), rows);
        };
        call.dispatch(hasUMat(), onDevice, onCpu);
    }

    /// With an edge threshold of 0, OpenCV keeps every point. We keep only those whose pixels lie
    /// within the border that OpenCV puts around their level.
    bool liesInBorder(const KeyPoint& keypoint) const
    {
        const float reach = settings.areUsual(keypoint.octave + 1) ? 4 : 1;
        const Point2f at = keypoint.pt * (1 / settings.scaleOf(keypoint.octave));
        const Size2f level = settings.sizeOf(image.size(), keypoint.octave);
        return Rect2f(-reach, -reach, level.width + 2 * reach, level.height + 2 * reach)
            .contains(Point2f(std::rint(at.x), std::rint(at.y)));
    }

    /// Returns the given keypoints that pass the edge threshold, stably sorted by level.
    std::vector<KeyPoint> describable() const
    {
        const auto edge = static_cast<float>(settings.edgeThreshold);
        const Size2f size = image.size();
        const Rect2f inner(edge, edge, size.width - 2 * edge, size.height - 2 * edge);
        std::vector<KeyPoint> kept;
        std::copy_if(
            result.begin(), result.end(), std::back_inserter(kept), [&](const KeyPoint& one) {
                return std::abs(one.angle) <= float{shared::MAX_DEGREES} &&
                       (inner.contains(Point2f(std::rint(one.pt.x), std::rint(one.pt.y))) ||
                        (edge == 0 && liesInBorder(one)));
            });
        const auto isLower = [](const KeyPoint& a, const KeyPoint& b) {
            return a.octave < b.octave;
        };
        if (!std::is_sorted(kept.begin(), kept.end(), isLower))
            std::stable_sort(kept.begin(), kept.end(), isLower);
        return kept;
    }

    /// Throws if the pyramid exceeds the limits. Returns the shorter side of its largest level.
    float checkLevels(int count) const
    {
        const double widest = settings.widestLevel(image.size());
        double pixels = 0;
        float side = 0;
        for (int level = 0; level < count; ++level) {
            const Size2d size = settings.sizeOf(image.size(), level);
            OCLFEAT_REQUIRE(ORB_NAME, size.width <= widest,
                            "scaleFactor is %g, which makes level %d wider than level 0; use a "
                            "number above 1, such as 1.2",
                            settings.scaleFactor, level);
            pixels += size.area();
            side = std::max(side, static_cast<float>(std::min(size.width, size.height)));
        }
        OCLFEAT_REQUIRE(ORB_NAME, pixels <= MAX_DETECTOR_PIXELS,
                        "the levels have %.0f pixels; use a smaller image, nlevels or firstLevel, "
                        "for at most %d",
                        pixels, MAX_DETECTOR_PIXELS);
        return side;
    }

    void runOpenCv(bool areGiven, std::vector<KeyPoint> keypoints) const
    {
        const auto decline = [] {
            throw Declined("the device takes only WTA_K 2, patchSize 31, firstLevel 0 and a "
                           "scaleFactor above 1");
        };
        call.dispatch(hasUMat(), decline, [&] {
            const Mat rows =
                detectors::orbByOpenCv(settings, filters::greyOnCpu(image), mask.host(), areGiven,
                                       output.dst.needed(), keypoints);
            deliver(std::move(keypoints), rows);
        });
    }

    void deliver(std::vector<KeyPoint> keypoints, const Mat& rows) const
    {
        output.deliver(rows);
        result = std::move(keypoints);
    }

    bool hasUMat() const { return image.umat() || output.dst.isUMat(); }

    Call& call;
    OrbSettings settings;
    Spaces& spaces;
    Input image;
    Input mask;
    const DescriptorOutput& output;
    std::vector<KeyPoint>& result;
};

class OrbImpl final : public detectors::Detector<ORB, StoredOrb> {
public:
    using Detector::Detector;

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override
    {
        CV_TRACE_FUNCTION();
        Call call(ORB_NAME);
        const DescriptorOutput output(call.name, descriptors);
        if (image.empty()) {
            output.deliver(Mat());
            if (!useProvidedKeypoints)
                keypoints.clear();
            Call::skipEmptyImage();
            return;
        }
        detectors::checkFrame(call.name, image, {CV_8U});
        if (useProvidedKeypoints) {
            Job{call, settings(), spaces_, Input(image), Input(noArray()), output, keypoints}
                .describe();
        } else {
            detectors::checkMask(call.name, mask, image.size());
            Job{call, settings(), spaces_, Input(image), Input(mask), output, keypoints}.find();
        }
    }

    int descriptorSize() const override { return descriptors::DESCRIPTOR_BYTES; }
    int descriptorType() const override { return CV_8U; }
    int defaultNorm() const override { return getWTA_K() == 2 ? NORM_HAMMING : NORM_HAMMING2; }

    void setMaxFeatures(int count) override { set(&Settings::features, count); }
    int getMaxFeatures() const override { return settings().features; }
    void setScaleFactor(double factor) override { set(&Settings::scaleFactor, factor); }
    double getScaleFactor() const override { return settings().scaleFactor; }
    void setNLevels(int count) override { set(&Settings::levels, count); }
    int getNLevels() const override { return settings().levels; }
    void setEdgeThreshold(int pixels) override { set(&Settings::edgeThreshold, pixels); }
    int getEdgeThreshold() const override { return settings().edgeThreshold; }
    void setFirstLevel(int level) override { set(&Settings::firstLevel, level); }
    int getFirstLevel() const override { return settings().firstLevel; }
    void setWTA_K(int count) override { set(&Settings::comparedPixels, count); }
    int getWTA_K() const override { return settings().comparedPixels; }
    void setScoreType(ScoreType score) override { set(&Settings::score, score); }
    ScoreType getScoreType() const override { return settings().score; }
    void setPatchSize(int side) override { set(&Settings::patchSize, side); }
    int getPatchSize() const override { return settings().patchSize; }
    void setFastThreshold(int threshold) override { set(&Settings::fastThreshold, threshold); }
    int getFastThreshold() const override { return settings().fastThreshold; }

private:
    Spaces spaces_;
};

} // namespace

Ptr<ORB> ORB::create(int nfeatures, float scaleFactor, int nlevels, int edgeThreshold,
                     int firstLevel, int WTA_K, cv::ORB::ScoreType scoreType, int patchSize,
                     int fastThreshold)
{
    return makePtr<OrbImpl>(OrbSettings{nfeatures, scaleFactor, nlevels, edgeThreshold, firstLevel,
                                        WTA_K, scoreType, patchSize, fastThreshold});
}

} // namespace cv::oclfeat
