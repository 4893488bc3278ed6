// SPDX-License-Identifier: Apache-2.0
// A list on the device: this header, and then the entries.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

struct ListHeader {
    int count;
    // The capacity that would have held every candidate. If it exceeds the list's capacity, some
    // were left out. Stages that sort or thin a list pass it on. It is 0 if nothing can overflow.
    int needed;
    unsigned sequence; // The sequence number of the last kernel to write it; see completion.h.
    int hasStrays;     // For fastNMS: one of the caller's candidates lay outside the image.
};
SHARED_STRUCT(ListHeader, 16);

#ifndef __cplusplus
#define ENTRIES(Entry, list) ((__global Entry*)((list) + 1))
#endif

SHARED_END
