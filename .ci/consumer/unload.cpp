// SPDX-License-Identifier: Apache-2.0
// Runs main.cpp as a plug-in on OpenCL, unloads it, and only then ends the context that it used.
#include <opencv2/core/ocl.hpp>

#include <dlfcn.h>

#include <array>
#include <string>

int main(int argc, char** argv)
{
    CV_Assert(argc == 2 && cv::ocl::useOpenCL());
    const cv::ocl::Device device = cv::ocl::Device::getDefault();
    const cv::ocl::OpenCLExecutionContextScope scope(
        cv::ocl::OpenCLExecutionContext::create(cv::ocl::Context::fromDevice(device), device));

    void* const plugin = dlopen(argv[1], RTLD_NOW);
    CV_Assert(plugin);
    std::string path = "opencl";
    std::array<char*, 2> arguments{argv[0], path.data()};
    const auto run = reinterpret_cast<int (*)(int, char**)>(dlsym(plugin, "main"));
    const int status = run(2, arguments.data());
    dlclose(plugin);
    return status;
}
