// SPDX-License-Identifier: Apache-2.0
// The built-in tuning: one row for each kind of device and compiler.
#pragma once

#include <opencv2/oclfeat/tuning.hpp>

#include <array>

namespace cv::oclfeat::device {

enum class Family {
    denseSmall,  ///< Up to 25 taps.
    denseBytes,  ///< Up to 25 taps, to 8 or 16 bits.
    denseMedium, ///< Up to 121 taps.
    denseLarge,
    separableSmall, ///< Up to 11 taps a side.
    separableLarge,
    oneRow,    ///< Over 11 taps; also the first pass of a large separable kernel.
    oneColumn, ///< Likewise, and the second pass.
    energy,
    responseSmall, ///< Blocks up to 4.
    responseLarge,
    pyrDown,
    fastScore,
};

inline constexpr std::array FAMILY_NAMES{
    "denseSmall",     "denseBytes", "denseMedium", "denseLarge", "separableSmall",
    "separableLarge", "oneRow",     "oneColumn",   "energy",     "responseSmall",
    "responseLarge",  "pyrDown",    "fastScore"};

/// In the order of Family.
using Shapes = std::array<Shape, FAMILY_NAMES.size()>;

/// How much a GPU's compiler can keep in registers. Like a shape, it changes no result.
struct Budget {
    int windowBytes;        ///< Of the source, loaded at once by one work-item.
    int unrolledOperations; ///< A tile with more goes through its rows in a loop.
    /// Weights come from a buffer and not as an argument, fused pyramid levels take short strips,
    /// a block slides a row at a time, and Lucas-Kanade works its addresses out again at each step.
    bool sparesRegisters;
};

struct Tuning {
    const char* name; ///< For OPENCV_OCLFEAT_SHAPES.
    Budget budget;
    Shapes shapes;
};

/// The first row is for a GPU that has no other.
extern const std::array<Tuning, 6> TUNING_TABLE;

/// Null if there is none.
const Tuning* tuningNamed(const String& name);

/// Refuses a shape that no kernel can have.
void checkShape(const char* function, const Shape& shape);

} // namespace cv::oclfeat::device
