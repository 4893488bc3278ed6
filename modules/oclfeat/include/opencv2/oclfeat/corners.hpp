// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_CORNERS_HPP
#define OPENCV_OCLFEAT_CORNERS_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_corners
//! @{

/** @brief Harris response, det - k trace^2 of the structure tensor, scaled as by cv::cornerHarris.

Unlike OpenCV's, the response of a ROI is the crop of its parent's, so tiles show no seams.

@param src An image or a @ref oclfeat "stack": one channel of CV_8U, CV_16U (full scale 65535) or
CV_32F.
@param dst CV_32FC1.
@param blockSize Side of the summed window, odd or even. The device takes up to 31.
@param ksize Odd Sobel aperture from 1 to 31, or #FILTER_SCHARR. The device takes up to 7.
@param k Weight of the squared trace, usually 0.04.
@param borderType See #BorderTypes. It extends the image, and then the gradient products.
*/
CV_EXPORTS_W void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k,
                               int borderType = BORDER_DEFAULT);

/** @brief The structure tensor's smaller eigenvalue, scaled as by cv::cornerMinEigenVal.

@param src As for cornerHarris.
@param dst CV_32FC1.
@param blockSize As for cornerHarris.
@param ksize As for cornerHarris.
@param borderType As for cornerHarris.
*/
CV_EXPORTS_W void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize = 3,
                                    int borderType = BORDER_DEFAULT);

/** @brief det - k trace^2 of the unnormalised window sums of dx^2, dx dy and dy^2.

@param dx An image or a stack of CV_32FC1 or CV_16SC1.
@param dy The size and type of dx.
@param dst CV_32FC1.
@param blockSize The summed window. The device takes up to 31x31.
@param k Weight of the squared trace.
@param anchor The window element that lies on the output pixel; -1 means the centre.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void cornerHarrisFromGradients(InputArray dx, InputArray dy, OutputArray dst,
                                            Size blockSize, double k, Point anchor = Point(-1, -1),
                                            int borderType = BORDER_DEFAULT);

/** @brief Refines corners to a fraction of a pixel, as cv::cornerSubPix does.

Up to a half-window of 10, over 99.5% of real corners end within 0.01 pixels of OpenCV's. Larger
windows keep fewer: about 98% at 25, and at 40 under 90% in some pictures. As in OpenCV 5, a step
that would leave the image is not taken. A point that is NaN or outside the image stays as it is. If
the corners are a UMat, the call does not wait.

@param image One channel of CV_8U or CV_32F, with sides of at least 5 more than twice the window's.
@param corners A vector of Point2f, N x 1 or 1 x N CV_32FC2, or N x 2 CV_32F.
@param winSize Half the window, from 1; on the device at most 15. A point that would end further
away than this stays as it is.
@param zeroZone Half of a middle part that is left out; (-1, -1) means none.
@param criteria Up to 100 steps, or until one is no longer than epsilon.
*/
CV_EXPORTS_W void cornerSubPix(InputArray image, InputOutputArray corners, Size winSize,
                               Size zeroZone, TermCriteria criteria);

//! @}

} // namespace oclfeat
} // namespace cv

#endif
