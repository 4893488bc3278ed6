// SPDX-License-Identifier: Apache-2.0
// The size of work-groups.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The most work-items that a kernel's local arrays provide for.
enum { MAX_GROUP = 256 };

SHARED_END
