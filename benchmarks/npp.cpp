// SPDX-License-Identifier: Apache-2.0
#include "npp.hpp"

#include <stdexcept>

#ifdef OCLFEAT_HAVE_NPP

#include <cuda_runtime_api.h>
#include <nppi_filtering_functions.h>

namespace bench {
namespace {

void check(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

void check(NppStatus status)
{
    if (status < NPP_SUCCESS)
        throw std::runtime_error("NPP status " + std::to_string(status));
}

/// A continuous Mat's bytes in CUDA memory.
class CudaBuffer {
public:
    explicit CudaBuffer(const cv::Mat& image) : bytes(image.total() * image.elemSize())
    {
        void* address = nullptr;
        check(cudaMalloc(&address, bytes));
        memory.reset(address, cudaFree);
        upload(image);
    }

    void upload(const cv::Mat& image) const
    {
        check(cudaMemcpy(memory.get(), image.data, bytes, cudaMemcpyHostToDevice));
    }
    void download(cv::Mat& image) const
    {
        check(cudaMemcpy(image.data, memory.get(), bytes, cudaMemcpyDeviceToHost));
    }
    template <typename T>
    T* as() const
    {
        return static_cast<T*>(memory.get());
    }

private:
    size_t bytes;
    std::shared_ptr<void> memory;
};

NppStreamContext defaultStream()
{
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, 0));
    NppStreamContext context{};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

using NppCall = std::function<NppStatus(const CudaBuffer& src, const CudaBuffer& dst)>;

NppCall nppCall(const Row& row, const cv::Mat& source, const cv::Mat& result)
{
    const NppStreamContext stream = defaultStream();
    const NppiSize srcSize{source.cols, source.rows};
    const NppiSize dstSize{result.cols, result.rows};
    const int srcStep = static_cast<int>(source.step);
    const int dstStep = static_cast<int>(result.step);

    if (row.npp == NppFunction::filter) {
        cv::Mat flipped; // NPP convolves where OpenCV correlates.
        cv::flip(row.weights, flipped, -1);
        const CudaBuffer weights(flipped);
        const int side = flipped.cols;
        return [=](const CudaBuffer& src, const CudaBuffer& dst) {
            return nppiFilterBorder_32f_C1R_Ctx(src.as<Npp32f>(), srcStep, srcSize, {0, 0},
                                                dst.as<Npp32f>(), dstStep, dstSize,
                                                weights.as<Npp32f>(), {side, side},
                                                {side / 2, side / 2}, NPP_BORDER_REPLICATE, stream);
        };
    }
    if (row.npp == NppFunction::harris) {
        int bytes = 0;
        check(nppiFilterHarrisCornersBorderGetBufferSize(srcSize, &bytes));
        const CudaBuffer scratch(cv::Mat::zeros(1, std::max(bytes, 1), CV_8U));
        return [=](const CudaBuffer& src, const CudaBuffer& dst) {
            return nppiFilterHarrisCornersBorder_8u32f_C1R_Ctx(
                src.as<Npp8u>(), srcStep, srcSize, {0, 0}, dst.as<Npp32f>(), dstStep, dstSize,
                NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, NPP_MASK_SIZE_3_X_3, 0.04F, 1,
                NPP_BORDER_REPLICATE, scratch.as<Npp8u>(), stream);
        };
    }
    const CudaBuffer taps(cv::Mat(cv::Matx<float, 1, 5>(1, 4, 6, 4, 1) * (1.F / 16)));
    return [=](const CudaBuffer& src, const CudaBuffer& dst) {
        return nppiFilterGaussPyramidLayerDownBorder_8u_C1R_Ctx(
            src.as<Npp8u>(), srcStep, srcSize, {0, 0}, dst.as<Npp8u>(), dstStep, dstSize, 2, 5,
            taps.as<Npp32f>(), NPP_BORDER_MIRROR, stream);
    };
}

Results insideTheReference(const Row& row, Results reference, const cv::Mat& result)
{
    const cv::Rect inside(2, 2, result.cols - 4, result.rows - 4);
    if (inside.empty())
        throw std::runtime_error("too small to compare");
    const cv::Mat got = result(inside);
    const cv::Mat want = reference.front()(inside);
    const double scale = row.npp == NppFunction::harris ? got.dot(want) / got.dot(got) : 1;
    reference.front() = reference.front().clone();
    got.convertTo(reference.front()(inside), -1, scale);
    return reference;
}

} // namespace

std::optional<std::string> nppDeviceName()
{
    cudaDeviceProp device{};
    if (cudaGetDeviceProperties(&device, 0) != cudaSuccess)
        return std::nullopt;
    return static_cast<const char*>(device.name);
}

Timing timeNpp(const Row& row, const Workload& workload, const Method& method)
{
    const cv::Mat& expected = workload.reference().front();
    cv::Mat result = cv::Mat::zeros(expected.size(), expected.type());
    const size_t slots = method.slotsFor(workload.imageBytes());
    std::vector<CudaBuffer> sources;
    std::vector<CudaBuffer> results;
    for (size_t slot = 0; slot < slots; ++slot) {
        sources.emplace_back(workload.source());
        results.emplace_back(result);
    }
    const NppCall call = nppCall(row, workload.source(), result);
    const Subject subject{slots, [&](size_t slot) { check(call(sources[slot], results[slot])); },
                          [] { check(cudaDeviceSynchronize()); },
                          [&] { results.front().upload(result); }};
    const double microseconds = microsecondsPerCall(subject, method, streamed);
    results.front().download(result);
    return {microseconds, insideTheReference(row, workload.reference(), result)};
}

} // namespace bench

#else

namespace bench {

std::optional<std::string> nppDeviceName()
{
    return std::nullopt;
}

Timing timeNpp(const Row& /*row*/, const Workload& /*workload*/, const Method& /*method*/)
{
    throw std::logic_error("this build has no NPP");
}

} // namespace bench

#endif
