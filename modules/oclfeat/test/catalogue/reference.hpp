// SPDX-License-Identifier: Apache-2.0
// Each operation's definition, stated naively in double precision. Nothing here calls the library.
#pragma once

#include <opencv2/oclfeat.hpp>

#include <functional>
#include <vector>

namespace catalogue::reference {

//! A true result, and how far from it a float computation may be.
struct Answer {
    cv::Mat value; //!< CV_64F, not yet rounded or saturated.
    double bound;  //!< 1e-5 of the summed terms' peak; 0 where the result must be exact.
};

//! Which function of the structure tensor a response is.
struct Measure {
    bool harris;
    double k;
};

Answer correlate(const cv::Mat& image, const cv::Mat& kernel, cv::Point anchor, double delta,
                 int border);
cv::Mat laplacianKernel(int ksize);
cv::Mat sobelKernel(int dx, int dy, int ksize);
cv::Mat laplacianOfGaussianKernel(double sigma, int ksize);
Answer laplacianEnergy(const cv::Mat& image, bool absolute);
Answer pyrDown(const cv::Mat& image, cv::Size dstSize, int border,
               cv::oclfeat::PyramidConvention convention);
Answer cornerResponse(const cv::Mat& image, int blockSize, int ksize, Measure measure, int border);
Answer harrisFromGradients(const cv::Mat& dx, const cv::Mat& dy, cv::Size block, double k,
                           cv::Point anchor, int border);

cv::Mat fastScore(const cv::Mat& image, int threshold, int arcLength);
//! The pixels above 0, in raster order.
std::vector<cv::Point> positivePixels(const cv::Mat& scores);
std::vector<cv::Point> suppress(const cv::Mat& scores, const std::vector<cv::Point>& candidates,
                                cv::oclfeat::Ties ties);
std::vector<cv::KeyPoint> fast(const cv::Mat& image, int threshold, bool suppression,
                               int arcLength);

//! goodFeaturesToTrack from its CV_32FC1 response image on.
std::vector<cv::Point2f> goodFeatures(const cv::Mat& response, int maxCorners, double quality,
                                      double minDistance, const cv::Mat& mask);

//! GridDetector's pyramid, with the levels that are too small to hold a corner.
std::vector<cv::Mat> gridLevels(const cv::Mat& image, const cv::oclfeat::GridDetector::Params& p);

//! GridDetector. `responseOf` gives a level's eigenvalue or Harris image, if the ranking needs it.
std::vector<cv::KeyPoint> grid(const cv::Mat& image, const cv::oclfeat::GridDetector::Params& p,
                               const std::vector<cv::Point2f>& tracked, const cv::Mat& mask,
                               const std::function<cv::Mat(const cv::Mat&)>& responseOf);

//! The two pixels that each bit of ORB's descriptor compares, recovered from the linked OpenCV.
const std::vector<std::pair<cv::Point, cv::Point>>& orbPattern();

//! A pixel of ORB's blur, which OpenCV computes with fused multiplications where it has AVX2.
int orbBlur(const cv::Mat& level, cv::Point pixel, bool isFused = true);

//! One row of 32 bytes.
cv::Mat orbDescriptor(const cv::Mat& level, cv::Point pixel, float angle, bool isFused = true);

float orbAngle(const cv::Mat& level, cv::Point pixel);

//! How many of so many keypoints ORB gives each level.
std::vector<int> orbShares(int total, int levels, float scaleFactor);

//! BFMatcher's k nearest for each query, from all pairs. There is a mask for each set, or none.
std::vector<std::vector<cv::DMatch>> nearest(const cv::Mat& query, const std::vector<cv::Mat>& sets,
                                             const std::vector<cv::Mat>& masks, int norm, int k,
                                             bool crossCheck);

} // namespace catalogue::reference
