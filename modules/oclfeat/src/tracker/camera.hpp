// SPDX-License-Identifier: Apache-2.0
// What a FeatureTracker knows about one camera between frames.
#pragma once

#include "call/pool.hpp"
#include "tracker/path.hpp"
#include "tracker/state.hpp"

namespace cv::oclfeat::tracker {

struct LiveTrack : Track {
    int anchor; ///< Its index in the History of the last frame; negative if it has none.
};

struct Camera {
    /// Gives a job the tracks that go on into a path's next frame, and the last frame if another
    /// path has that. Declines if it cannot be read back, and leaves the job without tracks.
    void handOver(const Path& path, Job& job) const;

    /// Returns the tracks that a frame's result stands for, and numbers the new ones from `nextId`.
    std::vector<LiveTrack> tracksAfter(const std::vector<Step>& steps, int64& nextId) const;

    /// Declines if the last frame cannot be read back.
    CameraState state() const;

    /// Copies a state into a new camera. Throws unless it is whole and its ids lie below `nextId`.
    void resume(const CameraState& state, int64 nextId);

    Pool<DevicePath> devicePaths;
    Pool<CpuPath> cpuPaths;
    // The rest changes only under the tracker's StateMutex.
    std::vector<LiveTrack> tracks;
    bool isEdited = false;            ///< Whether they differ from the last frame's result.
    Size size;                        ///< Of the last frame.
    std::shared_ptr<const Plan> plan; ///< For the latest size; null after setParams.
    std::shared_ptr<Path> last;       ///< The path that holds the tracks' image.
};

} // namespace cv::oclfeat::tracker
