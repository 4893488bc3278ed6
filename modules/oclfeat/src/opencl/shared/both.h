// SPDX-License-Identifier: Apache-2.0
// Macros that let a header in this folder compile as both C++ and OpenCL C, so that the host and
// the kernels have one definition of what they exchange.
#pragma once

#ifdef __cplusplus

#include <cstdint>

#define SHARED_BEGIN namespace cv::oclfeat::shared {
#define SHARED_END }
#define SHARED_FUNCTION inline
#define SHARED_GLOBAL
#define SHARED_LOCAL
#define SHARED_UNROLL
// Put this after each struct. Both compilers check the size, so they cannot pad it differently.
#define SHARED_STRUCT(Name, bytes) static_assert(sizeof(Name) == (bytes))
SHARED_BEGIN
using Bits64 = std::uint64_t;
SHARED_END

#else

#define SHARED_BEGIN
#define SHARED_END
#define SHARED_FUNCTION INLINE
#define SHARED_GLOBAL __global
#define SHARED_LOCAL __local
#define SHARED_UNROLL UNROLL
#define SHARED_STRUCT(Name, bytes)                                                                 \
    typedef struct Name Name;                                                                      \
    typedef char Name##_must_have_its_size[sizeof(Name) == (bytes) ? 1 : -1]
typedef ulong Bits64;

#endif
