// SPDX-License-Identifier: Apache-2.0
// Calls that take their Mats to a GPU by themselves. Any device can pose as one.
#include "test_precomp.hpp"

#ifdef HAVE_OPENCV_VIDEO
#include <opencv2/video/tracking.hpp>
#endif

namespace opencv_test {
namespace {

const Size frameSize(752, 480);

//! The entries that return a list and have no rule of their own for the path.
std::vector<Operation> listOperations()
{
    Table table;
    addListOperations(table);
    addPointOperations(table);
    std::vector<Operation> chosen;
    for (const Operation& op : table.operations)
        // The others are too small to gain, or differ only in the programs that they compile.
        if (op.dstType < 0 && !op.isTracker && op.set != "tests" && op.set != "answers")
            chosen.push_back(op);
    return chosen;
}

Mat numbersBy(const Operation& op, Frame<Mat>& frame)
{
    frame.state->wipe();
    frame.run(op.ours);
    return numbersOf(frame.results());
}

AssertionResult stayedOnCpu(const std::string& reason)
{
    if (oclfeat::lastFallbackReason().find(reason) == std::string::npos)
        return testing::AssertionFailure() << "the reason is " << oclfeat::lastFallbackReason();
    return ranOnCpu();
}

//! A call that gives all of its results as one image.
using Outcome = std::function<Mat()>;

Outcome outcomeOf(const Operation& op, const Inputs& inputs)
{
    return [op, frame = Frame<Mat>(op, inputs)]() mutable { return numbersBy(op, frame); };
}

Mat onCpu(const Outcome& call)
{
    const OffloadScope off(false);
    Mat result = call();
    EXPECT_TRUE(stayedOnCpu("neither the source nor the destination is a UMat"));
    return result;
}

//! Offloads in strict mode. The CPU has one thread, so that the same jobs gain on every machine.
class GpuScope : Scope {
public:
    GpuScope() { setNumThreads(1); }
    ~GpuScope()
    {
        setNumThreads(usualThreads);
        oclfeat::releaseScratch(); // A later test would wait for the queue that used it last.
    }

private:
    const int usualThreads = getNumThreads();
    const cv::ocl::OpenCLExecutionContextScope context{posingContext(true)};
    const OffloadScope offload{true};
    const StrictScope strict;
};

class Oclfeat_Offload : public testing::Test {
protected:
    static void expectOffloaded(const Outcome& call)
    {
        const Mat expected = onCpu(call);
        EXPECT_GT(expected.total(), 8U) << "it gave nothing";
        EXPECT_TRUE(sameBits(expected, call()));
        EXPECT_TRUE(ranOnDevice());
    }

    static void expectKept(const std::string& reason, const Outcome& call)
    {
        const Mat expected = onCpu(call);
        const DriverCost cost = costOf([&] { EXPECT_TRUE(sameBits(expected, call())); });
        EXPECT_TRUE(stayedOnCpu(reason));
        EXPECT_EQ(0, cost.uploads + cost.launches) << reason;
    }

    Inputs inputsOf(const Operation& op) const
    {
        const Mat view = sourceImage(picture, frameSize, op.type);
        return op.inputsFrom(view, moved(view, {1.5F, 1}), rng);
    }

    Outcome outcomeOnPicture(const Operation& op) const { return outcomeOf(op, inputsOf(op)); }

