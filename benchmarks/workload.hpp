// SPDX-License-Identifier: Apache-2.0
// A row at one size: its images, the CPU's answer, and checked timings of any call on them.
#pragma once

#include "rows.hpp"
#include "timing.hpp"

namespace bench {

using catalogue::Results;

struct Timing {
    double microseconds = 0;
    Results results;
};

bool sameBits(const Results& a, const Results& b);

/// Throws unless the library's last call ran there.
void requireBackend(cv::oclfeat::Backend backend);

/// Whose function is timed. Only the library says which path it took, and that is asserted.
enum class Maker { ours, stock };

class Workload {
public:
    /// `picture` is 8-bit BGR of any size. Computes the reference: the library's answer on Mat.
    Workload(const Row& row, const cv::Mat& picture, cv::Size size, const Method& method);

    cv::Size size() const { return source().size(); }
    const cv::Mat& source() const { return blank.inputs[0]; }
    const Results& reference() const { return expected; }

    /// The bytes of one call's input and output images.
    size_t imageBytes() const;

    /// Device memory that the library needs beyond imageBytes(). Call it before any timing.
    size_t measureWorkingBytes();

    Timing timeOnDevice(Maker maker, Pace pace);
    Timing timeOnHost(Maker maker);
    /// Includes the upload of the inputs and the download of the outputs, with ordinary Mats or
    /// pinned ones.
    Timing timeHostToHost(bool pinned);
    /// None if the library keeps the call on the CPU.
    std::optional<Timing> timeOffloaded();

    /// How results differ from the reference by more than rounding; empty if they do not.
    std::string difference(const Results& results) const;

private:
    template <typename Image>
    using Frame = catalogue::Frame<Image>;

    template <typename Image>
    void run(Frame<Image>& frame, Maker maker) const;
    template <typename Image>
    void fill(std::vector<Frame<Image>>& ring) const;
    template <typename Image, typename Call>
    Timing timeOn(std::vector<Frame<Image>>& ring, Pace pace, const Call& call);

    const Row& row;
    Method method;
    Results expected;
    Frame<cv::Mat> blank; ///< The inputs, and outputs of the right sizes that hold no result.
    std::vector<Frame<cv::UMat>> deviceRing;
    std::vector<Frame<cv::Mat>> hostRing;
};

} // namespace bench
