// SPDX-License-Identifier: Apache-2.0
// Supplies response.cl's rows of gradients, from one of three places: the two sources themselves,
// the tile's own window of the image, or the group's stage.
//
// openGradients prepares what the group shares, so every work-item must call it. A tile then calls
// fetchGradients for each ROWS_TOGETHER rows, and gradientRow for each row of those.
#define LINE_LEFT (BLOCK_X / 2)
#define LINE_RIGHT ((BLOCK_X - 1) / 2)
#define ROW_STRIDE 1
#define PART_ROWS (WINDOW_ROWS - 2 * RADIUS) // Rows of gradients that a window holds.
#define ROWS_TOGETHER (STAGED ? 1 : PART_ROWS)
#define WINDOW_LEFT ((STAGED ? 0 : LINE_LEFT) + RADIUS)
#define WINDOW_RIGHT ((STAGED ? 0 : LINE_RIGHT) + RADIUS)
#define WINDOW_BODY (STAGED ? 4 : COLS)
#include "lib/schedule.cl"
#include "lib/window.cl"

#include "corners/gradients.cl"

// Returns the source row of the first gradients that a tile at row y needs.
INLINE int topRow(Image src, int y)
{
    return src.y + y - BLOCK_Y / 2;
}

#if RADIUS == 0

#define STAGE_SIZE 1

typedef struct {
    Window dx, dy;
} GradientRows;

INLINE void openGradients(GradientRows* rows, Image src, int x, int y, __local float4* stage) {}

INLINE void fetchGradients(GradientRows* rows, Image dx, Image dy, int x, int y, int first)
{
    loadWindow(&rows->dx, dx, dx.x + x, topRow(dx, y) + first);
    loadWindow(&rows->dy, dy, dy.x + x, topRow(dy, y) + first);
}

INLINE void gradientRow(Gradients* g, const GradientRows* rows, Image src, int first, int r)
{
    TILE_LOOP
    for (int c = 0; c < GRADIENT_COLS; ++c) {
        g->x[c] = windowFloat(&rows->dx, r, c - WINDOW_LEFT);
        g->y[c] = windowFloat(&rows->dy, r, c - WINDOW_LEFT);
    }
}

#elif !STAGED

#define STAGE_SIZE 1

typedef struct {
    Window window;
    int left, top; // The position of the first gradient in the source.
    bool isAtEdge;
    Value colFactors[GRADIENT_COLS];
} GradientRows;

INLINE void openGradients(GradientRows* rows, Image src, int x, int y, __local float4* stage)
{
    rows->left = src.x + x - LINE_LEFT;
    rows->top = topRow(src, y);
    rows->isAtEdge = findEdge(rows->colFactors, src, rows->left, rows->top, INPUT_ROWS);
}

INLINE void fetchGradients(GradientRows* rows, Image src, Image unused, int x, int y, int first)
{
    loadWindow(&rows->window, src, src.x + x, rows->top + first - RADIUS);
}

INLINE void gradientRow(Gradients* g, const GradientRows* rows, Image src, int first, int r)
{
    takeGradients(g, &rows->window, r);
    if (rows->isAtEdge)
        extendGradients(g, src, rows->colFactors, rows->left, rows->top + first + r);
}

#else

#define STAGE_LEFT LINE_LEFT
#define STAGE_RIGHT LINE_RIGHT
#include "lib/stage.cl"

typedef struct {
    __local const float4* dx;
    __local const float4* dy;
} GradientRows;

// Like extendGradients, for a part that is already on the stage. Correcting it there keeps the code
// for parts inside the image free of branches.
INLINE void extendPart(__local float4* dx, __local float4* dy, Part part, Image src, int left,
                       int top)
{
    Value colFactors[GRADIENT_RUN];
    if (!findEdge(colFactors, src, left, top, PART_ROWS))
        return;
    NO_UNROLL
    for (int r = 0; r < min(PART_ROWS, STAGE_ROWS - part.top); ++r) {
        const float4 factors = (float4)((float)colFactors[0], (float)colFactors[1],
                                        (float)colFactors[2], (float)colFactors[3]) *
                               (float)borderFactor(top + r, src.rows, src.border);
        dx[stagePlace(part, r)] *= factors;
        dy[stagePlace(part, r)] *= factors * factors;
    }
}

// Does not support BORDER_REPLICATE: a part beyond the edge would lack the gradient to repeat.
INLINE void openGradients(GradientRows* rows, Image src, int x, int y, __local float4* stage)
{
    __local float4* dx = stage;
    __local float4* dy = stage + STAGE_SIZE;
    NO_UNROLL
    for (uint index = firstPart(); index < STAGE_PARTS; index += GROUP_SIZE) {
        const Part part = partAt(index);
        const int left = src.x + part.x, top = topRow(src, part.y) + part.top;
        Window window;
        loadWindow(&window, src, left, top - RADIUS);
        UNROLL
        LONG_LOOP (r, PART_ROWS) {
            Gradients g;
            takeGradients(&g, &window, r);
            writeStage(dx, part, r,
                       (float4)((float)g.x[0], (float)g.x[1], (float)g.x[2], (float)g.x[3]));
            writeStage(dy, part, r,
                       (float4)((float)g.y[0], (float)g.y[1], (float)g.y[2], (float)g.y[3]));
        }
        extendPart(dx, dy, part, src, left, top);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    rows->dx = dx;
    rows->dy = dy;
}

INLINE void fetchGradients(GradientRows* rows, Image src, Image unused, int x, int y, int first) {}

INLINE void gradientRow(Gradients* g, const GradientRows* rows, Image src, int first, int r)
{
    float x[GRADIENT_COLS], y[GRADIENT_COLS];
    readStagedLine(x, rows->dx, first + r);
    readStagedLine(y, rows->dy, first + r);
    UNROLL
    for (int c = 0; c < GRADIENT_COLS; ++c) {
        g->x[c] = x[c];
        g->y[c] = y[c];
    }
}

#endif