    const Mat picture = scene(rng, frameSize);
};

class Offloaded : public Oclfeat_Offload, public testing::WithParamInterface<Operation> {};

TEST_P(Offloaded, GivesTheCpusBitsWithOneWait)
{
    const GpuScope gpu;
    const Operation& op = GetParam();
    Frame<Mat> frame(op, inputsOf(op));
    const Outcome call = [&] { return numbersBy(op, frame); };
    expectOffloaded(call);

    call(); // The length of the first list has sized its working space.
    const DriverCost cost = costOf(call);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_EQ(1, cost.waits);
    EXPECT_EQ(0, cost.allocations);

    // Nothing of the last call's pixels is kept.
    flip(frame.inputs[0], frame.inputs[0], 0);
    expectOffloaded(call);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Offloaded, ValuesIn(listOperations()), NameOfParam());

TEST_F(Oclfeat_Offload, TakesColourAndMasks)
{
    const GpuScope gpu;
    Mat colour;
    merge(std::vector{picture, moved(picture, {3, 0}), moved(picture, {0, 3})}, colour);
    const Mat image = asUnalignedRoi(colour);
    const Mat mask = asUnalignedRoi(discMask(rng, frameSize));
    for (const Ptr<Feature2D>& detector : everyDetector()) {
        SCOPED_TRACE(detector->getDefaultName());
        expectOffloaded([&] {
            State state;
            detector->detect(image, state.keypoints[0], mask);
            return numbersOf(resultsOf(Mat(), state));
        });
    }
}

TEST_F(Oclfeat_Offload, DescribesListsOfImages)
{
    const GpuScope gpu;
    const std::vector<Mat> images{picture, Mat(), picture({1, 1, 600, 400})};
    for (const Ptr<Feature2D>& detector :
         std::vector<Ptr<Feature2D>>{oclfeat::ORB::create(), GridDetector::create()})
        expectOffloaded([&] {
            State state;
            std::vector<Mat> descriptors;
            detector->detect(images, state.keypoints);
            const oclfeat::Backend detected = oclfeat::lastBackend();
            detector->compute(images, state.keypoints, descriptors);
            EXPECT_EQ(detected, oclfeat::lastBackend());
            return numbersOf(resultsOf(descriptors, state));
        });
}

TEST_F(Oclfeat_Offload, FillsEveryKindOfOutput)
{
    const GpuScope gpu;
    expectOffloaded([&] {
        Mat plain;
        Mat qualities;
        std::vector<Point> whole;
        Matx<float, 5, 2> fixed;
        Mat parent(9, 3, CV_32FC2, Scalar::all(-1));
        oclfeat::goodFeaturesToTrack(picture, plain, 5, 0.01, 10, noArray(), qualities);
        oclfeat::goodFeaturesToTrack(picture, whole, 5, 0.01, 10);
        oclfeat::goodFeaturesToTrack(picture, Mat(5, 1, CV_32FC2, fixed.val), 5, 0.01, 10);
        oclfeat::goodFeaturesToTrack(picture, parent({1, 2, 1, 5}), 5, 0.01, 10);
        return numbersOf({plain, qualities, column(whole), Mat(fixed), parent});
    });
    Mat tooLong(9, 1, CV_32FC2, Scalar::all(-1));
    const Mat before = tooLong.clone();
    EXPECT_TRUE(isRefused("is fixed to", [&] {
        oclfeat::goodFeaturesToTrack(picture, std::as_const(tooLong), 5, 0.01, 10);
    }));
    EXPECT_TRUE(sameBits(before, tooLong));
}

TEST_F(Oclfeat_Offload, FollowsInRoisAndPyramids)
{
    const GpuScope gpu;
    const Mat next = moved(picture, {2.5F, -1});
    const Rect roi(33, 25, 680, 420);
    Points points = cornersOf(picture(roi), 200);
    const Point2f last(roi.size());
    for (int step = 0; step < 48; ++step) {
        const float out = 0.3F * static_cast<float>(step); // Until no window touches the ROI.
        points.insert(points.end(),
                      {{-out, 90}, {90, -out}, {last.x + out, 90}, {90, last.y + out}});
    }
    const auto follow = [&](InputArray earlier, InputArray later) {
        for (const FlowParams& p : {FlowParams(), normalizedFlow()})
            expectOffloaded([&] {
                State state;
                make::flow(0, p).ours({earlier, later, points, noArray(), state});
                return numbersOf(resultsOf(Mat(), state));
            });
    };
    follow(picture(roi), next(roi));
#ifdef HAVE_OPENCV_VIDEO
    for (const bool hasDerivatives : {false, true}) {
        std::vector<Mat> earlier;
        std::vector<Mat> later;
        buildOpticalFlowPyramid(picture(roi), earlier, {21, 21}, 3, hasDerivatives);
        buildOpticalFlowPyramid(next(roi).clone(), later, {21, 21}, 3, hasDerivatives,
                                BORDER_CONSTANT);
        follow(earlier, later);
        follow(earlier, next(roi));
    }
#endif
}

TEST_F(Oclfeat_Offload, MatchesAddedSetsAsTheyAreNow)
{
    const GpuScope gpu;
    const Mat query = noise(rng, {32, 900}, CV_8UC1);
    std::vector<Mat> sets{noise(rng, {32, 700}, CV_8UC1), Mat(), noise(rng, {32, 800}, CV_8UC1)};
    const std::vector<Mat> masks{noise(rng, {700, 900}, CV_8UC1) > 99, Mat(), Mat()};
    oclfeat::BFMatcher matcher(NORM_HAMMING);
    matcher.add(sets);
    for (int round = 0; round < 2; ++round) {
        expectOffloaded([&] {
            std::vector<DMatch> matches;
            matcher.match(query, matches, masks);
            return Mat(static_cast<int>(matches.size()), 4, CV_32SC1, matches.data()).clone();
        });
        query.rowRange(0, 800).copyTo(sets[2]);
    }
}

TEST_F(Oclfeat_Offload, GivesTheLevelsWhereverTheyAreAskedFor)
{
    const GpuScope gpu;
    const Ptr<GridDetector> detector = GridDetector::create(withLevels(3));
    const auto levels = [&] {
        std::vector<Mat> own;
        detector->getLevels(own);
        return numbersOf(own);
    };
    KeyPoints keypoints;
    const Mat expected = onCpu([&] {
        detector->detect(picture, keypoints);
        return levels();
    });
    Mat frame = picture.clone();
    detector->detect(frame, keypoints);
    ASSERT_TRUE(ranOnDevice());
    frame.setTo(0);
    EXPECT_TRUE(sameBits(expected, levels()));
    std::vector<UMat> onDevice;
    detector->getLevels(onDevice);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameBits(expected, numbersOf(resultsOf(onDevice, {}))));

