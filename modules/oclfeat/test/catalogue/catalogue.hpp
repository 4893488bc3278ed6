// SPDX-License-Identifier: Apache-2.0
// The one list of the library's operations, which the tests, oclfeat_benchmark, opencv_perf_oclfeat
// and oclfeat_answers read. A new operation is one function that fills an Operation and one line of
// the table below it: in image_operations.cpp, list_operations.cpp or point_operations.cpp.
#pragma once

#include "operation.hpp"

namespace catalogue {

using GridParams = cv::oclfeat::GridDetector::Params;
using TrackerParams = cv::oclfeat::FeatureTracker::Params;

/** Operations by set.

The benchmark runs `tracking` and the sets that benchmarks/rows.cpp names. It leaves out `tests`,
which has arguments for tiny images, and `answers`, which has those that only the comparison between
processors needs. */
struct Table {
    void add(const std::string& set, std::vector<Operation> entries);

    std::vector<Operation> operations;
};

void addImageOperations(Table& table);
void addListOperations(Table& table);
void addPointOperations(Table& table);

//! Every entry, in the order of the three tables.
std::vector<Operation> operations();

//! An entry named "name/8U" or the like, with nothing else filled in.
Operation entry(const std::string& name, int type, Exactness exactness, const std::string& family);

//! Marks an entry for the tests of accuracy, faults, threads, lifetimes and kernel safety. They
//! pass single images as ROIs, so any border must be isolated.
Operation checked(Operation operation);

//! Marks an entry for the test of costs.
Operation costing(Operation operation, Cost cost);

//! Adds a step to the making of the inputs, and the suffix, if there is one, to the name.
Operation preparing(Operation operation, const std::string& suffix,
                    const std::function<void(Inputs&, cv::RNG&)>& step);

//! A step that puts noise in the place of the view.
void makeNoise(Inputs& in, cv::RNG& rng);

//! A step for functions that refuse an image under 7 pixels across, or have no work in it.
void makeRoom(Inputs& in, cv::RNG& rng);

//! The operation on an odd width, which misaligns the rows, and on a ROI at (1, 1).
std::vector<Operation> misaligned(const Operation& operation);

//! The definition's answer for an operation that gives these results exactly.
template <typename List>
reference::Answer exactly(List State::*field, const List& list)
{
    State state;
    state.*field = list;
    return {numbersOf(resultsOf(cv::Mat(), state)), 0};
}

//! "8U" or "8UC3".
std::string typeName(int type);

GridParams withLevels(int levels, cv::Size cellSize = GridParams().cellSize);

//! The manual's settings for ORB-SLAM3, and its levels and cells alone.
GridParams orbSlamPreset();
GridParams orbSlamLevels();
GridParams svoParams();

//! The arguments of goodFeaturesToTrack, other than the images.
struct FeatureParams {
    int maxCorners = 0;
    double quality = 0.01;
    double minDistance = 0;
    int blockSize = 3;
    bool harris = false;
    double k = 0.04;
};

//! The definitions. They rank by the library's response images, which have tests of their own: the
//! order of near ties depends on the last bit. `path` computes those, except that for CV_8U the CPU
//! does, because every device must agree with it.
Points definedFeatures(const cv::Mat& image, const FeatureParams& p,
                       const cv::Mat& mask = cv::Mat(), Memory path = Memory::Host);
KeyPoints definedGrid(const cv::Mat& image, const GridParams& p, const Points& tracked = {},
                      const cv::Mat& mask = cv::Mat(), Memory path = Memory::Host);

//! The arguments of calcOpticalFlowPyrLK, other than images and lists.
struct FlowParams {
    cv::Size window{21, 21};
    int maxLevel = 3;
    cv::TermCriteria criteria{cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 30, 0.01};
    int flags = 0;
    double minEig = 1e-4;
    bool wantsErrors = true;
};

inline FlowParams normalizedFlow(cv::Size window = FlowParams().window)
{
    FlowParams p{window};
    p.flags = cv::oclfeat::FLOW_NORMALIZED;
    return p;
}

Points cornersOf(const cv::Mat& image, int count);

//! The functions that fill an Operation, for readers that choose arguments of their own. These
//! follow the library's, after the source's type.
namespace make {

Operation convolve(int type, int ddepth, const cv::Mat& kernel, cv::Point anchor = {-1, -1},
                   double delta = 0, int border = cv::BORDER_DEFAULT);
Operation sepFilter2D(int type, int ddepth, const cv::Mat& across, const cv::Mat& down,
                      cv::Point anchor, double delta, int border);
Operation sobel(int type, int ddepth, int ksize, int dx = 1, int dy = 0, double scale = 1,
                double delta = 0, int border = cv::BORDER_DEFAULT);
Operation laplacian(int type, int ddepth, int ksize, double scale = 1, double delta = 0,
                    int border = cv::BORDER_DEFAULT);
Operation laplacianOfGaussian(int type, double sigma, int ksize = 0,
                              int border = cv::BORDER_DEFAULT);
Operation gaussianBlur(int type, cv::Size ksize, double sigma);
Operation energy(int type, bool absolute = true);
Operation response(int type, int block, int ksize, reference::Measure measure,
                   int border = cv::BORDER_DEFAULT);
Operation harrisFromGradients(int type, cv::Size block, double k = 0.04,
                              cv::Point anchor = {-1, -1}, int border = cv::BORDER_DEFAULT);
Operation pyrDown(int type, int border = cv::BORDER_DEFAULT, cv::Size dstSize = {},
                  cv::oclfeat::PyramidConvention convention = cv::oclfeat::PYR_OPENCV);
Operation equalizeHist();
Operation clahe(double clipLimit, cv::Size tiles);
Operation fastScore(int type, int threshold, int arcLength = 9);
Operation fast(int type, int threshold, bool suppression = true, int arcLength = 9);
//! These two take any second image for a mask, and the grid any points for tracks.
Operation goodFeatures(const FeatureParams& p);
Operation grid(const std::string& name, const GridParams& p);
//! `create` is called once for each State.
Operation describing(const std::string& name,
                     const std::function<cv::Ptr<cv::Feature2D>()>& create);
//! Between so many of ORB's descriptors of each view.
Operation hamming(int count, bool crossCheck);
//! These two start from up to so many corners.
Operation flow(int count, const FlowParams& p = {});
Operation subPixel(int count, cv::Size half, cv::TermCriteria criteria);

} // namespace make

//! The settings of each tracker, by its name. Those of `trackerPlain` give the tracks of OpenCV's
//! own calls.
TrackerParams trackerParams(const std::string& name);

} // namespace catalogue
