// SPDX-License-Identifier: Apache-2.0
#include "call/dispatch.hpp"
#include "call/offload.hpp"
#include "flow/follower.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/tracking.hpp>

namespace cv::oclfeat {

namespace {

using flow::Spec;

constexpr const char* FUNCTION = "calcOpticalFlowPyrLK";

/// The argument prevImg or nextImg: either an image, or the levels of its pyramid.
class Pyramid {
public:
    Pyramid(const char* name, InputArray given, const Spec& spec) : window_(spec.window)
    {
        const bool isPyramid = isImageList(given);
        OCLFEAT_REQUIRE(FUNCTION, !given.empty(), "%s is empty; give an image or its levels", name);
        images_.emplace_back(given, isPyramid ? 0 : -1);
        checkImage(FUNCTION, name, first().array());
        OCLFEAT_REQUIRE(FUNCTION, first().depth() == CV_8U, "%s is %s; convert it to CV_8U", name,
                        typeToString(first().type()).c_str());
        sizes.push_back(first().size());
        readsParent_ = isPyramid || first().array().isSubmatrix();
        if (isPyramid)
            takeLevels(name, given, spec);
        else
            for (int left = spec.levelsFor(sizes.front()) - 1; left > 0; --left)
                sizes.push_back(pyramid::halved(sizes.back()));
    }

    const Input& first() const { return images_.front(); }

    /// The room that onHost needs.
    size_t bytesToBuild() const
    {
        size_t pixels = 0;
        for (size_t i = images_.size(); i < sizes.size(); ++i)
            pixels += Size2l(sizes[i]).area();
        return pixels * first().channels();
    }

    void addTo(JobSize& size) const
    {
        size.pixels += static_cast<int64>(bytesToBuild());
        for (size_t i = 0; i < std::min(images_.size(), sizes.size()); ++i)
            size.addUpload(images_[i]);
    }

    flow::HostLevels onHost(uchar* room) const
    {
        flow::HostLevels levels;
        levels.reserve(sizes.size());
        for (const Size size : sizes) {
            if (const size_t index = levels.size(); index < images_.size()) {
                levels.emplace_back(images_[index].host(), borderOf(index).isolated);
            } else {
                Mat level(size, first().type(), room);
                room += level.total() * level.elemSize();
                pyramid::reduceOnCpu(levels.back().own, level, {BORDER_REFLECT_101, PYR_OPENCV});
                levels.emplace_back(level);
            }
        }
        return levels;
    }

    /// Each level after the first is stored with its margin.
    frames::Spec specOnDevice() const
    {
        pyramid::Layout layout(sizes.front(), CV_8UC1, static_cast<int>(sizes.size()), 2, 1);
        for (size_t i = 1; i < sizes.size(); ++i) {
            if (sizes[i] != layout.levels[i].size)
                throw Declined("the device takes only levels that halve, rounding up");
            layout.levels[i].size += margin() * 2;
        }
        return {std::move(layout)};
    }

    frames::Source sourceOnDevice(Batch& batch) const
    {
        frames::Source source =
            readsParent_ ? frames::Source(viewOf(batch, 0)) : frames::Source(first());
        for (size_t i = 1; i < std::min(images_.size(), sizes.size()); ++i)
            source.laterLevels.push_back(
                viewOf(batch, i).part({-Point(margin()), sizes[i] + margin() * 2}));
        return source;
    }

    flow::DeviceLevels levelsOnDevice(const frames::Frame& frame) const
    {
        return {frame,
                static_cast<int>(sizes.size()),
                {sizes[0].width, sizes[0].height, margin().width, margin().height}};
    }

    std::vector<Size> sizes; ///< The sizes of the levels in use.

private:
    /// OpenCV's windows read a ROI's parent, and the padding of a pyramid's levels. It rejects
    /// levels with less padding than the window; here such levels are reflected instead.
    Border borderOf(size_t level) const
    {
        const auto isPadded = [&](const Input& image) {
            const Rect wanted(-Point(window_), image.size() + window_ * 2);
            return (wanted & image.parent()) == wanted;
        };
        const bool readsOn =
            level == 0
                ? readsParent_
                : images_.size() > 1 && std::all_of(images_.begin() + 1, images_.end(), isPadded);
        return {BORDER_REFLECT_101, !readsOn};
    }

