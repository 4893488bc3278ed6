// SPDX-License-Identifier: Apache-2.0
#include "device/tiling.hpp"

#include "device/context.hpp"
#include "device/tuning.hpp"

#include <algorithm>
#include <optional>

namespace cv::oclfeat::device {
namespace {

/// Returns the window height that covers the rows in the fewest equal loads.
int windowRows(const Budget& budget, int rows, int rowBytes, int overlap)
{
    const int loads = divUp(rows, std::max(budget.windowBytes / rowBytes - overlap, 1));
    return divUp(rows, loads) + overlap;
}

/// Returns the size of a group's stage, as float4s per row by rows.
Size stageSize(const Shape& shape, const TileWork& work)
{
    const TileWork::Stage& stage = work.stage;
    return {roundUp(divUp(stage.left, 4) + divUp(stage.right, 4), shape.cols / 4) +
                shape.groupCols * shape.cols / 4,
            work.rows + (shape.groupRows - 1) * shape.rows * stage.rowStride};
}

/// Halves the shape's group until the stage fits. Fails if too few work-items would be left.
std::optional<Shape> fitStage(Shape shape, const TileWork& work)
{
    constexpr size_t driversShare = 64;
    constexpr int leastGroup = 32;
    while (sizeof(Vec4f) * work.stage.planes * stageSize(shape, work).area() + driversShare >
           currentDevice().localBytes) {
        if (shape.groupCols * shape.groupRows <= leastGroup)
            return std::nullopt;
        (shape.groupCols > shape.groupRows ? shape.groupCols : shape.groupRows) /= 2;
    }
    return shape;
}

Kernel stagedKernel(const programs::Program& program, const char* name, Defines defines,
                    const Shape& shape, const TileWork& work, const Budget& budget)
{
    const Size stage = stageSize(shape, work);
    const int partsDown = std::max(shape.groupCols * shape.groupRows / stage.width, 1);
    return {program, name,
            defines.set("STAGED", 1)
                .set("WINDOW_ROWS", windowRows(budget, divUp(stage.height, partsDown),
                                               work.stage.partRowBytes, work.overlap))
                .set("UNROLL_ROWS", work.stage.operations <= budget.unrolledOperations)
                .set("GROUP_COLS", shape.groupCols)
                .set("GROUP_ROWS", shape.groupRows)};
}

} // namespace

Kernel tiledKernel(const programs::Program& program, const char* name, Defines defines,
                   Shape& shape, const TileWork& work)
{
    const Budget& budget = currentTuning().budget;
    const bool stages = shape.style == TILE_STAGED && work.stage.planes > 0;
    if (const std::optional<Shape> fitted = stages ? fitStage(shape, work) : std::nullopt) {
        Kernel staged = stagedKernel(program, name, defines, *fitted, work, budget);
        if (staged.takesGroupOf(*fitted)) {
            shape = *fitted;
            return staged.costing(work.stage.operations);
        }
    }
    const bool loops = shape.style == TILE_LOOPS;
    shape.style = loops ? TILE_LOOPS : TILE_REGISTERS;
    const bool unrolls = !loops && work.operations <= budget.unrolledOperations;
    const int rows = unrolls ? windowRows(budget, work.rows, work.rowBytes, work.overlap)
                             : (loops ? work.rows : 1) + work.overlap;
    defines.set("STAGED", 0).set("WINDOW_ROWS", rows).set("UNROLL_ROWS", unrolls);
    return Kernel(program, name, defines).costing(work.operations);
}

Shape fittedToPlanes(Shape shape, Extent extent)
{
    // A stage is compiled for its group, and an idle work-item costs a CPU nothing.
    if (extent.planes == 1 || shape.style != TILE_REGISTERS)
        return shape;
    const int across = divUp(extent.size.width, shape.cols);
    // A narrower group reads shorter runs of memory, so it has to save an eighth of the work-items.
    while (shape.groupCols > 1 &&
           8 * roundUp(across, shape.groupCols / 2) <= 7 * roundUp(across, shape.groupCols)) {
        shape.groupCols /= 2;
        shape.groupRows *= 2;
    }
    while (shape.groupRows >= 2 * divUp(extent.size.height, shape.rows))
        shape.groupRows /= 2;
    // Work-items that run together would all wait for both borders of a row.
    if (shape.groupCols >= std::max(across, 2) && shape.groupCols * shape.groupRows >= 128)
        shape.groupCols /= 2;
    return shape;
}

} // namespace cv::oclfeat::device
