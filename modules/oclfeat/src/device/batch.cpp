// SPDX-License-Identifier: Apache-2.0
#include "device/batch.hpp"

#include "call/dispatch.hpp"
#include "device/context.hpp"
#include "device/keep_alive.hpp"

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
    return {view.buffer.handle(), static_cast<size_t>(view.layout.offset),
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
        // A queue that fails to finish runs nothing more, and the first error is on its way up.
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

std::pair<const Buffer&, shared::Turn> Batch::nextTurn(unsigned groups)
{
    if (!awaitsResults_)
        return {log_, {}};
    static std::atomic<unsigned> tickets{shared::LOG_TICKETS};
    const shared::Turn turn{
        lastTicket_,
        tickets.fetch_add(shared::LOG_TICKETS) + (lastTicket_ + 1) % shared::LOG_TICKETS, groups};
    if (!log_.handle()) {
        log_ = Buffer::borrow(shared::LOG_WORDS * sizeof(unsigned), Place::LOG);
        firstTicket_ = turn.ticket;
        use(log_);
    }
    lastTicket_ = turn.ticket;
    pending_.hasTakenTurn = true;
    return {log_, turn};
}

void Batch::checkTickets() const
{
    bool hasLast = !pending_.hasTakenTurn;
    bool areOwn = true;
    for (const shared::ListHeader* header : pending_.headers) {
        hasLast = hasLast || header->ticket == lastTicket_;
        areOwn = areOwn && header->ticket - firstTicket_ <= lastTicket_ - firstTicket_;
    }
    if (!hasLast || !areOwn)
        throw Declined(
            "the device did not run every command to its end, though its driver reported success");
}

void Batch::launch(const ocl::Kernel& kernel, const driver::Launch& range)
{
    ++pending_.commands;
    driver::enqueueKernel(queue_, kernel, range);
}

void Batch::upload(const Mat& image, const View& to)
{
    use(to.buffer);
    // NVIDIA's driver takes four times as long to gather the rows of a ROI itself.
    const Mat& packed =
        pending_.hostImages.emplace_back(image.isContinuous() ? image : image.clone());
    ++pending_.commands;
    pending_.lastUpload = driver::enqueueWrite(packed.data, packed.total() * packed.elemSize(),
                                               to.buffer.handle(), to.layout.offset);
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
    if (pending_.hasTakenTurn && pending_.headers.empty()) {
        const size_t bytes = sizeof logCopy_.ticket;
        download({log_, {1, 1}, CV_32SC1, bytes, lastTicket_ % shared::LOG_TICKETS * bytes},
                 Mat(1, 1, CV_32SC1, &logCopy_.ticket));
        expect(&logCopy_);
    }
    if (pending_.commands > 0)
        driver::finish();
    checkTickets();
    pending_ = {};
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
        // Waiting serves both ends. A fallback would not do: the result may lie over its source.
        driver::finish();
    }
    pending_ = {};
    releaseEnded();
}

} // namespace cv::oclfeat::device
