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
    int windowBytes;          ///< Of the source, loaded at once by one work-item.
    int unrolledOperations;   ///< A tile with more goes through its rows in a loop.
    int fusedLevelRows;       ///< That a work-item of pyrLevels makes at once.
    int slidingRows;          ///< That a group of sliding_response.cl advances at once.
    bool takesWeightsByValue; ///< A filter's weights are an argument, and not a buffer.
    bool recomputesAddresses; ///< Lucas-Kanade does so at each step, to keep none in registers.
};

/// What suits the kernels that work on lists and points. None changes a result.
struct ListTraits {
    /// A group's work-items run one after another, as on a CPU, so more than one only adds work.
    bool hasSerialGroups;
    bool loadsUnaligned; ///< A word may start at any byte at no cost.
    bool comparesPairs;  ///< FAST packs two pixels into a word, if the device has the instruction.
    /// Of the 16 pixels that a work-item of goodFeaturesToTrack tests. A square has the fewest
    /// neighbours to load, and a row suits a CPU's vectors.
    int peakTileCols;

    struct Sort {
        int group;
        int together; ///< Corners that a group places at once.
        /// The most corners in a run of the first pass. A GPU does far more comparisons than it
        /// must, to save launches, unless the list is so long that launches no longer matter.
        int runLength;
        int longListRunLength;
        int fanIn; ///< Runs that a later pass merges.
    } sort;
};

struct Tuning {
    const char* name; ///< For OPENCV_OCLFEAT_SHAPES.
    Budget budget;
    ListTraits lists;
    Shapes shapes;
};

/// The first row is for a GPU that has no other.
extern const std::array<Tuning, 6> TUNING_TABLE;

/// Null if there is none.
const Tuning* tuningNamed(const String& name);

/// Refuses a shape that no kernel can have.
void checkShape(const char* function, const Shape& shape);

} // namespace cv::oclfeat::device
