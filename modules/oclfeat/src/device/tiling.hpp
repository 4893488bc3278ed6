// SPDX-License-Identifier: Apache-2.0
// Fits a kernel's way through its input rows to a shape and the device.
#pragma once

#include "device/kernel.hpp"

namespace cv::oclfeat::device {

/// What one tile of a kernel reads and does.
struct TileWork {
    int rows = 0;       ///< Input rows.
    int rowBytes = 0;   ///< Of the source, for one of them.
    int overlap = 0;    ///< Further source rows that each load needs and the next repeats.
    int operations = 0; ///< All of its arithmetic.

    /// The form of opencl/lib/stage.cl, if the kernel has one.
    struct Stage {
        int planes = 0; ///< Floats for each element; 0 if there is no such form.
        int left = 0;   ///< Elements of halo.
        int right = 0;
        int rowStride = 1;
        int partRowBytes = 0; ///< Of the source, for one row of a part.
        int operations = 0;   ///< What is left for the tile to do.
    } stage;
};

/// Builds the kernel with WINDOW_ROWS, UNROLL_ROWS and STAGED added to its macros. It loads as many
/// rows together as fit the registers, unrolls as far as fits the instruction cache, and stages if
/// the shape asks for it and the device can. It may shrink the shape's group so that the stage
/// fits.
Kernel tiledKernel(const programs::Program& program, const char* name, Defines defines,
                   Shape& shape, const TileWork& work);

} // namespace cv::oclfeat::device
