// SPDX-License-Identifier: Apache-2.0
#include "detectors/orb/orb.hpp"

#include "call/dispatch.hpp"
#include "detectors/checks.hpp"
#include "detectors/detector.hpp"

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
using detectors::Features;
using detectors::ORB_NAME;
using detectors::OrbJob;
using detectors::OrbSettings;
using detectors::Request;
using detectors::Requests;
using detectors::Task;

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

/// Checks a request, and works out its job.
struct Planner {
    /// Returns none if there is nothing to do, and then has delivered the result and said why.
    std::optional<OrbJob> jobFor(Task task) const
    {
        const bool areGiven = task == Task::DESCRIBE_GIVEN;
        if (image.empty())
            return skip("the image is empty", !areGiven);
        detectors::checkFrame(ORB_NAME, image.array(), {CV_8U});
        if (areGiven)
            return request.output.dst.needed() ? describing()
                                               : skip("no descriptors were asked for", false);
        detectors::checkMask(ORB_NAME, request.mask.array(), image.size());
        if (checkLevels(settings.levels) <= 2.0F * settings.margin())
            return skip("the image has no pixel within edgeThreshold");
        return OrbJob{layoutFor(settings.levels), {}};
    }

    std::optional<OrbJob> describing() const
    {
        descriptors::checkOctaves(ORB_NAME, request.keypoints, MAX_LEVELS);
        std::vector<KeyPoint> kept = describable();
        if (kept.empty())
            return skip("no keypoint lies within edgeThreshold");
        const int needed = kept.back().octave + 1;
        checkLevels(needed);
        OrbJob job{layoutFor(needed), std::move(kept)};
        OCLFEAT_REQUIRE(ORB_NAME,
                        !job.layout || static_cast<int>(job.layout->levels.size()) == needed,
                        "a keypoint has octave %d; a %dx%d image has levels up to %zu", needed - 1,
                        image.size().width, image.size().height, job.layout->levels.size() - 1);
        return job;
    }

    std::optional<pyramid::Layout> layoutFor(int levels) const
    {
        return settings.areUsual(levels) ? std::optional(settings.layoutOf(image.size(), levels))
                                         : std::nullopt;
    }

    std::optional<OrbJob> skip(const char* reason, bool endsKeypoints = true) const
    {
        request.output.deliver(Mat());
        if (endsKeypoints)
            request.keypoints.clear();
        Call::skip(reason);
        return {};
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
            request.keypoints.begin(), request.keypoints.end(), std::back_inserter(kept),
            [&](const KeyPoint& one) {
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

    const OrbSettings& settings;
    const Request& request;
    const Input& image = request.image;
};

Features runOnCpu(Pool<HostSpace>& spaces, const OrbSettings& settings, const OrbJob& job,
                  const Request& request)
{
    const bool describes = request.output.dst.needed();
    const Mat mask = request.mask.host();
    Features found{job.given, {}};
    if (!job.layout) {
        found.descriptors =
            detectors::orbByOpenCv(settings, filters::greyOnCpu(request.image), mask,
                                   !job.given.empty(), describes, found.keypoints);
        return found;
    }
    const auto space = spaces.lease([](const HostSpace&) { return true; },
                                    [] { return std::make_shared<HostSpace>(); });
    const Mat pixels = request.image.host();
    const std::vector<Mat> levels = space->image.borrow(*job.layout, pixels);
    if (!job.given.empty()) {
        found.descriptors =
            describeOnCpu(*job.layout, levels, Angles::GIVEN, request.output, found.keypoints);
        return found;
    }
    if (!mask.empty())
        space->mask.load(detectors::maskSpec(*job.layout), mask);
    detectors::OrbFeatures own =
        detectors::orbOnCpu(settings, *job.layout, levels,
                            mask.empty() ? std::vector<Mat>() : space->mask.levels(), describes);
    const Mat rows(static_cast<int>(own.descriptors.size()), descriptors::DESCRIPTOR_BYTES, CV_8UC1,
                   own.descriptors.data());
    return {std::move(own.keypoints), rows.clone()};
}

class OrbImpl final : public detectors::Describing<ORB, StoredOrb> {
public:
    using Describing::Describing;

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
    void run(Call& call, Task task, const Requests& requests) override
    {
        const OrbSettings own = settings();
        std::vector<OrbJob> jobs;
        Requests busy;
        JobSize size{task == Task::DESCRIBE_GIVEN ? rates::DESCRIPTION : rates::ORB};
        for (const Request& request : requests) {
            if (std::optional<OrbJob> job = Planner{own, request}.jobFor(task)) {
                // Without a layout the device declines, and says why.
                addRequest(size, task, request,
                           job->layout ? *job->layout : own.layoutOf(request.image.size(), 1));
                jobs.push_back(std::move(*job));
                busy.push_back(request);
            }
        }
        const auto onCpu = [&] {
            detectors::runOnCpu(busy, [&](int i, const Request& request) {
                return runOnCpu(onHost_, own, jobs[i], request);
            });
        };
        if (requests.empty())
            Call::skipEmptyImage();
        if (!busy.empty())
            call.dispatch(
                detectors::hasUMat(busy), [&] { orbOnDevice(onDevice_, own, jobs, busy); }, onCpu,
                &size);
    }

    Pool<HostSpace> onHost_;
    Pool<detectors::DeviceOrbs> onDevice_;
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
