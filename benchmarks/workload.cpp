// SPDX-License-Identifier: Apache-2.0
#include "workload.hpp"

#include "device.hpp"

#include <opencv2/core/ocl.hpp>

#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

namespace ours = cv::oclfeat;

template <typename Image>
constexpr bool onDevice = std::is_same_v<Image, cv::UMat>;

/// Discs masked out, as a tracker does around the points that it follows.
cv::Mat trackerMask(cv::Size size)
{
    cv::Mat mask(size, CV_8UC1, cv::Scalar(255));
    cv::RNG random(1);
    for (int i = 0; i < 50; ++i)
        cv::circle(mask, {random.uniform(0, size.width), random.uniform(0, size.height)}, 30, 0,
                   cv::FILLED);
    return mask;
}

cv::Mat asUnalignedRoi(const cv::Mat& image)
{
    cv::Mat parent;
    cv::copyMakeBorder(image, parent, 1, 1, 1, 15, cv::BORDER_REFLECT);
    return parent(cv::Rect({1, 1}, image.size()));
}

/// ORB's, and random ones where the image has too few corners.
cv::Mat descriptorsOf(const cv::Mat& image, int count)
{
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat found;
    ours::ORB::create(count)->detectAndCompute(image, cv::noArray(), keypoints, found);
    cv::Mat filling(count, 32, CV_8UC1);
    cv::RNG(image.at<uchar>(0, 0) + 1).fill(filling, cv::RNG::UNIFORM, 0, 256);
    found.push_back(filling);
    return found.rowRange(0, count).clone();
}

std::vector<cv::Mat> inputsOf(const Row& row, const cv::Mat& picture, cv::Size size)
{
    if (row.layout == Layout::oddWidth)
        size.width |= 1;
    cv::Mat source = sourceImage(picture, size, row.type);
    if (row.texture == Texture::smooth)
        cv::GaussianBlur(source, source, {}, 2);
    if (row.texture == Texture::noise)
        cv::RNG(1).fill(source, cv::RNG::UNIFORM, 0, 256);
    std::vector<cv::Mat> inputs{row.layout == Layout::unalignedRoi ? asUnalignedRoi(source)
                                                                   : source};
    if (row.second == SecondInput::mask)
        inputs.push_back(trackerMask(size));
    if (row.second == SecondInput::otherView)
        cv::flip(source, inputs.emplace_back(), 1);
    if (row.descriptors > 0)
        for (cv::Mat& input : inputs)
            input = descriptorsOf(input, row.descriptors);
    return inputs;
}

/// A deep copy that lies at the same place in a copy of its parent.
template <typename Image>
Image copyWithParent(const cv::Mat& image)
{
    Image copy;
    if (image.empty())
        return copy;
    cv::Size whole;
    cv::Point origin;
    image.locateROI(whole, origin);
    cv::Mat parent = image;
    parent.adjustROI(origin.y, whole.height, origin.x, whole.width).copyTo(copy);
    return copy(cv::Rect(origin, image.size()));
}

/// Into the destinations' own pixels, where their sizes fit.
template <typename From, typename To>
void copyEach(const std::vector<From>& from, std::vector<To>& to)
{
    to.resize(from.size());
    for (size_t i = 0; i < from.size(); ++i)
        from[i].copyTo(to[i]);
}

std::vector<cv::Mat> pinnedCopies(const std::vector<cv::Mat>& images)
{
    std::vector<cv::Mat> copies;
    for (const cv::Mat& image : images)
        image.copyTo(copies.emplace_back(ours::pinnedMat(image.size(), image.type())));
    return copies;
}

cv::Mat asMatrix(const std::vector<cv::KeyPoint>& keypoints)
{
    cv::Mat_<float> matrix(static_cast<int>(keypoints.size()), 6);
    for (int i = 0; i < matrix.rows; ++i) {
        const cv::KeyPoint& k = keypoints[i];
        const auto fields = {k.pt.x, k.pt.y, k.size, k.angle, k.response, float(k.octave)};
        std::copy(fields.begin(), fields.end(), matrix[i]);
    }
    return matrix;
}

cv::Mat asMatrix(const std::vector<std::vector<cv::DMatch>>& lists)
{
    cv::Mat_<cv::Vec3f> matrix;
    for (const std::vector<cv::DMatch>& list : lists)
        for (const cv::DMatch& m : list)
            matrix.push_back(cv::Vec3f(float(m.queryIdx), float(m.trainIdx), m.distance));
    return matrix;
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

template <typename Image>
Answer answerOf(const Row& row, const Frame<Image>& frame)
{
    Answer answer;
    copyEach(frame.outputs, answer);
    for (const std::vector<cv::KeyPoint>& keypoints : frame.kept->keypoints)
        answer.push_back(asMatrix(keypoints));
    if (row.isOrderFree)
        std::for_each(answer.begin(), answer.end(), sortRows);
    answer.push_back(asMatrix(frame.kept->matches));
    std::vector<cv::Point2f>& corners = frame.kept->corners;
    answer.push_back(corners.empty()
                         ? cv::Mat()
                         : cv::Mat(int(corners.size()), 1, CV_32FC2, corners.data()).clone());
    return answer;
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

cv::Mat sourceImage(const cv::Mat& picture, cv::Size size, int type)
{
    cv::Mat image = picture(cv::Rect({}, size) & cv::Rect({}, picture.size())).clone();
    if (CV_MAT_CN(type) != 3)
        cv::cvtColor(image, image, CV_MAT_CN(type) == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2BGRA);
    cv::Mat sized;
    cv::copyMakeBorder(image, sized, 0, size.height - image.rows, 0, size.width - image.cols,
                       cv::BORDER_REFLECT);
    const int depth = CV_MAT_DEPTH(type);
    const double white = depth == CV_16U ? 65535 : depth == CV_16S ? 32767 : 1;
    if (depth != CV_8U)
        sized.convertTo(sized, depth, white / 255);
    return sized;
}

bool sameBits(const Answer& a, const Answer& b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& x, const auto& y) {
        return sameShape(x, y) &&
               (x.empty() || std::memcmp(x.data, y.data, x.total() * x.elemSize()) == 0);
    });
}

