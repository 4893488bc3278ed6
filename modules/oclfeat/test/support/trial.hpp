// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "checks.hpp"

namespace opencv_test {

//! A drawn call with its random source images.
struct Trial {
    Trial(const Variant& variant, const Layout& where, Anchors anchors = Anchors::Any);

    //! The definition's answer, with the ROI rule applied.
    reference::Answer answer() const;

    //! What OpenCV gives, with the ROI rule applied. Needs `call.stock`.
    Mat stockResult() const;

    //! Runs the call into an empty destination.
    Mat run(Memory from, Memory to) const;

    //! Runs the call into a ROI, and fails the test if the source or a guard pixel changes.
    Mat runInto(const Layout& target, Memory from, Memory to) const;

    Layout layout;
    Operation call;
    Size dstSize;
    Mat parent;
    Mat dyParent;
};
std::ostream& operator<<(std::ostream& stream, const Trial& trial);

} // namespace opencv_test
