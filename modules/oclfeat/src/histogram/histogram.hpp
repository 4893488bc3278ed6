// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE, for their entry points and FeatureTracker.
#pragma once

#include "device/image.hpp"
#include "shared/histogram.h"

namespace cv::oclfeat::histogram {

struct ClaheSettings {
    /// Refuses settings that suit no image.
    void check(const char* function, const char* gridName) const;

    double clipLimit;
    Size grid;
    int bitShift = 0; ///< Low bits of a pixel that are ignored.
};

/// An equalisation of images of one size and type.
struct Spec {
    /// equalizeHist. Both refuse an image beyond the limits.
    Spec(const char* function, Size size);
    Spec(const char* function, Size size, int depth, const ClaheSettings& settings);

    bool isAdaptive;
    shared::Tiles tiles{};
    int bins = shared::BYTE_BINS;
    int bitShift = 0;
    shared::ClaheRules rules{};
};

/// `dst` has the size and type of `src`, and either is it or does not overlap it.
void equalizeOnCpu(const Spec& spec, const Mat& src, Mat& dst);

/// The stage, with its working space.
class DeviceEqualizer {
public:
    /// Declines anything but whole bytes.
    explicit DeviceEqualizer(const Spec& spec);

    /// As for equalizeOnCpu.
    void run(device::Batch& batch, const device::View& src, const device::View& dst) const;

private:
    Spec spec_;
    device::Buffer counts_;
};

} // namespace cv::oclfeat::histogram
