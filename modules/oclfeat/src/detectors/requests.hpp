// SPDX-License-Identifier: Apache-2.0
// A call of GridDetector or ORB as a list of images, of which one image is the shortest.
#pragma once

#include "call/offload.hpp"
#include "descriptors/descriptors.hpp"

#include <functional>

namespace cv::oclfeat::detectors {

using KeyPointLists = std::vector<std::vector<KeyPoint>>;

enum class Task { DETECT, DESCRIBE_FOUND, DESCRIBE_GIVEN };

/// One image's part of a call. Any of its arrays may be empty.
struct Request {
    /// Returns the same with any UMat mapped, for a thread that does not have the caller's queue.
    Request onHost() const
    {
        return {Input(image.host()), Input(mask.host()), Input(tracked.host()), output, keypoints};
    }

    Input image;
    Input mask;
    Input tracked;
    descriptors::DescriptorOutput output;
    std::vector<KeyPoint>& keypoints;
};

using Requests = std::vector<Request>;

/// What the CPU path makes of a request.
struct Features {
    std::vector<KeyPoint> keypoints;
    Mat descriptors;
};

bool hasUMat(const Requests& requests);

/// Adds to `size` a request that has these levels.
void addRequest(JobSize& size, Task task, const Request& request, const pyramid::Layout& layout);

/// Calls find(index, request) for each request, on any thread, and then delivers the results.
void runOnCpu(const Requests& requests, const std::function<Features(int, const Request&)>& find);

/// The arguments of a call for a list of images. `tracked` is empty or has a list for each.
struct ImageList {
    _InputArray images;
    _InputArray masks;
    _InputArray tracked;
};

/// Checks the lengths, and hands `run` the images in rigs of a bounded size, so that the working
/// space does not grow with the list. The outputs change only once all have succeeded. Until then
/// the keypoints are in `lists`, which gets the caller's old memory for another call.
void runInRigs(const char* function, Task task, const ImageList& list, KeyPointLists& keypoints,
               OutputArrayOfArrays descriptors, KeyPointLists& lists,
               const std::function<void(const Requests&)>& run);

} // namespace cv::oclfeat::detectors
