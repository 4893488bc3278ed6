// SPDX-License-Identifier: Apache-2.0
#include "matching/distances_cpu.hpp"

#include "cpu/simd.hpp"

#include <cstring>

namespace cv::oclfeat::matching {
OCLFEAT_SIMD_BEGIN

/// `words` is an int, or a constant that lets the loop be unrolled.
template <typename Count>
void countDiffering(const unsigned* query, const Mat& train, Count words, int rows,
                    float* distances)
{
    const auto* const transposed = train.ptr<unsigned>();
    const size_t step = train.cols;
    constexpr int wordsInByte = 31; // The counts of so many cannot overflow one.
    for (int row = 0; row < rows; row += LANES<unsigned>) {
        v_uint32 totals = vx_setzero_u32();
        for (int first = 0; first < words; first += wordsInByte) {
            v_uint8 counts = vx_setzero_u8();
            for (int w = first; w < std::min<int>(words, first + wordsInByte); ++w) {
                const v_uint32 bits =
                    v_xor(vx_load(transposed + w * step + row), vx_setall_u32(query[w]));
                counts = v_add_wrap(counts, v_popcount(v_reinterpret_as_u8(bits)));
            }
            totals = v_dotprod_expand(counts, vx_setall_u8(1), totals);
        }
        v_store(distances + row, v_cvt_f32(v_reinterpret_as_s32(totals)));
    }
}

/// Writes `rows` distances, and more up to a whole vector.
void hammingDistances(const unsigned* query, const Mat& transposed, int rows, float* distances)
{
    if (constexpr std::integral_constant<int, 8> orbWords{}; transposed.rows == orbWords)
        countDiffering(query, transposed, orbWords, rows, distances);
    else
        countDiffering(query, transposed, transposed.rows, rows, distances);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(hammingDistances, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void DistanceBlock::assign(int norm, const Mat& rows)
{
    norm_ = norm;
    rows_ = rows;
    if (norm != NORM_HAMMING)
        return;
    const int words = divUp(rows.cols, sizeof(unsigned));
    query_.assign(words, 0);
    transposed_.create(words, static_cast<int>(alignSize(rows.rows, MAX_LANES<unsigned>)),
                       CV_32SC1);
    for (int row = 0; row < rows.rows; ++row) {
        std::memcpy(query_.data(), rows.ptr(row), rows.cols);
        for (int w = 0; w < words; ++w)
            transposed_.ptr<unsigned>(w)[row] = query_[w];
    }
}

Mat DistanceBlock::distancesTo(const Mat& queries)
{
    if (distances_.rows < queries.rows)
        distances_.create(queries.rows, ROWS, CV_32FC1);
    Mat distances = distances_(Rect(0, 0, rows_.rows, queries.rows));
    if (norm_ == NORM_HAMMING) {
        for (int query = 0; query < queries.rows; ++query) {
            std::memcpy(query_.data(), queries.ptr(query), rows_.cols);
            OCLFEAT_SIMD_CALL(hammingDistances, query_.data(), transposed_, rows_.rows,
                              distances.ptr<float>(query));
        }
    } else if (norm_ == NORM_HAMMING2) {
        batchDistance(queries, rows_, whole_, CV_32S, noArray(), norm_);
        whole_.convertTo(distances, CV_32F);
    } else {
        batchDistance(queries, rows_, distances, CV_32F, noArray(), norm_);
    }
    return distances;
}
#endif

} // namespace cv::oclfeat::matching
