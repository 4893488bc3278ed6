// SPDX-License-Identifier: Apache-2.0
#include "detectors/requests.hpp"

#include "cpu/many_images.hpp"
#include "detectors/checks.hpp"

namespace cv::oclfeat::detectors {

bool hasUMat(const Requests& requests)
{
    return std::any_of(requests.begin(), requests.end(), [](const Request& request) {
        return request.image.umat() || request.output.dst.isUMat();
    });
}

void addRequest(JobSize& size, Task task, const Request& request, const pyramid::Layout& layout)
{
    for (const pyramid::Layout::Level& level : layout.levels)
        size.pixels += level.size.area();
    if (task == Task::DESCRIBE_GIVEN) {
        size.pixels -= layout.levels.front().size.area(); // It is neither searched nor built.
        size.items += static_cast<double>(request.keypoints.size());
    }
    size.addUpload(request.image);
    size.addUpload(request.mask);
}

void runOnCpu(const Requests& requests, const std::function<Features(int, const Request&)>& find)
{
    std::vector<Features> found(requests.size());
    {
        Requests onHost;
        int64 pixels = 0;
        for (const Request& request : requests)
            pixels += onHost.emplace_back(request.onHost()).image.size().area();
        cpu::forEachImage(static_cast<int>(found.size()), pixels,
                          [&](int i) { found[i] = find(i, onHost[i]); });
    }
    for (size_t i = 0; i < found.size(); ++i) {
        requests[i].output.deliver(found[i].descriptors);
        requests[i].keypoints = std::move(found[i].keypoints);
    }
}

void runInRigs(const char* function, Task task, const ImageList& list, KeyPointLists& keypoints,
               OutputArrayOfArrays descriptors, KeyPointLists& lists,
               const std::function<void(const Requests&)>& run)
{
    const int count = checkedLength(function, "images", list.images);
    checkLength(function, "masks", list.masks, count);
    const bool areGiven = task == Task::DESCRIBE_GIVEN;
    if (areGiven) {
        checkListCount(function, "keypoints", keypoints.size(), count);
        checkImageList(function, "descriptors", descriptors, count, CV_8UC1);
        lists = keypoints;
    }
    lists.resize(count);
    std::vector<Mat> rows(areGiven && !descriptors.isUMatVector() ? count : 0);
    std::vector<UMat> deviceRows(descriptors.isUMatVector() ? count : 0);
    const auto outputFor = [&](int i) {
        return !rows.empty()         ? _OutputArray(rows[i])
               : !deviceRows.empty() ? _OutputArray(deviceRows[i])
                                     : _OutputArray();
    };

    Requests rig;
    int64 pixels = 0;
    for (int i = 0; i < count; ++i) {
        const Input image(list.images, i);
        if (areGiven && image.empty()) // As in OpenCV, its keypoints stay.
            continue;
        const auto own = static_cast<int64>(image.array().total());
        if (rig.size() == MAX_CAMERAS || (!rig.empty() && pixels + own > MAX_DETECTOR_RIG_PIXELS)) {
            run(std::exchange(rig, {}));
            pixels = 0;
        }
        rig.push_back({image,
                       entryOf(list.masks, i),
                       entryOf(list.tracked, i),
                       {function, outputFor(i)},
                       lists[i]});
        pixels += own;
    }
    run(rig);

    if (areGiven)
        descriptors.create(count, 1, CV_8UC1);
    for (int i = 0; i < static_cast<int>(rows.size()); ++i)
        descriptors.getMatRef(i) = rows[i];
    for (int i = 0; i < static_cast<int>(deviceRows.size()); ++i)
        descriptors.getUMatRef(i) = deviceRows[i];
    keypoints.swap(lists);
}

} // namespace cv::oclfeat::detectors
