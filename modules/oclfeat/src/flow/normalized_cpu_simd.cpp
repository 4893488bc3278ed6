// SPDX-License-Identifier: Apache-2.0
// FLOW_NORMALIZED on the CPU: the sums that shared/normalized.h needs, and its loop over the
// levels.
//
// A window is cut into *tiles* whose sums fit ints, and a tile into *strips* of eight columns. A
// vector holds a strip's row from each of one or two *bands* of rows. The last strip and the last
// band overlap those before them, under a mask, so that no load passes the tile's edge.
#include "cpu/native/flow.hpp"
#include "cpu/patch.hpp"
#include "flow/follower.hpp"
#include "shared/normalized.h"

namespace cv::oclfeat::flow {
OCLFEAT_SIMD_BEGIN

using cpu::Block;
using shared::Total;
using Shorts = cpu::ShortsUpTo256;
using Words = decltype(OCLFEAT_UP_TO_256(setzero_s32)());

constexpr int STRIP = 8;
constexpr int WIDTH = sizeof(Shorts) / sizeof(short);
constexpr int BANDS = WIDTH / STRIP;
constexpr int LOADED = 16; ///< The bytes of a row that a strip is taken from.
constexpr int MAX_TILE = 32;

/// Room for a tile's pixels with their border.
constexpr int SPARE_SIDE = MAX_TILE + 3;
using Spare = std::array<uchar, size_t{SPARE_SIDE} * SPARE_SIDE>;

struct Tile {
    explicit Tile(Rect inWindow)
        : area(inWindow), read(std::max(area.width, LOADED - 1), area.height),
          strips(divUp(area.width, STRIP)), bandRows(divUp(area.height, BANDS)),
          gradients(strips * bandRows, 2 * WIDTH)
    {
        for (int lane = 0; lane < WIDTH; ++lane) {
            const int col = leftOf(strips - 1) + lane % STRIP;
            inLastStrip[lane] = col >= (strips - 1) * STRIP && col < area.width ? -1 : 0;
            repeatsRow[lane] = lane >= STRIP && area.height % 2 != 0 ? -1 : 0;
        }
    }

    int leftOf(int strip) const { return std::min(strip * STRIP, read.width - STRIP); }
    /// Where a strip's loads start, in a block with so many more columns than the tile.
    int loadOf(int strip, int more) const
    {
        return std::min(leftOf(strip), read.width + more - LOADED);
    }
    ptrdiff_t bandsApart(Block block) const { return (area.height - bandRows) * block.step; }

    Shorts columnsOf(int strip) const
    {
        return strip == strips - 1 ? OCLFEAT_UP_TO_256(load)(inLastStrip.data())
                                   : OCLFEAT_UP_TO_256(setall_s16)(-1);
    }

    /// The lanes of a strip's first vector whose row is also the last of the band above.
    Shorts repeats() const { return OCLFEAT_UP_TO_256(load)(repeatsRow.data()); }

