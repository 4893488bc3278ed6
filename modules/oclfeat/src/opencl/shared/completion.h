// SPDX-License-Identifier: Apache-2.0
// How a call learns that all of its kernels ran to their end. Some drivers report success after a
// watchdog has stopped one, and working space then still holds part of an earlier call's results.
//
// Every launch has a sequence number that no recent launch had. Its groups count themselves in the
// call's progress buffer as they finish. The last group writes the sequence number there, but only
// if it finds the previous launch's. The last number therefore proves that the whole chain ran, and
// the host reads it from a list's header.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The progress buffer has two slots for sequence numbers, which launches use alternately, so that
// no kernel writes the word that its work-items read. The count of finished groups follows them,
// and is 0 between launches.
enum { SEQUENCE_SLOTS = 2, PROGRESS_WORDS = SEQUENCE_SLOTS + 1 };

struct Completion {
    unsigned previous; // The previous launch's sequence number; 0 for the first launch.
    unsigned sequence;
    unsigned groups; // The number of groups in this launch; 0 in a call that does not wait.
};
SHARED_STRUCT(Completion, 12);

#ifndef __cplusplus
// The last parameters of every kernel.
#define COMPLETION_PARAMETER __global uint *progress, const Completion completion

// OpenCL over Vulkan may refuse a null buffer, so the host passes `progress` in place of each that
// is absent. A kernel that tests a pointer parameter for null must start with this.
#define NULL_IF_ABSENT(pointer) pointer = (__global const uint*)(pointer) == progress ? 0 : pointer

// Whether the earlier launches finished. If not, the counts and indices that they wrote may be
// garbage, so a kernel that reads any must take its input as empty.
#define INPUTS_COMPLETE() previousCompleted(progress, completion)

// Ends every kernel; all work-items must reach it. True for the one that wrote the sequence number.
#define SIGNAL_COMPLETION() signalCompletion(progress, completion)

// Like SIGNAL_COMPLETION, and also writes the sequence number to a list's `header`, unless null.
#define SIGNAL_COMPLETION_IN(header)                                                               \
    if (SIGNAL_COMPLETION() && (header))                                                           \
    (header)->sequence = completion.sequence

INLINE bool previousCompleted(__global const uint* progress, Completion completion)
{
    return completion.previous == 0 ||
           progress[completion.previous % SEQUENCE_SLOTS] == completion.previous;
}

INLINE bool signalCompletion(__global uint* progress, Completion completion)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    if (completion.groups == 0 || get_local_id(0) != 0 || get_local_id(1) != 0)
        return false;
    const bool follows = previousCompleted(progress, completion);
    if (completion.groups > 1 && atomic_inc(&progress[SEQUENCE_SLOTS]) != completion.groups - 1)
        return false;
    atomic_xchg(&progress[SEQUENCE_SLOTS], 0);
    if (follows)
        progress[completion.sequence % SEQUENCE_SLOTS] = completion.sequence;
    return follows;
}
#endif

SHARED_END
