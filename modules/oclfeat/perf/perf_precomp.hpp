// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_PERF_PRECOMP_HPP
#define OPENCV_OCLFEAT_PERF_PRECOMP_HPP

#include <opencv2/oclfeat.hpp>
#include <opencv2/ts.hpp>
#include <opencv2/ts/ocl_perf.hpp>

#endif