    Rect area;
    Size read; ///< With one more column, wide enough for a load.
    int strips, bandRows;
    Mat1s gradients; ///< A vector of X and one of Y, for each row of each strip.
    std::array<short, WIDTH> inLastStrip{}, repeatsRow{};
};

Words widened(const Shorts& values)
{
    return v_dotprod_fast(values, OCLFEAT_UP_TO_256(setall_s16)(1));
}

/// Adds the sum of each vector's lanes to the four totals.
void addFour(Total* totals, const Words& a, const Words& b, const Words& c, const Words& d)
{
    std::array<int, 4> sums{};
    v_store(sums.data(), cpu::sumsOfFour(a, b, c, d));
    for (size_t i = 0; i < sums.size(); ++i)
        totals[i] += sums[i];
}

/// Stores a tile's gradients and adds its sums. The block starts a pixel above and left of it.
void addTemplate(Tile& tile, Block block, Total* totals)
{
    const Shorts zero = OCLFEAT_UP_TO_256(setzero_s16)();
    const ptrdiff_t apart = tile.bandsApart(block);
    Words xx = OCLFEAT_UP_TO_256(setzero_s32)();
    Words xy = xx, yy = xx, xi = xx, yi = xx, ii = xx, allX = xx, allY = xx;
    Shorts sumI = zero;
    short* out = tile.gradients[0];
    for (int strip = 0; strip < tile.strips; ++strip) {
        const int start = tile.loadOf(strip, 2);
        const int first = tile.leftOf(strip) - start;
        const Shorts columns = tile.columnsOf(strip);
        const cpu::EightOfSixteen lefts(first, columns), centres(first + 1, columns),
            rights(first + 2, columns);
        const uchar* row = block.first + start;
        struct Across {
            Shorts difference, smoothed;
        };
        Shorts centre;
        const auto nextRow = [&] {
            const Shorts left = lefts.of(row, apart), right = rights.of(row, apart);
            centre = centres.of(row, apart);
            row += block.step;
            return Across{v_sub_wrap(right, left),
                          v_add_wrap(v_add_wrap(left, right), v_add_wrap(centre, centre))};
        };
        Shorts sumX = zero, sumY = zero;
        Across above = nextRow();
        Across own = nextRow();
        const auto addRow = [&](const auto& counted) {
            const Shorts i = counted(centre);
            const Across below = nextRow();
            const Shorts x = counted(v_add_wrap(v_add_wrap(above.difference, below.difference),
                                                v_add_wrap(own.difference, own.difference)));
            const Shorts y = counted(v_sub_wrap(below.smoothed, above.smoothed));
            v_store(out, x);
            v_store(out + WIDTH, y);
            out += 2 * WIDTH;
            xx = v_dotprod_fast(x, x, xx), xy = v_dotprod_fast(x, y, xy);
            yy = v_dotprod_fast(y, y, yy), xi = v_dotprod_fast(x, i, xi);
            yi = v_dotprod_fast(y, i, yi), ii = v_dotprod_fast(i, i, ii);
            sumX = v_add_wrap(sumX, x), sumY = v_add_wrap(sumY, y), sumI = v_add_wrap(sumI, i);
            above = own, own = below;
        };
        addRow([&](const Shorts& lanes) { return v_xor(lanes, v_and(lanes, tile.repeats())); });
        const auto all = [](const Shorts& lanes) { return lanes; };
        int left = tile.bandRows - 1;
        for (; left > 1; left -= 2) // Two rows trade places without moves between registers.
            addRow(all), addRow(all);
        if (left > 0)
            addRow(all);
        allX = v_add(allX, widened(sumX));
        allY = v_add(allY, widened(sumY));
    }
    addFour(totals + shared::SUM_X, allX, allY, widened(sumI), xx);
    addFour(totals + shared::SUM_XY, xy, yy, xi, yi);
    totals[shared::SUM_II] += v_reduce_sum(ii);
}

/// Adds the sums of a tile of the later image, from column 0 or 1 of the block, and those of the
/// tile one row below it.
void addCorners(const Tile& tile, Block block, int col, Total* upper, Total* lower)
{
    const ptrdiff_t apart = tile.bandsApart(block);
    Words xj = OCLFEAT_UP_TO_256(setzero_s32)();
    Words yj = xj, jj = xj, lowerXj = xj, lowerYj = xj, bothXj = xj, bothYj = xj, moreJj = xj;
    Shorts sum = OCLFEAT_UP_TO_256(setzero_s16)();
    Shorts more = sum; // The lower tile's sum less the upper one's.
    const short* gradients = tile.gradients[0];
    for (int strip = 0; strip < tile.strips; ++strip) {
        const int start = tile.loadOf(strip, 1);
        const uchar* row = block.first + start;
        const cpu::EightOfSixteen columns(tile.leftOf(strip) + col - start, tile.columnsOf(strip));
        Shorts j = columns.of(row, apart);
        // The first row that the upper tile counts in each band is the one that the lower lacks.
        const Shorts repeated = v_and(j, tile.repeats());
        const Shorts first = v_select(tile.repeats(), columns.of(row + block.step, apart), j);
        sum = v_sub_wrap(sum, repeated);
        jj = v_sub(jj, v_dotprod_fast(repeated, repeated));
        const auto gradient = [&](int n) { return OCLFEAT_UP_TO_256(load)(gradients + n * WIDTH); };
        const auto nextRow = [&] {
            jj = cpu::addSquaresOfBytes(jj, j);
            sum = v_add_wrap(sum, j);
            return j = columns.of(row += block.step, apart);
        };
        // Two rows of both tiles take three products in place of four.
        for (int left = tile.bandRows; left > 1; left -= 2, gradients += 4 * WIDTH) {
            const Shorts top = j, middle = nextRow(), bottom = nextRow();
            const Shorts up = v_sub_wrap(top, middle), down = v_sub_wrap(bottom, middle);
            bothXj = v_dotprod_fast(v_add_wrap(gradient(0), gradient(2)), middle, bothXj);
            bothYj = v_dotprod_fast(v_add_wrap(gradient(1), gradient(3)), middle, bothYj);
            xj = v_dotprod_fast(gradient(0), up, xj), yj = v_dotprod_fast(gradient(1), up, yj);
            lowerXj = v_dotprod_fast(gradient(2), down, lowerXj);
            lowerYj = v_dotprod_fast(gradient(3), down, lowerYj);
        }
        if (tile.bandRows % 2 != 0) {
            xj = v_dotprod_fast(gradient(0), j, xj), yj = v_dotprod_fast(gradient(1), j, yj);
            nextRow();
            lowerXj = v_dotprod_fast(gradient(0), j, lowerXj);
            lowerYj = v_dotprod_fast(gradient(1), j, lowerYj);
            gradients += 2 * WIDTH;
        }
        const Shorts change = v_sub_wrap(j, first);
        more = v_add_wrap(more, change);
        moreJj = v_dotprod_fast(change, v_add_wrap(j, first), moreJj);
    }
    addFour(upper, v_add(xj, bothXj), v_add(yj, bothYj), widened(sum), jj);
    addFour(lower, v_add(lowerXj, bothXj), v_add(lowerYj, bothYj), widened(v_add_wrap(sum, more)),
            v_add(jj, moreJj));
}

/// Interpolates a block, which must have one more row and column, at a fraction in subpixels.
Block resampled(Block block, Size size, Point fraction, Spare& to)
{
    const auto weight = [](int value) { return v_setall_u16(static_cast<ushort>(value)); };
    const v_uint16x8 right = weight(fraction.x), left = weight(shared::SUBPIXELS - fraction.x);
    const v_uint16x8 down = weight(fraction.y), up = weight(shared::SUBPIXELS - fraction.y);
    const auto across = [&](const uchar* at) {
        return v_add_wrap(v_mul_wrap(v_load_expand(at), left),
                          v_mul_wrap(v_load_expand(at + 1), right));
    };
    for (int strip = 0; strip < size.width; strip += STRIP) {
        const int col = std::min(strip, size.width - STRIP);
        v_uint16x8 above = across(block[0] + col);
        for (int r = 0; r < size.height; ++r) {
            const v_uint16x8 below = across(block[r + 1] + col);
            v_rshr_pack_store<2 * shared::SUBPIXEL_BITS>(
                &to[r * SPARE_SIDE + col],
                v_add_wrap(v_mul_wrap(above, up), v_mul_wrap(below, down)));
            above = below;
        }
    }
    return {to.data(), SPARE_SIDE};
}

class NormalizedFollower final : public Follower {
public:
    explicit NormalizedFollower(const Spec& spec) : spec_(spec), rules_(spec.rules(1))
    {
        const Size size = spec.window;
        const Size count(divUp(size.width, MAX_TILE), divUp(size.height, MAX_TILE));
        const auto corner = [&](int x, int y) {
            return Point(x * size.width / count.width, y * size.height / count.height);
        };
        for (int y = 0; y < count.height; ++y)
            for (int x = 0; x < count.width; ++x)
                tiles_.emplace_back(Rect(corner(x, y), corner(x + 1, y + 1)));
    }

