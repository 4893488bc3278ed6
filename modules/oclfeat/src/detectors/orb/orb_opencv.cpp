// SPDX-License-Identifier: Apache-2.0
// ORB through OpenCV's own code, for the settings that our paths do not support.
#include "detectors/orb/orb.hpp"

#include <numeric>

namespace cv::oclfeat::detectors {

Mat orbByOpenCv(const OrbSettings& settings, const Mat& grey, const Mat& mask, bool areGiven,
                bool describes, std::vector<KeyPoint>& keypoints)
{
    const int top = areGiven ? keypoints.back().octave : settings.levels - 1;
    const int smallest = settings.scaleFactor < 1 ? 0 : top;
    OCLFEAT_REQUIRE(ORB_NAME, !settings.sizeOf(grey.size(), smallest).empty(),
                    "level %d of a %dx%d image has no pixels; with these settings use %s", smallest,
                    grey.cols, grey.rows, smallest > 0 ? "fewer levels" : "a smaller firstLevel");
    const Ptr<cv::ORB> stock = cv::ORB::create(
        settings.features, 2, settings.levels, settings.edgeThreshold, settings.firstLevel,
        settings.comparedPixels, settings.score, settings.patchSize, settings.clampedThreshold());
    stock->setScaleFactor(settings.scaleFactor); // create() would round it to a float.

    const Mat whole(grey.size(), CV_8UC1, grey.data, grey.step[0]);
    Mat rows;
    try {
        stock->detectAndCompute(whole, mask.empty() ? Mat() : Mat(mask != 0), keypoints,
                                describes ? _OutputArray(rows) : _OutputArray(), areGiven);
    } catch (const std::length_error&) { // A level's share came to 0 / 0, or overflowed.
        refuse(ORB_NAME, format("nfeatures %d cannot be shared among levels with a scaleFactor of "
                                "%g; use a scaleFactor above 1, or fewer features",
                                settings.features, settings.scaleFactor));
    }
    if (areGiven)
        return rows;

    std::vector<int> order(keypoints.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](int a, int b) { return precedesInOrb(keypoints[a], keypoints[b]); });
    const std::vector<KeyPoint> found = keypoints;
    Mat sorted(rows.size(), CV_8UC1);
    for (int i = 0; i < static_cast<int>(order.size()); ++i) {
        keypoints[i] = found[order[i]];
        if (describes)
            rows.row(order[i]).copyTo(sorted.row(i));
    }
    return sorted;
}

} // namespace cv::oclfeat::detectors
