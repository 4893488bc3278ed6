// SPDX-License-Identifier: Apache-2.0
// A list on the device: this header, and then the entries.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

struct ListHeader {
    int count;
    int note; // A word for the host from the kernel that made the list; 0 if it has nothing to say.
    unsigned sequence; // Of the last kernel that wrote it; see completion.h.
    int unused;
};
SHARED_STRUCT(ListHeader, 16);

#ifndef __cplusplus
#define ENTRIES(Entry, list) ((__global Entry*)((list) + 1))
#endif

SHARED_END