    Size margin() const { return borderOf(1).isolated ? Size() : window_; }

    View viewOf(Batch& batch, size_t level) const
    {
        // The gradient of FLOW_NORMALIZED reads one pixel more than the window.
        return device::sourceView(batch, images_[level], borderOf(level),
                                  std::max(window_.width, window_.height) + 1);
    }

    void takeLevels(const char* name, InputArray given, const Spec& spec)
    {
        const auto count = static_cast<int>(given.total());
        const bool hasDerivatives =
            count % 2 == 0 && given.type(1) == CV_MAKETYPE(CV_16S, 2 * first().channels());
        const int stride = hasDerivatives ? 2 : 1;
        for (int i = stride; i < count && i / stride <= std::min<int>(spec.maxLevel, MAX_LEVELS);
             i += stride) {
            const Input level(given, i);
            checkImage(FUNCTION, format("a level of %s", name).c_str(), level.array());
            OCLFEAT_REQUIRE(FUNCTION, level.type() == first().type(),
                            "level %d of %s is %s; give it the first one's type, %s", i / stride,
                            name, typeToString(level.type()).c_str(),
                            typeToString(first().type()).c_str());
            if (!spec.takes(level.size()))
                return;
            images_.push_back(level);
            sizes.push_back(level.size());
        }
    }

    Size window_;
    std::vector<Input> images_;
    bool readsParent_;
};

/// Trims both pyramids to the same number of levels, and checks that their types and sizes match.
void matchLevels(Pyramid& earlier, Pyramid& later)
{
    OCLFEAT_REQUIRE(FUNCTION, earlier.first().type() == later.first().type(),
                    "prevImg is %s and nextImg is %s; give both one type",
                    typeToString(earlier.first().type()).c_str(),
                    typeToString(later.first().type()).c_str());
    const size_t count = std::min(earlier.sizes.size(), later.sizes.size());
    earlier.sizes.resize(count);
    later.sizes.resize(count);
    for (size_t i = 0; i < count; ++i) {
        const Size a = earlier.sizes[i];
        const Size b = later.sizes[i];
        OCLFEAT_REQUIRE(FUNCTION, a == b,
                        "level %zu of prevImg is %dx%d and of nextImg %dx%d; give both one size", i,
                        a.width, a.height, b.width, b.height);
    }
}

struct Job {
    JobSize size() const
    {
        const auto levels = static_cast<double>(earlier.sizes.size());
        JobSize whole{spec.isNormalized ? rates::NORMALIZED_FLOW : rates::FLOW, 0,
                      levels * countOf(starts) * spec.window.area()};
        earlier.addTo(whole);
        later.addTo(whole);
        whole.addUpload(starts);
        whole.addUpload(guesses);
        return whole;
    }

    void runOnDevice() const
    {
        flow::requireDeviceFlow(spec, earlier.first().type());
        Batch batch(device::isAnyOnHost(outputs));
        frames::DeviceFrame first(earlier.specOnDevice(), frames::Use::SINGLE_CALLS);
        frames::DeviceFrame second(later.specOnDevice(), frames::Use::SINGLE_CALLS);
        const frames::Source from = earlier.sourceOnDevice(batch);
        const frames::Source to = later.sourceOnDevice(batch);
        const flow::DeviceLevels before = earlier.levelsOnDevice(first.load(batch, from));
        const flow::DeviceLevels after = later.levelsOnDevice(second.load(batch, to));
        const View points = device::pointsOnDevice(batch, starts);
        const View initial = device::pointsOnDevice(batch, guesses);
        device::PointResults results(outputs, countOf(starts),
                                     {&before.frame.image, &after.frame.image, &points, &initial});
        flow::followOnDevice(batch, spec, before, after, points, initial, errorKind, results);
        results.finish(batch);
    }

