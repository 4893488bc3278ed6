// SPDX-License-Identifier: Apache-2.0
// The built-in tuning: one row for each kind of device and compiler.
#pragma once

#include <opencv2/oclfeat/tuning.hpp>

#include <array>

namespace cv::oclfeat::device {

enum class Family {
    denseSmall,  ///< Up to 25 taps.
    denseBytes,  ///< Up to 25 taps, with results of 8 or 16 bits.
    denseMedium, ///< Up to 121 taps.
    denseLarge,
    separableSmall, ///< Up to 11 taps a side.
    separableLarge,
    oneRow,    ///< Over 11 taps; also the first pass of a large separable kernel.
    oneColumn, ///< Over 11 taps; also the second pass of a large separable kernel.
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

/// One shape for each Family, in that order.
using Shapes = std::array<Shape, FAMILY_NAMES.size()>;

/// Limits on what a GPU's compiler can keep in registers. Like shapes, they change no result.
struct Budget {
    int windowBytes;          ///< Source bytes that one work-item loads at once.
    int unrolledOperations;   ///< The most operations in a tile whose row loop is unrolled.
    int sliceOperations;      ///< Those in one of filter.cl's slices; 0 if it makes none.
    int fusedLevelRows;       ///< Rows that a work-item of pyrLevels computes at once.
    int slidingRows;          ///< Rows that a group of sliding_response.cl advances at once.
    bool takesWeightsByValue; ///< Filter weights are passed by value, not in a buffer.
    bool recomputesAddresses; ///< Lucas-Kanade recomputes addresses each step to save registers.
    bool hasFewRegisters;     ///< Lucas-Kanade, FAST and ORB take slower forms that fit 64.
    bool holdsTwoRuns; ///< A work-item of the normalised flow can, so that a team is one warp.
    bool packsBytes;   ///< Small filters of bytes take filter_bytes.cl, if its instructions exist.
};

/// Tuning for the kernels that work on lists and points. None of it changes a result.
struct ListTraits {
    /// A group's work-items run one after another, as on a CPU, so more than one only adds work.
    bool hasSerialGroups;
    bool loadsUnaligned; ///< Unaligned word loads cost nothing extra.
    bool comparesPairs;  ///< FAST packs two pixels into a word, if the device has the instruction.
    /// The tile of up to 16 pixels that a work-item of goodFeaturesToTrack tests. A square has the
    /// fewest neighbours to load, and a row suits a CPU's vectors.
    struct PeakTile {
        int cols, rows;
    } peakTile;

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
    const char* name; ///< The name by which OPENCV_OCLFEAT_SHAPES selects this row.
    Budget budget;
    ListTraits lists;
    Shapes shapes;
};

/// The first row is the default for a GPU that has no row of its own.
extern const std::array<Tuning, 8> TUNING_TABLE;

/// Returns the row with this name, or null if there is none.
const Tuning* tuningNamed(const String& name);

/// Throws if no kernel can have this shape.
void checkShape(const char* function, const Shape& shape);

/// Returns `shapes` overlaid with those of a tuning file, or throws unless it is for `deviceName`.
Shapes readShapes(const String& path, const String& deviceName, const Shapes& shapes);
void writeShapes(const String& path, const String& deviceName, const Shapes& shapes);

} // namespace cv::oclfeat::device
