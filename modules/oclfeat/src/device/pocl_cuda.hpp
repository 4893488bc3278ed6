// SPDX-License-Identifier: Apache-2.0
// PoCL's CUDA driver, the only OpenCL for a Jetson or for NVIDIA under WSL2. It aborts the process
// on some calls that OpenCL allows.
#pragma once

namespace cv::oclfeat::device {

/// Returns the architecture that this driver compiles for, 75 for sm_75, or 0 if the current device
/// has another driver. The first call for such a device guards all OpenCL calls that go through
/// OpenCV, the program's own included.
int poclCudaTarget();

} // namespace cv::oclfeat::device
