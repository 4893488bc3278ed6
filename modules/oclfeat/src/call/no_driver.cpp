// SPDX-License-Identifier: Apache-2.0
#include "call/no_driver.hpp"

#include "call/environment.hpp"
#include "call/fork.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/cvconfig.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <mutex>

namespace cv::oclfeat {
namespace {

namespace fs = std::filesystem;

#ifdef HAVE_OPENCL
constexpr bool IS_BUILT_WITH_OPENCL = true;
#else
constexpr bool IS_BUILT_WITH_OPENCL = false;
#endif

struct Machine {
    const char* mark; ///< A part of describeMachine().
    const char* advice;
    const char* containerNeeds;
};

// The first row that matches counts, and the last matches all. Packages are Debian's and Ubuntu's.
constexpr Machine MACHINES[] = {
    {"SYSTEM=Windows", "Install the graphics driver from the GPU's maker, which includes OpenCL",
     nullptr},
    {"SYSTEM=macOS", "macOS has its own driver, but a virtual machine may get no GPU", nullptr},
    {"SYSTEM=Android",
     "Name libOpenCL.so in a uses-native-library element of the app's manifest; not every device "
     "has it",
     nullptr},
    {"-microsoft-standard",
     "Under WSL2, an Intel GPU needs intel-opencl-icd, and an NVIDIA GPU needs PoCL's CUDA driver: "
     "see \"Jetson and WSL2\" in oclfeat's docs/support.md",
     "--gpus=all for NVIDIA, or --device=/dev/dxg and /usr/lib/wsl for Intel"},
    {"=nvidia,tegra",
     "NVIDIA has no OpenCL for a Jetson, so use PoCL's CUDA driver: see \"Jetson and WSL2\" in "
     "oclfeat's docs/support.md",
     "--runtime=nvidia"},
    {"PCI_ID=10DE",
     "For the NVIDIA GPU, install ocl-icd-libopencl1, and on the host NVIDIA's driver with "
     "libnvidia-compute-VERSION (Ubuntu) or nvidia-opencl-icd (Debian)",
     "--gpus=all, and the line libnvidia-opencl.so.1 in /etc/OpenCL/vendors/nvidia.icd"},
    {"PCI_ID=1002",
     "For the AMD GPU, join the group render, and install either rocm-opencl-runtime from AMD, or "
     "mesa-opencl-icd 25 or later with RUSTICL_ENABLE=radeonsi and "
     "OPENCV_OPENCL_DEVICE=rusticl:GPU: set",
     "--device=/dev/dri, and --device=/dev/kfd for ROCm"},
    {"PCI_ID=8086",
     "For the Intel GPU, join the group render, and install either intel-opencl-icd, or "
     "mesa-opencl-icd 25 or later with RUSTICL_ENABLE=iris set",
     "--device=/dev/dri"},
    {"=raspberrypi,",
     "A Raspberry Pi's GPU has no 64-bit integers, so no driver will help; the CPU path needs none",
     nullptr},
    {"DRIVER=mali\n",
     "For the Mali GPU on its vendor's kernel, join the groups video and render, and install "
     "ocl-icd-libopencl1 and the board's libmali (libmali-valhall-g610-* on an RK3588)",
     "--device=/dev/mali0"},
    {"=arm,mali",
     "For the Mali GPU, join the group render, install mesa-opencl-icd 25 or later, and set "
     "RUSTICL_ENABLE=panfrost",
     "--device=/dev/dri"},
    {"=qcom,adreno",
     "For the Adreno GPU, join the group render, and install either qcom-adreno-cl1 from "
     "ppa:ubuntu-qcom-iot/qcom-ppa, or mesa-opencl-icd 25 or later with RUSTICL_ENABLE=freedreno "
     "set",
     "--device=/dev/dri for Mesa"},
    {"", "This machine shows no GPU that oclfeat knows; the CPU path needs no driver", nullptr},
};

/// The system's name or, on Linux, what the kernel says of itself, the chip's parts and PCI's GPUs.
String describeMachine()
{
#if defined(_WIN32)
    return "SYSTEM=Windows";
#elif defined(__APPLE__)
    return "SYSTEM=macOS";
#elif defined(__ANDROID__)
    return "SYSTEM=Android";
#else
    const auto read = [](const fs::path& path) {
        String text;
        std::getline(std::ifstream(path), text, '\0');
        return text;
    };
    String facts = read("/proc/version");
    // Containers hide the device tree, but not its names in the platform's devices.
    for (const char* bus : {"/sys/bus/platform/devices", "/sys/bus/pci/devices"}) {
        std::error_code ignored;
        for (fs::directory_iterator at(bus, ignored), end; at != end; at.increment(ignored)) {
            const String device = read(at->path() / "uevent");
            const bool isDisplay = device.find("PCI_CLASS=3") != String::npos;
            if (isDisplay || device.find("PCI_CLASS=") == String::npos)
                facts += device;
        }
    }
    return facts;
#endif
}

String makeAdvice()
{
    const String facts = describeMachine();
    const Machine& machine =
        *std::find_if(std::begin(MACHINES), std::end(MACHINES),
                      [&](const Machine& row) { return facts.find(row.mark) != String::npos; });
    std::error_code ignored;
    if (machine.containerNeeds &&
        (fs::exists("/.dockerenv", ignored) || fs::exists("/run/.containerenv", ignored)))
        return format("%s. This container needs %s", machine.advice, machine.containerNeeds);
    return machine.advice;
}

StateMutex adviceMutex; // Or a child of fork() could wait for ever for the advice to be made.

const String& advice()
{
    const std::lock_guard lock(adviceMutex);
    static const auto* const text = new String(makeAdvice()); // Leaked: destructors may call.
    return *text;
}

} // namespace

String whyOpenClIsOff()
{
    const String runtime = environmentValue("OPENCV_OPENCL_RUNTIME");
    const String device = environmentValue("OPENCV_OPENCL_DEVICE");
    if (!IS_BUILT_WITH_OPENCL)
        return "OpenCL is not available: a GPU needs an OpenCV built with WITH_OPENCL=ON, which "
               "this one is not, and a driver. " +
               advice();
    if (device == "disabled")
        return "OpenCL is switched off by OPENCV_OPENCL_DEVICE='disabled'";
    if (!ocl::haveOpenCL())
        return runtime.empty()
                   ? "OpenCL is not available: OpenCV found no driver. " + advice()
                   : "OpenCL is not available with OPENCV_OPENCL_RUNTIME='" + runtime + "'";
    if (!ocl::OpenCLExecutionContext::getCurrentRef().empty())
        return "OpenCL is switched off by setUseOpenCL(false)";
    // To tell the two causes apart would start a driver that the user may have wanted left alone.
    if (!device.empty())
        return "no device matches OPENCV_OPENCL_DEVICE='" + device +
               "', or setUseOpenCL(false) was called";
    return "OpenCV found no GPU, or setUseOpenCL(false) was called. " + advice();
}

} // namespace cv::oclfeat
