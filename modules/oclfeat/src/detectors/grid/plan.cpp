// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/plan.hpp"

#include "call/dispatch.hpp"
#include "device/tables.hpp"
#include "shared/corner.h"

namespace cv::oclfeat::detectors {
namespace {

using Tables = device::Tables<shared::GridLevel>;

/// Returns the cell borders as floats that agree with cellOfTrack, since kernels have no doubles.
std::vector<float> trackBorders(const GridAxis& axis)
{
    std::vector<float> borders{0};
    for (int cell = 1; cell <= axis.cellCount; ++cell) {
        auto least = static_cast<float>(axis.scale * axis.cellSide * cell);
        while (axis.cellOfTrack(least) >= cell)
            least = std::nextafter(least, 0.0F);
        while (axis.cellOfTrack(least) < cell)
            least = std::nextafter(least, HUGE_VALF);
        borders.push_back(least);
    }
    return borders;
}

shared::GridAxis appendAxis(Tables& tables, const GridAxis& axis)
{
    return {static_cast<int>(axis.cells.size()), axis.cellCount, tables.append(axis.positions),
            tables.append(trackBorders(axis))};
}

/// The pixels along one axis that can hold a keypoint, divided into cells and pieces of cells.
struct Division {
    Division(const GridAxis& axis, int margin)
    {
        const auto pixels = static_cast<int>(axis.cells.size());
        const int begin = std::min(std::max(margin, FAST_DIAMETER / 2), pixels);
        const int end = std::max(pixels - begin, begin);
        for (int cell = 0; cell <= axis.cellCount; ++cell) {
            const auto first = std::lower_bound(axis.cells.begin(), axis.cells.end(), cell);
            const int bound = std::clamp(static_cast<int>(first - axis.cells.begin()), begin, end);
            longest = std::max(longest, bounds.empty() ? 0 : bound - bounds.back());
            bounds.push_back(bound);
        }
    }

    void split(int pieces) { longest = divUp(longest, pieces); }

    Range pixelsOf(int cell, int piece) const
    {
        const int end = bounds[cell + 1];
        const int begin = std::min(bounds[cell] + piece * longest, end);
        return {begin, std::min(begin + longest, end)};
    }

    std::vector<int> bounds; ///< The first pixel of each cell, and the end of the last.
    int longest = 1;         ///< The length of the longest piece, in pixels.
};

struct DividedLevel {
    Size longest() const { return {cols.longest, rows.longest}; }

    Division cols;
    Division rows;
};

/// How much of an atlas a set of patches uses.
struct Load {
    int patches = 0;
    int rows = 0;
    int scored = 0;
    int maxima = 0;

    Load with(Size part, Ties ties) const
    {
        const Size ringed = part + Size(2, 2);
        // Unless ties are kept, no two maxima are neighbours.
        const Size sparse = ties == TIES_KEEP ? ringed : (ringed + Size(1, 1)) / 2;
        return {patches + 1,
                rows + static_cast<int>(roundUp(ringed.height, shared::TESTED_ROWS)) +
                    FAST_DIAMETER - 1,
                scored + ringed.area(), maxima + sparse.area()};
    }

