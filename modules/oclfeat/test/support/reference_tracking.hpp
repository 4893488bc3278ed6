// SPDX-License-Identifier: Apache-2.0
// FLOW_NORMALIZED, anchors and the stereo search as the manual defines them, naively and in
// doubles. Nothing here calls the library.
#pragma once

#include "checks.hpp"

namespace opencv_test {

struct Flow {
    Points ends;
    std::vector<uchar> status;
    std::vector<float> errors;
};

//! Counts the points that are near their references. Floats put a rare one on the other side of a
//! threshold, or lead it elsewhere if it wanders.
class Agreement {
public:
    //! The first point that is not near is described by these parts.
    template <typename... Parts>
    void count(bool isNear, const Parts&... parts)
    {
        ++points;
        if (!isNear && others++ == 0)
            first = text(parts...);
    }

    AssertionResult reaches(double share, int leastPoints) const
    {
        return AssertionResult(points >= leastPoints && points - others >= share * points)
               << others << " of " << points << " points differ, such as " << first;
    }

private:
    int points = 0;
    int others = 0;
    std::string first;
};

//! For whole images. The criteria must have both a count and an epsilon.
Flow definedFlow(const Mat& earlier, const Mat& later, const Points& starts, const FlowParams& p,
                 const Points& guesses = {});

//! An image and the levels above it that are larger than `bound`.
std::vector<Mat> flowLevels(const Mat& image, Size bound, int maxLevel);

//! What a track remembers of its first patch.
class DefinedAnchor {
public:
    //! Corrects `point`, which was followed from `previous`, and gives the track's quality.
    double align(const Mat& last, Point2d previous, const Mat& frame, Point2d& point);

private:
    Mat patch; //!< With its border.
    Matx22d shape;
    int misses = 0;
};

//! Of the 11x11 pixels around two points; 0 if either block is flat.
double blockCorrelation(const Mat& left, Point2f inLeft, const Mat& right, Point2f inRight);

//! The disparity from 0 to `most` whose block correlates best, in pixels of these images.
int bestDisparity(const Mat& left, const Mat& right, Point2f point, int most);

} // namespace opencv_test
