// SPDX-License-Identifier: Apache-2.0
// Test images, and where they lie in memory.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/utils/allocator_stats.hpp>

#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

namespace catalogue {

using Points = std::vector<cv::Point2f>;

//! A base for a test's parameter, which then prints as its name.
struct Named {
    std::string name;
};

// A template, because gtest's own would be a better match than a conversion to the base.
template <typename T, typename = std::enable_if_t<std::is_base_of_v<Named, T>>>
std::ostream& operator<<(std::ostream& stream, const T& named)
{
    return stream << named.name;
}

//! A base for a class whose destructor undoes its constructor, and which must not be copied.
class Scope {
public:
    Scope() = default;
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
};

//! One of the choices, each as likely as the others.
template <typename T>
T pick(cv::RNG& rng, std::initializer_list<T> choices)
{
    return choices.begin()[rng.uniform(0, static_cast<int>(choices.size()))];
}

inline bool oneIn(cv::RNG& rng, int chances)
{
    return rng.uniform(0, chances) == 0;
}

//! The arguments, streamed one after another.
template <typename... Parts>
std::string text(const Parts&... parts)
{
    std::ostringstream stream;
    stream.precision(9);
    (stream << ... << parts);
    return stream.str();
}

cv::Point randomPoint(cv::RNG& rng, cv::Size size);

//! Points in the image, some of them whole, among points outside it, infinities and NaNs.
Points randomTracks(cv::RNG& rng, cv::Size size, int count);

//! Weights that sum to about 1. They are random, and so not separable, but always the same.
cv::Mat positiveWeights(cv::Size size);

//! Noise over the depth's whole range; for floats, from -256 to 256.
cv::Mat noise(cv::RNG& rng, cv::Size size, int type);

//! Overlapping grey boxes under faint noise, in CV_8UC1: corners of many strengths.
cv::Mat scene(cv::RNG& rng, cv::Size size);

cv::Mat checkerboard(cv::Size size, int square);

//! A CV_8UC1 mask with discs of zeros. Its other values vary.
cv::Mat discMask(cv::RNG& rng, cv::Size size);

//! An 8-bit image in another depth, at that depth's full scale, with the new low bits random.
cv::Mat deepened(cv::RNG& rng, const cv::Mat& image, int depth);

//! A rotation by degrees and a zoom, both about the centre, and then a shift.
cv::Matx23d motionOf(cv::Size size, cv::Point2f shift, double degrees, double zoom = 1);
cv::Mat moved(const cv::Mat& image, cv::Point2f shift, double degrees = 0);

//! The top left of an 8-bit grey or BGR picture in this type. It is mirrored where it is too small,
//! because scaling would change its detail.
cv::Mat sourceImage(const cv::Mat& picture, cv::Size size, int type);

//! A copy that starts at (1, 1) of a larger image.
cv::Mat asUnalignedRoi(const cv::Mat& image);

//! A deep copy that lies at the same place in a copy of its parent. Image is cv::Mat or cv::UMat.
template <typename Image>
Image copyWithParent(cv::Mat image)
{
    Image copy;
    if (image.empty())
        return copy;
    cv::Size whole;
    cv::Point origin;
    image.locateROI(whole, origin);
    const cv::Rect roi(origin, image.size());
    image.adjustROI(origin.y, whole.height, origin.x, whole.width).copyTo(copy);
    return copy(roi);
}

//! A copy of a list as N x 1 items. OpenCV 5 would make it one-dimensional.
template <typename Item>
cv::Mat column(const std::vector<Item>& list)
{
    return list.empty() ? cv::Mat() : cv::Mat(list, true).reshape(0, static_cast<int>(list.size()));
}

//! The size of a test's nth case: first the degenerate and the wide, then around tile edges.
cv::Size caseSize(cv::RNG& rng, int n);

//! Where an image lies in its parent.
struct Layout {
    cv::Size parent;
    cv::Rect roi;

    static Layout whole(cv::Size size);
    //! Offset and step are multiples of 16 bytes in any type.
    static Layout aligned(cv::Size size);
    //! The step is an odd number of pixels.
    static Layout unaligned(cv::Size size);
    //! One of the above, or random margins, some of them 0.
    static Layout random(cv::RNG& rng, cv::Size size);
};
std::ostream& operator<<(std::ostream& stream, const Layout& layout);

enum class Memory {
    Host,
    Device,
    //! A UMat whose buffer ends with its last pixel; OpenCV rounds the size of any other up.
    ExactDevice
};
std::ostream& operator<<(std::ostream& stream, Memory memory);

//! A private copy of an image, as a Mat or a UMat, that may be a ROI.
class Placed {
public:
    Placed(const cv::Mat& parent, cv::Rect roi, Memory where);
    Placed(const cv::Mat& image, Memory where);

    //! The ROI, as an argument for the library.
    cv::_InputOutputArray array();
    //! Another ROI of the same parent. It lives as long as this object.
    Placed view(cv::Rect roi) const;

    cv::Mat pixels() const;
    cv::Mat parentPixels() const;

private:
    Memory memory;
    cv::Mat hostParent;
    cv::UMat deviceParent;
    cv::Mat host;
    cv::UMat device;
};

//! The image as a ROI of noise, at random or as laid out.
Placed placedInNoise(cv::RNG& rng, const cv::Mat& image, Memory memory);
Placed placedInNoise(cv::RNG& rng, const cv::Mat& image, Memory memory, const Layout& layout);

cv::UMat uploaded(const cv::Mat& image);
cv::Mat downloaded(cv::InputArray image);

//! What OpenCV has allocated for UMats on devices. It throws if OpenCV is built without OpenCL.
const cv::utils::AllocatorStatisticsInterface& deviceStatistics();

} // namespace catalogue
