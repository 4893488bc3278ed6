// SPDX-License-Identifier: Apache-2.0
// A Lucas-Kanade window, divided among a *team* of work-items. A *run* is FLOW_RUN columns of one
// row; the last of a row may reach past the window.
#include "lib/block.cl"
#include "pyramid/halving.cl"

PARAMETER(WINDOW_COLS);
PARAMETER(WINDOW_ROWS);
PARAMETER(GROUP);                // Work-items in the group.
PARAMETER(TEAM);                 // Work-items in a team; plain Lucas-Kanade has one team.
PARAMETER(RECOMPUTES_ADDRESSES); // See device::Budget.
PARAMETER(FEW_REGISTERS);        // See device::Budget.

#define WINDOW_PIXELS (WINDOW_COLS * WINDOW_ROWS)
#define RUNS_ACROSS DIV_UP(WINDOW_COLS, FLOW_RUN)
#define RUNS (RUNS_ACROSS * WINDOW_ROWS)
#define RUNS_EACH DIV_UP(RUNS, TEAM)

// A GPU must unroll to keep its runs in registers; a lone work-item has too many.
#if TEAM > 1
#define UNROLL_RUNS UNROLL
#else
#define UNROLL_RUNS NO_UNROLL
#endif

// Where a point went.
typedef struct {
    float2 at;
    bool isFound;
    float eigenvalue; // At level 0; 0 if the point's window does not touch that level.
} Flow;

// Returns get_local_id(0). `varying` is a number that changes in the loop around the call, and is
// never negative, which the compiler must not be able to tell.
INLINE uint workItem(int varying)
{
    return get_local_id(0) + (RECOMPUTES_ADDRESSES ? OPAQUE_ZERO(varying) : 0);
}

// Returns the place of a work-item's run n: its index within its row, and the row.
INLINE int2 placeOfRun(int n, uint item)
{
    const uint number = (TEAM < GROUP ? item % TEAM : item) + n * TEAM;
    return (int2)(number % RUNS_ACROSS, number / RUNS_ACROSS);
}

INLINE float2 windowCentre(void)
{
    return (float2)(WINDOW_COLS - 1, WINDOW_ROWS - 1) * 0.5f;
}

// Whether a window that starts at `origin` touches the level. It is false for a NaN.
INLINE bool touches(float2 origin, Level level)
{
    return origin.x >= -WINDOW_COLS && origin.x < level.own.cols && origin.y >= -WINDOW_ROWS &&
           origin.y < level.own.rows;
}

INLINE float2 onLevel(float2 point, int level)
{
    return point * as_float((127 - level) << 23);
}
