// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_MATCHING_HPP
#define OPENCV_OCLFEAT_MATCHING_HPP

#include "opencv2/oclfeat/detectors.hpp"

#include <vector>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_matching
//! @{

/** @brief A cv::ORB with the keypoints, angles and descriptors that OpenCV's gives for a Mat.

Keypoints come by level, then strongest first, then in raster order. Images are grey, BGR or BGRA in
CV_8U, and any value but 0 in a mask allows a pixel. `compute` drops the keypoints near the edge,
sorts the rest by level and keeps their angles, as OpenCV's does.

On the device a call waits once, unless it has over 131,072 keypoints or far more candidates than it
keeps. Descriptors that are asked for as a UMat stay there. A bad setting throws and changes
nothing. Threads may share an object: calls that overlap get working space of their own.
*/
class CV_EXPORTS_W ORB : public cv::ORB {
public:
    /** @brief With the arguments of cv::ORB::create.

    The device takes a `firstLevel` of 0, a `WTA_K` of 2 and a `patchSize` of 31. With any other,
    OpenCV's own code runs on the CPU.
    */
    CV_WRAP static Ptr<oclfeat::ORB> create(int nfeatures = 500, float scaleFactor = 1.2f,
                                            int nlevels = 8, int edgeThreshold = 31,
                                            int firstLevel = 0, int WTA_K = 2,
                                            cv::ORB::ScoreType scoreType = cv::ORB::HARRIS_SCORE,
                                            int patchSize = 31, int fastThreshold = 20);

    using cv::ORB::read;
    using cv::ORB::write;
    //! As readSettings.
    void read(const String& filename) { readSettings(*this, filename); }
    //! As writeSettings.
    void write(const String& filename) const { writeSettings(*this, filename); }
};

/** @brief A cv::BFMatcher with OpenCV's matches, and no table of all pairs in memory.

The device finds the nearest one or two under cv::NORM_HAMMING if the query or a train set is a
UMat, or after setOffload(), with one wait for up to 262,144 queries. Other norms, a larger `k` and
`radiusMatch` run on the CPU.

Equal distances go by `imgIdx`, which counts the sets in the order of `add`, and then by `trainIdx`.
`crossCheck` also takes masks and several sets. Threads may match on one object together, while none
changes it by `add`, `clear` or `read`.

The methods below hide cv::DescriptorMatcher's. Those give the same matches, but take a mask through
the host, and leave the result as it was if the query is empty or no set has been added.
*/
class CV_EXPORTS_W BFMatcher : public cv::BFMatcher {
public:
    // The definitions use other names, because these would hide members.
    // NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

    /** @param normType cv::NORM_HAMMING or cv::NORM_HAMMING2 for CV_8UC1 descriptors; cv::NORM_L1,
    cv::NORM_L2 or cv::NORM_L2SQR for those or CV_32FC1.
    @param crossCheck Keep a nearest neighbour only if the query is also the nearest to it. */
    CV_WRAP explicit BFMatcher(int normType = NORM_L2, bool crossCheck = false);

    //! With the constructor's arguments.
    CV_WRAP static Ptr<oclfeat::BFMatcher> create(int normType = NORM_L2, bool crossCheck = false);

    // NOLINTEND(readability-inconsistent-declaration-parameter-name)

    //! The nearest row of a train set to each query that has one.
    void match(InputArray queryDescriptors, InputArray trainDescriptors,
               std::vector<DMatch>& matches, InputArray mask = noArray()) const;
    //! The same among the sets that were added.
    void match(InputArray queryDescriptors, std::vector<DMatch>& matches,
               InputArrayOfArrays masks = noArray());

    //! Up to `k` nearest rows of a train set for each query; `compactResult` drops empty lists.
    void knnMatch(InputArray queryDescriptors, InputArray trainDescriptors,
                  std::vector<std::vector<DMatch>>& matches, int k, InputArray mask = noArray(),
                  bool compactResult = false) const;
    //! The same among the sets that were added.
    void knnMatch(InputArray queryDescriptors, std::vector<std::vector<DMatch>>& matches, int k,
                  InputArrayOfArrays masks = noArray(), bool compactResult = false);

    //! Adds train sets, without copying them. For a UMat, getTrainDescriptors has an empty Mat.
    void add(InputArrayOfArrays descriptors) CV_OVERRIDE;
    //! Drops the sets.
    void clear() CV_OVERRIDE;
    //! A matcher with these settings, and unless `emptyTrainData` with copies of the sets.
    Ptr<DescriptorMatcher> clone(bool emptyTrainData = false) const CV_OVERRIDE;

    using cv::BFMatcher::read;
    using cv::BFMatcher::write;
    //! Reads `normType` and `crossCheck`.
    void read(const FileNode& node) CV_OVERRIDE;
    //! Writes those two; the sets are not stored.
    void write(FileStorage& storage) const CV_OVERRIDE;
    //! As readSettings.
    void read(const String& filename) { readSettings(*this, filename); }
    //! As writeSettings.
    void write(const String& filename) const { writeSettings(*this, filename); }
    //! The same under the default name.
    void save(const String& filename) const CV_OVERRIDE;
    //! "oclfeat_BFMatcher"
    String getDefaultName() const CV_OVERRIDE;

protected:
    //! What cv::DescriptorMatcher's `match` and `knnMatch` call.
    void knnMatchImpl(InputArray queryDescriptors, std::vector<std::vector<DMatch>>& matches, int k,
                      InputArrayOfArrays masks, bool compactResult) CV_OVERRIDE;
    //! What its `radiusMatch` calls.
    void radiusMatchImpl(InputArray queryDescriptors, std::vector<std::vector<DMatch>>& matches,
                         float maxDistance, InputArrayOfArrays masks,
                         bool compactResult) CV_OVERRIDE;
};

//! @}

} // namespace oclfeat

//! @cond IGNORED
OCLFEAT_LOADERS(ORB);
//! @endcond

} // namespace cv

#endif
