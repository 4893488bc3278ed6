// SPDX-License-Identifier: Apache-2.0
// device::DeviceList.
typedef struct {
    int count; // May exceed the capacity.
    int note;
} List;

#define ENTRIES(list) ((__global uint2*)((list) + 1))
