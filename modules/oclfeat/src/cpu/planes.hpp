// SPDX-License-Identifier: Apache-2.0
// Runs the CPU paths, which take one image, on the planes of a stack.
#pragma once

#include "call/input.hpp"
#include "cpu/image.hpp"
#include "cpu/many_images.hpp"

namespace cv::oclfeat::cpu {

/// Calls body(plane) for the index of each plane, on all cores.
template <typename Body>
void forEachPlane(Extent extent, const Body& body)
{
    constexpr int64 setUpPixels = 1024; // Starting a plane takes about as long as so many pixels.
    forEachImage(extent.planes, extent.pixels() + extent.planes * setUpPixels, body);
}

/// The part of mapPlanes that holds the stacks, as Mats, in host memory.
template <typename Path, typename... Stacks>
void mapStacks(OutputArray dst, Extent extent, int type, const Path& path, const Stacks&... stacks)
{
    HostOutput output(dst, extent, type, {&stacks...});
    forEachPlane(extent, [&](int plane) {
        path(planeOf(output.mat(), plane), Input(planeOf(stacks, plane))...);
    });
    output.commit();
}

/// Calls path(dst, sources...) for images, or for each plane of stacks. The sources are Inputs, and
/// `extent` and `type` are the result's.
template <typename Path, typename... Sources>
void mapPlanes(OutputArray dst, Extent extent, int type, const Path& path,
               const Sources&... sources)
{
    if (extent.isStack)
        mapStacks(dst, extent, type, path, sources.host()...);
    else
        path(dst, sources...);
}

} // namespace cv::oclfeat::cpu
