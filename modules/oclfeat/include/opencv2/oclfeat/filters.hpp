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

A separable kernel is noticed and run as one. Integer weights on integer pixels give exact sums
below 2^53. From CV_8U to CV_8U, a kernel up to 5x5 is rounded to 16-bit fixed point if that moves
no sum by over 1/16. A weight of 0 adds nothing, so a NaN reaches only the results that give it a
weight.

@param src An image or a @ref oclfeat "stack", of any type. The device takes CV_8U, CV_16U, CV_16S
and CV_32F, with 1 to 4 channels.
@param dst The size and channels of src.
@param ddepth Depth of dst; -1 keeps the depth. The device takes the same four, and CV_64F where the
results are exact.
@param kernel One channel of finite weights. The device takes up to 63x63.
@param anchor The kernel element that lies on the output pixel; -1 means the centre.
@param delta Added to every sum before it is rounded.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void convolve(InputArray src, OutputArray dst, int ddepth, InputArray kernel,
                           Point anchor = Point(-1, -1), double delta = 0,
                           int borderType = BORDER_DEFAULT);

#if CV_VERSION_MAJOR >= 5
/** @brief convolve with the settings in a struct, as OpenCV 5's filter2D takes them.

@param src As for convolve.
@param dst As for convolve.
@param kernel As for convolve.
@param params Its `borderValue` must be zero, as for OpenCV.
*/
CV_EXPORTS void convolve(InputArray src, OutputArray dst, InputArray kernel,
                         const Filter2DParams& params = Filter2DParams());
#endif

/** @brief convolve with the product of a row and a column, as cv::sepFilter2D does.

@param src As for convolve.
@param dst The size and channels of src.
@param ddepth As for convolve.
@param kernelX The weights along a row, as one row or one column.
@param kernelY The weights down a column, likewise.
@param anchor As for convolve.
@param delta As for convolve.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void sepFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernelX,
                              InputArray kernelY, Point anchor = Point(-1, -1), double delta = 0,
                              int borderType = BORDER_DEFAULT);

/** @brief Blurs as cv::GaussianBlur does; for CV_8U bit for bit.

A ROI's result is the crop of its parent's, where OpenCV changes to other arithmetic.

@param src As for convolve.
@param dst The size and type of src.
@param ksize Odd sides. One that is 0 follows from its sigma.
@param sigmaX Standard deviation along a row, in pixels; 0 means that it follows from ksize.
@param sigmaY The same down a column; 0 means sigmaX.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX,
                               double sigmaY = 0, int borderType = BORDER_DEFAULT);

#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 411
//! GaussianBlur with OpenCV's hint, which changes nothing here.
inline void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX, double sigmaY,
                         int borderType, AlgorithmHint /*hint*/)
{
    oclfeat::GaussianBlur(src, dst, ksize, sigmaX, sigmaY, borderType);
}
#endif

/** @brief A smoothed derivative, as cv::Sobel gives it.

@param src As for convolve.
@param dst The size and channels of src.
@param ddepth As for convolve.
@param dx Order of the derivative along a row; less than ksize, or than 3 if that is 1.
@param dy The same down a column. The two are not both 0.
@param ksize Odd aperture from 1, which does not smooth, to 31; or #FILTER_SCHARR.
@param scale Multiplies the sum.
@param delta Added after scaling.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize = 3,
                        double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT);

/** @brief A first derivative, smoothed by 3 10 3, as cv::Scharr gives it.

@param src As for convolve.
@param dst The size and channels of src.
@param ddepth As for convolve.
@param dx 1 for the derivative along a row, and otherwise 0.
@param dy 1 - dx.
@param scale Multiplies the sum.
@param delta Added after scaling.
@param borderType See #BorderTypes.
*/
CV_EXPORTS_W void Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy,
                         double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT);

/** @brief Sums the second derivatives in x and y, as cv::Laplacian does.

@param src As for convolve.
@param dst The size and channels of src.
@param ddepth As for convolve.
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

@param src A grey, BGR or BGRA image or stack, in CV_8U, CV_16U, CV_16S, CV_32F or CV_64F.
@param dst CV_32FC1.
@param absolute Take the magnitude. Signed energy pulls seams onto edges.
*/
CV_EXPORTS_W void laplacianEnergy(InputArray src, OutputArray dst, bool absolute = true);

//! @}

} // namespace oclfeat
} // namespace cv

#endif
