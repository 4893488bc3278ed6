// SPDX-License-Identifier: Apache-2.0
// What GridDetector's kernels and the host agree on.
//
// A group examines one *part*: a cell, or a piece of a cell that is too large for local memory. It
// lays the part's pixels of each level, a *patch*, one below another in an *atlas* in local memory.
// Several levels share an atlas if they fit.
#pragma once

#include "shared/bins.h"
#include "shared/shares.h"

SHARED_BEGIN

enum {
    ATLAS_COLS = 44,
    ATLAS_BYTES = 112 * ATLAS_COLS,
    // Where a part's first pixel lies in its patch. The ring of pixels around the part is scored
    // too, for the suppression, and starts on a multiple of four.
    PATCH_LEFT = 5,
    PATCH_TOP = 4,
    MAX_PART_COLS = ATLAS_COLS - PATCH_LEFT - 4,
    MAX_PATCHES = 5,
    MAX_SCORED = 2048, // Scored pixels per atlas, including those rings.
    MAX_MAXIMA = 512,
    // The heights of the *strips*, four pixels wide, that a work-item loads and tests.
    LOADED_ROWS = 7,
    TESTED_ROWS = 4
};

// How the strips of a patch are numbered: row by row, after those of the atlas's earlier patches.
struct Strips {
    int first, end;
    int across;
    int reciprocal; // 65536 / across + 1, for dividing by `across`.
    int inAtlas;    // The number of strips in the whole atlas; set only in its first patch.
};
SHARED_STRUCT(Strips, 20);

// One axis of a level: its columns or its rows.
struct GridAxis {
    int pixels;
    int cells;
    // Offsets into the tables, each of an array of floats.
    int positions; // Each pixel's position in the image.
    int borders;   // The least position of a tracked point in each cell, and the last cell's end.
};
SHARED_STRUCT(GridAxis, 16);

// The tables start with these, one for each level.
struct GridLevel {
    GridAxis across, down;
    int offset, step;    // The level's start and row step in the pyramid's buffer, in bytes.
    unsigned firstIndex; // The index of its first pixel; keys number the pixels in raster order.
    int firstCell;       // The index of its first cell; 0 on every level of a shared grid.
    int atlasTop, atlasEnd;
    Strips loads, tests;
};
SHARED_STRUCT(GridLevel, 96);

// The pixels that a part covers on one level.
struct GridPatch {
    int level;
    int left, top;
    short cols, rows; // Both are 0 if the part has no pixel on this level.
};
SHARED_STRUCT(GridPatch, 16);

// A cell's parts have consecutive numbers.
struct GridParts {
    int count;
    int perCell;
    int patches;    // Patches per part. A part with fewer repeats its last one.
    int patchTable; // The offset in the tables of all parts' GridPatches.
    int slots;      // Slots for corners per part.
};
SHARED_STRUCT(GridParts, 20);

struct GridRules {
    int threshold;
    int fallbackThreshold; // Equal to `threshold` if there is no fallback.
    int perCell;
    int blockSize;
    float responseScale, k;
    float trackRadius;
    Bins bins; // The bins of the tracked points.
    GridParts parts;
};
SHARED_STRUCT(GridRules, 60);

// What a part found, for a cell whose parts are combined afterwards.
struct PartResult {
    int count;
    int isStrong; // Whether its corners reach the main threshold; either all do or none does.
};
SHARED_STRUCT(PartResult, 8);

// The settings of the levelQuotas kernels.
struct ShareRules {
    Shares shares;
    int maxFeatures;
    int enough; // The levels share at most this many, minus the number of tracked points.
    int cellCols, cellRows;
    int isGridShared;
    int mostRounds; // The number of rounds to count. A level's share never needs a later one.
};
SHARED_STRUCT(ShareRules, 40);

SHARED_END
