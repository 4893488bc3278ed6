// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_TRACKING_HPP
#define OPENCV_OCLFEAT_TRACKING_HPP

#include "opencv2/oclfeat/detectors.hpp"

#include <opencv2/core.hpp>

#include <vector>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_tracking
//! @{

//! The flags of calcOpticalFlowPyrLK, for programs without OpenCV's video module.
enum FlowFlags {
    FLOW_USE_INITIAL = 4,     //!< cv::OPTFLOW_USE_INITIAL_FLOW
    FLOW_MIN_EIGENVALUES = 8, //!< cv::OPTFLOW_LK_GET_MIN_EIGENVALS
    /** oclfeat's own flow for one channel, which follows a window whatever its gain and offset, and
    is faster. `err` is then the mean difference that is left after gain and offset. */
    FLOW_NORMALIZED = 256
};

/** @brief Pyramidal Lucas-Kanade, bit for bit as an x86-64 cv::calcOpticalFlowPyrLK on a Mat.

With #FLOW_NORMALIZED the answer is oclfeat's own instead, and the same on every device.

The device takes CV_8UC1 and windows up to #MAX_DEVICE_WINDOW_SIZE. If every output is a UMat, the
call does not wait. A window reads a ROI's parent, and beyond that the image reflects (101).

@param prevImg An 8-bit image, or its levels as a vector of Mat or UMat: from oclfeat::buildPyramid
or from cv::buildOpticalFlowPyramid, whose padding is read and whose derivatives are not.
@param nextImg Likewise, of the same size and type.
@param prevPts A vector of Point2f, N x 1 or 1 x N CV_32FC2, or N x 2 CV_32F. If it is empty, the
outputs are released.
@param nextPts Where the points went. With #FLOW_USE_INITIAL it also holds where the search starts.
@param status CV_8U: 1 for a point that was found. A NaN or infinite one gets 0.
@param err CV_32F, or noArray(): the mean difference in grey levels, and 0 for a lost point. As in
OpenCV, asking for it also loses a point whose last step takes its window out of the image.
@param winSize Each side from 3 to #MAX_WINDOW_SIZE.
@param maxLevel From 0. Levels that are no larger than the window, or than half of it with
#FLOW_NORMALIZED, are left out.
@param criteria Up to 100 steps on each level, or until one is no longer than epsilon.
@param flags See #FlowFlags. With #FLOW_MIN_EIGENVALUES, err is what minEigThreshold is held to.
@param minEigThreshold The least smaller eigenvalue of a window's gradients, per pixel.
*/
CV_EXPORTS_W void calcOpticalFlowPyrLK(
    InputArray prevImg, InputArray nextImg, InputArray prevPts, InputOutputArray nextPts,
    OutputArray status, OutputArray err, Size winSize = Size(21, 21), int maxLevel = 3,
    TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01),
    int flags = 0, double minEigThreshold = 1e-4);

//! A point that FeatureTracker follows.
struct Track {
    int64 id;         //!< From 0, in order of birth; never used again.
    int age;          //!< Frames that it was followed through; 0 when it is new.
    Point2f point;    //!< In this frame, or its left image.
    Point2f previous; //!< In the last frame; equal to `point` when it is new.
    Point2f right;    //!< In the right image; NaN if it was not found there, or there is none.
    float quality; //!< Correlation with its first patch, up to 1; 1 if it is new or has no anchor.
};

//! What FeatureTracker first does to an image.
enum Equalization {
    EQUALIZE_NONE,      //!< Nothing.
    EQUALIZE_HISTOGRAM, //!< equalizeHist
    EQUALIZE_CLAHE      //!< createCLAHE
};

/** @brief Keeps feature tracks alive from frame to frame, for a camera, a stereo pair or a rig.

A frame is equalised; the tracks are followed, checked backwards, aligned to their first patches
and merged; GridDetector fills the gaps; and in stereo every point is searched for in the right
image. The tracks are the same on every device and on the CPU.

It runs on the device for a UMat, and for a Mat if the current device is a GPU. A frame then costs
one upload for each Mat, one wait and one small download. Only the first frame of a size, the first
in stereo, and the first after setParams or after add has doubled the tracks allocate device memory.
If the device fails, the frame is done on the CPU. A call that throws changes nothing. Threads that
share an object take turns.
*/
class CV_EXPORTS_W FeatureTracker : public Algorithm {
public:
    //! The tracker's settings.
    struct Params {
        Params()
        {
            detector.fallbackThreshold = 7;
            detector.minDistance = 10;
        }

