// SPDX-License-Identifier: Apache-2.0
// A source image or stack that the caller passed as either a Mat or a UMat.
#pragma once

#include "call/extent.hpp"
#include "call/fork.hpp"

#include <opencv2/core.hpp>

#include <climits>
#include <variant>

namespace cv::oclfeat {

/// Returns the pixel value of white at this depth.
inline double fullScale(int depth)
{
    return depth == CV_8U    ? UCHAR_MAX
           : depth == CV_16U ? USHRT_MAX
           : depth == CV_16S ? SHRT_MAX
                             : 1;
}

inline size_t offsetOf(const Mat& image)
{
    return image.data - image.datastart;
}

inline size_t offsetOf(const UMat& image)
{
    return image.offset;
}

/// Returns the rectangle of a ROI's parent image, relative to the ROI's first pixel.
template <typename Image>
Rect parentOf(const Image& image)
{
    // A UMat knows only its step and the size of its buffer. If it wraps outside memory (a Mat's,
    // or a cl_mem), locateROI would mistake any padding for pixels.
    const UMatData* const data = image.u;
    const bool isForeign = data && ((data->flags & UMatData::USER_ALLOCATED) != 0 ||
                                    (data->handle && !data->allocatorContext));
    Size whole(image.cols, image.rows);
    Point origin;
    if (image.dims == 2 && (!isForeign || image.isSubmatrix() || offsetOf(image) != 0))
        image.locateROI(whole, origin);
    return {-origin, whole};
}

/// Holds its own image header, so it stays valid if the same object is re-created as an output.
class Input {
public:
    /// A non-negative `index` selects one image of a vector.
    explicit Input(InputArray array, int index = -1)
    {
        if (array.isUMat() || array.isUMatVector()) {
            checkDriverNotLost();
            image_ = array.getUMat(index);
        } else {
            image_ = array.getMat(index);
        }
    }

    /// Returns null if the image is not a UMat.
    const UMat* umat() const { return std::get_if<UMat>(&image_); }

    /// Returns the pixels in host memory. The Mat must not outlive this Input.
    Mat host() const { return umat() ? umat()->getMat(ACCESS_READ) : std::get<Mat>(image_); }

    _InputArray array() const
    {
        return std::visit([](const auto& image) { return _InputArray(image); }, image_);
    }
    Rect parent() const
    {
        return std::visit([](const auto& image) { return parentOf(image); }, image_);
    }
    Extent extent() const
    {
        return std::visit([](const auto& image) { return extentOf(image); }, image_);
    }
    bool empty() const { return array().empty(); }
    Size size() const { return extent().size; }
    int type() const { return array().type(); }
    int depth() const { return CV_MAT_DEPTH(type()); }
    int channels() const { return CV_MAT_CN(type()); }

private:
    std::variant<Mat, UMat> image_;
};

} // namespace cv::oclfeat
