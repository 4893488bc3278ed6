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

/** @brief Lets calls that return a list take their Mats to a GPU, on every thread.

These are the detectors, ORB, calcOpticalFlowPyrLK, cornerSubPix and BFMatcher. No result changes.
A call stays on the CPU if the current device is not a GPU, if the job is too small to gain, or if
the device does not take it or could round it differently; lastFallbackReason() then says which.
Such a call has no UMat, so it logs nothing, and does not throw in strict mode.

Until this is called, the environment variable `OPENCV_OCLFEAT_OFFLOAD` decides. Without either,
offloading is off.

@param on Offload if true; keep calls without a UMat on the CPU if false.
*/
CV_EXPORTS_W void setOffload(bool on);

//! Whether calls that return a list may take their Mats to a GPU.
CV_EXPORTS_W bool isOffloading();

/** @brief Bytes of device memory that are held as working space, in the whole process.

Detectors, large separable filters, calls in place and the device's copies of a Mat use it. It is
kept between calls so that a frame allocates nothing. It is not part of OpenCV's allocator
statistics.
*/
CV_EXPORTS_W size_t scratchBytes();

/** @brief Frees the current context's idle working space.

A GridDetector holds its own until it is destroyed.
*/
CV_EXPORTS_W void releaseScratch();

/** @brief A Mat in page-locked memory: `copyTo` between it and a UMat runs at the bus's speed.

Making one is slow and the memory is scarce, so make it once and put each frame straight into it;
copying an ordinary Mat into it first gains nothing. It stays pinned for as long as what is written
to it has its size and type, and it may outlive the OpenCL context.

Without a device it is an ordinary Mat. So it is if the driver refuses the memory, which counts as
a fallback: it is logged, or throws in strict mode. lastBackend() does not change.

@param size Width and height, from 0 to #MAX_IMAGE_SIDE.
@param type Any type that a Mat has. The pixels are not initialised.
*/
CV_EXPORTS Mat pinnedMat(Size size, int type);

//! @}

} // namespace oclfeat
} // namespace cv

#endif
