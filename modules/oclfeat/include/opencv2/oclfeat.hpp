// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_HPP
#define OPENCV_OCLFEAT_HPP

#include "opencv2/oclfeat/backend.hpp"
#include "opencv2/oclfeat/corners.hpp"
#include "opencv2/oclfeat/detectors.hpp"
#include "opencv2/oclfeat/filters.hpp"
#include "opencv2/oclfeat/histograms.hpp"
#include "opencv2/oclfeat/limits.hpp"
#include "opencv2/oclfeat/matching.hpp"
#include "opencv2/oclfeat/pyramids.hpp"
#include "opencv2/oclfeat/settings.hpp"
#include "opencv2/oclfeat/tracking.hpp"
#include "opencv2/oclfeat/tuning.hpp"

/** @defgroup oclfeat Filters and feature detection, tracking and matching on OpenCL

Where OpenCV has a function of the same name, the one here takes the same arguments and gives the
answer that OpenCV gives for a Mat. Qualify your calls (`oclfeat::pyrDown`, `cv::pyrDown`):
argument-dependent lookup makes the bare name ambiguous, and later releases may add more such names.

These rules hold for every function.

- **Path.** OpenCL runs when ocl::useOpenCL() holds and the source or the destination is a UMat;
  otherwise the CPU does. Image results stay on the device, and the call does not wait for them.
  After setOffload(), a call that returns a list also takes Mats to a GPU.
- **Borders.** cv::BORDER_CONSTANT (zero), cv::BORDER_REPLICATE, cv::BORDER_REFLECT,
  cv::BORDER_REFLECT_101 and cv::BORDER_WRAP, with or without cv::BORDER_ISOLATED, for any size from
  1x1.
- **ROIs.** Filters and responses read the parent image unless the border is isolated, and so does
  calcOpticalFlowPyrLK. Everything else, and laplacianEnergy, treats a ROI as the whole image.
  Source and destination may overlap.
- **Stacks.** A stack is a Mat or UMat of three dimensions, planes x rows x columns, of any
  channels. Every filter, corner response, fastScore, pyrDown and buildPyramid takes one, and gives
  the stack of what its planes give alone, bit for bit. The device does that in the launches of one
  image; the CPU shares the planes among its cores. Each plane is a whole image, also in a range of
  a larger stack, so its border reads nothing around it. Other functions refuse a stack.
- **Determinism.** The same input gives the same bits on every run. For CV_8U images every list and
  position is the same on every device and on the CPU.
- **Threads.** Any thread may call any function, and threads may share an object. A child of `fork`
  has the CPU path; if its parent had started OpenCL, a UMat throws there.
- **Errors.** A bad argument throws cv::Exception before the destination is touched.

@{
    @defgroup oclfeat_filters Filters
    @defgroup oclfeat_pyramids Pyramids
    @defgroup oclfeat_histograms Equalisation
    @defgroup oclfeat_corners Corner responses
    @defgroup oclfeat_detectors Detectors
    @defgroup oclfeat_matching Descriptors and matching
    @defgroup oclfeat_tracking Tracking
    @defgroup oclfeat_settings Settings files
    @defgroup oclfeat_backend Which path runs
    @defgroup oclfeat_tuning Tuning
    @defgroup oclfeat_limits Limits
@}
*/

#endif
