// SPDX-License-Identifier: Apache-2.0
// The parts of the module, in the order in which they must be added.
#pragma once

#include <nanobind/nanobind.h>

#include <opencv2/core.hpp>

namespace binding {

void importNumpy();
void importCv2();
void bindError(nanobind::module_& module);
void bindRecords(nanobind::module_& module);
void bindConstants(nanobind::module_& module);
void bindUMat(nanobind::module_& module);
void bindBackend(nanobind::module_& module);
void bindAlgorithm(nanobind::module_& module);
void bindFilters(nanobind::module_& module);
void bindDetectors(nanobind::module_& module);
void bindMatching(nanobind::module_& module);
void bindFlow(nanobind::module_& module);
void bindTracking(nanobind::module_& module);
void bindStock(nanobind::module_& module);

// Parts of those.
void makeLikeArray(nanobind::class_<cv::UMat>& type);
void bindStockConstants(nanobind::module_& module);

/// Turns OpenCV's pool of buffers on, unless the user has given it a size; on most devices it is
/// off. Python makes a new result in every call, which can take longer to allocate than to fill.
void poolResults();

} // namespace binding
