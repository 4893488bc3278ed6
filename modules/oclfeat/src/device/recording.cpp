// SPDX-License-Identifier: Apache-2.0
#include "device/recording.hpp"

#include "device/context.hpp"

namespace cv::oclfeat::device {
namespace {

using Launch = Recording::Launch;

void appendWords(std::vector<uint64>& words, Bytes value)
{
    const size_t first = words.size();
    words.resize(first + divUp(value.size, sizeof(uint64)));
    std::memcpy(&words[first], value.data, value.size);
}

bool areAlike(const Launch& a, const Launch& b)
{
    return a.kernel == b.kernel && a.range.local == b.range.local;
}

/// The launches that a camera has left.
struct Rest {
    const Launch* next;
    const Launch* end;
};

/// Returns the launch to make next. Cameras differ where one has a launch more, as for a longer
/// sort or a right image, so it is the one that the others will not need for longest.
const Launch& mostUrgent(const std::vector<Rest>& cameras)
{
    const Launch* best = nullptr;
    ptrdiff_t longest = 0;
    for (const Rest& camera : cameras) {
        const auto isAlike = [&](const Launch& other) { return areAlike(other, *camera.next); };
        if (best && isAlike(*best))
            continue;
        ptrdiff_t distance = PTRDIFF_MAX;
        for (const Rest& other : cameras)
            if (const Launch* found = std::find_if(other.next, other.end, isAlike);
                found != other.next && found != other.end)
                distance = std::min(distance, found - other.next);
        if (distance > longest)
            best = camera.next;
        longest = std::max(longest, distance);
    }
    return *best;
}

using Read = Recording::Read;

/// Returns the length of a download that is one short row, and 0 for any other.
int shortLengthOf(const View& view)
{
    constexpr size_t mostBytes = 1 << 16;
    const size_t bytes = packedStep(view.layout.cols, view.type);
    return view.layout.rows == 1 && bytes <= mostBytes ? static_cast<int>(bytes) : 0;
}

/// Reads a few short rows at even distances in one command, since each costs 3 us on an H100. Alike
/// cameras have their results so. Returns how many of the `count` downloads it has queued, and
/// takes their memory off the start of `room`.
size_t downloadTogether(Batch& batch, const Read* const* downloads, size_t count, Mat& room,
                        std::vector<std::pair<Mat, Mat>>& copies)
{
    const View& first = downloads[0]->from;
    const auto startOf = [&](size_t i) {
        return downloads[i]->from.buffer.offset() + downloads[i]->from.layout.offset;
    };
    const size_t step = count > 1 ? startOf(1) - startOf(0) : 0;
    const auto follows = [&](size_t i) {
        const View& other = downloads[i]->from;
        // NVIDIA's driver wants the whole step of the last row to lie in the buffer.
        return other.size() == first.size() && other.type == first.type &&
               other.buffer.liesWith(first.buffer) && startOf(i) == startOf(0) + i * step &&
               (startOf(i) / step + 1) * step <= first.buffer.wholeBytes();
    };
    const bool isShort = shortLengthOf(first) > 0 && step > 0 && step <= INT_MAX;
    size_t together = 1;
    while (isShort && together < count && follows(together))
        ++together;
    if (together == 1) {
        batch.download(first, downloads[0]->to);
        return 1;
    }
    const Size size(shortLengthOf(first), static_cast<int>(together));
    const Mat rows = room.colRange(0, size.area()).reshape(1, size.height);
    room = room.colRange(size.area(), room.cols);
    batch.download({first.buffer, size, CV_8UC1, step, static_cast<size_t>(first.layout.offset)},
                   rows);
    for (int i = 0; i < size.height; ++i)
        copies.emplace_back(rows.row(i), downloads[i]->to);
    return together;
}

} // namespace

void Recording::keepDownloadsInPlace()
{
    for (const Read& own : std::exchange(downloads, {}))
        after.emplace_back([own](Batch& batch) { batch.download(own.from, own.to); });
}

void Recording::addTransfer(Transfer transfer)
{
    keepDownloadsInPlace();
    after.push_back(std::move(transfer));
}

void Recording::addLaunch(const Kernel& kernel, const driver::Launch& range,
                          const Arguments& arguments, const Arguments& completion)
{
    constexpr size_t usualBuffers = 12;
    constexpr size_t usualWords = 40;
    keepDownloadsInPlace();
    Launch& launch = launches.emplace_back(Launch{kernel, range, std::exchange(after, {}), {}, {}});
    launch.pointers.reserve(usualBuffers);
    launch.arguments.reserve(usualWords);
    for (const Arguments* part : {&arguments, &completion}) {
        for (const auto& [buffer, value] : *part) {
            if (buffer) {
                launch.pointers.push_back({*buffer, launch.arguments.size()});
                launch.arguments.push_back(buffer->empty() ? size_t{shared::NO_BUFFER}
                                                           : buffer->offset());
            } else {
                appendWords(launch.arguments, value);
            }
        }
    }
}

MergedRecordings::MergedRecordings(std::vector<Recording> recordings)
    : recordings_(std::move(recordings)),
      mostOperations_(isGpuCurrent() ? currentDevice().mostOperations() : HUGE_VAL)
{
    std::vector<Rest> cameras;
    for (const Recording& recording : recordings_)
        if (const auto& launches = recording.launches; !launches.empty())
            cameras.push_back({launches.data(), launches.data() + launches.size()});
    while (!cameras.empty()) {
        const Launch& model = mostUrgent(cameras);
        const size_t count = launches_.size();
        for (Rest& camera : cameras) {
            if (!areAlike(*camera.next, model))
                continue;
            while (launches_.size() == count || !append(launches_.back(), *camera.next))
                launches_.push_back(
                    {{}, {}, {}, {static_cast<unsigned>(table_.size()), 0, 0, 0}, 0, 0});
            ++camera.next;
        }
        cameras.erase(std::remove_if(cameras.begin(), cameras.end(),
                                     [](const Rest& camera) { return camera.next == camera.end; }),
                      cameras.end());
    }
}

/// Returns false if the launch would then be too long, or have too many UMats. A first camera
/// always fits.
bool MergedRecordings::append(Merged& merged, const Launch& launch)
{
    const auto& [offset, global, local] = launch.range;
    const auto word = [](size_t number) { return static_cast<unsigned>(number); };
    const shared::CameraRange range{merged.groups,
                                    word(global[0] / local[0]),
                                    word(global[1] / local[1]),
                                    word(offset[0]),
                                    word(offset[1]),
                                    0};
    const uint64 groups = merged.groups + uint64{range.groupsAcross} * range.groupsDown;
    const double operations = merged.operations + launch.kernel.operationsIn(launch.range);
    const size_t images =
        merged.images.size() + std::count_if(launch.pointers.begin(), launch.pointers.end(),
                                             [](const auto& own) { return own.buffer.owner().u; });
    if (!merged.cameras.empty() && (operations > mostOperations_ || groups * local[0] > INT_MAX ||
                                    images > shared::MAX_RIG_IMAGES))
        return false;

    const size_t first = table_.size();
    appendWords(table_, {&range, sizeof range});
    const size_t arguments = table_.size();
    table_.insert(table_.end(), launch.arguments.begin(), launch.arguments.end());
    merged.buffers.resize(launch.pointers.size(), &none_);
    for (size_t i = 0; i < launch.pointers.size(); ++i) {
        const auto& [buffer, place] = launch.pointers[i];
        if (buffer.owner().u) {
            table_[arguments + place] = shared::imageWord(word(merged.images.size()));
            merged.images.push_back(&buffer);
        } else if (!buffer.empty()) {
            CV_Assert(merged.buffers[i]->empty() || merged.buffers[i]->liesWith(buffer));
            merged.buffers[i] = &buffer;
        }
    }
    merged.cameras.push_back(&launch);
    merged.records.recordWords = word(table_.size() - first);
    ++merged.records.cameras;
    merged.groups = word(groups);
    merged.operations = operations;
    return true;
}

std::vector<std::pair<Mat, Mat>> MergedRecordings::submit(Batch& batch, Arena& arena,
                                                          unsigned base) const
{
    const Buffer table = table_.empty() ? Buffer() : arena.tableWith(batch, table_);
    for (const Merged& merged : launches_) {
        for (const Launch* camera : merged.cameras)
            for (const Recording::Transfer& transfer : camera->before)
                transfer(batch);
        shared::RigLaunch records = merged.records;
        records.firstWord += static_cast<unsigned>(table.offset() / sizeof(uint64));
        records.baseSequence = base;
        Arguments arguments;
        for (const Buffer* buffer : merged.buffers)
            arguments.add(*buffer);
        for (size_t i = 0; i < shared::MAX_RIG_IMAGES; ++i)
            arguments.add(i < merged.images.size() ? *merged.images[i] : none_);
        arguments.add(table);
        arguments.add(records);
        const Launch& first = *merged.cameras.front();
        const auto& local = first.range.local;
        batch.enqueue(first.kernel, {{}, {merged.groups * local[0], local[1], 1}, local},
                      arguments);
    }
    std::vector<const Read*> downloads;
    size_t shortBytes = 0;
    for (const Recording& recording : recordings_) {
        for (const Recording::Transfer& transfer : recording.after)
            transfer(batch);
        for (const Read& download : recording.downloads) {
            downloads.push_back(&download);
            shortBytes += shortLengthOf(download.from);
        }
    }
    std::vector<std::pair<Mat, Mat>> copies;
    Mat room = arena.pinned(shortBytes);
    for (size_t done = 0; done < downloads.size();)
        done += downloadTogether(batch, &downloads[done], downloads.size() - done, room, copies);
    return copies;
}

} // namespace cv::oclfeat::device
