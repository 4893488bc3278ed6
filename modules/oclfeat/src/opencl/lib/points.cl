// SPDX-License-Identifier: Apache-2.0
// Point lists, stored as images of one column. A row need only be aligned to 4 bytes.
#include "lib/image.cl"

// The group's index in the whole launch, even if that was split into pieces. Dividing
// the offset alone fails on PoCL, which takes it for 16 bits wide if a piece is short.
#define GROUP_INDEX()                                                                              \
    ((int)(((uint)get_global_offset(0) + (uint)get_group_id(0) * (uint)get_local_size(0)) /        \
           (uint)get_local_size(0)))

INLINE float2 loadPoint(Image list, int index)
{
    return vload2(0, ROW(const float, list, index));
}

INLINE void storePoint(float2 point, Image list, int index)
{
    vstore2(point, 0, ROW(float, list, index));
}
