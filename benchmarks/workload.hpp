// SPDX-License-Identifier: Apache-2.0
// A row at one size: its images, the CPU's answer, and checked timings of any call on them.
#ifndef OCLFEAT_BENCHMARKS_WORKLOAD_HPP
#define OCLFEAT_BENCHMARKS_WORKLOAD_HPP

#include "rows.hpp"
#include "timing.hpp"

namespace bench {

/// Everything that a call produced, on the host: its images, then its lists as matrices.
using Answer = std::vector<cv::Mat>;

struct Timing {
    double microseconds = 0;
    Answer answer;
};

/// The top left of the picture, mirrored where it is too small: scaling would change its detail.
cv::Mat sourceImage(const cv::Mat& picture, cv::Size size, int type);

bool sameBits(const Answer& a, const Answer& b);

/// The call, made to throw if the library takes another path than the type of Image asks for.
template <typename Image>
Call<Image> withPathAsserted(const Call<Image>& call);

class Workload {
public:
    /// `picture` is 8-bit BGR of any size. Computes the reference: the library's answer on Mat.
    Workload(const Row& row, const cv::Mat& picture, cv::Size size, const Method& method);

    cv::Size size() const { return source().size(); }
    const cv::Mat& source() const { return blank.src(); }
    const Answer& reference() const { return expected; }

    /// The bytes of one call's input and output images.
    size_t imageBytes() const;

    /// Device memory that the library needs beyond imageBytes(). Call it before any timing.
    size_t measureWorkingBytes();

    Timing time(const Call<cv::UMat>& call, Pace pace);
    Timing time(const Call<cv::Mat>& call);
    /// Includes the upload of the inputs and the download of the outputs, with ordinary Mats or
    /// pinned ones.
    Timing timeHostToHost(const Call<cv::UMat>& call, bool pinned);

    /// How an answer differs from the reference by more than rounding; empty if it does not.
    std::string difference(const Answer& answer) const;

private:
    template <typename Image>
    void fill(std::vector<Frame<Image>>& ring) const;
    template <typename Image>
    Timing timeOn(std::vector<Frame<Image>>& ring, const Call<Image>& call, Pace pace);

    const Row& row;
    Method method;
    Answer expected;
    Frame<cv::Mat> blank; ///< The inputs, and outputs of the right sizes that hold no result.
    std::vector<Frame<cv::UMat>> deviceRing;
    std::vector<Frame<cv::Mat>> hostRing;
};

} // namespace bench

#endif
