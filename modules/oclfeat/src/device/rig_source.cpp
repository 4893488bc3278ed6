// SPDX-License-Identifier: Apache-2.0
// Rewrites a program's kernels for a rig, with the macros of opencl/lib/rig.cl.
#include "device/programs.hpp"

#include <sstream>

namespace cv::oclfeat::programs {
namespace {

struct Head {
    /// Takes a parameter: a pointer stays one, and anything else moves to the table.
    void add(const std::string& type, const std::string& name, bool isImage = false)
    {
        const bool isPointer = type.back() == '*';
        if (isPointer)
            parameters += type + name + ", ";
        prologue += (isImage     ? " RIG_IMAGE("
                     : isPointer ? " RIG_POINTER("
                                 : " RIG_VALUE(") +
                    type + ", " + name + ")";
    }

    void add(const std::string& parameter)
    {
        const std::string image = "IMAGE_PARAMETER(";
        if (parameter.rfind(image, 0) == 0) {
            const auto name = parameter.substr(image.size(), parameter.size() - image.size() - 1);
            add("__global uchar*", name + "Data", true);
            add("Layout", name + "Layout");
        } else if (parameter == "COMPLETION_PARAMETER") {
            add("__global uint*", "progress");
            add("Completion", "completion");
            prologue += " RIG_COMPLETION()";
        } else {
            const size_t space = parameter.rfind(' ');
            add(parameter.substr(0, space), parameter.substr(space + 1));
        }
    }

    std::string parameters;
    std::string prologue;
};

} // namespace

std::string forRig(std::string text)
{
    for (size_t at = 0; (at = text.find("__kernel", at)) != std::string::npos;) {
        at = text.find('(', at) + 1;
        const size_t body = text.find('{', at);
        std::istringstream list(text.substr(at, text.rfind(')', body) - at));
        Head head;
        for (std::string parameter; std::getline(list >> std::ws, parameter, ',');)
            head.add(parameter);
        text.replace(at, body + 1 - at,
                     head.parameters + "RIG_PARAMETER) { RIG_BEGIN()" + head.prologue);
    }
    return text;
}

} // namespace cv::oclfeat::programs
