// SPDX-License-Identifier: Apache-2.0
// Moving scenes, and the tracking calls beside their definitions.
#ifndef OPENCV_OCLFEAT_TEST_TRACKING_HPP
#define OPENCV_OCLFEAT_TEST_TRACKING_HPP

#include "checks.hpp"

namespace opencv_test {

using Points = std::vector<Point2f>;
using Tracks = std::vector<oclfeat::Track>;
using TrackerParams = oclfeat::FeatureTracker::Params;

//! The image turned about its centre, by degrees, and shifted.
Mat moved(const Mat& image, Point2f shift, double degrees = 0);

//! A scene that drifts and turns, in which a patch is new in every frame.
std::vector<Mat> movingScene(RNG& rng, Size size, int frames);

//! The pictures of a folder of the data in their order, or a moving scene where it is absent.
std::vector<Mat> realFrames(const std::string& folder);

Points cornersOf(const Mat& image, int count);

//! The arguments of calcOpticalFlowPyrLK, other than images and lists.
struct FlowParams {
    Size window{21, 21};
    int maxLevel = 3;
    TermCriteria criteria{TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01};
    int flags = 0;
    double minEig = 1e-4;
    bool wantsErrors = true;
};
std::ostream& operator<<(std::ostream& stream, const FlowParams& p);

struct Flow {
    Points ends;
    std::vector<uchar> status;
    std::vector<float> errors;
};

//! `guesses` are used with OPTFLOW_USE_INITIAL_FLOW.
Flow flowOf(InputArray earlier, InputArray later, const Points& starts, const FlowParams& p = {},
            const Points& guesses = {});

//! Every bit agrees.
AssertionResult sameFlow(const Flow& expected, const Flow& actual);
AssertionResult sameTracks(const Tracks& expected, const Tracks& actual);

//! The manual's definition of FeatureTracker, composed from the public calls on Mat.
class DefinedTracker {
public:
    explicit DefinedTracker(const TrackerParams& parameters) : params(parameters) {}

    //! Only `left` may not be empty.
    Tracks track(const Mat& left, const Mat& right = Mat(), const Mat& mask = Mat(),
                 const Points& predicted = {});
    void drop(const std::vector<int64>& ids);

    TrackerParams params;
    Tracks tracks;

private:
    Mat prepared(const Mat& image) const;
    Points followed(const Mat& from, const Mat& to, Points predicted, const Mat& mask) const;
    Points detected(const Mat& image, const Mat& mask, int shortfall) const;
    Points positions() const;

    Mat last;
    int64 nextId = 0;
};

//! Keeps a tracker off a GPU, where it would take a Mat too.
class CpuScope {
public:
    CpuScope() { cv::ocl::setUseOpenCL(false); }
    ~CpuScope() { cv::ocl::setUseOpenCL(previous); }
    CpuScope(const CpuScope&) = delete;
    CpuScope& operator=(const CpuScope&) = delete;

private:
    bool previous = cv::ocl::useOpenCL();
};

//! One frame on the path that this memory stands for, which is checked. `right` may be empty.
Tracks tracksOf(oclfeat::FeatureTracker& tracker, Memory path, const Mat& left,
                const Mat& right = Mat(), InputArray mask = noArray(),
                InputArray predicted = noArray());

} // namespace opencv_test

#endif
