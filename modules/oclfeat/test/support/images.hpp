// SPDX-License-Identifier: Apache-2.0
// Test images, and where they lie in memory.
#ifndef OPENCV_OCLFEAT_TEST_IMAGES_HPP
#define OPENCV_OCLFEAT_TEST_IMAGES_HPP

#include <opencv2/core.hpp>

#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

namespace opencv_test {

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

//! Noise over the depth's whole range; for floats, from -256 to 256.
cv::Mat noise(cv::RNG& rng, cv::Size size, int type);

//! Overlapping grey boxes under faint noise, in CV_8UC1: corners of many strengths.
cv::Mat scene(cv::RNG& rng, cv::Size size);

cv::Mat checkerboard(cv::Size size, int square);

//! A CV_8UC1 mask with discs of zeros. Its other values vary.
cv::Mat discMask(cv::RNG& rng, cv::Size size);

//! An 8-bit image in another depth, at that depth's full scale, with the new low bits random.
cv::Mat deepened(cv::RNG& rng, const cv::Mat& image, int depth);

//! The path of a file under `OCLFEAT_TEST_DATA`, or an empty string if it is not there.
std::string dataFile(const std::string& name);

//! The same, but it skips the test if the file is not there.
std::string requiredDataFile(const std::string& name);

//! A picture from the data folder in grey, or a synthetic scene where it is absent.
cv::Mat greyFrame(const std::string& name);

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

} // namespace opencv_test

#endif
