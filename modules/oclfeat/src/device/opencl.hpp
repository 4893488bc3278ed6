// SPDX-License-Identifier: Apache-2.0
// OpenCL's functions, if HAVE_OPENCL: OpenCV's own pointers into the ICD loader, which it opens at
// run time.
#pragma once

#include <opencv2/cvconfig.h>

#ifdef HAVE_OPENCL
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <opencv2/core/opencl/runtime/opencl_core.hpp>
#endif
