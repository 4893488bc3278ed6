// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/outputs.hpp"
#include "common/staged_tracker.hpp"

#include <map>
#include <set>

namespace samples {

/// Draws each camera's tracks on its frames, in place of an earlier run's pictures.
class TrackPictures {
public:
    /// The latest positions of each live track, by its id.
    using Trails = std::map<int64, std::vector<cv::Point>>;

    /// Draws every `every`th frame, or none for 0. `expectedFrames` has a count for each camera.
    /// Throws if a picture that is to be replaced or deleted must not be.
    TrackPictures(fs::path folder, int every, const std::vector<double>& expectedFrames,
                  const Outputs& outputs);

    /// Call for each frame, drawn or not.
    void add(size_t camera, int frame, const cv::Mat& picture, const Tracks& tracks);

    /// Deletes what is left of earlier runs, with any number of cameras.
    void removeStale() const;

private:
    bool isDrawn(int frame) const { return every_ > 0 && frame % every_ == 0; }
    fs::path pathOf(size_t camera, int frame, bool namesCamera) const;

    fs::path folder_;
    int every_;
    std::vector<Trails> trails_; ///< Of each camera.
    std::set<fs::path> stale_;
};

} // namespace samples
