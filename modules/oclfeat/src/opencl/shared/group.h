// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The largest group size that the kernels' local arrays are sized for.
enum { MAX_GROUP = 256 };

SHARED_END
