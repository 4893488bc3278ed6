// SPDX-License-Identifier: Apache-2.0
#include "device/context.hpp"
#include "pyramid/pyramid.hpp"
#include "pyramid/reduce.hpp"
#include "shared/pyramid.h"

namespace cv::oclfeat::pyramid {

DevicePyramid::DevicePyramid(const Layout& layout)
{
    size_t bytes = 0;
    for (const Layout::Level& level : layout.levels) {
        const size_t step = alignSize(device::packedStep(level.size.width, layout.type),
                                      levels_.empty() ? 1 : shared::ROW_ALIGNMENT);
        const size_t offset = alignSize(bytes, shared::LEVEL_ALIGNMENT);
        levels_.emplace_back(device::Buffer(), level.size, layout.type, step, offset);
        bytes = offset + step * level.size.height;
    }
    const device::Buffer memory = device::Buffer::borrow(bytes);
    for (device::View& level : levels_)
        level.buffer = memory;
    if (!layout.halves && levels_.size() > 1)
        resizer_.emplace(levels_, layout.isMask);
}

void DevicePyramid::build(device::Batch& batch, const device::View& image) const
{
    if (levels_.size() == 1)
        return;
    std::vector<device::View> chain = levels_;
    chain.front() = image;
    if (resizer_)
        resizer_->run(batch, chain);
    else
        reduceOnDevice(batch, chain, {BORDER_REFLECT_101, PYR_OPENCV});
}

int DevicePyramid::copyingGroups(const device::View& image, int groupSize) const
{
    if (image.buffer.handle() == buffer().handle())
        return 0;
    constexpr int chunkBytes = 16;
    const int chunks = divUp(levels_.front().layout.step, chunkBytes) * image.layout.rows;
    return std::min(divUp(chunks, groupSize), 2 * device::currentDevice().computeUnits);
}

} // namespace cv::oclfeat::pyramid
