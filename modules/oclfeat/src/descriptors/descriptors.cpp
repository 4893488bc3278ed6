// SPDX-License-Identifier: Apache-2.0
#include "descriptors/descriptors.hpp"

namespace cv::oclfeat::descriptors {

void checkOctaves(const char* function, const std::vector<KeyPoint>& keypoints, int levels)
{
    for (size_t i = 0; i < keypoints.size(); ++i)
        OCLFEAT_REQUIRE(function, keypoints[i].octave >= 0 && keypoints[i].octave < levels,
                        "keypoint %zu has octave %d; give it a level of the pyramid, from 0 to %d",
                        i, keypoints[i].octave, levels - 1);
}

DescriptorOutput::DescriptorOutput(const char* function, OutputArray destination)
    : dst(destination), function_(function)
{
    OCLFEAT_REQUIRE(function,
                    !dst.needed() || ((dst.isMat() || dst.isUMat() || dst.isMatx()) &&
                                      (!dst.fixedType() || dst.type() == CV_8UC1)),
                    "descriptors cannot take rows of CV_8UC1; give a Mat or a UMat");
}

void DescriptorOutput::checkCount(int count) const
{
    OCLFEAT_REQUIRE(
        function_, !dst.needed() || !dst.fixedSize() || dst.size() == Size(DESCRIPTOR_BYTES, count),
        "descriptors is fixed to %dx%d; the result is %dx%d", dst.size().width, dst.size().height,
        DESCRIPTOR_BYTES, count);
}

void DescriptorOutput::deliver(const Mat& rows) const
{
    if (!dst.needed())
        return;
    checkCount(rows.rows);
    if (!rows.empty()) {
        dst.create(rows.size(), rows.type());
        rows.copyTo(dst.getMat());
    } else if (!dst.fixedSize()) {
        dst.release();
    }
}

} // namespace cv::oclfeat::descriptors
