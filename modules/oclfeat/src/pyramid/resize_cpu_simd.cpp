// SPDX-License-Identifier: Apache-2.0
// Each thread takes a band of rows through all levels, so the threads meet only once. The few rows
// that a band needs from the next one, it makes again for itself.
#include "pyramid/resize_cpu.hpp"

#include "cpu/loops.hpp"
#include "cpu/native/blocks.hpp"
#include "cpu/pieces.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::oclfeat::pyramid {
OCLFEAT_SIMD_BEGIN

/// Blends along a row, from the run's pixel `at` on. Returns 256 * (value - 128).
inline v_int16 blendAcross(const uchar* row, const ResizeRun& run, int at)
{
    const v_uint8 bytes =
        cpu::loadBlocks([&](int block) { return row + run.starts[at / ResizeRun::BLOCK + block]; });
    const v_uint8 pairs = cpu::pickInBlocks(bytes, vx_load(run.picks + 2 * at));
    return cpu::dotPairs(vx_load(run.weights + 2 * at),
                         v_reinterpret_as_s8(v_xor(pairs, vx_setall_u8(128))));
}

/// Blends two such rows into pixels. `weight` is the lower row's, in units of 2^-16.
inline v_int16 blendDown(const v_int16& upper, const v_int16& lower, const v_uint16& weight)
{
    // A negative difference wraps by 2^16, which adds the weight to its product.
    const v_uint16 step =
        v_sub_wrap(v_mul_hi(v_reinterpret_as_u16(v_sub_wrap(lower, upper)), weight),
                   v_and(v_reinterpret_as_u16(v_gt(upper, lower)), weight));
    const v_uint16 base = v_add_wrap(v_reinterpret_as_u16(upper), vx_setall_u16(128 * 256 + 128));
    return v_reinterpret_as_s16(v_shr<8>(v_add_wrap(base, step)));
}

/// Makes a row from `line`, which is the upper source row blended across, and from the lower one,
/// which then takes its place in `line`.
template <bool IsMask>
void blendRow(const std::vector<ResizeRun>& runs, short* line, const uchar* lower, int weight,
              uchar* out)
{
    const v_uint16 weights = vx_setall_u16(static_cast<ushort>(weight * 256));
    for (const ResizeRun& run : runs) {
        const auto blend = [&](int at) {
            const v_int16 above = vx_load(line + at);
            const v_int16 below = blendAcross(lower, run, at);
            v_store(line + at, below);
            return blendDown(above, below, weights);
        };
        for (int at = 0; at + LANES<uchar> <= ResizeRun::PIXELS; at += LANES<uchar>) {
            const v_uint8 pixels = v_pack_u(blend(at), blend(at + LANES<short>));
            v_store(out + run.x + at, IsMask ? v_gt(pixels, vx_setall_u8(UCHAR_MAX - 1)) : pixels);
        }
        line += ResizeRun::PIXELS;
    }
}

