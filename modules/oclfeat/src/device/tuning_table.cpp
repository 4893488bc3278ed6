// SPDX-License-Identifier: Apache-2.0
#include "device/tuning_table.hpp"

#include "call/checks.hpp"
#include "shared/corner.h"
#include "shared/group.h"

namespace cv::oclfeat::device {
namespace {

constexpr ListTraits gpuLists(ListTraits::PeakTile peakTile)
{
    return {false, false, true, peakTile, {shared::MAX_GROUP, 32, shared::MAX_SORTED_RUN, 256, 16}};
}

constexpr ListTraits CPU_LISTS{true, true, false, {16, 1}, {64, 64, 64, 64, 8}};

// Measured on an NVIDIA H100, driver 580.
constexpr Tuning NVIDIA{"nvidia",
                        {256, 3500, 550, 8, 4, true, false, false, true, true},
                        gpuLists({4, 4}),
                        {{
                            {4, 4, 32, 4, TILE_REGISTERS}, // denseSmall
                            {8, 4, 32, 4, TILE_REGISTERS}, // denseBytes
                            {4, 4, 16, 8, TILE_STAGED},    // denseMedium
                            {8, 2, 16, 16, TILE_STAGED},   // denseLarge
                            {4, 6, 16, 8, TILE_STAGED},    // separableSmall
                            {4, 8, 16, 8, TILE_STAGED},    // separableLarge
                            {8, 1, 16, 8, TILE_REGISTERS}, // oneRow
                            {4, 6, 32, 4, TILE_REGISTERS}, // oneColumn
                            {4, 5, 16, 8, TILE_STAGED},    // energy
                            {4, 4, 32, 4, TILE_REGISTERS}, // responseSmall
                            {4, 6, 16, 8, TILE_STAGED},    // responseLarge
                            {4, 2, 16, 8, TILE_REGISTERS}, // pyrDown
                            {8, 4, 16, 4, TILE_REGISTERS}, // fastScore
                        }}};

// Measured on PoCL 3.1, AMD EPYC with AVX2. The budget serves only shapes that a user sets.
constexpr Shape LOOPS{64, 16, 4, 1, TILE_LOOPS};
constexpr Tuning CPU{
    "cpu",
    NVIDIA.budget,
    CPU_LISTS,
    {LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS, LOOPS}};

// The other rows are not timed. They are fitted to what scripts/registers.sh reports, and differ
// only where one compiler needs that.
constexpr Shape PLAIN{4, 2, 16, 4, TILE_REGISTERS};
constexpr Shape STAGED{4, 4, 16, 4, TILE_STAGED};
constexpr Shape ONE_ROW{4, 1, 16, 4, TILE_REGISTERS};

constexpr Tuning gpuRow(const char* name, int unrolledOperations, ListTraits::PeakTile peakTile,
                        Shape responseSmall, Shape fastScore)
{
    return {name,
            {128, unrolledOperations, 0, 1, 1, false, true, false, false, false},
            gpuLists(peakTile),
            {PLAIN, PLAIN, STAGED, STAGED, STAGED, STAGED, PLAIN, PLAIN, STAGED, responseSmall,
             STAGED, PLAIN, fastScore}};
}

// On Intel an unstaged response, or scoring two rows, goes to scratch memory.
constexpr Tuning INTEL = gpuRow("intel", 500, {4, 4}, {4, 2, 16, 8, TILE_STAGED}, ONE_ROW);
// Unrolling a 7x7 blur, scoring two rows, or peaks in 4x4 take gfx9 from three waves down to two.
constexpr Tuning AMD = gpuRow("amd", 250, {8, 2}, {4, 2, 16, 8, TILE_STAGED}, ONE_ROW);
constexpr Tuning MESA = gpuRow("mesa", 500, {4, 4}, PLAIN, PLAIN);
// The most cautious of the three rows above.
constexpr Tuning GPU{"gpu", AMD.budget, AMD.lists, AMD.shapes};

// Less of a stage falls to each work-item of this. With STAGED, large filters spill on Adreno.
constexpr Shape SHORT{4, 2, 16, 8, TILE_STAGED};
constexpr Tuning ADRENO{"adreno",
                        AMD.budget,
                        gpuLists({4, 4}),
                        {PLAIN, PLAIN, STAGED, SHORT, SHORT, SHORT, PLAIN, PLAIN, STAGED, SHORT,
                         SHORT, PLAIN, ONE_ROW}};

// A work-item has 64 registers at most, and an address takes two. So tiles are short, and a
// filter of over 3x3 taps loads a row at a time or takes a stage.
constexpr Shape SHORTEST{4, 2, 16, 16, TILE_STAGED};
constexpr Tuning MALI{"mali",
                      {128, 100, 0, 1, 1, false, true, true, false, false},
                      gpuLists({4, 1}),
                      {PLAIN, PLAIN, SHORT, SHORTEST, PLAIN, PLAIN, PLAIN, PLAIN, SHORT, ONE_ROW,
                       ONE_ROW, ONE_ROW, ONE_ROW}};

void checkPowerOfTwo(const char* function, const char* name, int value, int lowest, int highest)
{
    OCLFEAT_REQUIRE(function, value >= lowest && value <= highest && (value & (value - 1)) == 0,
                    "%s is %d; use a power of two from %d to %d", name, value, lowest, highest);
}

} // namespace

const std::array<Tuning, 8> TUNING_TABLE{GPU, CPU, NVIDIA, INTEL, AMD, MESA, MALI, ADRENO};

const Tuning* tuningNamed(const String& name)
{
    for (const Tuning& row : TUNING_TABLE)
        if (name == row.name)
            return &row;
    return nullptr;
}

void checkShape(const char* function, const Shape& shape)
{
    checkRange(function, "style", shape.style, TILE_REGISTERS, TILE_STAGED);
    checkPowerOfTwo(function, "cols", shape.cols, 4, shape.style == TILE_LOOPS ? 128 : 16);
    checkRange(function, "rows", shape.rows, 1, 32);
    checkPowerOfTwo(function, "groupCols", shape.groupCols, 1, 1024);
    checkPowerOfTwo(function, "groupRows", shape.groupRows, 1, 1024);
}

} // namespace cv::oclfeat::device
