// SPDX-License-Identifier: Apache-2.0
// Distances under any norm, with vectors along the rows. The last bits of OpenCV's floats depend on
// the order in which its version and build add. So the sums here only tell which rows matter, and
// OpenCV's own functions measure those.
#include "matching/comparison.hpp"
#include "matching/keys.hpp"

#include <opencv2/core/hal/hal.hpp>

#include <cmath>
#include <cstring>
#include <numeric>

namespace cv::oclfeat::matching {
OCLFEAT_SIMD_BEGIN

/// The rows in a block. Without a mask, also no more than the first cache holds.
constexpr int MOST_BLOCK_ROWS = 1024;
constexpr int CACHED_ROW_BYTES = 24 << 10;

v_float32 floatsOf(const v_float32& sums)
{
    return sums;
}

v_float32 floatsOf(const v_uint32& sums)
{
    return v_cvt_f32(v_reinterpret_as_s32(sums));
}

/// A norm, with NORM_L2SQR standing for NORM_L2 too.
template <typename Element, int Norm>
struct Metric {
    static constexpr bool IS_FLOAT = std::is_same_v<Element, float>;

    /// What a vector of each row contributes, in any of the lanes. Squares are floats even for
    /// bytes, since those of a long row would overflow an int.
    static auto terms(const v_uint8& a, const v_uint8& b)
    {
        if constexpr (IS_FLOAT) {
            const v_float32 difference = v_sub(v_reinterpret_as_f32(a), v_reinterpret_as_f32(b));
            return Norm == NORM_L1 ? v_abs(difference) : v_mul(difference, difference);
        } else if constexpr (Norm == NORM_L2SQR) {
            return floatsOf(v_dotprod_expand_fast(v_absdiff(a, b), v_absdiff(a, b)));
        } else if constexpr (Norm == NORM_L1) {
            return cpu::sumsOfDifferences(a, b);
        } else {
            return cpu::sumsOfDifferences(countDiffering<Norm>(a, b), vx_setzero_u8());
        }
    }

    template <typename Sums>
    static Sums add(const Sums& sums, const v_uint8& a, const v_uint8& b)
    {
        if constexpr (IS_FLOAT && Norm == NORM_L2SQR) {
            const v_float32 difference = v_sub(v_reinterpret_as_f32(a), v_reinterpret_as_f32(b));
            return v_muladd(difference, difference, sums);
        } else {
            return v_add(sums, terms(a, b));
        }
    }

    /// The sum that batchDistance gives. Whole numbers below 2^24 add up alike in any order.
    static float exactSum(float sum, const uchar* first, const uchar* second, int cols)
    {
        if (!IS_FLOAT && sum < 0x1p24F)
            return sum;
        const auto* const a = reinterpret_cast<const Element*>(first);
        const auto* const b = reinterpret_cast<const Element*>(second);
        if constexpr (Norm == NORM_L1)
            return normL1<Element, float>(a, b, cols);
        else if constexpr (IS_FLOAT)
            return hal::normL2Sqr_(a, b, cols);
        else if constexpr (Norm == NORM_L2SQR)
            return normL2Sqr<Element, float>(a, b, cols);
        else
            return static_cast<float>(hal::normHamming(a, b, cols, Norm == NORM_HAMMING ? 1 : 2));
    }
};

/// A key is the bits of a sum. No term is negative, so each rounding moves it by at most one step.
/// Comparing two rows involves four sums, and a root merges up to four steps; the slack is twice
/// all that.
struct SumScale {
    int limitFor(float distance) const
    {
        return distance > 0 ? limitAfter(bitsOf(takesRoot ? distance * distance : distance)) : 0;
    }
    int limitAfter(int key) const
    {
        const int slack = 8 * (cols + 4);
        return std::min(key, NO_KEY<int> - slack) + slack;
    }

    int cols;
    bool takesRoot;
};

/// Reads rows of any length in whole vectors. The last vector overlaps the one before it or, if it
/// is the only one, what follows the row; those lanes are cleared.
class DescriptorReader {
public:
    explicit DescriptorReader(const Mat& rows)
        : bytes_(static_cast<int>(rows.cols * rows.elemSize())),
          last_(std::max(bytes_ - LANES<uchar>, 0))
    {
        const int own = (bytes_ - 1) % LANES<uchar> + 1;
        std::fill_n(isNew_.begin() + (last_ > 0 ? LANES<uchar> - own : 0), own, uchar{UCHAR_MAX});
    }

    int bytes() const { return bytes_; }

    /// Returns the address from which on a vector would reach outside the matrix.
    const uchar* limitIn(const Mat& rows) const
    {
        const int lacking = LANES<uchar> - bytes_;
        const uchar* const last = rows.ptr(rows.rows - 1);
        if (lacking <= 0)
            return last + 1;
        return rows.isContinuous() && last - rows.data >= lacking ? last + 1 - lacking : rows.data;
    }

