// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_PYRAMIDS_HPP
#define OPENCV_OCLFEAT_PYRAMIDS_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_pyramids
//! @{

//! Whose half-scale Gaussian pyramid to reproduce. Both use the taps 1 4 6 4 1 on each axis.
enum PyramidConvention {
    PYR_OPENCV, //!< Output i is centred on input 2i, and the sum is rounded.
    /** Arm Compute Library's, for CV_8UC1. Output i is centred on input 2i + 1 where the axis has
    an even length and on 2i where it is odd; the sum is truncated. That library's borders are
    #BORDER_REPLICATE and #BORDER_CONSTANT. */
    PYR_ARM_COMPUTE
};

/** @brief Blurs and halves an image, as cv::pyrDown does. Integer results are exact.

@param src An image or a @ref oclfeat "stack" of CV_8U, CV_16U, CV_16S, CV_32F or CV_64F. The device
takes all but CV_64F, with 1 to 4 channels.
@param dst The type of src.
@param dstsize Empty means (n + 1) / 2 on each axis, the only size that #PYR_ARM_COMPUTE has.
Otherwise twice its width and height must be within 2 of the source's.
@param borderType See #BorderTypes.
@param convention See #PyramidConvention.
*/
CV_EXPORTS_W void pyrDown(InputArray src, OutputArray dst, const Size& dstsize = Size(),
                          int borderType = BORDER_DEFAULT,
                          PyramidConvention convention = PYR_OPENCV);

/** @brief Applies pyrDown repeatedly, as cv::buildPyramid does.

@param src As for pyrDown.
@param dst A vector of Mat or UMat, or a std::array of Mat, that receives maxlevel + 1 images or
stacks. The first shares the pixels of src if both are of one kind, and is a copy otherwise.
@param maxlevel Index of the smallest level, from 0 to #MAX_LEVELS.
@param borderType See #BorderTypes.
@param convention See #PyramidConvention.
*/
CV_EXPORTS_W void buildPyramid(InputArray src, OutputArrayOfArrays dst, int maxlevel,
                               int borderType = BORDER_DEFAULT,
                               PyramidConvention convention = PYR_OPENCV);

//! @}

} // namespace oclfeat
} // namespace cv

#endif
