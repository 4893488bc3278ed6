// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_DETECTORS_HPP
#define OPENCV_OCLFEAT_DETECTORS_HPP

#include "opencv2/oclfeat/settings.hpp"

#include <opencv2/core.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/features.hpp>
#else
#include <opencv2/features2d.hpp>
#endif

#include <vector>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_detectors
//! @{

//! What 3x3 suppression does with equal neighbours.
enum Ties {
    TIES_DROP, //!< A survivor is greater than all 8, as in OpenCV.
    TIES_KEEP, //!< A survivor is at least equal to all 8, as in libCVD-CL.
    /** A survivor is greater than the 4 earlier in raster order and at least equal to the 4 later,
    so that a clean white square still has corners. */
    TIES_FIRST
};

/** @brief The response that cv::FAST gives each corner, as an image with 0 elsewhere.

@param image An image or a @ref oclfeat "stack": one channel of CV_8U or CV_16U.
@param scores The size and type of image.
@param threshold From 0 to the depth's largest value.
@param arcLength How many adjacent pixels of the ring of 16 must differ from the centre: 9 to 12.
*/
CV_EXPORTS_W void fastScore(InputArray image, OutputArray scores, int threshold, int arcLength = 9);

/** @brief 3x3 non-maximum suppression. Scores outside the image count as 0.

Into a UMat the points stay on the device, and the call waits only for their number.

@param scores One channel of CV_8U, CV_16U, CV_32S or CV_32F.
@param corners The survivors (x, y): N x 1 CV_32SC2, or a vector of Point.
@param candidates The points to test, in the same form; survivors keep their order, and a point
outside the image is an error. If they are omitted, every pixel above 0 is tested, in raster
order. They are omitted as noArray(), and as a Mat or UMat that is only default-constructed. Any
other empty list, such as this function's own empty result, has no survivors.
@param ties See #Ties.
*/
CV_EXPORTS_W void fastNMS(InputArray scores, OutputArray corners, InputArray candidates = noArray(),
                          Ties ties = TIES_DROP);

/** @brief The keypoints of cv::FAST on a Mat, with the same fields and order, however many.

@param image As for fastScore. An empty image has no keypoints.
@param keypoints In raster order. As in OpenCV, the response is 0 without suppression.
@param threshold As for fastScore; one outside that range counts as its nearer end.
@param nonmaxSuppression Suppress with #TIES_DROP.
@param arcLength As for fastScore, or a cv::FastFeatureDetector::DetectorType. The rings of 8 and 12
pixels take CV_8U and run on the CPU.
*/
CV_EXPORTS_W void FAST(InputArray image, CV_OUT std::vector<KeyPoint>& keypoints, int threshold,
                       bool nonmaxSuppression = true, int arcLength = 9);

/** @brief The strongest corners that keep a distance, as cv::goodFeaturesToTrack finds on a Mat.

The list differs from OpenCV's only through responses that tie within float rounding. Into a UMat
the points stay on the device, and the call waits only for their number.

@param image As for cornerHarris. An empty image has no corners.
@param corners Strongest first: N x 1 CV_32FC2, or a vector of points. One of a fixed size must
have as many as are found.
@param maxCorners The most to return; 0 means no limit.
@param qualityLevel A corner's response exceeds this share of the best one inside the mask.
@param minDistance No corner is closer than this to a stronger one that was accepted.
@param mask CV_8UC1 of the image's size; no corner lies on a zero.
@param blockSize As for cornerHarris.
@param useHarrisDetector Rank by cornerHarris instead of cornerMinEigenVal.
@param k As for cornerHarris.
*/
CV_EXPORTS_W void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                      double qualityLevel, double minDistance,
                                      InputArray mask = noArray(), int blockSize = 3,
                                      bool useHarrisDetector = false, double k = 0.04);

//! goodFeaturesToTrack with a gradientSize, which is cornerHarris's `ksize`.
CV_EXPORTS_W void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                      double qualityLevel, double minDistance, InputArray mask,
                                      int blockSize, int gradientSize,
                                      bool useHarrisDetector = false, double k = 0.04);