    /// Returns the row or, from the limit on, a copy in `room`, which has a vector's length.
    const uchar* readable(const uchar* row, const uchar* limit, uchar* room) const
    {
        if (row < limit)
            return row;
        v_store(room, vx_setzero_u8());
        return static_cast<uchar*>(std::memcpy(room, row, bytes_));
    }

    /// Writes the keys of four rows, or one. A processor cannot guess reads that alternate between
    /// them, so this prefetches as many bytes from `ahead` on, unless that is null.
    template <typename Metric, int Rows>
    void measure(const uchar* query, const uchar* const* rows, int* keys, const uchar* ahead) const
    {
        const auto prefetch = [&](ptrdiff_t at) {
            for (int line = 0; ahead && line < 4 * LANES<uchar>; line += 64)
                cpu::prefetch(ahead + 4 * at + line);
        };
        const v_uint8 isNew = vx_load(isNew_.data());
        const v_uint8 end = v_and(vx_load(query + last_), isNew);
        decltype(Metric::terms(end, end)) sums[Rows];
        OCLFEAT_UNROLL
        for (int n = 0; n < Rows; ++n)
            sums[n] = Metric::terms(end, v_and(vx_load(rows[n] + last_), isNew));
        prefetch(0);
        for (ptrdiff_t at = 0; at < last_; at += LANES<uchar>) {
            prefetch(at + LANES<uchar>);
            const v_uint8 own = vx_load(query + at);
            OCLFEAT_UNROLL
            for (int n = 0; n < Rows; ++n)
                sums[n] = Metric::add(sums[n], own, vx_load(rows[n] + at));
        }
        if constexpr (Rows == 1) { // In both forms, a NaN must lose its sign.
            *keys = bitsOf(std::abs(static_cast<float>(v_reduce_sum(sums[0]))));
        } else {
            float parts[LANES<float>]; // Each 128 bits have their own four sums.
            v_store(parts, v_reduce_sum4(floatsOf(sums[0]), floatsOf(sums[1]), floatsOf(sums[2]),
                                         floatsOf(sums[3])));
            v_float32x4 totals = v_load(parts);
            for (int i = 4; i < LANES<float>; i += 4)
                totals = v_add(totals, v_load(parts + i));
            v_store(keys, v_reinterpret_as_s32(v_abs(totals)));
        }
    }

private:
    int bytes_;
    int last_;
    std::array<uchar, LANES<uchar>> isNew_{};
};

/// Goes through the rows in blocks, and lists those of a block that a query is compared with.
class PairSearch {
public:
    explicit PairSearch(const Comparison& comparison)
        : comparison_(comparison), reader_(comparison.rows),
          queryLimit_(reader_.limitIn(comparison.queries)),
          rowLimit_(reader_.limitIn(comparison.rows)),
          rooms_(reader_.bytes() < LANES<uchar>
                     ? std::min(comparison.rows.rows, MOST_BLOCK_ROWS) * LANES<uchar>
                     : 0)
    {
    }

    template <typename Metric>
    void search(Range queries, Shortlist* lists)
    {
        const bool hasMask = !comparison_.mask.empty();
        const int cached = CACHED_ROW_BYTES / std::max(reader_.bytes(), LANES<uchar>) / 16 * 16;
        const int most = hasMask ? MOST_BLOCK_ROWS : std::clamp(cached, 16, MOST_BLOCK_ROWS);
        for (Range block; comparison_.advance(block, most);) {
            if (!hasMask)
                assignAll(block);
            for (int query = queries.start; query < queries.end; ++query) {
                if (hasMask)
                    assignAllowed(query, block);
                if (count_ > 0)
                    offerTo<Metric>(query, lists[query], !hasMask && query == queries.start);
            }
        }
    }

private:
    void assignAll(Range block)
    {
        count_ = block.size();
        std::iota(numbers_, numbers_ + count_, block.start);
        locate();
    }

    void assignAllowed(int query, Range block)
    {
        uchar room[MOST_BLOCK_ROWS];
        const uchar* const allowed = comparison_.allowed(query, block, room);
        const auto sixteen = [&](int i) {
            return static_cast<unsigned>(v_signmask(v_ne(v_load(allowed + i), v_setzero_u8())));
        };
        int count = 0;
        int i = 0;
        for (; i + 32 <= block.size(); i += 32)
            for (unsigned bits = sixteen(i) | sixteen(i + 16) << 16; bits != 0; bits &= bits - 1)
                numbers_[count++] = block.start + i + static_cast<int>(trailingZeros32(bits));
        for (; i < block.size(); ++i) {
            numbers_[count] = block.start + i;
            count += allowed[i] != 0;
        }
        count_ = count;
        locate();
    }

