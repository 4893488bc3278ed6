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
    MAX_SCORED = 2048, // Pixels of an atlas, with those rings.
    MAX_MAXIMA = 512,
    // A work-item loads, and tests, a strip that is four pixels wide and this high.
    LOADED_ROWS = 7,
    TESTED_ROWS = 4
};

// How the strips of a patch are numbered: row by row, after those of the atlas's earlier patches.
struct Strips {
    int first, end;
    int across;
    int reciprocal; // 65536 / across + 1
    int inAtlas;    // All of the atlas's; set in its first patch.
};
SHARED_STRUCT(Strips, 20);

// The columns or the rows of a level.
struct GridAxis {
    int pixels;
    int cells;
    // Places in the tables, of floats.
    int positions; // Of each pixel, in the image.
    int borders;   // The least position of a tracked point in each cell, and one more.
};
SHARED_STRUCT(GridAxis, 16);

// The tables start with these, one for each level.
struct GridLevel {
    GridAxis across, down;
    int offset, step;    // In the pyramid's buffer.
    unsigned firstIndex; // Of its pixels, which are numbered in raster order for the keys.
    int firstCell;       // 0 on every level of a shared grid.
    int atlasTop, atlasEnd;
    Strips loads, tests;
};
SHARED_STRUCT(GridLevel, 96);

// A part's pixels of one level.
struct GridPatch {
    int level;
    int left, top;
    short cols, rows; // Both 0 if it has none there.
};
SHARED_STRUCT(GridPatch, 16);

// A cell's parts have consecutive numbers.
struct GridParts {
    int count;
    int perCell;
    int patches;    // Of each part. An atlas with fewer repeats its last.
    int patchTable; // The place in the tables of all parts' patches.
    int slots;      // For the corners of each part.
};
SHARED_STRUCT(GridParts, 20);

struct GridRules {
    int threshold;
    int fallbackThreshold; // The threshold again if there is none.
    int perCell;
    int blockSize;
    float responseScale, k;
    float trackRadius;
    Bins bins; // Of the tracked points.
    GridParts parts;
};
SHARED_STRUCT(GridRules, 60);

// What a part found, for a cell whose parts are combined afterwards.
struct PartResult {
    int count;
    int isStrong; // Its corners reach the threshold; otherwise none of them does.
};
SHARED_STRUCT(PartResult, 8);

// For levelQuotas.
struct ShareRules {
    Shares shares;
    int maxFeatures;
    int enough; // Less the tracked points, this also limits what is shared.
    int cellCols, cellRows;
    int isGridShared;
    int mostRounds; // No later one can reach a level's share.
};
SHARED_STRUCT(ShareRules, 40);

SHARED_END
