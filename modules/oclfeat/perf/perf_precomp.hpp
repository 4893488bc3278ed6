// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/oclfeat.hpp>
#include <opencv2/ts.hpp>
#include <opencv2/ts/ocl_perf.hpp>
