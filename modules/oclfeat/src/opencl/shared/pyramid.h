// SPDX-License-Identifier: Apache-2.0
// Where a frame's levels lie in its buffer: level 0 first, with packed rows, and then the
// others in their order.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The alignment in bytes of each level's start, and of the rows of every level but the first.
enum { LEVEL_ALIGNMENT = 256, ROW_ALIGNMENT = 16 };

SHARED_END
