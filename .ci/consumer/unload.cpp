// SPDX-License-Identifier: Apache-2.0
// Runs main.cpp as a plug-in on OpenCL, unloads it, and only then ends the context that it used.
#include <opencv2/core/ocl.hpp>

#include <dlfcn.h>

#include <array>
#include <string>
#include <thread>

int main(int argc, char** argv)
{
    CV_Assert(argc == 2 && cv::ocl::useOpenCL());
    const auto context = cv::ocl::Context::fromDevice(cv::ocl::Device::getDefault());

    void* const plugin = dlopen(argv[1], RTLD_NOW);
    CV_Assert(plugin);
    int status = 1;
    // On a thread that ends, since a living one's thread-local objects keep a library loaded.
    std::thread([&] {
        cv::ocl::OpenCLExecutionContext::create(context, context.device(0)).bind();
        std::string path = "opencl";
        std::array<char*, 2> arguments{argv[0], path.data()};
        status = reinterpret_cast<int (*)(int, char**)>(dlsym(plugin, "main"))(2, arguments.data());
    }).join();
    dlclose(plugin);
    return status;
}
