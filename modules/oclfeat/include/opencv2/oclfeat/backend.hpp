// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_BACKEND_HPP
#define OPENCV_OCLFEAT_BACKEND_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_backend
//! @{

//! Where a call ran.
enum Backend {
    BACKEND_NONE,  //!< No call has completed on this thread, or the last one threw.
    BACKEND_CPU,   //!< On the host's cores.
    BACKEND_OPENCL //!< On the current OpenCL device.
};

//! Where this thread's last call ran.
CV_EXPORTS_W Backend lastBackend();

//! Why this thread's last call did not run on OpenCL; empty after #BACKEND_OPENCL.
CV_EXPORTS_W String lastFallbackReason();

/** @brief Makes a call with a UMat throw instead of falling back to the CPU, on every thread.

Until this is called, the environment variable `OPENCV_OCLFEAT_STRICT` decides.

@param strict Throw if true; log once per reason and fall back if false.
*/
CV_EXPORTS_W void setStrict(bool strict);

//! Whether a call with a UMat throws instead of falling back.
CV_EXPORTS_W bool isStrict();

/** @brief Bytes of device memory that are held as working space, in the whole process.

Detectors and large separable filters use it. It is kept between calls so that a frame allocates
nothing. It is not part of OpenCV's allocator statistics.
*/
CV_EXPORTS_W size_t scratchBytes();

/** @brief Frees the current context's idle working space.

A GridDetector holds its own until it is destroyed.
*/
CV_EXPORTS_W void releaseScratch();

//! @}

} // namespace oclfeat
} // namespace cv

#endif
