// SPDX-License-Identifier: Apache-2.0
#include "workload.hpp"

#include <opencv2/core/ocl.hpp>

#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

namespace ours = cv::oclfeat;

template <typename Image>
constexpr bool onDevice = std::is_same_v<Image, cv::UMat>;

catalogue::Inputs inputsOf(const Row& row, const cv::Mat& picture, cv::Size size)
{
    const cv::Mat view = catalogue::sourceImage(picture, size, row.type);
    cv::Mat mirrored;
    cv::flip(view, mirrored, 1);
    cv::RNG random(1);
    return row.inputsFrom(view, mirrored, random);
}

/// Into the destinations' own pixels, where their sizes fit.
template <typename From, typename To>
void copyEach(const std::vector<From>& from, std::vector<To>& to)
{
    to.resize(from.size());
    for (size_t i = 0; i < from.size(); ++i)
        if (!from[i].empty())
            from[i].copyTo(to[i]);
}

std::vector<cv::Mat> pinnedCopies(const std::vector<cv::Mat>& images)
{
    std::vector<cv::Mat> copies;
    for (const cv::Mat& image : images)
        image.copyTo(copies.emplace_back(ours::pinnedMat(image.size(), image.type())));
    return copies;
}

/// Puts a matrix's rows in the order of their bytes.
void sortRows(cv::Mat& matrix)
{
    const size_t bytes = matrix.cols * matrix.elemSize();
    std::vector<std::string> rows(matrix.rows);
    for (int i = 0; i < matrix.rows; ++i)
        rows[i].assign(matrix.ptr<char>(i), bytes);
    std::sort(rows.begin(), rows.end());
    for (int i = 0; i < matrix.rows; ++i)
        rows[i].copy(matrix.ptr<char>(i), bytes);
}

Results comparable(const Row& row, Results results)
{
    if (row.isOrderFree)
        std::for_each(results.begin(), results.end(), sortRows);
    return results;
}

bool sameShape(const cv::Mat& a, const cv::Mat& b)
{
    return (a.empty() && b.empty()) || (a.size() == b.size() && a.type() == b.type());
}

/// Either path may be 1e-5 of the peak from the true float value, in opposite directions.
double toleranceFor(const cv::Mat& expected)
{
    return expected.depth() == CV_32F ? 2e-5 * cv::norm(expected, cv::NORM_INF) : 1;
}

} // namespace

bool sameBits(const Results& a, const Results& b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& x, const auto& y) {
        return sameShape(x, y) &&
               (x.empty() || std::memcmp(x.data, y.data, x.total() * x.elemSize()) == 0);
    });
}

void requireBackend(ours::Backend backend)
{
    if (ours::lastBackend() != backend)
        throw std::runtime_error("took the other path: " + ours::lastFallbackReason());
}

template <typename Image>
void Workload::run(Frame<Image>& frame, Maker maker) const
{
    frame.run(maker == Maker::ours ? row.ours : row.stock);
    if (maker == Maker::ours)
        requireBackend(onDevice<Image> ? ours::BACKEND_OPENCL : ours::BACKEND_CPU);
}

Workload::Workload(const Row& row, const cv::Mat& picture, cv::Size size, const Method& method)
    : row(row), method(method), blank(row, inputsOf(row, picture, size))
{
    run(blank, Maker::ours);
    expected = comparable(row, blank.results());
    for (cv::Mat& output : blank.outputs) {
        if (output.empty())
            continue;
        output.setTo(cv::Scalar::all(77));
        if (source().isSubmatrix())
            output = catalogue::asUnalignedRoi(output);
    }
}

size_t Workload::imageBytes() const
{
    size_t bytes = 0;
    for (const auto* images : {&blank.inputs, &blank.outputs})
        for (const cv::Mat& image : *images)
            bytes += image.empty() ? 0 : image.total() * image.elemSize();
    return bytes;
}

