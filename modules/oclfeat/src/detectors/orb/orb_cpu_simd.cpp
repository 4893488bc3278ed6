// SPDX-License-Identifier: Apache-2.0
// ORB on the CPU, in the steps of opencl/shared/orb.h. One parallel loop searches strips of all
// levels, ranks each level when its last strip ends, and describes its keypoints.
#include "cpu/patch.hpp"
#include "cpu/pieces.hpp"
#include "cpu/simd.hpp"
#include "detectors/fast/fast_cpu.hpp"
#include "detectors/orb/orb.hpp"

namespace cv::oclfeat::detectors {
OCLFEAT_SIMD_BEGIN

float orbResponseAt(const Mat& level, Point pixel)
{
    constexpr int block = shared::HARRIS_BLOCK;
    constexpr int lanes = 8;
    static constexpr short inBlock[lanes] = {-1, -1, -1, -1, -1, -1, -1, 0};
    const cpu::Patch<lanes + 2, block + 2> patch(level,
                                                 pixel - Point(block / 2 + 1, block / 2 + 1));
    v_int16x8 derived[block + 2];
    v_int16x8 smoothed[block + 2];
    v_int32x4 xx = v_setzero_s32();
    v_int32x4 xy = xx;
    v_int32x4 yy = xx;
    OCLFEAT_UNROLL
    for (int y = 0; y < block + 2; ++y) {
        const auto at = [&](int x) { return v_reinterpret_as_s16(v_load_expand(patch[y] + x)); };
        derived[y] = v_sub_wrap(at(2), at(0));
        smoothed[y] = v_add_wrap(v_add_wrap(at(0), at(2)), v_add_wrap(at(1), at(1)));
        if (y < 2)
            continue;
        const v_int16x8 dx = v_and(v_add_wrap(v_add_wrap(derived[y - 2], derived[y - 1]),
                                              v_add_wrap(derived[y - 1], derived[y])),
                                   v_load(inBlock));
        const v_int16x8 dy = v_and(v_sub_wrap(smoothed[y], smoothed[y - 2]), v_load(inBlock));
        xx = v_dotprod_fast(dx, dx, xx);
        xy = v_dotprod_fast(dx, dy, xy);
        yy = v_dotprod_fast(dy, dy, yy);
    }
    return shared::harrisOf(v_reduce_sum(xx), v_reduce_sum(xy), v_reduce_sum(yy));
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(orbResponseAt, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
namespace {

/// From the top: the inverted strength of a corner's response, and its pixel's index in the level.
/// So the lesser key comes first in the output.
using OrbKey = uint64;

/// Sorts the `wanted` least keys and those that tie with the last of them, and drops the others.
void keepBest(std::vector<OrbKey>& keys, size_t wanted)
{
    if (keys.size() > wanted) {
        const auto last = keys.begin() + static_cast<ptrdiff_t>(wanted) - 1;
        std::nth_element(keys.begin(), last, keys.end());
        const OrbKey worst = *last | UINT_MAX;
        keys.erase(std::remove_if(last + 1, keys.end(), [=](OrbKey key) { return key > worst; }),
                   keys.end());
    }
    std::sort(keys.begin(), keys.end());
}

Rect innerOf(const OrbSettings& settings, const Mat& level)
{
    const int margin = settings.margin();
    return {margin, margin, std::max(level.cols - 2 * margin, 0),
            std::max(level.rows - 2 * margin, 0)};
}

/// The search of one level. Threads may search its strips at the same time.
class LevelSearch {
public:
    /// Returns the number of strips, which have about `pixels` each. `mask` may be null.
    int prepare(const OrbSettings& settings, shared::OrbRules rules, int octave, const Mat& level,
                const Mat* mask, int64 pixels)
    {
        constexpr int leastRows = 16; // A strip scores two more than it has.
        level_ = &level;
        mask_ = mask;
        inner_ = innerOf(settings, level);
        threshold_ = settings.clampedThreshold();
        byHarris_ = rules.byHarris != 0;
        share_ = shareOf(rules.shares, rules.features, octave);
        shortlisted_ = shortlistLength(rules, octave);
        if (!inner_.empty() && share_ > 0)
            strips_.resize(std::clamp<int64>(inner_.area() / pixels, 1,
                                             std::max(inner_.height / leastRows, 1)));
        return static_cast<int>(strips_.size());
    }

    void search(int strip)
    {
        const int left = std::max(inner_.x - FAST_RADIUS - 1, 0); // For a neighbour's ring.
        const Mat read(level_->rows, level_->cols - 2 * left, CV_8UC1, level_->data + left,
                       level_->step[0]);
        const auto startOf = [&](int64 index) {
            return inner_.y +
                   static_cast<int>(inner_.height * index / static_cast<int64>(strips_.size()));
        };
        ScoreCutoff cutoff(shortlisted_, threshold_);
        ended_.read([&](const ScoreCutoff& reached) { cutoff = reached; });
        FastThresholds thresholds(read);
        thresholds.set({0, read.cols}, cutoff.value());
        std::vector<Found> found;
        found.reserve(std::min(shortlisted_, 1024U));
        const auto take = [&](int y, const FastCorner* corner, const FastCorner* end) {
            const int before = cutoff.value();
            for (; corner != end; ++corner) {
                const Point at(left + corner->x, y);
                if (inner_.contains(at) && (!mask_ || mask_->at<uchar>(at) != 0)) {
                    found.push_back({at, corner->score});
                    cutoff.add(corner->score);
                }
            }
            if (cutoff.value() > before)
                thresholds.set({0, read.cols}, cutoff.value());
        };
        scanFast(read, {0, 9}, TIES_DROP, {startOf(strip), startOf(strip + 1)}, thresholds, take);
        dropBelow(cutoff, found);
        ended_.update({shortlisted_, threshold_}, [&](ScoreCutoff& reached) {
            for (const Found& corner : found)
                reached.add(corner.score);
        });
        strips_[strip] = std::move(found);
    }

    /// Returns the level's keypoints, once all strips have ended.
    std::vector<KeyPoint> rank(int octave, float scale)
    {
        std::vector<Found> found;
        cpu::join(strips_, found);
        ScoreCutoff cutoff(shortlisted_, threshold_);
        for (const Found& corner : found)
            cutoff.add(corner.score);
        dropBelow(cutoff, found);
        std::vector<OrbKey> keys(found.size());
        std::transform(found.begin(), found.end(), keys.begin(),
                       [this](const Found& corner) { return keyOf(corner); });
        keepBest(keys, share_);

        std::vector<KeyPoint> keypoints;
        keypoints.reserve(keys.size());
        for (const OrbKey key : keys) {
            const auto index = static_cast<int>(key & UINT_MAX);
            const Point pixel(index % level_->cols, index / level_->cols);
            Cv32suf response;
            response.u = shared::responseBitsOf(~static_cast<unsigned>(key >> 32U));
            keypoints.emplace_back(Point2f(pixel) * scale, ORB_PATCH * scale, -1.0F, response.f,
                                   octave);
        }
        return keypoints;
    }

private:
    struct Found {
        Point at;
        int score;
    };

    static void dropBelow(const ScoreCutoff& cutoff, std::vector<Found>& found)
    {
        size_t kept = 0;
        for (const Found corner : found) {
            found[kept] = corner;
            kept += corner.score >= cutoff.value() ? 1 : 0;
        }
        found.resize(kept);
    }

    OrbKey keyOf(const Found& corner) const
    {
        Cv32suf response;
        response.f = byHarris_ ? OCLFEAT_SIMD_CALL(orbResponseAt, *level_, corner.at)
                               : static_cast<float>(corner.score);
        return OrbKey{~shared::strengthOf(response.u)} << 32U |
               static_cast<unsigned>(corner.at.y * level_->cols + corner.at.x);
    }

    const Mat* level_ = nullptr;
    const Mat* mask_ = nullptr;
    Rect inner_;
    int threshold_ = 0;
    bool byHarris_ = false;
    int share_ = 0;
    unsigned shortlisted_ = 0;
    std::vector<std::vector<Found>> strips_;
    cpu::Hint<ScoreCutoff> ended_; ///< The shortlist's cutoff among strips that have ended.
};

} // namespace

OrbFeatures orbOnCpu(const OrbSettings& settings, const pyramid::Layout& layout,
                     const std::vector<Mat>& levels, const std::vector<Mat>& masks, bool describes)
{
    using descriptors::PART_LENGTH;
    constexpr int stripsForEach = 4;
    const auto count = static_cast<int>(levels.size());
    int64 pixels = 0;
    for (const Mat& level : levels)
        pixels += innerOf(settings, level).area();
    const int threads = cpu::threadsFor(pixels);
    const int64 stripPixels = threads > 1 ? pixels / threads / stripsForEach : INT_MAX;

    const shared::OrbRules rules = settings.rules();
    std::vector<LevelSearch> searches(count);
    std::vector<int> strips(count);
    for (int level = 0; level < count; ++level)
        strips[level] =
            searches[level].prepare(settings, rules, level, levels[level],
                                    masks.empty() ? nullptr : &masks[level], stripPixels);
    std::vector<std::vector<KeyPoint>> kept(count);
    std::vector<std::vector<shared::Descriptor>> rows(count);
    const auto search = [&](int level, int strip) { searches[level].search(strip); };
    const auto rank = [&](int level) {
        kept[level] = searches[level].rank(level, static_cast<float>(layout.levels[level].scale));
        rows[level].resize(describes ? kept[level].size() : 0);
        return divUp(static_cast<int>(kept[level].size()), PART_LENGTH);
    };
    const auto describe = [&](int level, int piece) {
        const int end = std::min((piece + 1) * PART_LENGTH, static_cast<int>(kept[level].size()));
        describePart(layout, levels, descriptors::Angles::FIND, {piece * PART_LENGTH, end},
                     kept[level].data(), describes ? rows[level].data() : nullptr);
    };
    cpu::forEachPieceOfGroups(strips, threads, search, rank, describe);
    OrbFeatures found;
    cpu::join(kept, found.keypoints);
    cpu::join(rows, found.descriptors);
    return found;
}
#endif

} // namespace cv::oclfeat::detectors
