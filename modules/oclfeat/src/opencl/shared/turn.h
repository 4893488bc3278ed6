// SPDX-License-Identifier: Apache-2.0
// How a call learns that all of its kernels ran. Some drivers report success after they have
// aborted one, and working space then still holds an earlier call's results.
//
// Every launch has a ticket, a number that no recent one had. A kernel writes its ticket into the
// call's *log*, but only if it finds there the ticket of the launch before it. So the last ticket
// stands for all. A list carries the ticket of its kernel, and takes it to the host.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// A ticket's lowest bit is its place in the log, and alternates, so that no kernel writes the word
// that its work-items read.
enum { LOG_WORDS = 2 };

struct Turn {
    unsigned previous; // 0 for the first launch.
    unsigned ticket;
};
SHARED_STRUCT(Turn, 8);

#ifndef __cplusplus

// The last parameters of every kernel. The log is null in a call that does not wait.
#define TURN_PARAMETER __global uint *turnLog, const Turn turn

// Starts a kernel that any input is safe for.
#define SIGN_TURN() signTurn(turnLog, turn)

// Starts a kernel that reads counts or indices, which may be wild if their kernel did not run. If
// this is false, it takes its input as empty and writes no ticket. It does not simply return:
// PoCL 3.1 miscompiles some kernels that may skip their barriers.
#define TAKE_TURN() (SIGN_TURN(), !turnLog || isInTurn(turnLog, turn))

INLINE bool isInTurn(__global const uint* words, Turn turn)
{
    return turn.previous == 0 || words[turn.previous % LOG_WORDS] == turn.previous;
}

// By the last work-item, which devices start last.
INLINE void signTurn(__global uint* words, Turn turn)
{
    if (words && get_global_id(0) == get_global_size(0) - 1 &&
        get_global_id(1) == get_global_size(1) - 1 && isInTurn(words, turn))
        words[turn.ticket % LOG_WORDS] = turn.ticket;
}

#endif

SHARED_END