size_t Workload::measureWorkingBytes()
{
    fill(deviceRing);
    cv::ocl::finish();
    ours::releaseScratch();
    // A call does not wait for its kernels, so all that it allocates is alive at once.
    const std::uint64_t before = catalogue::deviceStatistics().getTotalUsage();
    run(deviceRing.front(), Maker::ours);
    cv::ocl::finish();
    return catalogue::deviceStatistics().getTotalUsage() - before + ours::scratchBytes();
}

template <typename Image>
void Workload::fill(std::vector<Frame<Image>>& ring) const
{
    while (ring.size() < method.slotsFor(imageBytes())) {
        Frame<Image> frame(row, {blank.inputs[0], blank.inputs[1], blank.points});
        for (size_t i = 0; i < frame.outputs.size(); ++i)
            frame.outputs[i] = catalogue::copyWithParent<Image>(blank.outputs[i]);
        if (!ring.empty())
            frame.state = ring.front().state;
        ring.push_back(std::move(frame));
    }
}

template <typename Image, typename Call>
Timing Workload::timeOn(std::vector<Frame<Image>>& ring, Pace pace, const Call& call)
{
    fill(ring);
    Frame<Image>& first = ring.front();
    const auto finish = [] {
        if (onDevice<Image>)
            cv::ocl::finish();
    };
    const auto wipe = [&] {
        copyEach(blank.outputs, first.outputs);
        first.state->wipe();
    };
    const Subject subject{ring.size(), [&](size_t slot) { call(ring[slot]); }, finish, wipe};
    const double microseconds = microsecondsPerCall(subject, method, pace);
    return {microseconds, comparable(row, first.results())};
}

Timing Workload::timeOnDevice(Maker maker, Pace pace)
{
    return timeOn(deviceRing, pace, [&](Frame<cv::UMat>& frame) { run(frame, maker); });
}

Timing Workload::timeOnHost(Maker maker)
{
    return timeOn(hostRing, streamed, [&](Frame<cv::Mat>& frame) { run(frame, maker); });
}

Timing Workload::timeHostToHost(bool pinned)
{
    std::vector<cv::Mat> inputs = blank.inputs;
    std::vector<cv::Mat> downloaded;
    if (pinned) {
        inputs = pinnedCopies(blank.inputs);
        downloaded = pinnedCopies(blank.outputs);
    }
    return timeOn(deviceRing, oneAtATime, [&](Frame<cv::UMat>& frame) {
        copyEach(inputs, frame.inputs);
        run(frame, Maker::ours);
        copyEach(frame.outputs, downloaded);
    });
}

std::optional<Timing> Workload::timeOffloaded()
{
    const catalogue::OffloadScope scope(true);
    fill(hostRing);
    hostRing.front().run(row.ours);
    if (ours::lastBackend() != ours::BACKEND_OPENCL)
        return {};
    return timeOn(hostRing, oneAtATime, [&](Frame<cv::Mat>& frame) {
        frame.run(row.ours);
        requireBackend(ours::BACKEND_OPENCL);
    });
}

std::string Workload::difference(const Results& results) const
{
    if (results.size() != expected.size())
        return cv::format("%zu results instead of %zu", results.size(), expected.size());
    for (size_t i = 0; i < results.size(); ++i) {
        const cv::Mat& got = results[i];
        const cv::Mat& want = expected[i];
        if (!sameShape(got, want))
            return cv::format("%dx%d values instead of %dx%d", got.rows, got.cols, want.rows,
                              want.cols);
        if (want.empty())
            continue;
        if (got.depth() == CV_32F && !cv::checkRange(got))
            return "a value is not finite";
        const double error = cv::norm(got, want, cv::NORM_INF);
        const double tolerance =
            row.exactness == catalogue::Exactness::all ? 0 : toleranceFor(want);
        if (error > tolerance)
            return cv::format("off by %.3g, where %.3g is allowed", error, tolerance);
    }
    return {};
}

} // namespace bench
