// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_HISTOGRAMS_HPP
#define OPENCV_OCLFEAT_HISTOGRAMS_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_histograms
//! @{

/** @brief Spreads the grey levels evenly, bit for bit as cv::equalizeHist does.

@param src CV_8UC1. An empty one leaves dst as it is, as in OpenCV.
@param dst The size and type of src.
*/
CV_EXPORTS_W void equalizeHist(InputArray src, OutputArray dst);

/** @brief A cv::CLAHE whose `apply` gives, bit for bit, what OpenCV's gives for a Mat.

It takes CV_8UC1, and on the CPU also CV_16UC1. A ROI gives the result of its copy.

@param clipLimit A bin of a tile's histogram keeps at most this many times the mean count; 0 or
less means no limit.
@param tileGridSize Tiles across and down; see #MAX_CLAHE_BINS.
*/
CV_EXPORTS_W Ptr<CLAHE> createCLAHE(double clipLimit = 40.0, Size tileGridSize = Size(8, 8));

//! @}

} // namespace oclfeat
} // namespace cv

#endif
