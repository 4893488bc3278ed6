// SPDX-License-Identifier: Apache-2.0
// How a call learns that all of its kernels ran to their end. Some drivers report success after a
// watchdog has stopped one, and working space then still holds part of an earlier call's results.
//
// Every launch has a ticket, a number that no recent one had. Its groups count themselves in the
// call's *log* as they finish, and the last writes the ticket there, but only if it finds the
// ticket of the launch before. So the last ticket stands for all. A list takes it to the host.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// A ticket's lowest bit is its place in the log, and alternates, so that no kernel writes the word
// that its work-items read. The count of finished groups follows, and is 0 between launches.
enum { LOG_TICKETS = 2, LOG_WORDS = LOG_TICKETS + 1 };

struct Turn {
    unsigned previous; // 0 for the first launch.
    unsigned ticket;
    unsigned groups; // That the host launched.
};
SHARED_STRUCT(Turn, 12);

#ifndef __cplusplus

// The last parameters of every kernel. The log is null in a call that does not wait.
#define TURN_PARAMETER __global uint *turnLog, const Turn turn

// For a kernel that reads counts or indices, which may be wild if their kernel did not finish. If
// this is false, it takes its input as empty.
#define IS_IN_TURN() (!turnLog || isInTurn(turnLog, turn))

// Ends every kernel, and every work-item must reach it. It is true for the one that wrote the
// ticket, which then copies that into the header of any list for the host.
#define END_TURN() endTurn(turnLog, turn)

INLINE bool isInTurn(__global const uint* words, Turn turn)
{
    return turn.previous == 0 || words[turn.previous % LOG_TICKETS] == turn.previous;
}

INLINE bool endTurn(__global uint* words, Turn turn)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!words || get_local_id(0) != 0 || get_local_id(1) != 0)
        return false;
    const bool follows = isInTurn(words, turn);
    if (turn.groups > 1 && atomic_inc(&words[LOG_TICKETS]) != turn.groups - 1)
        return false;
    atomic_xchg(&words[LOG_TICKETS], 0);
    if (follows)
        words[turn.ticket % LOG_TICKETS] = turn.ticket;
    return follows;
}

#endif

SHARED_END
