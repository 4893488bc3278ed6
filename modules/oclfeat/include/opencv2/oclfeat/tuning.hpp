// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_TUNING_HPP
#define OPENCV_OCLFEAT_TUNING_HPP

#include <opencv2/core.hpp>

#include <vector>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_tuning
//! @{

//! How a work-item goes through its tile.
enum TileStyle {
    TILE_REGISTERS, //!< Unrolled into registers, from wide loads. Suits GPUs.
    TILE_LOOPS,     //!< In loops that the compiler vectorises. Suits CPUs.
    /** As #TILE_REGISTERS, but the group of a filter or corner response first prepares its input
    in local memory, if that fits. Suits large windows on GPUs. */
    TILE_STAGED
};

//! How a kernel divides an image. A shape changes the speed and never the result.
struct Shape {
    int cols;        //!< Tile width: 4, 8 or 16; for #TILE_LOOPS also 32, 64 or 128.
    int rows;        //!< Tile height, 1 to 32.
    int groupCols;   //!< Work-group width, a power of two; halved until the device takes it.
    int groupRows;   //!< Work-group height, likewise.
    TileStyle style; //!< See #TileStyle.
};

//! The names of the kernel families that have a shape, such as "denseSmall".
CV_EXPORTS_W std::vector<String> tunableKernels();

/** @brief The shapes worth trying for a family, in every style that it has.
@param kernel One of tunableKernels().
*/
CV_EXPORTS_W std::vector<Shape> candidateShapes(const String& kernel);

/** @brief The shape that a family has on the current device.
@param kernel One of tunableKernels().
*/
CV_EXPORTS_W Shape getShape(const String& kernel);

/** @brief Overrides a family's shape, on every thread and device.
@param kernel One of tunableKernels().
@param shape The shape to use from the next call on.
*/
CV_EXPORTS_W void setShape(const String& kernel, const Shape& shape);

//! Drops every override, so that the tuning file and the built-in table decide again.
CV_EXPORTS_W void resetShapes();

/** @brief Writes every family's shape on the current device, overrides included, to a YAML file.

A process whose environment variable `OPENCV_OCLFEAT_TUNING` names that file starts with those
shapes. It ignores, with a warning, a file that is damaged or was saved on a device of another name.

@param filename The file to write or replace.
*/
CV_EXPORTS_W void saveShapes(const String& filename);

//! @}

} // namespace oclfeat
} // namespace cv

#endif
