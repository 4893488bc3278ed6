// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "support/child.hpp"
#include "support/detection.hpp"
#include "support/driver.hpp"
#include "support/jobs.hpp"
#include "support/tracking.hpp"
#include "support/trial.hpp"
