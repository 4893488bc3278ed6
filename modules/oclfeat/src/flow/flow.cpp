// SPDX-License-Identifier: Apache-2.0
#include "flow/flow.hpp"

#include "call/dispatch.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/tracking.hpp>

#include <cmath>

namespace cv::oclfeat {

flow::Spec::Spec(const char* function, Size winSize, int lastLevel, TermCriteria criteria,
                 double minEigThreshold)
    : window(winSize), maxLevel(lastLevel)
{
    checkSides(function, "winSize", winSize, 3, MAX_WINDOW_SIZE);
    checkRange(function, "maxLevel", maxLevel, 0, INT_MAX);
    checkCriteria(function, criteria);
    OCLFEAT_REQUIRE(function, !std::isnan(minEigThreshold),
                    "minEigThreshold is NaN; use a number, such as 1e-4");
    iterations =
        (criteria.type & TermCriteria::COUNT) != 0 ? std::clamp(criteria.maxCount, 0, 100) : 30;
    const double epsilon =
        (criteria.type & TermCriteria::EPS) != 0 ? std::clamp(criteria.epsilon, 0.0, 10.0) : 0.01;
    lastStep = epsilon * epsilon;
    leastEigenvalue = static_cast<float>(std::clamp<double>(minEigThreshold, -FLT_MAX, FLT_MAX));
}

int flow::Spec::levelsFor(Size image) const
{
    int count = 1;
    while (count <= maxLevel && takes(image = pyramid::halved(image)))
        ++count;
    return count;
}

namespace {

using device::Batch;
using device::View;
using flow::Spec;

constexpr const char* FUNCTION = "calcOpticalFlowPyrLK";

/// One of the two frames: an image, or the levels that were given for it.
class Frame {
public:
    Frame(const char* name, InputArray given, const Spec& spec) : window_(spec.window)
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

    std::vector<flow::HostLevel> onHost() const
    {
        std::vector<flow::HostLevel> levels;
        for (const Size size : sizes) {
            if (const size_t index = levels.size(); index < images_.size()) {
                levels.emplace_back(images_[index].host(), borderOf(index).isolated);
            } else {
                Mat level(size, first().type());
                pyramid::reduceOnCpu(levels.back().own, level, {BORDER_REFLECT_101, PYR_OPENCV});
                levels.emplace_back(level);
            }
        }
        return levels;
    }

    flow::DeviceLevels onDevice(Batch& batch) const
    {
        const Size margin = borderOf(1).isolated ? Size() : window_;
        pyramid::Layout layout(sizes.front(), CV_8UC1, static_cast<int>(sizes.size()), 2, 1);
        for (size_t i = 1; i < sizes.size(); ++i) {
            if (sizes[i] != layout.levels[i].size)
                throw Declined("the device takes only levels that halve, rounding up");
            layout.levels[i].size += margin * 2;
        }
        const auto viewOf = [&](size_t i) {
            return device::sourceView(batch, images_[i], borderOf(i),
                                      std::max(window_.width, window_.height));
        };
        flow::DeviceLevels levels{viewOf(0),
                                  pyramid::DevicePyramid(layout),
                                  {sizes[0].width, sizes[0].height, margin.width, margin.height}};
        if (images_.size() == 1)
            levels.rest.build(batch, levels.first.part({{}, sizes.front()}));
        for (size_t i = 1; i < std::min(images_.size(), sizes.size()); ++i)
            batch.copy(viewOf(i).part({-Point(margin), layout.levels[i].size}),
                       levels.rest.levels()[i]);
        return levels;
    }

    std::vector<Size> sizes; ///< Of the levels in use.

private:
    /// OpenCV's windows read a ROI's parent, and the padding of a pyramid's levels. It refuses
    /// levels with less padding than the window; here they reflect.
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

/// Leaves both with the levels that both have.
void matchLevels(Frame& earlier, Frame& later)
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
    void runOnDevice() const
    {
        flow::requireDeviceFlow(spec, earlier.first().type());
        Batch batch(device::isAnyOnHost(outputs));
        const flow::DeviceLevels before = earlier.onDevice(batch);
        const flow::DeviceLevels after = later.onDevice(batch);
        const View points = device::pointsOnDevice(batch, starts);
        const View initial = device::pointsOnDevice(batch, guesses);
        device::PointResults results(outputs, countOf(starts),
                                     {&before.first, &after.first, &points, &initial});
        flow::followOnDevice(batch, spec, before, after, points, initial, errorKind, results);
        results.finish(batch);
    }

    void runOnCpu() const
    {
        const std::vector<Point2f> points = pointsOf<float>(starts);
        const flow::Found found =
            flow::followOnCpu(spec, earlier.onHost(), later.onHost(), points,
                              guesses.empty() ? points : pointsOf<float>(guesses), errorKind);
        outputs[0].deliver(found.ends.data());
        outputs[1].deliver(found.status.data());
        if (errorKind != shared::ERROR_NONE)
            outputs[2].deliver(found.errors.data());
    }

    const Spec& spec;
    const Frame& earlier;
    const Frame& later;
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
    const Spec spec(FUNCTION, winSize, maxLevel, criteria, minEigThreshold);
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
    Frame earlier("prevImg", prevImg, spec);
    Frame later("nextImg", nextImg, spec);
    matchLevels(earlier, later);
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
    call.dispatch(
        earlier.first().umat() || later.first().umat() || prevPts.isUMat() || nextPts.isUMat() ||
            status.isUMat() || err.isUMat(),
        [&] { job.runOnDevice(); }, [&] { job.runOnCpu(); });
}

} // namespace cv::oclfeat
