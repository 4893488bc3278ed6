// SPDX-License-Identifier: Apache-2.0
#include "device/pinned.hpp"

#include "call/checks.hpp"
#include "device/context.hpp"
#include "device/driver.hpp"

#include <opencv2/oclfeat/backend.hpp>
#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat {
namespace {

struct OwnedData : UMatData {
    using UMatData::UMatData;
    std::shared_ptr<void> memory;
};

/// An allocator that only frees. A Mat that is re-created gets its memory from the default one.
class OwnedDataReleaser final : public MatAllocator {
public:
    UMatData* allocate(int, const int*, int, void*, size_t*, AccessFlag,
                       UMatUsageFlags) const override
    {
        return nullptr;
    }
    bool allocate(UMatData*, AccessFlag, UMatUsageFlags) const override { return false; }
    void deallocate(UMatData* data) const override { delete static_cast<OwnedData*>(data); }
};

const MatAllocator* releaser()
{
    static const auto* const instance = new OwnedDataReleaser; // Leaked: static Mats may need it.
    return instance;
}

} // namespace

bool device::isPinned(const Mat& image)
{
    return image.u != nullptr && image.u->currAllocator == releaser();
}

Mat device::matOwning(std::shared_ptr<void> memory, Size size, int type)
{
    Mat image(size, type, memory.get());
    auto* const data = new OwnedData(releaser());
    data->memory = std::move(memory);
    data->data = data->origdata = image.data;
    data->size = image.total() * image.elemSize();
    data->refcount = 1;
    image.u = data;
    return image;
}

Mat pinnedMat(Size size, int type)
{
    constexpr const char* function = "pinnedMat";
    checkRange(function, "size.width", size.width, 0, MAX_IMAGE_SIDE);
    checkRange(function, "size.height", size.height, 0, MAX_IMAGE_SIDE);
    OCLFEAT_REQUIRE(function, type == CV_MAT_TYPE(type),
                    "type is %d; use a Mat's type, such as CV_8UC1", type);
    if (!size.empty() && device::isOpenClOn()) {
        const size_t bytes = static_cast<size_t>(size.width) * size.height * CV_ELEM_SIZE(type);
        try {
            return device::matOwning(device::driver::allocatePinned(bytes), size, type);
        } catch (const Declined& declined) {
            reportFallback(function, declined.what());
        }
    }
    Mat ordinary(size, type);
    return ordinary;
}

} // namespace cv::oclfeat
