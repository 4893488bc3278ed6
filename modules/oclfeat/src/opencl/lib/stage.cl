// SPDX-License-Identifier: Apache-2.0
// The *stage*: a group's copy, in local memory, of the floats that its tiles read. It costs a
// barrier, and saves each work-item from preparing its neighbours' values and handling the border.
//
// A tile reads INPUT_ROWS lines of STAGE_LEFT + COLS + STAGE_RIGHT values. The stage is filled in
// parts that are four values wide and PART_ROWS high.
#include "lib/image.cl"
#include "lib/schedule.cl"

PARAMETER(GROUP_COLS); // Work-items across a group.
PARAMETER(GROUP_ROWS); // Work-items down a group.

#define TILE_QUADS (COLS / 4)
#define LEFT_QUADS DIV_UP(STAGE_LEFT, 4)
#define LINE_QUADS (LEFT_QUADS + TILE_QUADS + DIV_UP(STAGE_RIGHT, 4))
#define STAGE_QUADS ((DIV_UP(LINE_QUADS, TILE_QUADS) + GROUP_COLS - 1) * TILE_QUADS)
#define STAGE_ROWS (INPUT_ROWS + (GROUP_ROWS - 1) * ROWS * ROW_STRIDE)
#define STAGE_SIZE (STAGE_ROWS * STAGE_QUADS)
#define STAGE_PARTS (STAGE_QUADS * DIV_UP(STAGE_ROWS, PART_ROWS))
#define GROUP_SIZE (GROUP_COLS * GROUP_ROWS)

// A part starts in the column of output element x, at input row `top` counted from output row y.
// `column` counts parts from the stage's left edge.
typedef struct {
    int x, y, top, column;
} Part;

INLINE uint firstPart()
{
    return get_local_id(1) * GROUP_COLS + get_local_id(0);
}

INLINE Part partAt(uint index)
{
    const int column = index % STAGE_QUADS;
    const Part part = {(int)get_group_id(0) * GROUP_COLS * COLS + (column - LEFT_QUADS) * 4,
                       ((int)get_global_offset(1) + (int)get_group_id(1) * GROUP_ROWS) * ROWS,
                       (int)(index / STAGE_QUADS) * PART_ROWS, column};
    return part;
}

// What neighbouring work-items read at once lies side by side, and so in different banks.
INLINE int placeInRow(uint quad)
{
    return quad % TILE_QUADS * (STAGE_QUADS / TILE_QUADS) + quad / TILE_QUADS;
}

INLINE int stagePlace(Part part, int r)
{
    return (part.top + r) * STAGE_QUADS + placeInRow(part.column);
}

INLINE void writeStage(__local float4* stage, Part part, int r, float4 values)
{
    if (STAGE_ROWS % PART_ROWS == 0 || r < STAGE_ROWS % PART_ROWS || part.top + r < STAGE_ROWS)
        stage[stagePlace(part, r)] = values;
}

INLINE void readStagedLine(float* line, __local const float4* stage, int row)
{
    __local const float4* from =
        stage + (get_local_id(1) * ROWS * ROW_STRIDE + row) * STAGE_QUADS + get_local_id(0);
    UNROLL
    for (int q = 0; q < LINE_QUADS; ++q) {
        const float4 values = from[placeInRow(q)];
        UNROLL
        for (int n = 0; n < 4; ++n) {
            const int i = (q - LEFT_QUADS) * 4 + n + STAGE_LEFT;
            if (isInside(i, STAGE_LEFT + COLS + STAGE_RIGHT))
                line[i] = ONE_OF_FOUR(values, n);
        }
    }
}