    void follow(const Route& route, Flows& flows) override
    {
        for (Flow& flow : flows) {
            followPoint(route.from, route.to, route.topLevel, flow);
            if (route.wantsResidual)
                flow.error = flow.isFound ? residualOf(flow, route.from[0], route.to[0]) : 0;
        }
    }

private:
    OCLFEAT_FLATTEN void followPoint(const HostLevels& from, const HostLevels& to, int topLevel,
                                     Flow& flow)
    {
        const Point2f start = flow.start, guess = flow.at;
        Point2f motion = (guess - start) * scaleOf(topLevel + 1);
        for (int level = topLevel; level >= 0; --level) {
            const Point2f origin = start * scaleOf(level) - spec_.centre();
            motion *= 2.0F;
            flow.isFound = false;
            flow.error = 0;
            if (spec_.touches(origin, from[level])) {
                const Point first = startOn(from[level], level, origin);
                flow.isFound = loadTemplate(from[level], first) &&
                               descend(motion, from[level], to[level], level, first);
                flow.error = template_.eigenvalue;
            }
        }
        const Point2f end = start + motion;
        flow.isFound = flow.isFound && spec_.touches(end - spec_.centre(), to[0]);
        flow.at = std::isfinite(end.x) && std::isfinite(end.y) ? end : guess;
    }

