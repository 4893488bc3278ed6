// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_TEST_PRECOMP_HPP
#define OPENCV_OCLFEAT_TEST_PRECOMP_HPP

#include "support/child.hpp"
#include "support/detection.hpp"
#include "support/driver.hpp"
#include "support/jobs.hpp"
#include "support/tracking.hpp"
#include "support/trial.hpp"

#endif
