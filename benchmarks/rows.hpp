// SPDX-License-Identifier: Apache-2.0
// What is measured: each row is one operation on one kind of image.
#ifndef OCLFEAT_BENCHMARKS_ROWS_HPP
#define OCLFEAT_BENCHMARKS_ROWS_HPP

#include <opencv2/oclfeat.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <regex>
#include <string>
#include <type_traits>
#include <vector>

namespace bench {

/// What a program would keep from one frame to the next.
template <typename Image>
struct Kept {
    Image temporary;
    cv::Ptr<cv::oclfeat::GridDetector> detector;
    std::vector<std::vector<cv::KeyPoint>> keypoints{1}; ///< One list for each camera.
    std::vector<cv::Point2f> corners;
    cv::Ptr<cv::ORB> orb;
    std::vector<std::vector<cv::DMatch>> matches;
};

/// The arguments of one call. Image is cv::Mat or cv::UMat.
template <typename Image>
struct Frame {
    std::vector<Image> inputs;
    std::vector<Image> outputs;
    std::shared_ptr<Kept<Image>> kept = std::make_shared<Kept<Image>>();

    const Image& src() const { return inputs.front(); }
    Image& dst(size_t index = 0)
    {
        outputs.resize(std::max(outputs.size(), index + 1));
        return outputs[index];
    }
};

template <typename Image>
using Call = std::function<void(Frame<Image>&)>;

struct Operation {
    Call<cv::UMat> onUMat;
    Call<cv::Mat> onMat;
};

template <typename GenericCall>
Operation operation(const GenericCall& call)
{
    return {call, call};
}

template <typename Image>
cv::oclfeat::GridDetector& detectorOf(Frame<Image>& f,
                                      const cv::oclfeat::GridDetector::Params& params)
{
    if (!f.kept->detector)
        f.kept->detector = cv::oclfeat::GridDetector::create(params);
    return *f.kept->detector;
}

/// The NPP function that does a row's work.
enum class NppFunction { none, filter, harris, pyrDown };

/// What is made of the photograph, since a detector's time depends on its corners.
enum class Texture { asItIs, smooth, noise };

enum class Layout {
    packed,
    oddWidth,    ///< An even width grows by one, which misaligns the rows.
    unalignedRoi ///< Source and destination start at (1, 1) of larger images.
};

enum class SecondInput { none, otherView, mask };

struct Row {
    std::string name;
    std::vector<std::string> sets;
    std::string family; ///< The tunable kernel that does most of the work, if there is one.
    int type = CV_8UC1;
    Texture texture = Texture::asItIs;
    Layout layout = Layout::packed;
    SecondInput second = SecondInput::none;
    /// Above 0, the inputs are so many of ORB's descriptors of each view, and not the views.
    int descriptors = 0;
    bool exact = false;      ///< Every path must give the very same values.
    double multiplyAdds = 0; ///< For each source pixel; 0 where moving the bytes is the only floor.
    Operation ours;
    Operation stock;                      ///< Empty where OpenCV has no such function.
    bool isOrderFree = false;             ///< Stock's keypoints come in an order of their own.
    bool stockCrashesOnCpuDevice = false; ///< Its kernel takes the process down on PoCL.
    NppFunction npp = NppFunction::none;
    cv::Mat weights; ///< For NppFunction::filter.
};

/// The rows of ORB, GridDetector's descriptors and BFMatcher.
std::vector<Row> matchingRows();

/// The manual's settings for ORB-SLAM3.
cv::oclfeat::GridDetector::Params orbSlamPreset();

/// One item of --rows as a regular expression; throws if it is none.
std::regex patternOf(const std::string& choice);

/// The rows, in table order, that are in a set named in `choices` or whose name matches one of them
/// as a regular expression. Throws if a choice selects nothing.
std::vector<Row> chooseRows(const std::vector<std::string>& choices);

} // namespace bench

#endif
