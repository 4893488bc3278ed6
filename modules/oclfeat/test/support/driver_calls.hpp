// SPDX-License-Identifier: Apache-2.0
// The pointers through which opencv_core calls the OpenCL driver, if HAS_DRIVER_CALLS.
#pragma once

#include <opencv2/core/cvdef.h>
#include <opencv2/cvconfig.h>

#include <cstddef>
#include <cstdint>

#if defined HAVE_OPENCL && !defined HAVE_OPENCL_STATIC && !defined _WIN32
#define HAS_DRIVER_CALLS

// The signatures of OpenCL 1.2 with its handles as plain pointers, so that no header is needed.
template <typename... Args>
using Enqueue = int32_t (*)(void*, Args..., uint32_t, const void*, void*);
using Triple = const size_t*;
using Transfer = Enqueue<void*, uint32_t, size_t, size_t, void*>;
using TransferRect =
    Enqueue<void*, uint32_t, Triple, Triple, Triple, size_t, size_t, size_t, size_t, void*>;
using Map = void* (*)(void*, void*, uint32_t, uint64_t, size_t, size_t, uint32_t, const void*,
                      void*, int32_t*);
using CreateBuffer = void* (*)(void*, uint64_t, size_t, void*, int32_t*);
using CreateProgram = void* (*)(void*, uint32_t, const char**, const size_t*, int32_t*);
using BuildProgram = int32_t (*)(void*, uint32_t, const void*, const char*, void*, void*);
using OnObject = int32_t (*)(void*);
using WaitForEvents = int32_t (*)(uint32_t, const void*);
extern CV_EXPORTS OnObject clReleaseMemObject_pfn, clFinish_pfn, clFlush_pfn;
extern CV_EXPORTS int32_t (*clGetDeviceInfo_pfn)(void*, uint32_t, size_t, void*, size_t*);
extern CV_EXPORTS WaitForEvents clWaitForEvents_pfn;
extern CV_EXPORTS int32_t (*clSetKernelArg_pfn)(void*, uint32_t, size_t, const void*);
extern CV_EXPORTS CreateBuffer clCreateBuffer_pfn;
extern CV_EXPORTS CreateProgram clCreateProgramWithSource_pfn;
extern CV_EXPORTS BuildProgram clBuildProgram_pfn;
extern CV_EXPORTS Enqueue<void*, uint32_t, Triple, Triple, Triple> clEnqueueNDRangeKernel_pfn;
extern CV_EXPORTS Transfer clEnqueueReadBuffer_pfn, clEnqueueWriteBuffer_pfn;
extern CV_EXPORTS TransferRect clEnqueueReadBufferRect_pfn, clEnqueueWriteBufferRect_pfn;
extern CV_EXPORTS int32_t (*clEnqueueMarkerWithWaitList_pfn)(void*, uint32_t, const void*, void*);
extern CV_EXPORTS Map clEnqueueMapBuffer_pfn;
extern CV_EXPORTS Enqueue<void*, void*, size_t, size_t, size_t> clEnqueueCopyBuffer_pfn;
extern CV_EXPORTS Enqueue<void*, void*, Triple, Triple, Triple, size_t, size_t, size_t, size_t>
    clEnqueueCopyBufferRect_pfn;

#endif