    const cv::ocl::OpenCLExecutionContextScope elsewhere(secondContext());
    EXPECT_TRUE(sameBits(expected, levels()));
    const OpenClScope off(false);
    EXPECT_TRUE(sameBits(expected, levels()));
}

TEST_F(Oclfeat_Offload, SmallJobsAndImagesStayOnTheCpu)
{
    const GpuScope gpu;
    for (const Job& job : allJobs()) {
        const bool isList = job.operation.dstType < 0 && job.operation.outputs == 1;
        SCOPED_TRACE(job.name);
        expectKept(isList ? "too small" : "neither", outcomeOf(job.operation, job.inputs));
    }
    expectKept("neither", outcomeOnPicture(make::response(CV_8UC1, 7, 3, {true, 0.04})));
    // The upload would take longer than these few points.
    const Mat large = sourceImage(picture, {3840, 2160}, CV_8UC1);
    expectKept("too small", outcomeOf(make::subPixel(0, {5, 5}, {TermCriteria::COUNT, 9, 0}),
                                      {large, Mat(), cornersOf(picture, 50)}));
}

TEST_F(Oclfeat_Offload, MoreThreadsKeepMoreOnTheCpu)
{
    const GpuScope gpu;
    const Mat large = sourceImage(picture, {1920, 1080}, CV_8UC1);
    const Outcome call = outcomeOf(make::flow(0), {large, large, cornersOf(picture, 150)});
    expectOffloaded(call);
    setNumThreads(16);
    if (getNumThreads() < 16)
        throw SkipTestException("this OpenCV cannot have 16 threads");
    expectKept("too small", call);
}

TEST_F(Oclfeat_Offload, WhatCouldRoundDifferentlyStaysOnTheCpu)
{
    const GpuScope gpu;
    const Mat deep = deepened(rng, picture, CV_16U);
    const Mat floats = deepened(rng, picture, CV_32F);
    const Operation features = make::goodFeatures({100, 0.01, 10});
    expectKept("round", outcomeOf(features, {deep}));
    expectKept("round", outcomeOf(features, {floats}));
    expectKept("round", outcomeOf(make::grid("", svoParams()), {deep}));
    expectKept("round", outcomeOf(make::subPixel(0, {5, 5}, {TermCriteria::COUNT, 9, 0}),
                                  {floats, Mat(), cornersOf(picture, 500)}));
    GridParams byScore = orbSlamLevels();
    byScore.threshold = 20 * 257;
    expectOffloaded(outcomeOf(make::grid("", byScore), {deep}));
}

TEST_F(Oclfeat_Offload, WhatTheDeviceDoesNotTakeRunsQuietlyOnTheCpu)
{
    const GpuScope gpu;
    const Mat colour = sourceImage(picture, frameSize, CV_8UC3);
    expectKept("grey images only",
               outcomeOf(make::flow(0), {colour, colour, cornersOf(picture, 200)}));
    expectKept("windows up to", outcomeOnPicture(make::flow(200, {{45, 45}})));
    expectKept("half-windows up to",
               outcomeOnPicture(make::subPixel(200, {16, 16}, {TermCriteria::COUNT, 3, 0})));
    expectKept("blocks up to", outcomeOnPicture(make::goodFeatures({100, 0.01, 10, 33})));
    expectKept("ring of 16",
               outcomeOnPicture(make::fast(CV_8UC1, 20, true, FastFeatureDetector::TYPE_7_12)));
    expectKept("WTA_K", outcomeOnPicture(make::describing(
                            "", [] { return oclfeat::ORB::create(100, 1.2F, 8, 31, 0, 3); })));
    const Mat rows = noise(rng, {32, 1000}, CV_8UC1);
    const auto matching = [&](int norm, int k) {
        return [&rows, norm, k] {
            State state;
            const oclfeat::BFMatcher matcher(norm);
            k > 0 ? matcher.knnMatch(rows, rows, state.matches, k)
                  : matcher.radiusMatch(rows, rows, state.matches, 100);
            return numbersOf(resultsOf(Mat(), state));
        };
    };
    expectKept("NORM_HAMMING", matching(NORM_L2, 1));
    expectKept("nearest one or two", matching(NORM_HAMMING, 3));
    expectKept("nearest one or two", matching(NORM_HAMMING, 0));
    if (!inChild()) {
        EXPECT_EQ(std::string::npos,
                  runInChild({{"OPENCV_LOG_LEVEL", "WARNING"}}).find("falls back"));
    }
}

TEST_F(Oclfeat_Offload, AFailingDriverCostsNoResult)
{
    const GpuScope gpu;
    const Outcome call =
        outcomeOnPicture(make::describing("", [] { return oclfeat::ORB::create(); }));
    const Mat expected = onCpu(call);
    for (const DriverCall kind : {DriverCall::Allocate, DriverCall::Transfer, DriverCall::Launch,
                                  DriverCall::Finish, DriverCall::SilentRead}) {
        oclfeat::releaseScratch();
        {
            const DriverWatch failing(kind, 0);
            EXPECT_TRUE(sameBits(expected, call()));
            EXPECT_TRUE(ranOnCpu());
        }
        expectOffloaded(call);
    }
}

TEST_F(Oclfeat_Offload, NeedsAGpu)
{
    const GpuScope gpu;
    const Outcome call = outcomeOnPicture(make::goodFeatures({100, 0.01, 10}));
    {
        const OpenClScope off(false);
        const Mat expected = onCpu(call);
        EXPECT_TRUE(sameBits(expected, call()));
        EXPECT_TRUE(stayedOnCpu("needs a GPU"));
    }
    const cv::ocl::OpenCLExecutionContextScope cpu(posingContext(false));
    expectKept("needs a GPU", call);
}

TEST_F(Oclfeat_Offload, ThreadsShareObjects)
{
    const GpuScope gpu;
    const std::vector<Mat> images{picture, moved(picture, {9, 9}), picture({0, 0, 700, 470})};
    for (const Ptr<Feature2D>& detector : everyDetector()) {
        const auto detect = [&](int n) {
            State state;
            detector->detect(images[n], state.keypoints[0]);
            return numbersOf(resultsOf(Mat(), state));
        };
        std::array<Mat, 3> expected;
        for (int n = 0; n < 3; ++n)
            expected[n] = onCpu([&] { return detect(n); });
        const auto context = cv::ocl::OpenCLExecutionContext::getCurrent();
        onThreads(3, [&](int n) {
            (n == 0 ? context : context.cloneWithNewQueue()).bind();
            for (int round = 0; round < 3 * soakFactor(); ++round) {
                ASSERT_TRUE(sameBits(expected[n], detect(n))) << detector->getDefaultName();
                ASSERT_TRUE(ranOnDevice());
            }
        });
    }
}

TEST_F(Oclfeat_Offload, AForkedChildUsesTheCpu)
{
    const GpuScope gpu;
    const Outcome call = outcomeOnPicture(make::grid("", orbSlamPreset()));
    const Mat expected = call();
    ASSERT_TRUE(ranOnDevice());
    expectInFork([&] {
        EXPECT_TRUE(sameBits(expected, call()));
        EXPECT_TRUE(stayedOnCpu("fork"));
    });
    expectOffloaded(call);
}

TEST_F(Oclfeat_Offload, OnlyAJobThatWouldGainStartsOpenCl)
{
    const GpuScope gpu;
    onThreads(1, [&](int) {
        fastOf(picture({0, 0, 40, 30}), 20);
        const OffloadScope off(false);
        fastOf(picture, 20);
        EXPECT_TRUE(cv::ocl::OpenCLExecutionContext::getCurrentRef().empty());
    });
}

TEST(Oclfeat_OffloadSwitch, FollowsTheEnvironmentUntilItIsSet)
{
    if (!inChild()) {
        runInChild();
        for (const char* value : {"0", "Off", "false", "1", "on"})
            runInChild({{"OPENCV_OCLFEAT_OFFLOAD", value}});
        return;
    }
    const std::string value = environmentValue("OPENCV_OCLFEAT_OFFLOAD");
    const bool isOn = value == "1" || value == "on";
    for (const bool expected : {isOn, !isOn}) {
        EXPECT_EQ(expected, oclfeat::isOffloading());
        fastOf(scene(rng, {40, 30}), 20);
        EXPECT_TRUE(stayedOnCpu(expected ? "too small" : "neither"));
        oclfeat::setOffload(!expected);
    }
}

} // namespace
} // namespace opencv_test
