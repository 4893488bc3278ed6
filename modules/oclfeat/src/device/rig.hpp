// SPDX-License-Identifier: Apache-2.0
// The commands of many cameras, in the launches of one.
#pragma once

#include "call/input.hpp"
#include "call/pool.hpp"
#include "device/arena.hpp"
#include "device/kernel.hpp"
#include "shared/rig.h"

#include <optional>

namespace cv::oclfeat::device {

/// What stages choose their kernels by in a rig, so that all of its cameras choose the same.
struct RigScale {
    void add(Size image, size_t levels)
    {
        ++cameras;
        pixels += Size2l(image).area();
        largestPixels = std::max(largestPixels, Size2l(image).area());
        mostLevels = std::max(mostLevels, levels);
    }

    size_t cameras = 0;
    int64 pixels = 0;
    int64 largestPixels = 0;
    size_t mostLevels = 0;
};

/// Gives each camera a Batch, into which stages queue as if it were alone. Those batches only
/// record. At the wait, the cameras' launches of one kernel become one launch, whose groups read
/// their camera's arguments from a table (opencl/lib/rig.cl).
///
/// While a Rig lives, its thread takes working space from its arena, and builds kernels in that
/// form. A Rig without an arena has nothing to merge, and all its cameras share one plain Batch.
class Rig {
public:
    /// If `merges`, it leases an arena from the pool.
    Rig(Pool<Arena>& arenas, const RigScale& scale, bool merges);
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;
    ~Rig();

    /// Returns this thread's Rig if it merges, and otherwise null.
    static Rig* current();

    /// Returns the arena of current(), or null. Space that was made with one serves no other.
    static std::shared_ptr<Arena> currentArena();

    /// Returns a buffer of the arena, which has the bytes before any recorded command runs.
    Buffer holding(const Mat& bytes);

    /// Whether kernels can read each camera's image and mask in the caller's UMat.
    bool readsInPlace() const { return 2 * cameras_.size() <= shared::MAX_RIG_IMAGES; }

    const RigScale& scale() const { return scale_; }

    /// A wait of this batch is that of the whole rig. Only the rig's leave() ends it.
    Batch& operator[](size_t camera);

    void wait();
    /// Like Batch::leave. No download may have been queued since the last wait.
    void leave();

private:
    class Camera;

    std::vector<std::pair<Mat, Mat>> submit();

    std::optional<Pool<Arena>::Lease> arena_;
    std::vector<std::unique_ptr<Camera>> cameras_;
    std::vector<std::pair<Mat, View>> fills_;
    std::optional<unsigned> baseSequence_;
    RigScale scale_;
    Batch batch_; ///< Last, since its destructor waits for commands that use the others.
};

/// Returns a view of an image that a rig's launch can read; an empty one for an empty image. A Mat
/// is uploaded into `room`, which has packed rows. A UMat is copied there only if the rig merges.
View viewInRig(Batch& batch, const Input& image, const View& room);

} // namespace cv::oclfeat::device