    float residualOf(const Flow& flow, const HostLevel& from, const HostLevel& to)
    {
        const std::array starts{startOn(from, 0, flow.start - spec_.centre()),
                                startOn(to, 0, flow.at - spec_.centre())};
        std::array<Block, 2> blocks{};
        const auto takeBlocks = [&](const Tile& tile) {
            for (const int slot : {0, 1}) {
                const Block all = around(tile, slot == 0 ? from : to, starts[slot], slot);
                blocks[slot] = {all[1] + 1, all.step};
            }
        };
        corners_ = {}; // Here they take the sums of each image; the third is not read.
        for (const Tile& tile : tiles_) {
            takeBlocks(tile);
            for (const int slot : {0, 1})
                addCorners(tile, blocks[slot], 0, corners_[slot].data(), corners_[2].data());
        }
        const shared::Exposure exposure = shared::exposureBetween(
            &corners_[0][shared::SUM_J], &corners_[1][shared::SUM_J], spec_.window.area(), rules_);
        int64 left = 0;
        for (const Tile& tile : tiles_) {
            if (tiles_.size() > 1)
                takeBlocks(tile);
            for (int y = 0; y < tile.area.height; ++y) {
                const uchar *const i = blocks[0][y], *const j = blocks[1][y];
                int ofRow = 0; // The terms are below 2^25.
                for (int x = 0; x < tile.area.width; ++x)
                    ofRow += std::abs(exposure.gain * j[x] + exposure.offset -
                                      shared::RESIDUAL_ONE * i[x]);
                left += ofRow;
            }
        }
        return static_cast<float>(left) * rules_.perPixel * (1.0F / shared::RESIDUAL_ONE);
    }

    static float scaleOf(int level) { return 1 / static_cast<float>(1 << level); }

    static Point wholeOf(Point start)
    {
        return {start.x >> shared::SUBPIXEL_BITS, start.y >> shared::SUBPIXEL_BITS};
    }

    static Point fractionOf(Point start) { return start - wholeOf(start) * int{shared::SUBPIXELS}; }

    Point startOn(const HostLevel& level, int index, Point2f origin) const
    {
        return {shared::templateStart(origin.x, index, spec_.window.width, level.own.cols),
                shared::templateStart(origin.y, index, spec_.window.height, level.own.rows)};
    }

    Block blockOf(const HostLevel& level, Point corner, Size size, int slot)
    {
        return cpu::reflectedBlock(level.all.whole, corner + level.all.origin, size,
                                   reflected_[slot].data(), SPARE_SIDE);
    }

    /// Returns a tile with a border of one pixel, for a window whose start is given in subpixels.
    /// It lasts until the next call with that slot.
    Block around(const Tile& tile, const HostLevel& level, Point start, int slot)
    {
        const Point corner = wholeOf(start) + tile.area.tl() - Point(1, 1);
        const Size size = tile.read + Size(2, 2);
        if (fractionOf(start) == Point())
            return blockOf(level, corner, size, slot);
        return resampled(blockOf(level, corner, size + Size(1, 1), slot), size, fractionOf(start),
                         resampled_[slot]);
    }