/// Makes a level's `rows`. Both lists of rows start at the first one that is needed.
void resizeRows(const ResizePlan& plan, Range rows, const std::vector<uchar*>& from,
                const std::vector<uchar*>& to, bool isMask)
{
    AutoBuffer<short, 4096> room(plan.runs.size() * ResizeRun::PIXELS + MAX_LANES<short>);
    short* const line = alignPtr(room.data(), CV_SIMD_WIDTH);
    int held = -1;
    for (int y = rows.start; y < rows.end; ++y) {
        const int upper = plan.rows[y].first - plan.rows[rows.start].first;
        const int weight = plan.rows[y].weight;
        if (held != upper) {
            const uchar* const row = from[upper];
            short* out = line;
            for (const ResizeRun& run : plan.runs)
                for (int at = 0; at < ResizeRun::PIXELS; at += LANES<short>, out += LANES<short>)
                    v_store(out, blendAcross(row, run, at));
        }
        held = weight > 0 ? upper + 1 : upper;
        (isMask ? blendRow<true> : blendRow<false>)(plan.runs, line, from[held], weight,
                                                    to[y - rows.start]);
    }
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(resizeRows, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
namespace {

std::vector<ResizeTap> tapsAlong(int from, int to)
{
    // Inverted twice, as OpenCV does: the last bit can decide how a weight rounds.
    const double scale = 1 / (static_cast<double>(to) / from);
    std::vector<ResizeTap> taps(to);
    for (int i = 0; i < to; ++i) {
        const double position = std::clamp(scale * (i + 0.5) - 0.5, 0.0, from - 1.0);
        const int first = cvFloor(position);
        const int weight = cvRound((position - first) * 256);
        taps[i] = {first + weight / 256, weight % 256};
    }
    return taps;
}

/// Returns none if some block's sources lie too far apart. The last run overlaps the one before.
std::vector<ResizeRun> runsAlong(int from, int to)
{
    constexpr int window = 16;
    const std::vector<ResizeTap> taps = tapsAlong(from, to);
    std::vector<ResizeRun> runs(divUp(to, ResizeRun::PIXELS));
    int x = 0;
    for (ResizeRun& run : runs) {
        x = run.x = std::min(x, to - ResizeRun::PIXELS);
        for (int i = 0; i < ResizeRun::PIXELS; ++i) {
            const auto [first, weight] = taps[x++];
            int& start = run.starts[i / ResizeRun::BLOCK];
            if (i % ResizeRun::BLOCK == 0)
                start = std::min(first, from - window);
            // A weight of 256 does not fit a byte, so such a pixel is taken twice by half.
            const int second = weight > 0 ? first + 1 : first;
            if (second - start >= window)
                return {};
            run.picks[2 * i] = static_cast<uchar>(first - start);
            run.picks[2 * i + 1] = static_cast<uchar>(second - start);
            run.weights[2 * i + 1] = static_cast<uchar>(weight > 0 ? weight : 128);
            run.weights[2 * i] = static_cast<uchar>(256 - run.weights[2 * i + 1]);
        }
    }
    return runs;
}

/// A band's rows of one level: it writes those up to `ownEnd` into the level, and needs those up to
/// `neededEnd`.
struct BandRows {
    int start;
    int ownEnd;
    int neededEnd;
};

/// Divides the last planned level evenly, and the others to match.
std::vector<BandRows> rowsOfBand(const std::vector<ResizePlan>& plans,
                                 const std::vector<Mat>& levels, int band, int bands)
{
    const int64 height = levels[plans.size()].rows;
    const auto end = static_cast<int>(height * (band + 1) / bands);
    std::vector<BandRows> rows(plans.size() + 1,
                               {static_cast<int>(height * band / bands), end, end});
    for (size_t level = plans.size(); level-- > 0;) {
        const std::vector<ResizeTap>& taps = plans[level].rows;
        const BandRows& next = rows[level + 1];
        const int all = levels[level].rows;
        const int ownEnd = band + 1 < bands ? taps[next.ownEnd].first : all;
        rows[level] = {band > 0 ? taps[next.start].first : 0, ownEnd,
                       std::clamp(taps[next.neededEnd - 1].first + 2, ownEnd, all)};
    }
    return rows;
}

void resizeBand(const std::vector<ResizePlan>& plans, const Mat& image, std::vector<Mat>& levels,
                const std::vector<BandRows>& rows, bool isMask)
{
    if (image.data != levels[0].data)
        for (int y = rows[0].start; y < rows[0].ownEnd; ++y)
            std::copy_n(image.ptr(y), image.cols, levels[0].ptr(y));
    std::vector<uchar*> from;
    std::vector<uchar*> to;
    to.reserve(rows[0].neededEnd - rows[0].start);
    std::array<std::vector<uchar>, 2> spares;
    for (int y = rows[0].start; y < rows[0].neededEnd; ++y)
        to.push_back(image.data + y * image.step[0]);
    for (size_t i = 1; i < rows.size(); ++i) {
        const auto [start, ownEnd, neededEnd] = rows[i];
        const ResizePlan& plan = plans[i - 1];
        from.assign(to.begin() + (plan.rows[start].first - rows[i - 1].start), to.end());
        const size_t cols = levels[i].cols;
        std::vector<uchar>& spare = spares[i % 2];
        spare.resize((neededEnd - ownEnd) * cols);
        to.clear();
        for (int y = start; y < neededEnd; ++y)
            to.push_back(y < ownEnd ? levels[i].ptr(y) : &spare[(y - ownEnd) * cols]);
        OCLFEAT_SIMD_CALL(resizeRows, plan, {start, neededEnd}, from, to, isMask);
    }
}

} // namespace

void HostResizer::plan(const std::vector<Mat>& levels)
{
    std::vector<Size> sizes;
    if (levels[0].depth() == CV_8U)
        for (const Mat& level : levels)
            sizes.push_back(level.size());
    if (sizes == sizes_)
        return;
    std::vector<ResizePlan> plans;
    for (size_t i = 1; i < sizes.size() && sizes[i].width >= ResizeRun::PIXELS; ++i) {
        std::vector<ResizeRun> runs = runsAlong(sizes[i - 1].width, sizes[i].width);
        if (runs.empty())
            break;
        plans.push_back({std::move(runs), tapsAlong(sizes[i - 1].height, sizes[i].height)});
    }
    plans_ = std::move(plans);
    sizes_ = std::move(sizes);
}

void HostResizer::run(const Mat& image, std::vector<Mat>& levels, bool isMask)
{
    plan(levels);
    if (plans_.empty()) {
        cpu::copyInBands(image, levels[0]);
    } else {
        // A band repeats up to about this many rows, counted in the last level.
        const int repeated = std::min(static_cast<int>(plans_.size()), 8);
        const int bands = std::clamp(levels[plans_.size()].rows / (2 * repeated), 1,
                                     cpu::threadsFor(static_cast<int64>(image.total())));
        cpu::forEachPiece(bands, bands, [&](int band) {
            resizeBand(plans_, image, levels, rowsOfBand(plans_, levels, band, bands), isMask);
        });
    }
    for (size_t i = plans_.size() + 1; i < levels.size(); ++i) {
        cv::resize(levels[i - 1], levels[i], levels[i].size(), 0, 0, INTER_LINEAR_EXACT);
        if (isMask)
            threshold(levels[i], levels[i], UCHAR_MAX - 1, UCHAR_MAX, THRESH_BINARY);
    }
}
#endif

} // namespace cv::oclfeat::pyramid
