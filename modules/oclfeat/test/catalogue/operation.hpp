// SPDX-License-Identifier: Apache-2.0
// What an entry of the catalogue is, and how its readers call it and collect its results.
#pragma once

#include "images.hpp"
#include "reference.hpp"

#include <opencv2/core/ocl.hpp>

#include <memory>
#include <optional>

namespace catalogue {

using KeyPoints = std::vector<cv::KeyPoint>;
using MatchLists = std::vector<std::vector<cv::DMatch>>;
using Tracks = std::vector<cv::oclfeat::Track>;

//! What a program keeps from one frame to the next: the lists that calls fill, and an object.
struct State {
    //! The detector or the like that `create` gives on the first call.
    template <typename Create>
    auto& kept(const Create& create)
    {
        if (!object)
            object = create();
        return *static_cast<decltype(create().get())>(object.get());
    }

    //! Empties the lists but keeps their memory, so that a later check sees a new call's work.
    void wipe();

    std::vector<KeyPoints> keypoints{1}; //!< One list for each camera.
    Points points;
    std::vector<cv::Point> pixels;
    std::vector<uchar> status;
    std::vector<float> errors;
    MatchLists matches;
    Tracks tracks;
    std::shared_ptr<void> object;
};

//! The data that an operation reads. What it does not take is empty.
struct Inputs {
    cv::Mat src;
    cv::Mat second{}; //!< Another image, a mask or the train descriptors.
    Points points{};
};

//! The inputs in any kind of memory, and the places for the results.
struct Arguments {
    cv::InputArray src;
    cv::InputArray second;
    const Points& points;
    cv::OutputArray dst;
    State& state;
};

using Function = std::function<void(const Arguments&)>;

//! Which second image the reader supplies. A reader without a sequence takes any other view.
enum class Second { none, otherView, nextFrame, rightCamera };

//! Which results agree in every bit.
enum class Exactness {
    none,
    ourPaths, //!< The library's own, on every device and processor.
    all       //!< Stock OpenCV's too, if it has the function.
};

//! Whether stock OpenCV's function has a path for UMats.
enum class StockOnDevice { runs, absent, crashesOnPocl };

//! What a repeated call on UMats asks of the driver. It allocates nothing.
struct Cost {
    int waits;
    int launches;
    int uploads;
    int downloads;
};

//! A function of the library with all of its arguments chosen, except the data.
struct Operation : Named {
    //! Makes the inputs from two views of the right type.
    Inputs inputsFrom(const cv::Mat& view, const cv::Mat& otherView, cv::RNG& rng) const;

    //! Calls the library once, for an operation that gives an image.
    void run(cv::InputArray src, cv::InputArray secondImage, cv::OutputArray dst) const;
    //! The same, into a new image in this memory.
    cv::Mat resultIn(Memory to, cv::InputArray src,
                     cv::InputArray secondImage = cv::noArray()) const;

    //! The right answer: by `define`, or else stock's if that is exact, or else the CPU path's.
    reference::Answer answerFor(const Inputs& inputs) const;

    std::string arguments;  //!< Those that the name leaves out, for a failed test's message.
    std::string set;        //!< The group of the catalogue that lists it.
    std::string family;     //!< The tunable kernel that does most of the work, if there is one.
    bool isChecked = false; //!< The tests hold it to the rules for every function.
    std::optional<Cost> cost;

    int type = CV_8UC1;
    Second second = Second::none;
    //! Makes the views into what the function takes, and adds any mask or points.
    std::function<void(Inputs&, cv::RNG&)> prepare;
    bool takesPair = false;   //!< `src` is a vector of both images.
    bool readsParent = false; //!< The pixels around a ROI take the place of the border.
    bool isTracker = false;   //!< A result depends on the calls before it.

    int outputs = 1;  //!< If there are more, `dst` is a vector of so many images.
    int dstType = -1; //!< Not negative if the whole result is one image.
    std::function<cv::Size(cv::Size)> dstSizeFor = [](cv::Size size) { return size; };

    Function ours;
    Function stock; //!< Empty where OpenCV has no such function or refuses these arguments.
    StockOnDevice stockOnDevice = StockOnDevice::runs;
    //! The definition, which gives lists as numbersOf does. It may be empty.
    std::function<reference::Answer(const Inputs&)> define;
    Exactness exactness = Exactness::none;
    bool isOrderFree = false; //!< Stock's keypoints come in an order of their own.

    double multiplyAdds = 0; //!< For each source pixel; 0 where moving the bytes is the only floor.
    cv::Mat weights;         //!< A convolution's, for other libraries to use.
};

//! Everything that a call produced, on the host: its images, and then its lists as tables.
using Results = std::vector<cv::Mat>;

//! `images` is one image or a vector of them.
Results resultsOf(cv::InputArray images, const State& state);

//! The sizes and values of all results in one column, to compare as an image.
cv::Mat numbersOf(const Results& results);

//! One image of a vector of Mats or UMats.
cv::_InputOutputArray itemOf(cv::OutputArrayOfArrays images, int index);

//! The buffers for repeated calls of one operation. Image is cv::Mat or cv::UMat.
template <typename Image>
struct Frame {
    Frame(const Operation& operation, const Inputs& given)
        : inputs{copyWithParent<Image>(given.src), copyWithParent<Image>(given.second)},
          outputs(operation.outputs), points(given.points), takesPair(operation.takesPair)
    {
    }

    void run(const Function& function)
    {
        function({takesPair ? cv::_InputArray(inputs) : inputs[0],
                  inputs[1].empty() ? cv::_InputArray() : inputs[1], points,
                  outputs.size() > 1 ? cv::_OutputArray(outputs) : outputs[0], *state});
    }

    Results results() const { return resultsOf(outputs, *state); }

    std::vector<Image> inputs;
    std::vector<Image> outputs;
    Points points;
    bool takesPair;
    std::shared_ptr<State> state = std::make_shared<State>();
};

//! Switches OpenCL on or off for a scope. While it is on, a tracker takes even a Mat to a GPU.
class OpenClScope : Scope {
public:
    explicit OpenClScope(bool isOn) { cv::ocl::setUseOpenCL(isOn); }
    ~OpenClScope() { cv::ocl::setUseOpenCL(wasOn); }

private:
    bool wasOn = cv::ocl::useOpenCL();
};

//! Switches offloading on or off for a scope.
class OffloadScope : Scope {
public:
    explicit OffloadScope(bool isOn) { cv::oclfeat::setOffload(isOn); }
    ~OffloadScope() { cv::oclfeat::setOffload(wasOn); }

private:
    bool wasOn = cv::oclfeat::isOffloading();
};

} // namespace catalogue