    bool loadTemplate(const HostLevel& earlier, Point start)
    {
        std::array<Total, shared::TEMPLATE_SUMS> sums{};
        for (Tile& tile : tiles_)
            addTemplate(tile, around(tile, earlier, start, 0), sums.data());
        return shared::makeTemplate(&template_, sums.data(), spec_.window.area(), rules_);
    }

    /// Sets the steps of the cell whose first corner is at `pixel`, with new sums for some columns.
    /// Returns false if a window there is flat.
    bool loadCell(shared::Search& search, const HostLevel& later, Point pixel, Range columns)
    {
        for (int c = columns.start; c < columns.end; ++c)
            corners_[c] = corners_[c + 2] = {};
        for (const Tile& tile : tiles_) {
            const Block block = blockOf(later, pixel + tile.area.tl(), tile.read + Size(1, 1), 0);
            for (int c = columns.start; c < columns.end; ++c)
                addCorners(tile, block, c, corners_[c].data(), corners_[c + 2].data());
        }
        const shared::Template earlier = template_;
        const int pixels = spec_.window.area();
        int withContrast = 0;
        for (int corner = 0; corner < 4; ++corner)
            withContrast += shared::findStep(&search.stepsX[corner], &search.stepsY[corner],
                                             &earlier, corners_[corner].data(), pixels)
                                ? 1
                                : 0;
        return withContrast == 4;
    }

    /// Moves the cell to the search's position. A neighbour to the side shares two corners.
    bool moveCell(shared::Search& search, const HostLevel& later, Point pixel)
    {
        const Point2f cell(std::floor(search.x), std::floor(search.y));
        if (!spec_.touches(Point2f(pixel) + cell, later))
            return false;
        Range columns(0, 2);
        if (cell.y == search.cellY && std::abs(cell.x - search.cellX) == 1) {
            const int fresh = cell.x > search.cellX ? 1 : 0;
            corners_[1 - fresh] = corners_[fresh];
            corners_[3 - fresh] = corners_[2 + fresh];
            columns = {fresh, fresh + 1};
        }
        search.cellX = cell.x;
        search.cellY = cell.y;
        return loadCell(search, later, pixel + Point(cell), columns);
    }

    /// Moves `motion` to where the window fits the later image. Returns false if it is lost.
    bool descend(Point2f& motion, const HostLevel& earlier, const HostLevel& later, int level,
                 Point start)
    {
        const Point2f fraction = Point2f(fractionOf(start)) * (1.0F / shared::SUBPIXELS);
        shared::Search search{};
        shared::startSearch(&search, fraction.x + motion.x, fraction.y + motion.y);
        if (fraction != Point2f()) {
            loadCell(search, earlier, wholeOf(start), {0, 2});
            shared::setBias(&search, fraction.x, fraction.y);
        }
        bool holds = true;
        for (int step = 0; step < rules_.iterations; ++step) {
            if (!shared::isInCell(&search, level)) {
                step += step > 0 ? 1 : 0; // The step into the next cell counts twice.
                holds = moveCell(search, later, wholeOf(start));
            }
            if (!holds || shared::takeStep(&search, level, rules_))
                break;
        }
        motion = Point2f(search.x, search.y) - fraction;
        return holds;
    }

    const Spec& spec_;
    shared::FlowRules rules_;
    std::vector<Tile> tiles_;
    shared::Template template_{};
    std::array<std::array<Total, shared::CORNER_SUMS>, 4> corners_{}; ///< The sums of the cell.
    std::array<Spare, 2> reflected_{}, resampled_{};
};

std::unique_ptr<Follower> newNormalizedFollower(const Spec& spec)
{
    return std::make_unique<NormalizedFollower>(spec);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(newNormalizedFollower, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
std::unique_ptr<Follower> makeNormalizedFollower(const Spec& spec)
{
    return OCLFEAT_SIMD_CALL(newNormalizedFollower, spec);
}
#endif

} // namespace cv::oclfeat::flow
