// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_FILTERS_HPP
#define OPENCV_OCLFEAT_FILTERS_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_filters
//! @{

/** @brief Correlates an image with a kernel, as cv::filter2D does: the kernel is not flipped.

A separable kernel is noticed and run as one. Integer weights give exact results while the sums
stay below 2^24.

@param src CV_8U, CV_16U, CV_16S, CV_32F or CV_64F. The device takes all but CV_64F, with 1 to 4
channels.
@param dst The size and channels of src.
@param ddepth Depth of dst, one of those of src; -1 keeps the depth.
@param kernel One channel of finite weights. The device takes up to 63x63.
@param anchor The kernel element that lies on the output pixel; -1 means the centre.
@param delta Added to every sum before it is rounded.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void convolve(InputArray src, OutputArray dst, int ddepth, InputArray kernel,
                           Point anchor = Point(-1, -1), double delta = 0,
                           int borderType = BORDER_DEFAULT);

/** @brief Sums the second derivatives in x and y, as cv::Laplacian does.

@param src As for convolve.
@param dst The size and channels of src.
@param ddepth Depth of dst; -1 keeps the depth.
@param ksize Odd aperture from 1 to 31.
@param scale Multiplies the sum.
@param delta Added after scaling.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void laplacian(InputArray src, OutputArray dst, int ddepth, int ksize = 1,
                            double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT);

/** @brief Laplacian of Gaussian of each channel, as `scipy.ndimage.gaussian_laplace` defines it.

SciPy's default border is #BORDER_REFLECT; the default here is OpenCV's.

@param src As for convolve.
@param dst CV_32F, with the size and channels of src.
@param sigma Standard deviation in pixels, above 0.
@param ksize Odd number of taps; 0 means a radius of `int(4 * sigma + 0.5)`. The device takes up
to 63.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void laplacianOfGaussian(InputArray src, OutputArray dst, double sigma, int ksize = 0,
                                      int borderType = BORDER_DEFAULT);

/** @brief Seam-carving energy: the classic 9x9 integer Laplacian of Gaussian of the grey image.

Grey is 0.299 R + 0.587 G + 0.114 B, unrounded. Integer depths are divided by their largest value
(255, 65535 or 32767), alpha is ignored and the border is replicated.

@param src Grey, BGR or BGRA, in a depth that convolve takes.
@param dst CV_32FC1.
@param absolute Take the magnitude. Signed energy pulls seams onto edges.
*/
CV_EXPORTS_W void laplacianEnergy(InputArray src, OutputArray dst, bool absolute = true);

//! @}

} // namespace oclfeat
} // namespace cv

#endif
