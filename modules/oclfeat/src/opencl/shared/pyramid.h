// SPDX-License-Identifier: Apache-2.0
// Where a frame's levels lie in its buffer: level 0 first, with packed rows, and then the
// others in their order.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// In bytes, of a level's start and of the rows of the levels after the first.
enum { LEVEL_ALIGNMENT = 256, ROW_ALIGNMENT = 16 };

SHARED_END
