// SPDX-License-Identifier: Apache-2.0
// What the manual's short examples take for granted.
#ifndef OCLFEAT_SAMPLES_DOC_EXAMPLES_PRELUDE_HPP
#define OCLFEAT_SAMPLES_DOC_EXAMPLES_PRELUDE_HPP

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>

#include <functional>
#include <iostream>
#include <vector>

#endif
