// SPDX-License-Identifier: Apache-2.0
#include "module.hpp"

#include <opencv2/core/version.hpp>

NB_MODULE(_native, module)
{
    using namespace binding;
    // A user's daemon thread, or cycle, may rightly hold an object until the process ends.
    nanobind::set_leak_warnings(false);
    importNumpy();
    importCv2();
    bindError(module);
    bindRecords(module);
    bindConstants(module);
    bindUMat(module);
    bindBackend(module);
    bindAlgorithm(module);
    bindFilters(module);
    bindDetectors(module);
    bindMatching(module);
    bindFlow(module);
    bindTracking(module);
    bindStock(module);
    module.attr("VERSION") = OCLFEAT_VERSION;
    module.attr("OPENCV_VERSION") = CV_VERSION;
}
