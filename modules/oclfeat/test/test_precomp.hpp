// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_TEST_PRECOMP_HPP
#define OPENCV_OCLFEAT_TEST_PRECOMP_HPP

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat.hpp>
#include <opencv2/ts.hpp>

#endif
