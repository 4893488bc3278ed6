// SPDX-License-Identifier: Apache-2.0
#include "seam_carving/carver.hpp"

#include <opencv2/oclfeat/filters.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace samples {
namespace {

/// How far a pixel's energy looks: the kernel is 9x9.
constexpr int energyRadius = 4;

/// Copies the area to `patch`, replicating the picture's edge where the area leaves it.
void copyWithBorder(const cv::Mat& picture, const cv::Rect& area, cv::Mat patch)
{
    const cv::Rect inside = area & cv::Rect(cv::Point(), picture.size());
    const cv::Point before = inside.tl() - area.tl();
    const cv::Point after = area.br() - inside.br();
    cv::copyMakeBorder(picture(inside), patch, before.y, after.y, before.x, after.x,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
}

} // namespace

Carver::Carver(const cv::Mat& picture, const cv::Mat& protect, const cv::Mat& remove)
    : picture_(picture.clone()), bias_(picture.size(), CV_32FC1, cv::Scalar(0)),
      origin_(picture.size(), CV_32SC1), carved_(picture.size(), CV_8UC1, cv::Scalar(0))
{
    energy_ = energyOf(picture_);
    std::iota(origin_.ptr<int>(), origin_.ptr<int>() + origin_.total(), 0);

    // A pixel to remove outweighs a seam's energy, and a protected one a whole seam of those.
    const double peak = cv::norm(energy_, cv::NORM_INF);
    const double longestSeam = std::max(picture.rows, picture.cols);
    const double reward = (peak > 0 ? peak : 1) * longestSeam;
    bias_.setTo(-reward, remove);
    bias_.setTo(reward * (longestSeam + 1), protect);
    pixelsLeftToRemove_ = cv::countNonZero(bias_ < 0);
}

void Carver::removeSeam()
{
    const Seam seam = cheapestSeam();
    for (int y = 0; y < picture_.rows; ++y) {
        carved_.ptr()[origin_.at<int>(y, seam[y])] = 255;
        const float bias = bias_.at<float>(y, seam[y]);
        protectedPixelsLost_ += bias > 0 ? 1 : 0;
        pixelsLeftToRemove_ -= bias < 0 ? 1 : 0;
    }
    cutOut(seam);
    refreshEnergyAround(seam);
}

void Carver::transpose()
{
    // The energy's kernel is symmetric, so the energy is transposed with the picture.
    for (cv::Mat* plane : {&picture_, &energy_, &bias_, &origin_})
        *plane = cv::Mat(plane->t());
}

cv::Mat Carver::energyOf(const cv::Mat& image)
{
    cv::Mat energy;
    cv::oclfeat::laplacianEnergy(upload_(image), energy);
    // A float picture may have holes of NaN or infinity, which no path could be ranked through.
    auto* const values = energy.ptr<float>();
    std::replace_if(
        values, values + energy.total(), [](float value) { return !std::isfinite(value); }, 0.0F);
    return energy;
}

Carver::Seam Carver::cheapestSeam()
{
    const int rows = picture_.rows;
    const int cols = picture_.cols;
    // The cost of the cheapest path down to each pixel, under a row of zeros and between walls.
    const size_t stride = static_cast<size_t>(cols) + 2;
    pathCosts_.resize(stride * (static_cast<size_t>(rows) + 1));
    std::fill_n(pathCosts_.begin(), stride, 0.0);
    const auto costsAt = [&](int y) {
        return &pathCosts_[stride * static_cast<size_t>(y + 1) + 1];
    };
    for (int y = 0; y < rows; ++y) {
        const double* above = costsAt(y - 1);
        const float* energy = energy_.ptr<float>(y);
        const float* bias = bias_.ptr<float>(y);
        double* costs = costsAt(y);
        costs[-1] = costs[cols] = std::numeric_limits<double>::infinity();
        for (int x = 0; x < cols; ++x) {
            const double left = above[x - 1];
            const double middle = above[x];
            const double right = above[x + 1];
            costs[x] = std::min(std::min(left, right), middle) + bias[x] + energy[x];
        }
    }

    Seam seam(rows);
    const double* bottom = costsAt(rows - 1);
    int x = static_cast<int>(std::min_element(bottom, bottom + cols) - bottom);
    for (int y = rows - 1; y >= 0; --y) {
        const double* costs = costsAt(y);
        const int side = costs[x - 1] <= costs[x + 1] ? x - 1 : x + 1;
        x = costs[side] < costs[x] ? side : x;
        seam[y] = x;
    }
    return seam;
}

void Carver::cutOut(const Seam& seam)
{
    // Closing the gap from the nearer edge halves the bytes that move.
    const int cols = picture_.cols;
    const bool fromLeft = seam[seam.size() / 2] < cols / 2;
    for (cv::Mat* plane : {&picture_, &energy_, &bias_, &origin_}) {
        const size_t pixel = plane->elemSize();
        for (int y = 0; y < plane->rows; ++y) {
            uchar* const gap = plane->ptr(y, seam[y]);
            if (fromLeft)
                std::memmove(plane->ptr(y) + pixel, plane->ptr(y), seam[y] * pixel);
            else
                std::memmove(gap, gap + pixel, (cols - 1 - seam[y]) * pixel);
        }
        *plane = fromLeft ? plane->colRange(1, cols) : plane->colRange(0, cols - 1);
    }
}

// Only the energy beside the seam changes. The patches that follow the seam are stacked, each with
// its surroundings, into one narrow strip: one small upload and one call give what a call on the
// whole picture would.
void Carver::refreshEnergyAround(const Seam& seam)
{
    constexpr int patchRows = 32;
    // Over a patch and its surroundings the seam drifts by up to a column a row.
    constexpr int patchCols = patchRows + 4 * energyRadius;
    const cv::Point halo(energyRadius, energyRadius);
    const cv::Size slot(patchCols + 2 * energyRadius, patchRows + 2 * energyRadius);
    const int rows = picture_.rows;
    const int count = (rows + patchRows - 1) / patchRows;

    std::vector<cv::Rect> patches;
    cv::Mat strip(count * slot.height, slot.width, picture_.type());
    for (int i = 0; i < count; ++i) {
        const int top = i * patchRows;
        const int leftmost =
            *std::min_element(seam.begin() + std::max(top - energyRadius, 0),
                              seam.begin() + std::min(top + patchRows + energyRadius, rows));
        const cv::Point corner(std::max(leftmost - energyRadius, 0), top);
        patches.push_back(cv::Rect(corner, cv::Size(patchCols, patchRows)) &
                          cv::Rect(cv::Point(), picture_.size()));
        copyWithBorder(picture_, cv::Rect(corner - halo, slot),
                       strip.rowRange(i * slot.height, (i + 1) * slot.height));
    }
    const cv::Mat energy = energyOf(strip);
    for (int i = 0; i < count; ++i) {
        const cv::Rect inStrip(cv::Point(0, i * slot.height) + halo, patches[i].size());
        energy(inStrip).copyTo(energy_(patches[i]));
    }
}

} // namespace samples
