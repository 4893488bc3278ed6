// SPDX-License-Identifier: Apache-2.0
// Lets a kernel that is written for one camera run for many in one launch. The groups of all
// cameras lie in a row, and each reads its camera's arguments and range from a table.
//
// device/rig_source.cpp rewrites each kernel's parameters with the macros below. The functions that
// tell a group's place then answer for the camera's own range. They work only in a kernel's body,
// so a program that uses them elsewhere does not build for a rig.
PARAMETER(IN_RIG);

#if IN_RIG
#include "shared/rig.h"

typedef __global const ulong* restrict RigWords;

typedef struct {
    uint2 group, groups, offset;
} Place;

INLINE RigWords recordOfGroup(RigWords table, RigLaunch launch)
{
    RigWords record = table + launch.firstWord;
    for (uint count = launch.cameras; count > 1; count -= count / 2) {
        RigWords middle = record + count / 2 * launch.recordWords;
        record =
            ((__global const CameraRange*)middle)->firstGroup <= get_group_id(0) ? middle : record;
    }
    return record;
}

INLINE Place placeIn(CameraRange range)
{
    const uint group = get_group_id(0) - range.firstGroup;
    const uint row = range.groupsDown > 1 ? group / range.groupsAcross : 0;
    const Place place = {(uint2)(group - row * range.groupsAcross, row),
                         (uint2)(range.groupsAcross, range.groupsDown),
                         (uint2)(range.left, range.top)};
    return place;
}

#define FOR_RIG_IMAGES(EACH) EACH(0) EACH(1) EACH(2) EACH(3) EACH(4) EACH(5) EACH(6) EACH(7)
#define DECLARE_RIG_IMAGE(n) __global uchar *rigImage##n,
#define CHOOSE_RIG_IMAGE(n) rigWord[0] == imageWord(n) ? rigImage##n:

#define RIG_PARAMETER FOR_RIG_IMAGES(DECLARE_RIG_IMAGE) RigWords rigTable, const RigLaunch rigLaunch

#define RIG_BEGIN()                                                                                \
    RigWords rigWord = recordOfGroup(rigTable, rigLaunch);                                         \
    RIG_VALUE(CameraRange, rigRange)                                                               \
    const Place rigPlace = placeIn(rigRange);

#define RIG_VALUE(Type, name)                                                                      \
    Type name = *(__global const Type*)rigWord;                                                    \
    rigWord += DIV_UP(sizeof(Type), sizeof(ulong));

#define RIG_POINTER(Type, name)                                                                    \
    name = *rigWord == NO_BUFFER ? (Type)0 : (Type)((__global uchar*)name + *rigWord);             \
    ++rigWord;

#define RIG_IMAGE(Type, name)                                                                      \
    if (*rigWord % 2 == 0)                                                                         \
        name += *rigWord;                                                                          \
    else                                                                                           \
        name = FOR_RIG_IMAGES(CHOOSE_RIG_IMAGE)(Type) 0;                                           \
    ++rigWord;

#define RIG_COMPLETION()                                                                           \
    completion.sequence += rigLaunch.baseSequence;                                                 \
    completion.previous += completion.previous != 0 ? rigLaunch.baseSequence : 0;

#define ON_AXIS(pair, axis, third) ((axis) == 0 ? (pair).x : (axis) == 1 ? (pair).y : (third))
#define get_group_id(axis) ON_AXIS(rigPlace.group, axis, 0U)
#define get_num_groups(axis) ON_AXIS(rigPlace.groups, axis, 1U)
#define get_global_offset(axis) ON_AXIS(rigPlace.offset, axis, 0U)
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))
#define get_global_id(axis)                                                                        \
    ((axis) == 2 ? 0                                                                               \
                 : get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) +           \
                       get_local_id(axis))
#endif