//! goodFeaturesToTrack that also gives each corner's response, as N x 1 CV_32FC1 or a vector.
CV_EXPORTS CV_WRAP_AS(goodFeaturesToTrackWithQuality) void goodFeaturesToTrack(
    InputArray image, OutputArray corners, int maxCorners, double qualityLevel, double minDistance,
    InputArray mask, OutputArray cornersQuality, int blockSize = 3, int gradientSize = 3,
    bool useHarrisDetector = false, double k = 0.04);

/** @brief A cv::FastFeatureDetector that runs oclfeat::FAST.

Images are grey, BGR or BGRA, in CV_8U or CV_16U. Threads may share an object.
*/
class CV_EXPORTS_W FastFeatureDetector : public cv::FastFeatureDetector {
public:
    //! With the arguments of oclfeat::FAST.
    CV_WRAP static Ptr<oclfeat::FastFeatureDetector>
    create(int threshold = 10, bool nonmaxSuppression = true,
           cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16);

    using cv::FastFeatureDetector::read;
    using cv::FastFeatureDetector::write;
    //! As readSettings.
    void read(const String& filename) { readSettings(*this, filename); }
    //! As writeSettings.
    void write(const String& filename) const { writeSettings(*this, filename); }
};

/** @brief A cv::GFTTDetector that runs oclfeat::goodFeaturesToTrack.

Images are grey, BGR or BGRA, in CV_8U, CV_16U or CV_32F. A keypoint's `response` is the corner's,
and its `size` is the block's. A bad setting throws and changes nothing. Threads may share an
object.
*/
class CV_EXPORTS_W GFTTDetector : public cv::GFTTDetector {
public:
    //! With the arguments of oclfeat::goodFeaturesToTrack.
    CV_WRAP static Ptr<oclfeat::GFTTDetector>
    create(int maxCorners = 1000, double qualityLevel = 0.01, double minDistance = 1,
           int blockSize = 3, bool useHarrisDetector = false, double k = 0.04);
    //! The same with a gradientSize.
    CV_WRAP static Ptr<oclfeat::GFTTDetector>
    create(int maxCorners, double qualityLevel, double minDistance, int blockSize, int gradientSize,
           bool useHarrisDetector = false, double k = 0.04);

    using cv::GFTTDetector::read;
    using cv::GFTTDetector::write;
    //! As readSettings.
    void read(const String& filename) { readSettings(*this, filename); }
    //! As writeSettings.
    void write(const String& filename) const { writeSettings(*this, filename); }
};

//! What GridDetector ranks its candidates by.
enum Response {
    RESPONSE_FAST,      //!< fastScore
    RESPONSE_MIN_EIGEN, //!< cornerMinEigenVal
    RESPONSE_HARRIS     //!< cornerHarris with k = 0.04
};

