// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_LIMITS_HPP
#define OPENCV_OCLFEAT_LIMITS_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_limits
//! @{

//! Past a `MAX_` limit a call throws at once. Past a `MAX_DEVICE_` limit it runs on the CPU.
enum Limits {
    MAX_KERNEL_SIZE = 4095,       //!< Side of a filter kernel; allows a sigma up to 511.
    MAX_DEVICE_KERNEL_SIZE = 63,  //!< Side of a filter kernel on the device.
    MAX_APERTURE_SIZE = 31,       //!< A derivative's `ksize`, as in OpenCV.
    MAX_DEVICE_APERTURE_SIZE = 7, //!< A corner response's `ksize` on the device.
    MAX_BLOCK_SIZE = 255,         //!< Side of a corner response's window.
    MAX_DEVICE_BLOCK_SIZE = 31,   //!< Side of a corner response's window on the device.
    MAX_LEVELS = 64,              //!< buildPyramid's maxlevel, and a detector's levels.
    MAX_CELLS = 16777216,         //!< Cells of one GridDetector image, over all levels.
    MAX_IMAGE_SIDE = 16777216,    //!< Width and height of an image.
    MAX_PLANES = 16777216,        //!< Of a stack. The device takes stacks under 2 GiB.
    MAX_WINDOW_SIZE = 4095,       //!< Side of the whole window of Lucas-Kanade and of cornerSubPix.
    MAX_DEVICE_WINDOW_SIZE = 31,  //!< Side of such a window on the device.
    MAX_SETTINGS_BYTES = 268435456,   //!< Of a settings file.
    MAX_TRACKS = 131072,              //!< Of one camera of a FeatureTracker.
    MAX_CAMERAS = 256,                //!< Of a FeatureTracker's rig.
    MAX_DEVICE_ORB_PIXELS = 67108864, //!< Of an image given to ORB on the device.
    MAX_DEVICE_DESCRIPTOR_SIZE = 256, //!< Bytes of a descriptor that is matched on the device.
    //! Of all of CLAHE's tiles together; a tile has 256 for CV_8U and 65,536 for CV_16U.
    MAX_CLAHE_BINS = 268435456,
    //! Of the images of a list that GridDetector or ORB takes at once; longer lists go in parts.
    MAX_DETECTOR_RIG_PIXELS = 67108864,
    //! Pixels of an image given to a detector, over all levels, or to an equalisation.
    MAX_DETECTOR_PIXELS = 2147483647
};

//! @}

} // namespace oclfeat
} // namespace cv

#endif
