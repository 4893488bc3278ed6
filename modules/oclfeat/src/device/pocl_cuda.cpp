// SPDX-License-Identifier: Apache-2.0
#include "device/pocl_cuda.hpp"

#include "device/context.hpp"
#include "device/opencl.hpp"

#include <cstdlib>
#include <mutex>
#include <tuple>
#include <utility>

namespace cv::oclfeat::device {
namespace {

#if defined __linux__ && defined HAVE_OPENCL && !defined HAVE_OPENCL_STATIC

// A thread that waits in this driver retires every earlier command itself, without a lock, so two
// threads retire one command twice. Queues of their own do not help, since a hidden queue joins
// them. The driver's optional threads are no cure: one may end up waiting for itself.
std::recursive_mutex turn;

bool hasCudaEnded = false; ///< It does so at exit, before older static objects are destroyed.

/// Replaces one of OpenCV's pointers by a function that waits for its turn.
template <auto& slot>
struct InTurn;

template <typename Result, typename... Args, Result (*&slot)(Args...)>
struct InTurn<slot> {
    static void install(Result (*replacement)(Args...) = &call)
    {
        slot(Args{}...); // The driver refuses this. OpenCV looks a function up at its first call.
        real = std::exchange(slot, replacement);
    }

    static Result call(Args... args)
    {
        const std::lock_guard lock(turn);
        if (!hasCudaEnded)
            return real(args...);
        // Without an object, the call fails as any other would, and does not reach CUDA.
        std::tuple<Args...> refused(args...);
        std::get<0>(refused) = {};
        return std::apply(real, refused);
    }

    static inline Result (*real)(Args...) = nullptr;
};

template <auto&... slots>
void takeTurnsIn()
{
    (InTurn<slots>::install(), ...);
}

// The driver pins the memory of a buffer that wraps a Mat, and unpins it on release even if another
// buffer still wraps it. Without the pointer it refuses, and OpenCV's getUMat then makes a copy.
cl_mem createUnwrapped(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                       cl_int* status)
{
    const bool wraps = (flags & CL_MEM_USE_HOST_PTR) != 0;
    return InTurn<clCreateBuffer>::call(context, flags, bytes, wraps ? nullptr : host, status);
}

// CUDA refuses a rectangle that ends below its slice, and a slice is by default only as high as the
// rectangle. So no ROI below the first row could be copied.
template <auto& slot, typename First, typename Second, typename... Rest>
cl_int withWholeSlices(cl_command_queue queue, First first, Second second, const size_t* from,
                       const size_t* to, const size_t* region, size_t fromStep, size_t fromSlice,
                       size_t toStep, size_t toSlice, Rest... rest)
{
    if (fromSlice == 0 && toSlice == 0 && from[2] == 0 && to[2] == 0 && region[2] == 1) {
        const size_t rows = std::max(from[1], to[1]) + region[1];
        fromSlice = rows * fromStep;
        toSlice = rows * toStep;
    }
    return InTurn<slot>::call(queue, first, second, from, to, region, fromStep, fromSlice, toStep,
                              toSlice, rest...);
}

template <auto&... slots>
void useWholeSlicesIn()
{
    (InTurn<slots>::install(withWholeSlices<slots>), ...);
}

void guardCalls()
{
    const std::lock_guard lock(turn);
    takeTurnsIn<clBuildProgram, clGetProgramInfo, clReleaseProgram, clCreateKernel, clReleaseKernel,
                clReleaseMemObject, clReleaseEvent, clEnqueueNDRangeKernel, clEnqueueTask,
                clEnqueueReadBuffer, clEnqueueWriteBuffer, clEnqueueCopyBuffer, clEnqueueMapBuffer,
                clEnqueueUnmapMemObject, clEnqueueMarkerWithWaitList, clWaitForEvents, clFinish>();
    useWholeSlicesIn<clEnqueueReadBufferRect, clEnqueueWriteBufferRect, clEnqueueCopyBufferRect>();
    InTurn<clCreateBuffer>::install(createUnwrapped);
    // CUDA has registered its own handler by now, so this one runs first.
    std::atexit([] {
        const std::lock_guard atExit(turn);
        hasCudaEnded = true;
    });
}

#else

void guardCalls() {}

#endif

struct Target {
    Target()
    {
        const String version = ocl::Device::getDefault().version();
        constexpr std::string_view mark = "PoCL HSTR: CUDA-sm_";
        if (const size_t at = version.find(mark); at != String::npos) {
            architecture = std::stoi(version.substr(at + mark.size()));
            static std::once_flag once;
            std::call_once(once, guardCalls);
        }
    }

    int architecture = 0;
};

} // namespace

int poclCudaTarget()
{
    return perContext<Target>()->architecture;
}

} // namespace cv::oclfeat::device