/** @brief The best FAST corners of each cell of a grid, over a pyramid, for trackers and SLAM.

Images are grey, BGR or BGRA, in CV_8U or CV_16U. Keypoints come strongest first; ties go to the
lower level, then to raster order. `octave` is the level, and `size` is 7 times its scale.

`detect` and `replenish` leave `angle` at -1. For CV_8U images, `detectAndCompute` and `compute`
give each keypoint the angle and the 32-byte descriptor that ORB computes at its pixel of its level.
They drop and move none: one that is NaN or outside the image gets an angle of -1 and a row of
zeros.

On the device a call waits once. The images of a vector share that wait, and unless all are large
the launches, up to #MAX_CAMERAS and #MAX_DETECTOR_RIG_PIXELS at a time. A call may wait again for
over 32,768 keypoints, and for over 256 tracked points in a UMat if their discs cover the image many
times over. It allocates device memory only at the first frame of a size, after setParams, and for
over 16,384 tracked points. Threads may share an object: calls that overlap get working space of
their own.
*/
class CV_EXPORTS_W GridDetector : public Feature2D {
public:
    //! The detector's settings.
    struct Params {
        int threshold = 20; //!< FAST threshold.
        //! A lower threshold for cells with no candidate at `threshold`; 0 means none.
        int fallbackThreshold = 0;
        int arcLength = 9;                 //!< As for fastScore.
        Ties ties = TIES_FIRST;            //!< As for fastNMS.
        Response response = RESPONSE_FAST; //!< What candidates are ranked by.
        int blockSize = 7;                 //!< For the eigenvalue and Harris responses.
        int levels = 1;                    //!< Levels too small to hold a corner are left out.
        //! 2 builds the levels with pyrDown, any other value above 1 with #INTER_LINEAR_EXACT.
        double scaleFactor = 2;
        Size cellSize = Size(32, 32); //!< Cells tile the image from (0, 0).
        //! Each level has its own cells, measured in its own pixels; otherwise all share one grid.
        bool gridPerLevel = false;
        int perCell = 1;        //!< The most a cell keeps, less one for each tracked point in it.
        int margin = 3;         //!< Pixels left out along each edge of each level.
        float trackRadius = 10; //!< No new keypoint is closer than this to a tracked point.
        int maxFeatures = 0;    //!< The most an image returns; 0 means no limit.
        //! No keypoint is closer than this to an earlier one of the result, whatever their levels.
        float minDistance = 0;
        /** Each level keeps at most the share of `maxFeatures` that cv::ORB would give it, and
        takes every cell's best before any cell's second best. */
        bool levelQuotas = false;
    };

    //! A detector with the default parameters.
    CV_WRAP static Ptr<GridDetector> create();
    //! A detector with the given parameters; bad ones throw.
    CV_WRAP static Ptr<GridDetector> create(const GridDetector::Params& params);

    //! The parameters in use.
    CV_WRAP virtual GridDetector::Params getParams() const = 0;
    //! Replaces the parameters; bad ones throw and change nothing.
    CV_WRAP virtual void setParams(const GridDetector::Params& params) = 0;

    /** @brief Detects new features only, where the tracked points leave room.

    @param image As for detect.
    @param tracked A vector of Point2f, or N x 1 CV_32FC2. Points outside the image and NaNs are
    ignored.
    @param keypoints The new features.
    @param mask CV_8UC1 of the image's size; no keypoint's rounded position lies on a zero.
    */
    CV_WRAP virtual void replenish(InputArray image, InputArray tracked,
                                   CV_OUT std::vector<KeyPoint>& keypoints,
                                   InputArray mask = noArray()) = 0;

    /** @brief replenish for several cameras, in the launches of one.

    @param images A vector of Mat or UMat; sizes may differ.
    @param tracked One list for each image.
    @param keypoints One list for each image.
    @param masks None, or one for each image, which may be empty.
    */
    CV_WRAP virtual void replenish(InputArrayOfArrays images,
                                   const std::vector<std::vector<Point2f>>& tracked,
                                   CV_OUT std::vector<std::vector<KeyPoint>>& keypoints,
                                   InputArrayOfArrays masks = noArray()) = 0;

    /** @brief The pyramid of the last image; with several cameras, of the last one's.

    The levels are copies, so they outlast both that image and the next call. There are none before
    the first call, after an image too small to hold a corner, or if the device failed in strict
    mode. If threads share the object, the last image may be another thread's.

    @param levels A vector of Mat or UMat. Level 0 is the grey image, and level n has the keypoints
    whose `octave` is n. From the device into UMats the call does not wait.
    */
    CV_WRAP virtual void getLevels(OutputArrayOfArrays levels) const = 0;

    using Feature2D::read;
    using Feature2D::write;
    //! As readSettings.
    void read(const String& filename) { readSettings(*this, filename); }
    //! As writeSettings.
    void write(const String& filename) const { writeSettings(*this, filename); }
};

//! @}

} // namespace oclfeat

//! @cond IGNORED
OCLFEAT_LOADERS(FastFeatureDetector);
OCLFEAT_LOADERS(GFTTDetector);
OCLFEAT_LOADERS(GridDetector);
//! @endcond

} // namespace cv

#endif
