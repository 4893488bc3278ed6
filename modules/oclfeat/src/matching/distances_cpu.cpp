// SPDX-License-Identifier: Apache-2.0
#include "matching/distances_cpu.hpp"

#include "cpu/bits.hpp"

namespace cv::oclfeat::matching {
namespace {

using cpu::Words;

constexpr int LANES = sizeof(Words) / sizeof(unsigned);
constexpr int ORB_WORDS = 8;

/// `words` is an int, or a constant that lets the loop be unrolled.
template <typename Pairing, typename Count>
void countDiffering(Pairing pairing, const unsigned* query, const unsigned* interleaved,
                    Count words, int rows, float* distances)
{
    for (int row = 0; row < rows; row += LANES, interleaved += LANES * words) {
        Words totals{};
        for (int first = 0; first < words; first += cpu::MAX_COUNTED_WORDS) {
            Words counts{};
            for (int w = first; w < std::min<int>(words, first + cpu::MAX_COUNTED_WORDS); ++w)
                addBitCounts(pairing, Words::load(interleaved + LANES * w) ^ query[w], counts);
            addBytes(counts, totals);
        }
        totals.as<int>().toFloat().store(distances + row);
    }
}

} // namespace

void DistanceBlock::assign(int norm, const Mat& rows)
{
    norm_ = norm;
    rows_ = rows;
    if (norm != NORM_HAMMING)
        return;
    words_ = divUp(rows.cols, sizeof(unsigned));
    query_.assign(words_, 0);
    interleaved_.resize(alignSize(rows.rows, LANES) * words_);
    for (int row = 0; row < rows.rows; ++row) {
        std::memcpy(query_.data(), rows.ptr(row), rows.cols);
        unsigned* const first = &interleaved_[static_cast<size_t>(row - row % LANES) * words_];
        for (int w = 0; w < words_; ++w)
            first[LANES * w + row % LANES] = query_[w];
    }
}

void DistanceBlock::countBits(const uchar* query, float* distances)
{
    std::memcpy(query_.data(), query, rows_.cols);
    cpu::withPairs([own = query_.data(), others = interleaved_.data(), words = words_,
                    rows = rows_.rows, distances](auto pairing) {
        if (words == ORB_WORDS)
            countDiffering(pairing, own, others, std::integral_constant<int, ORB_WORDS>(), rows,
                           distances);
        else
            countDiffering(pairing, own, others, words, rows, distances);
    });
}

Mat DistanceBlock::distancesTo(const Mat& queries)
{
    if (distances_.rows < queries.rows)
        distances_.create(queries.rows, ROWS, CV_32FC1);
    Mat distances = distances_(Rect(0, 0, rows_.rows, queries.rows));
    if (norm_ == NORM_HAMMING) {
        for (int query = 0; query < queries.rows; ++query)
            countBits(queries.ptr(query), distances.ptr<float>(query));
    } else if (norm_ == NORM_HAMMING2) {
        batchDistance(queries, rows_, whole_, CV_32S, noArray(), norm_);
        whole_.convertTo(distances, CV_32F);
    } else {
        batchDistance(queries, rows_, distances, CV_32F, noArray(), norm_);
    }
    return distances;
}

} // namespace cv::oclfeat::matching