        /** Tracks are detected only below this number; 0 to #MAX_TRACKS. If it is more than the
        detector's cells hold, they give more than `perCell`, every cell's best first. */
        int maxTracks = 200;
        //! How new tracks are found. Its `maxFeatures` is not used.
        GridDetector::Params detector;
        Equalization equalization = EQUALIZE_NONE; //!< Of each image, by itself.
        double clipLimit = 3;                      //!< As for createCLAHE.
        Size claheTiles = Size(8, 8);              //!< As for createCLAHE.
        Size winSize = Size(21, 21);               //!< As for calcOpticalFlowPyrLK.
        int maxLevel = 4;                          //!< As for calcOpticalFlowPyrLK.
        //! As for calcOpticalFlowPyrLK.
        TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 16, 0.01);
        double minEigThreshold = 1e-4; //!< As for calcOpticalFlowPyrLK.
        //! Followed back, a point must return within this many pixels; negative means no check.
        float backwardTolerance = 0.5F;
        float mergeDistance = 5; //!< Of two tracks that come closer than this, the younger ends.
        int subPixWindow = 0;    //!< cornerSubPix's half-window for new points; 0 means none.
        bool normalize = true;   //!< Follow with #FLOW_NORMALIZED, through changes of exposure.
        bool anchor = true;     //!< Align each track to its first patch, so that it does not drift.
        int maxDisparity = 256; //!< How far left the stereo search goes, in pixels; 0 means none.
        //! The rows of a pair agree, so a match must lie on its point's row and not to the right.
        bool rectified = false;
    };

    //! A tracker with the default parameters.
    CV_WRAP static Ptr<FeatureTracker> create();
    //! A tracker with the given parameters; bad ones throw.
    CV_WRAP static Ptr<FeatureTracker> create(const FeatureTracker::Params& params);

    //! The parameters in use.
    CV_WRAP virtual FeatureTracker::Params getParams() const = 0;
    //! Replaces the parameters and keeps the tracks; bad ones throw and change nothing.
    CV_WRAP virtual void setParams(const FeatureTracker::Params& params) = 0;

    /** @brief Takes the next frame. One of another size ends every track.

    @param image 8-bit grey, BGR or BGRA. It may be overwritten as soon as the call returns.
    @param tracks The live tracks, by ascending id.
    @param mask CV_8UC1 of the image's size. A track that rounds onto a zero ends, and none is
    detected there.
    @param predicted Where the search starts for each live track, as a list of points by
    ascending id: the last result less those dropped, and then those added. A point with a NaN is no
    prediction.
    */
    CV_WRAP virtual void track(InputArray image, CV_OUT std::vector<Track>& tracks,
                               InputArray mask = noArray(), InputArray predicted = noArray()) = 0;

    /** @brief track for the left image, and then Track::right for every point.

    @param left As for track.
    @param right Of the same size. A point that is not found in it keeps its track.
    @param tracks As for track.
    @param mask For the left image only.
    @param predicted For the left image only.
    */
    CV_WRAP virtual void trackStereo(InputArray left, InputArray right,
                                     CV_OUT std::vector<Track>& tracks, InputArray mask = noArray(),
                                     InputArray predicted = noArray()) = 0;

    /** @brief Takes the next frame of each of up to #MAX_CAMERAS cameras, of any sizes.

    Each camera has the tracks that a tracker of its own would give, but ids are unique over the
    rig. A camera whose image is empty, or that lies beyond the list's end, sits the frame out and
    keeps its tracks. track and trackStereo are camera 0.

    The device takes all cameras in one wait and in the launches of one, and the CPU shares them
    among its cores.

    @param images A vector of Mat or UMat, each as for track.
    @param tracks The live tracks of each of these cameras.
    @param rights None, or a right image for each camera, which is empty unless it is a stereo pair.
    @param masks None, or a mask for each camera, which may be empty.
    @param predicted None, or a list of points for each camera, which may be empty.
    */
    CV_WRAP virtual void trackRig(InputArrayOfArrays images,
                                  CV_OUT std::vector<std::vector<Track>>& tracks,
                                  InputArrayOfArrays rights = noArray(),
                                  InputArrayOfArrays masks = noArray(),
                                  InputArrayOfArrays predicted = noArray()) = 0;

    /** @brief Starts tracks at the caller's points in the last frame, also beyond `maxTracks`.

    It throws before the camera's first frame, and if there would be more than #MAX_TRACKS.

    @param points A list of points, as for calcOpticalFlowPyrLK.
    @param ids The id of each point's track, or -1 if it lies outside the image.
    @param camera Its place in trackRig's list.
    */
    CV_WRAP virtual void add(InputArray points, CV_OUT std::vector<int64>& ids, int camera = 0) = 0;

    /** @brief Ends tracks, such as the caller's outliers. Algorithm::clear ends them all.

    @param ids In any order; those of no live track are ignored.
    */
    CV_WRAP virtual void drop(const std::vector<int64>& ids) = 0;

    using Algorithm::read;
    using Algorithm::write;
    //! As readSettings.
    void read(const String& filename) { readSettings(*this, filename); }
    //! As writeSettings.
    void write(const String& filename) const { writeSettings(*this, filename); }
};

//! @}

} // namespace oclfeat

//! @cond IGNORED
OCLFEAT_LOADERS(FeatureTracker);
//! @endcond

} // namespace cv

#endif
