// SPDX-License-Identifier: Apache-2.0
// Whether a call that has only Mats gains by taking them to a GPU.
#pragma once

#include "call/input.hpp"

namespace cv::oclfeat {

/// What a kind of call takes, in nanoseconds. These and the constants of offload.cpp were fitted on
/// an NVIDIA H100 and its 2.1 GHz Xeon, from 160x120 to 3840x2160 and on 1, 4 and 16 threads.
struct Rates {
    double eachPixel; ///< On one core, for a pixel of any level that the call searches or builds.
    double eachItem;  ///< On one core.
    double onDevice;  ///< The launches and the wait. The rest is small beside the upload.
};

namespace rates {
constexpr Rates FAST{1.1, 0, 30e3};
constexpr Rates SUPPRESSION{0.55, 0, 25e3};
constexpr Rates GOOD_FEATURES{1.8, 0, 70e3};
constexpr Rates GRID{1, 0, 35e3};
constexpr Rates ORB{1, 0, 70e3};
constexpr Rates DESCRIPTION{0.4, 700, 45e3}; ///< An item is a given keypoint.
// In the next three an item is a pixel of one point's window, on one level.
constexpr Rates FLOW{0.3, 4.4, 90e3};
constexpr Rates NORMALIZED_FLOW{0.3, 2.4, 40e3};
constexpr Rates SUB_PIXEL{0, 15, 45e3};
constexpr Rates MATCHING{0, 0.022, 20e3}; ///< An item is a byte of one pair of descriptors.
} // namespace rates

/// The size of a call that returns a list.
struct JobSize {
    /// Counts an array that the device would need. A colour image goes there as grey.
    void addUpload(const Input& array);

    Rates rates;
    int64 pixels = 0;
    double items = 0;
    bool isExact = true; ///< Whether every device gives the CPU's bits.
    double bytes = 0;
    int uploads = 0;
};

/// Returns null if the job should go to the device. It starts OpenCL only for one that would gain.
const char* reasonNotToOffload(const JobSize& job);

} // namespace cv::oclfeat