template <typename Image>
Call<Image> withPathAsserted(const Call<Image>& call)
{
    return [call](Frame<Image>& frame) {
        call(frame);
        if (ours::lastBackend() != (onDevice<Image> ? ours::BACKEND_OPENCL : ours::BACKEND_CPU))
            throw std::runtime_error("took the other path: " + ours::lastFallbackReason());
    };
}

template Call<cv::UMat> withPathAsserted(const Call<cv::UMat>&);
template Call<cv::Mat> withPathAsserted(const Call<cv::Mat>&);

Workload::Workload(const Row& row, const cv::Mat& picture, cv::Size size, const Method& method)
    : row(row), method(method)
{
    blank.inputs = inputsOf(row, picture, size);
    withPathAsserted(row.ours.onMat)(blank);
    expected = answerOf(row, blank);
    for (cv::Mat& output : blank.outputs) {
        if (output.empty())
            continue;
        output.setTo(cv::Scalar::all(77));
        if (row.layout == Layout::unalignedRoi)
            output = asUnalignedRoi(output);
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
    const std::uint64_t before = deviceBytesAllocated();
    withPathAsserted(row.ours.onUMat)(deviceRing.front());
    cv::ocl::finish();
    return deviceBytesAllocated() - before + ours::scratchBytes();
}

template <typename Image>
void Workload::fill(std::vector<Frame<Image>>& ring) const
{
    while (ring.size() < method.slotsFor(imageBytes())) {
        Frame<Image> frame;
        for (const cv::Mat& input : blank.inputs)
            frame.inputs.push_back(copyWithParent<Image>(input));
        for (const cv::Mat& output : blank.outputs)
            frame.outputs.push_back(copyWithParent<Image>(output));
        if (!ring.empty())
            frame.kept = ring.front().kept;
        ring.push_back(std::move(frame));
    }
}

template <typename Image>
Timing Workload::timeOn(std::vector<Frame<Image>>& ring, const Call<Image>& call, Pace pace)
{
    fill(ring);
    Frame<Image>& first = ring.front();
    const auto finish = [] {
        if (onDevice<Image>)
            cv::ocl::finish();
    };
    const auto wipe = [&] {
        copyEach(blank.outputs, first.outputs);
        first.kept->corners.clear();
        for (std::vector<cv::DMatch>& list : first.kept->matches)
            list.clear();
        for (std::vector<cv::KeyPoint>& keypoints : first.kept->keypoints)
            keypoints.clear();
    };
    const Subject subject{ring.size(), [&](size_t slot) { call(ring[slot]); }, finish, wipe};
    const double microseconds = microsecondsPerCall(subject, method, pace);
    return {microseconds, answerOf(row, first)};
}

Timing Workload::time(const Call<cv::UMat>& call, Pace pace)
{
    return timeOn(deviceRing, call, pace);
}

Timing Workload::time(const Call<cv::Mat>& call)
{
    return timeOn(hostRing, call, streamed);
}

Timing Workload::timeHostToHost(const Call<cv::UMat>& call, bool pinned)
{
    std::vector<cv::Mat> inputs = blank.inputs;
    std::vector<cv::Mat> downloaded;
    if (pinned) {
        inputs = pinnedCopies(blank.inputs);
        downloaded = pinnedCopies(blank.outputs);
    }
    const auto roundTrip = [&](Frame<cv::UMat>& frame) {
        copyEach(inputs, frame.inputs);
        call(frame);
        copyEach(frame.outputs, downloaded);
    };
    return time(roundTrip, oneAtATime);
}

std::string Workload::difference(const Answer& answer) const
{
    if (answer.size() != expected.size())
        return cv::format("%zu results instead of %zu", answer.size(), expected.size());
    for (size_t i = 0; i < answer.size(); ++i) {
        const cv::Mat& got = answer[i];
        const cv::Mat& want = expected[i];
        if (!sameShape(got, want))
            return cv::format("%dx%d values instead of %dx%d", got.rows, got.cols, want.rows,
                              want.cols);
        if (want.empty())
            continue;
        if (got.depth() == CV_32F && !cv::checkRange(got))
            return "a value is not finite";
        const double error = cv::norm(got, want, cv::NORM_INF);
        const double tolerance = row.exact ? 0 : toleranceFor(want);
        if (error > tolerance)
            return cv::format("off by %.3g, where %.3g is allowed", error, tolerance);
    }
    return {};
}

} // namespace bench
