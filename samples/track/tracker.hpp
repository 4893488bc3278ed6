// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_SAMPLES_TRACK_TRACKER_HPP
#define OCLFEAT_SAMPLES_TRACK_TRACKER_HPP

#include "common/device.hpp"

#include <opencv2/core.hpp>
#include <opencv2/oclfeat/detectors.hpp>

#include <vector>

namespace samples {

struct Track {
    int id;
    int age;                        ///< Frames since it was detected.
    std::vector<cv::Point2f> trail; ///< Its latest positions; the last is the current one.
};

/// Follows points with Lucas-Kanade, and detects new ones where the grid has room.
class Tracker {
public:
    explicit Tracker(const cv::oclfeat::GridDetector::Params& params);

    /// Takes the next CV_8UC1 frame. One of another size ends every track.
    void advance(const cv::Mat& grey);

    /// The living tracks, oldest first.
    const std::vector<Track>& tracks() const { return tracks_; }
    int tracksStarted() const { return nextId_; }

private:
    std::vector<cv::Point2f> positions() const;
    void follow(const cv::Mat& grey);
    void replenish(const cv::Mat& grey);

    cv::Ptr<cv::oclfeat::GridDetector> detector_;
    Uploader upload_;
    cv::Mat previous_;
    std::vector<Track> tracks_;
    int nextId_ = 0;
};

} // namespace samples

#endif