    void runOnCpu() const
    {
        const std::vector<Point2f> points = pointsOf<float>(starts);
        std::vector<Point2f> ends = guesses.empty() ? points : pointsOf<float>(guesses);
        std::vector<uchar> status(points.size());
        std::vector<float> errors(points.size());
        // Given several blocks, glibc would return their pages to the system after each call.
        AutoBuffer<uchar, 1> room(earlier.bytesToBuild() + later.bytesToBuild());
        const flow::HostLevels from = earlier.onHost(room.data());
        const flow::HostLevels to = later.onHost(room.data() + earlier.bytesToBuild());
        const flow::Route route{from, to, static_cast<int>(from.size()) - 1,
                                errorKind == shared::ERROR_RESIDUAL};
        const auto followBatch = [&](flow::Follower& follower, flow::Flows& flows, Range batch) {
            for (int i = batch.start; i < batch.end; ++i)
                flows.push_back({i, points[i], ends[i]});
            follower.follow(route, flows);
            for (const flow::Flow& flow : flows) {
                ends[flow.index] = flow.at;
                status[flow.index] = flow.isFound ? 1 : 0;
                errors[flow.index] = flow.error;
            }
        };
        flow::forEachBatch(spec, route, points.size(), followBatch);
        outputs[0].deliver(ends.data());
        outputs[1].deliver(status.data());
        if (errorKind != shared::ERROR_NONE)
            outputs[2].deliver(errors.data());
    }

    const Spec& spec;
    const Pyramid& earlier;
    const Pyramid& later;
    const Input& starts;
    const Input& guesses;
    int errorKind;
    std::vector<PointOutput> outputs;
};

} // namespace

void calcOpticalFlowPyrLK(InputArray prevImg, InputArray nextImg, InputArray prevPts,
                          InputOutputArray nextPts, OutputArray status, OutputArray err,
                          Size winSize, int maxLevel, TermCriteria criteria, int flags,
                          double minEigThreshold)
{
    CV_TRACE_FUNCTION();
    Call call(FUNCTION);
    const Spec spec(FUNCTION, winSize, maxLevel, criteria, minEigThreshold,
                    (flags & FLOW_NORMALIZED) != 0);
    const Input starts(prevPts);
    checkPoints(FUNCTION, "prevPts", starts, CV_32F);
    const int count = countOf(starts);
    if (count == 0) {
        nextPts.release();
        status.release();
        err.release();
        Call::skip("there are no points");
        return;
    }
    Pyramid earlier("prevImg", prevImg, spec);
    Pyramid later("nextImg", nextImg, spec);
    matchLevels(earlier, later);
    OCLFEAT_REQUIRE(FUNCTION, !spec.isNormalized || earlier.first().channels() == 1,
                    "the images are %s, and FLOW_NORMALIZED takes one channel; make them grey with "
                    "cvtColor",
                    typeToString(earlier.first().type()).c_str());
    const bool hasGuesses = (flags & FLOW_USE_INITIAL) != 0;
    const Input guesses(hasGuesses ? nextPts : noArray());
    checkPoints(FUNCTION, "nextPts", guesses, CV_32F);
    OCLFEAT_REQUIRE(FUNCTION, !hasGuesses || countOf(guesses) == count,
                    "nextPts has %d points; with an initial flow give one for each of the %d",
                    countOf(guesses), count);

    const int errorKind = !err.needed()                         ? shared::ERROR_NONE
                          : (flags & FLOW_MIN_EIGENVALUES) != 0 ? shared::ERROR_EIGENVALUE
                                                                : shared::ERROR_RESIDUAL;
    Job job{spec,
            earlier,
            later,
            starts,
            guesses,
            errorKind,
            {{FUNCTION, "nextPts", nextPts, count, CV_32FC2, &starts},
             {FUNCTION, "status", status, count, CV_8UC1}}};
    if (err.needed())
        job.outputs.emplace_back(FUNCTION, "err", err, count, CV_32FC1);
    const JobSize size = job.size();
    call.dispatch(
        earlier.first().umat() || later.first().umat() || prevPts.isUMat() || nextPts.isUMat() ||
            status.isUMat() || err.isUMat(),
        [&] { job.runOnDevice(); }, [&] { job.runOnCpu(); }, &size);
}

} // namespace cv::oclfeat
