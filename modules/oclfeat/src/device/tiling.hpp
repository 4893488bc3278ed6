// SPDX-License-Identifier: Apache-2.0
// Chooses how a tiled kernel loads and loops over its input rows, for a shape and the device.
#pragma once

#include "device/kernel.hpp"

namespace cv::oclfeat::device {

/// What one tile of a kernel reads and does.
struct TileWork {
    int rows = 0;       ///< The number of input rows.
    int rowBytes = 0;   ///< Source bytes per input row.
    int overlap = 0;    ///< Extra source rows that each load needs and the next load repeats.
    int operations = 0; ///< Arithmetic operations for the whole tile.

    /// The kernel's staged form (see opencl/lib/stage.cl), if it has one.
    struct Stage {
        int planes = 0; ///< Floats per element; 0 if the kernel has no staged form.
        int left = 0;   ///< The halo on each side, in elements.
        int right = 0;
        int rowStride = 1;
        int partRowBytes = 0; ///< Source bytes per row of a part.
        int operations = 0;   ///< Operations left for the tile after staging.
    } stage;
};

/// Builds the kernel with WINDOW_ROWS, UNROLL_ROWS and STAGED added to its macros. It loads as many
/// rows at once as fit in registers, unrolls as far as the instruction cache allows, and stages if
/// the shape asks for it and the device can. It may shrink the shape's group to fit the stage,
/// and leaves its style TILE_STAGED only if the kernel is staged.
Kernel tiledKernel(const programs::Program& program, const char* name, Defines defines,
                   Shape& shape, const TileWork& work);

/// Fits a group to the planes of a stack, in each of which its idle work-items would be repeated.
/// The extent is in the units of the shape's tile.
Shape fittedToPlanes(Shape shape, Extent extent);

/// Kernel::runTiles for an image, or for all planes of a stack.
template <typename... Args>
void runPlanes(Batch& batch, Kernel kernel, Extent extent, const Shape& shape, const Args&... args)
{
    kernel.over(extent.planes).runTiles(batch, extent.size, fittedToPlanes(shape, extent), args...);
}

} // namespace cv::oclfeat::device
