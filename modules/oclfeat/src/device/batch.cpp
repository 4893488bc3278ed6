// SPDX-License-Identifier: Apache-2.0
#include "device/batch.hpp"

#include "call/dispatch.hpp"
#include "device/context.hpp"
#include "device/keep_alive.hpp"
#include "device/kernel.hpp"
#include "device/pinned.hpp"

#include <opencv2/core/bufferpool.hpp>

#include <algorithm>
#include <atomic>

namespace cv::oclfeat::device {
namespace {

/// Whether OpenCV would hand this buffer to another UMat, perhaps on another queue, as soon as it
/// is released. Otherwise it goes back to OpenCL, which keeps it until its commands have ended.
bool isRecycled(const UMat& image)
{
    const bool onHost = (image.usageFlags & USAGE_ALLOCATE_HOST_MEMORY) != 0;
    return image.u->currAllocator->getBufferPoolController(onHost ? "HOST_ALLOC" : nullptr)
               ->getMaxReservedSize() > 0;
}

driver::Rows rowsOf(const View& view)
{
    return {view.buffer.handle(), view.buffer.offset() + view.layout.offset,
            static_cast<size_t>(view.layout.step)};
}

size_t rowBytes(const View& view)
{
    return packedStep(view.layout.cols, view.type);
}

} // namespace

bool isOnHost(OutputArray dst)
{
    const auto isView = [](const UMat& image) { return image.u && image.u->tempUMat(); };
    if (!dst.isUMatVector())
        return !dst.isUMat() || isView(dst.getUMatRef());
    const auto& images = *static_cast<const std::vector<UMat>*>(dst.getObj());
    return std::any_of(images.begin(), images.end(), isView);
}

Batch::~Batch()
{
    try {
        if (pending_.commands > 0)
            driver::finish();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
        // A queue that fails to finish runs nothing more, and the first error is propagating.
    }
}

void Batch::use(const Buffer& buffer)
{
    buffer.claimFor(queue_);
    const UMat& image = buffer.owner();
    if (!image.u)
        return;
    pending_.bytes += image.u->size;
    if (image.u->tempUMat())
        pending_.touchesHost = awaitsResults_ = true;
    if (image.u->tempUMat() || isRecycled(image))
        pending_.images.push_back(image);
}

std::pair<const Buffer&, shared::Completion> Batch::nextCompletion(const driver::Launch& range)
{
    if (!awaitsResults_)
        return {progress_, {}};
    static std::atomic<unsigned> sequences{shared::SEQUENCE_SLOTS};
    const auto groups = static_cast<unsigned>(range.items() / (range.local[0] * range.local[1]));
    const shared::Completion completion{lastSequence_,
                                        sequences.fetch_add(shared::SEQUENCE_SLOTS) +
                                            (lastSequence_ + 1) % shared::SEQUENCE_SLOTS,
                                        groups};
    if (progress_.empty())
        progress_ = Buffer::borrow(shared::PROGRESS_WORDS * sizeof(unsigned), Place::PROGRESS);
    if (firstSequence_ == 0)
        firstSequence_ = completion.sequence;
    lastSequence_ = completion.sequence;
    pending_.hasUnconfirmedLaunch = true;
    return {progress_, completion};
}

void Batch::requestCompletion()
{
    if (!pending_.hasUnconfirmedLaunch || !pending_.headers.empty())
        return;
    const size_t bytes = sizeof progressCopy_.sequence;
    download({progress_, {1, 1}, CV_32SC1, bytes, lastSequence_ % shared::SEQUENCE_SLOTS * bytes},
             Mat(1, 1, CV_32SC1, &progressCopy_.sequence));
    expect(&progressCopy_);
}

void Batch::checkCompletion()
{
    bool hasLast = !pending_.hasUnconfirmedLaunch;
    bool areOwn = true;
    for (const shared::ListHeader* header : pending_.headers) {
        hasLast = hasLast || header->sequence == lastSequence_;
        areOwn = areOwn && header->sequence - firstSequence_ <= lastSequence_ - firstSequence_;
    }
    if (!hasLast || !areOwn)
        throw Declined(
            "the device did not run every command to its end, though its driver reported success");
    pending_ = {};
}

void Batch::launch(const Kernel& kernel, const driver::Launch& range, const Arguments& arguments)
{
    for (const Arguments::Item& item : arguments) // One may decide that the batch awaits results.
        if (item.buffer)
            use(*item.buffer);
    const auto [progress, completion] = nextCompletion(range);
    use(progress);
    ++pending_.commands;
    kernel.enqueue(queue_, range, arguments, Arguments(progress, completion));
}

void Batch::enqueue(const Kernel& kernel, const driver::Launch& range, const Arguments& arguments)
{
    for (const Arguments::Item& item : arguments)
        if (item.buffer)
            use(*item.buffer);
    ++pending_.commands;
    kernel.enqueue(queue_, range, arguments, Arguments());
}

void Batch::upload(const Mat& image, const View& to)
{
    use(to.buffer);
    // NVIDIA's driver takes four times as long to gather the rows of a ROI itself.
    const Mat& packed =
        pending_.hostImages.emplace_back(image.isContinuous() ? image : image.clone());
    ++pending_.commands;
    pending_.touchesHost |= awaitsResults_; // Its wait covers the upload, which needs no event.
    pending_.lastUpload =
        driver::enqueueWrite(packed.data, packed.total() * packed.elemSize(), to.buffer.handle(),
                             rowsOf(to).offset, !awaitsResults_);
}

Mat Batch::forUpload(const Mat& image)
{
    constexpr size_t leastBytes = 64 << 10; // Up to here NVIDIA's driver is as fast by itself.
    constexpr size_t mostPinned = 64 << 20; // That memory is scarce.
    const size_t bytes = image.total() * image.elemSize();
    size_t room = leastBytes; // A power of two, so that the pool's blocks seldom have to grow.
    while (room < bytes)
        room *= 2;
    if (!awaitsResults_ || bytes <= leastBytes || pending_.pinnedBytes + room > mostPinned ||
        (isPinned(image) && image.isContinuous()))
        return image;
    pending_.pinnedBytes += room;
    Mat staging = borrowPinned(room).colRange(0, static_cast<int>(bytes)).reshape(1, image.rows);
    return staged(image, staging);
}

void Batch::download(const View& from, const Mat& to)
{
    use(from.buffer);
    pending_.hostImages.push_back(to);
    pending_.touchesHost = true;
    ++pending_.commands;
    driver::enqueueRead(rowsOf(from), {to.data, 0, to.isContinuous() ? rowBytes(from) : to.step[0]},
                        rowBytes(from), from.layout.rows);
}

void Batch::copy(const View& from, const View& to)
{
    use(from.buffer);
    use(to.buffer);
    ++pending_.commands;
    driver::enqueueCopy(rowsOf(from), rowsOf(to), rowBytes(from), from.layout.rows);
}

void Batch::wait()
{
    requestCompletion();
    if (pending_.commands > 0)
        driver::finish();
    checkCompletion();
    releaseEnded();
}

void Batch::leave()
{
    if (pending_.touchesHost || pending_.commands == 0) {
        wait();
        return;
    }
    if (pending_.lastUpload)
        driver::waitFor(pending_.lastUpload);
    try {
        if (!pending_.images.empty())
            keepAlive(pending_.images);
        const DeviceInfo& device = currentDevice();
        driver::limitBacklog(queue_, pending_.commands, pending_.bytes, device.globalBytes);
        if (device.needsFlush)
            driver::flush();
    } catch (const Declined&) {
        // A wait does instead. Falling back is unsafe, since the result may overlap its source.
        driver::finish();
    }
    pending_ = {};
    releaseEnded();
}

} // namespace cv::oclfeat::device
