// SPDX-License-Identifier: Apache-2.0
// What the manual's short examples take for granted.
#pragma once

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>

#include <functional>
#include <iostream>
#include <vector>
