// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE, for their entry points and FeatureTracker.
#pragma once

#include "device/image.hpp"
#include "shared/histogram.h"

namespace cv::oclfeat::histogram {

struct ClaheSettings {
    /// Throws for settings that are invalid for every image.
    void check(const char* function, const char* gridName) const;

    double clipLimit;
    Size grid;
    int bitShift = 0; ///< Low bits of a pixel that are ignored.
};

/// An equalisation, prepared for images of one size and type.
struct Spec {
    /// The first is for equalizeHist and the second for CLAHE. Both throw if the image is too big.
    Spec(const char* function, Size size);
    Spec(const char* function, Size size, int depth, const ClaheSettings& settings);

    bool isAdaptive;
    shared::Tiles tiles{};
    int bins = shared::BYTE_BINS;
    int bitShift = 0;
    shared::ClaheRules rules{};
};

/// `dst` must have the size and type of `src`, and either be the same image or not overlap it.
void equalizeOnCpu(const Spec& spec, const Mat& src, Mat& dst);

/// Equalisation as a stage on the device, with its working space.
class DeviceEqualizer {
public:
    /// Declines a spec that has a bit shift. The images must be CV_8U.
    explicit DeviceEqualizer(const Spec& spec);

    /// Queues the kernels. `src` and `dst` are as for equalizeOnCpu.
    void run(Batch& batch, const View& src, const View& dst) const;

private:
    Spec spec_;
    Buffer counts_;
};

} // namespace cv::oclfeat::histogram