    template <typename Metric>
    OCLFEAT_FLATTEN void offerTo(int query, Shortlist& list, bool isFirstPass)
    {
        const int count = count_;
        const SumScale scale{comparison_.rows.cols, comparison_.norm == NORM_L2};
        const uchar* const own = reader_.readable(comparison_.query(query), queryLimit_, room_);
        const auto offer = [&](int i) {
            const float rough = Metric::IS_FLOAT ? 0 : floatOf(keys_[i]);
            const float sum = Metric::exactSum(rough, own, rows_[i], scale.cols);
            list.offer(scale.takesRoot ? std::sqrt(sum) : sum, comparison_.firstRow + numbers_[i]);
        };
        // Choosing takes longer than offering a few rows too many.
        const bool offersAll = count <= 2 || (count / 3 < list.most() && list.bound() >= FLT_MAX);
        if (!Metric::IS_FLOAT || !offersAll) {
            int i = 0;
            for (; i + 1 < count; i += 4)
                reader_.measure<Metric, 4>(own, rows_ + i, keys_ + i,
                                           isFirstPass ? aheadOf(numbers_[i]) : nullptr);
            if (i < count)
                reader_.measure<Metric, 1>(own, rows_ + i, keys_ + i, nullptr);
        }
        if (offersAll)
            for (int i = 0; i < count; ++i)
                offer(i);
        else
            offerPromising(keys_, count, scale, list, offer);
    }

    /// Returns where to prefetch from while four rows are measured, or null near the end.
    const uchar* aheadOf(int row) const
    {
        const Mat& rows = comparison_.rows;
        const size_t ahead = (row + size_t{4}) * rows.step + 4096;
        const size_t end = ahead + 4 * (rows.step + LANES<uchar>);
        return end < (rows.rows - 1) * rows.step ? rows.data + ahead : nullptr;
    }

    void locate()
    {
        const uchar* const first = comparison_.rows.data;
        const size_t step = comparison_.rows.step;
        const int count = count_;
        for (int i = 0; i < count; ++i)
            rows_[i] = first + numbers_[i] * step;
        for (int i = count - 1; i >= 0 && rows_[i] >= rowLimit_; --i)
            rows_[i] = reader_.readable(rows_[i], rowLimit_, &rooms_[i * LANES<uchar>]);
        if (count_ > 0)
            std::fill_n(rows_ + count_, 3, rows_[0]);
    }

    const Comparison& comparison_;
    DescriptorReader reader_;
    const uchar* queryLimit_;
    const uchar* rowLimit_;
    AutoBuffer<uchar> rooms_;
    int count_ = 0;
    int numbers_[MOST_BLOCK_ROWS];
    const uchar* rows_[MOST_BLOCK_ROWS + 3]; ///< Filled up to whole fours.
    alignas(CV_SIMD_WIDTH) int keys_[MOST_BLOCK_ROWS + KEY_GROUP];
    uchar room_[LANES<uchar>];
};

void comparePairs(const Comparison& comparison, Range queries, Shortlist* lists)
{
    const int norm = comparison.norm;
    const bool areBytes = comparison.rows.depth() == CV_8U;
    PairSearch pairs(comparison);
    if (norm == NORM_HAMMING)
        pairs.search<Metric<uchar, NORM_HAMMING>>(queries, lists);
    else if (norm == NORM_HAMMING2)
        pairs.search<Metric<uchar, NORM_HAMMING2>>(queries, lists);
    else if (norm == NORM_L1 && areBytes)
        pairs.search<Metric<uchar, NORM_L1>>(queries, lists);
    else if (norm == NORM_L1)
        pairs.search<Metric<float, NORM_L1>>(queries, lists);
    else if (areBytes)
        pairs.search<Metric<uchar, NORM_L2SQR>>(queries, lists);
    else
        pairs.search<Metric<float, NORM_L2SQR>>(queries, lists);
}

/// The same for rows that fill the widest vectors at least twice.
void compareLongPairs(const Comparison& comparison, Range queries, Shortlist* lists)
{
    comparePairs(comparison, queries, lists);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(comparePairs, AVX2);
OCLFEAT_SIMD_EXPORT(compareLongPairs, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void searchByPairs(const Comparison& comparison, Range queries, Shortlist* lists)
{
    if (comparison.rows.cols * comparison.rows.elemSize() < size_t{2} * MAX_LANES<uchar>)
        OCLFEAT_SIMD_CALL(comparePairs, comparison, queries, lists);
    else
        OCLFEAT_SIMD_CALL(compareLongPairs, comparison, queries, lists);
}
#endif

} // namespace cv::oclfeat::matching
