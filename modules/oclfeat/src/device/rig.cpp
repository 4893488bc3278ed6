// SPDX-License-Identifier: Apache-2.0
#include "device/rig.hpp"

#include "device/recording.hpp"

namespace cv::oclfeat::device {
namespace {

thread_local Rig* currentRig = nullptr;

constexpr size_t PROGRESS_BYTES = shared::PROGRESS_WORDS * sizeof(unsigned);

} // namespace

/// Each camera has its own chain of sequence numbers, so its lists prove what they do alone.
class Rig::Camera final : public Batch {
public:
    Camera(Rig& rig, Buffer progress) : Batch(std::move(progress)), rig_(rig) {}

    void launch(const Kernel& kernel, const driver::Launch& range,
                const Arguments& arguments) override
    {
        auto [progress, completion] = nextCompletion(range);
        // Counted from the call's first, the numbers leave a steady rig's table the same.
        if (!rig_.baseSequence_)
            rig_.baseSequence_ = completion.sequence - 1;
        completion.sequence -= *rig_.baseSequence_;
        completion.previous -= completion.previous != 0 ? *rig_.baseSequence_ : 0;
        recording.addLaunch(kernel, range, arguments, Arguments(progress, completion));
    }

    void upload(const Mat& image, const View& to) override
    {
        // A frame's transfer starts at once, and runs while the host prepares the other cameras.
        if (recording.empty() && (*rig_.arena_)->fits())
            rig_.batch_.upload(image, to);
        else
            recording.addTransfer([image, to](Batch& batch) { batch.upload(image, to); });
    }

    Mat forUpload(const Mat& image) override { return rig_.batch_.forUpload(image); }

    void download(const View& from, const Mat& to) override
    {
        recording.downloads.push_back({from, to});
    }

    void copy(const View& from, const View& to) override
    {
        recording.addTransfer([from, to](Batch& batch) { batch.copy(from, to); });
    }

    void wait() override { rig_.wait(); }
    void leave() override {}

    using Batch::checkCompletion;
    using Batch::requestCompletion;

    Recording recording;

private:
    Rig& rig_;
};

Rig::Rig(Pool<Arena>& arenas, const RigScale& scale, bool merges) : scale_(scale)
{
    const size_t cameras = scale.cameras;
    if (!merges || cameras == 0)
        return;
    arena_.emplace(arenas.lease([](const Arena& idle) { return idle.isInCurrentContext(); },
                                [] { return std::make_shared<Arena>(); }));
    const auto progress =
        std::make_shared<Buffer>(Buffer::borrow(cameras * PROGRESS_BYTES, Place::PROGRESS));
    for (size_t i = 0; i < cameras; ++i)
        cameras_.push_back(std::make_unique<Camera>(*this, Buffer(progress, i * PROGRESS_BYTES)));
    currentRig = this;
}

Rig::~Rig()
{
    currentRig = nullptr;
}

Rig* Rig::current()
{
    return currentRig;
}

std::shared_ptr<Arena> Rig::currentArena()
{
    return currentRig ? currentRig->arena_->share() : nullptr;
}

Buffer Rig::holding(const Mat& bytes)
{
    return fills_.emplace_back(bytes.clone(), borrowPackedImage(bytes.size(), bytes.type()))
        .second.buffer;
}

Batch& Rig::operator[](size_t camera)
{
    return arena_ ? *cameras_[camera] : batch_;
}

std::vector<std::pair<Mat, Mat>> Rig::submit()
{
    if (!arena_)
        return {};
    std::vector<Recording> recordings;
    recordings.reserve(cameras_.size());
    for (const auto& camera : cameras_)
        recordings.push_back(std::exchange(camera->recording, {}));
    const MergedRecordings merged(std::move(recordings));
    (*arena_)->fit();
    for (const auto& [bytes, to] : std::exchange(fills_, {}))
        batch_.upload(bytes, to);
    return merged.submit(batch_, **arena_, baseSequence_.value_or(0));
}

void Rig::wait()
{
    for (const auto& camera : cameras_)
        camera->requestCompletion();
    const std::vector<std::pair<Mat, Mat>> copies = submit();
    batch_.wait();
    for (const auto& [from, to] : copies)
        std::memcpy(to.data, from.data, from.cols);
    for (const auto& camera : cameras_)
        camera->checkCompletion();
}

void Rig::leave()
{
    const auto downloads = [](const auto& camera) { return !camera->recording.downloads.empty(); };
    CV_Assert(std::none_of(cameras_.begin(), cameras_.end(), downloads));
    submit();
    batch_.leave();
}

View viewInRig(Batch& batch, const Input& image, const View& room)
{
    if (image.empty())
        return {};
    if (!image.umat()) {
        batch.upload(image.host(), room);
        return room;
    }
    View own(*image.umat(), ACCESS_READ);
    if (!Rig::current())
        return own;
    batch.copy(own, {room.buffer, own.size(), own.type, packedStep(own.layout.cols, own.type),
                     static_cast<size_t>(room.layout.offset)});
    return room;
}

} // namespace cv::oclfeat::device