    bool fits(int type) const
    {
        return patches <= shared::MAX_PATCHES && scored <= shared::MAX_SCORED &&
               maxima <= shared::MAX_MAXIMA &&
               rows * shared::ATLAS_COLS * CV_ELEM_SIZE(type) <= shared::ATLAS_BYTES;
    }
};

/// Splits the cells until each level's patch fits an atlas. Returns the pieces across and down.
Size splitCells(std::vector<DividedLevel>& levels, const GridLayout& layout)
{
    Size cell;
    for (const DividedLevel& level : levels)
        cell = {std::max(cell.width, level.cols.longest),
                std::max(cell.height, level.rows.longest)};
    const int across = divUp(cell.width, shared::MAX_PART_COLS);
    Size part(divUp(cell.width, across), 1);
    while (Load().with(part + Size(0, 1), layout.params.ties).fits(layout.pyramid.type))
        ++part.height;
    const int down = divUp(cell.height, part.height);
    for (DividedLevel& level : levels) {
        level.cols.split(across);
        level.rows.split(down);
    }
    return {across, down};
}

shared::Strips stripsAfter(const shared::Strips& before, int across, int down)
{
    return {before.end, before.end + across * down, across, (1 << 16) / across + 1, 0};
}

/// Levels [first, end), which share an atlas.
struct Atlas {
    int first;
    int end;
    Load load;
};

std::vector<Atlas> packAtlases(const std::vector<DividedLevel>& divided, const GridLayout& layout,
                               std::vector<shared::GridLevel>& levels)
{
    const Ties ties = layout.params.ties;
    std::vector<Atlas> atlases;
    for (int i = 0; i < static_cast<int>(levels.size()); ++i) {
        const Size part = divided[i].longest();
        if (i < layout.gridCount() ||
            !atlases.back().load.with(part, ties).fits(layout.pyramid.type))
            atlases.push_back({i, i, {}});
        Atlas& atlas = atlases.back();
        const shared::GridLevel before = i == atlas.first ? shared::GridLevel() : levels[i - 1];
        atlas.end = i + 1;
        atlas.load = atlas.load.with(part, ties);

        shared::GridLevel& level = levels[i];
        level.atlasTop = before.atlasEnd;
        level.atlasEnd = atlas.load.rows;
        const int tested = divUp(part.width + 2, 4);
        level.tests =
            stripsAfter(before.tests, tested, divUp(part.height + 2, shared::TESTED_ROWS));
        level.loads = stripsAfter(before.loads, std::min(tested + 2, shared::ATLAS_COLS / 4),
                                  divUp(level.atlasEnd - level.atlasTop, shared::LOADED_ROWS));
        levels[atlas.first].tests.inAtlas = level.tests.end;
        levels[atlas.first].loads.inAtlas = level.loads.end;
    }
    return atlases;
}

/// Appends the patches of a cell's parts in one atlas.
void appendPatches(std::vector<shared::GridPatch>& patches,
                   const std::vector<DividedLevel>& divided, const Atlas& atlas, Point cell,
                   Size pieces, int patchesEach)
{
    for (int piece = 0; piece < pieces.area(); ++piece) {
        for (int patch = 0; patch < patchesEach; ++patch) {
            const int level = std::min(atlas.first + patch, atlas.end - 1);
            const Range cols = divided[level].cols.pixelsOf(cell.x, piece % pieces.width);
            const Range rows = divided[level].rows.pixelsOf(cell.y, piece / pieces.width);
            const bool isEmpty = cols.empty() || rows.empty();
            patches.push_back({level, cols.start, rows.start,
                               static_cast<short>(isEmpty ? 0 : cols.size()),
                               static_cast<short>(isEmpty ? 0 : rows.size())});
        }
    }
}

} // namespace

GridPlan::GridPlan(const GridLayout& layout)
{
    const GridDetector::Params& params = layout.params;
    std::vector<shared::GridLevel> levels(layout.levels.size());
    std::vector<DividedLevel> divided;
    Tables ints(levels.size());
    const std::vector<View> views = layout.pyramid.views();
    const std::vector<unsigned> firstIndices = layout.pyramid.firstIndices();
    for (size_t i = 0; i < levels.size(); ++i) {
        const GridLevel& given = layout.levels[i];
        divided.push_back({{given.cols, params.margin}, {given.rows, params.margin}});
        shared::GridLevel& level = levels[i];
        level.across = appendAxis(ints, given.cols);
        level.down = appendAxis(ints, given.rows);
        level.offset = views[i].layout.offset;
        level.step = views[i].layout.step;
        level.firstCell = given.firstCell;
        level.firstIndex = firstIndices[i];
        blanks.resize(firstIndices[i + 1] >> pyramid::Layout::INDEX_BLOCK_BITS,
                      {Point2f(), given.keypointSize(), -1, 0, static_cast<int>(i)});
    }

    const Size pieces = splitCells(divided, layout);
    const std::vector<Atlas> atlases = packAtlases(divided, layout, levels);
    for (const Atlas& atlas : atlases) {
        parts.patches = std::max(parts.patches, atlas.load.patches);
        parts.slots =
            std::max(parts.slots,
                     std::min(divUp(atlas.load.maxima, layout.isThrifty ? 3 : 1), params.perCell));
        mostStrips = std::max(mostStrips, levels[atlas.first].tests.inAtlas);
    }
    const auto atlasesPerGrid = static_cast<int>(atlases.size()) / layout.gridCount();
    const int64 count = int64{layout.cells} * pieces.area() * atlasesPerGrid;
    if (count * std::max(parts.slots, parts.patches) > INT_MAX / int64{sizeof(shared::Corner)})
        throw Declined(
            "the device takes no grid whose lists pass 2 GiB; use fewer cells or levels, "
            "or a lower perCell");
    parts.count = static_cast<int>(count);
    parts.perCell = parts.count / layout.cells;
    mostCorners = layout.cells * std::min(parts.perCell * parts.slots, params.perCell);

    std::vector<shared::GridPatch> patches;
    patches.reserve(count * parts.patches);
    for (int grid = 0; grid < layout.gridCount(); ++grid)
        for (int row = 0; row < levels[grid].down.cells; ++row)
            for (int col = 0; col < levels[grid].across.cells; ++col)
                for (int atlas = grid; atlas < grid + atlasesPerGrid; ++atlas)
                    appendPatches(patches, divided, atlases[atlas], {col, row}, pieces,
                                  parts.patches);
    parts.patchTable = ints.append(patches);
    tables = ints.upload(levels);
}

} // namespace cv::oclfeat::detectors
