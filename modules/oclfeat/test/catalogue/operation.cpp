// SPDX-License-Identifier: Apache-2.0
#include "operation.hpp"

namespace catalogue {

using namespace cv;

namespace {

//! A row of floats for each item.
template <typename Item, typename Fields>
Mat tableOf(const std::vector<Item>& items, const Fields& fieldsOf)
{
    Mat_<std::invoke_result_t<Fields, Item>> column(static_cast<int>(items.size()), 1);
    for (int i = 0; i < column.rows; ++i)
        column(i, 0) = fieldsOf(items[i]);
    return items.empty() ? Mat() : Mat(column).reshape(1);
}

} // namespace

void State::wipe()
{
    for (KeyPoints& list : keypoints)
        list.clear();
    for (std::vector<DMatch>& list : matches)
        list.clear();
    points.clear();
    pixels.clear();
    status.clear();
    errors.clear();
    tracks.clear();
}

Inputs Operation::inputsFrom(const Mat& view, const Mat& otherView, RNG& rng) const
{
    Inputs inputs{view, second == Second::none ? Mat() : otherView};
    if (prepare)
        prepare(inputs, rng);
    return inputs;
}

void Operation::run(InputArray src, InputArray secondImage, OutputArray dst) const
{
    State state;
    ours({src, secondImage, {}, dst, state});
}

Mat Operation::resultIn(Memory to, InputArray src, InputArray secondImage) const
{
    Placed dst(Mat(), to);
    run(src, secondImage, dst.array());
    return dst.pixels();
}

reference::Answer Operation::answerFor(const Inputs& inputs) const
{
    if (define)
        return define(inputs);
    Frame<Mat> frame(*this, inputs);
    frame.run(stock && exactness == Exactness::all && !isOrderFree ? stock : ours);
    Mat values = dstType < 0 ? numbersOf(frame.results()) : frame.outputs[0];
    values.convertTo(values, CV_64F);
    return {values, 0};
}

Results resultsOf(InputArray images, const State& state)
{
    Results results;
    if (images.isMatVector() || images.isUMatVector())
        for (int i = 0; i < static_cast<int>(images.total()); ++i)
            results.push_back(images.isMatVector() ? downloaded(images.getMat(i))
                                                   : downloaded(images.getUMat(i)));
    else
        results.push_back(downloaded(images));

    for (const KeyPoints& list : state.keypoints)
        results.push_back(tableOf(list, [](const KeyPoint& k) {
            return Vec6f(k.pt.x, k.pt.y, k.size, k.angle, k.response, k.octave);
        }));
    std::vector<DMatch> matches;
    for (const std::vector<DMatch>& list : state.matches)
        matches.insert(matches.end(), list.begin(), list.end());
    const auto coordinates = [](Point2f point) { return point; };
    const auto value = [](float number) { return number; };
    results.insert(
        results.end(),
        {tableOf(matches,
                 [](const DMatch& m) { return Vec3f(m.queryIdx, m.trainIdx, m.distance); }),
         tableOf(state.points, coordinates), tableOf(state.pixels, coordinates),
         tableOf(state.status, value), tableOf(state.errors, value),
         tableOf(state.tracks, [](const oclfeat::Track& t) {
             return Vec<float, 9>(t.id, t.age, t.point.x, t.point.y, t.previous.x, t.previous.y,
                                  t.right.x, t.right.y, t.quality);
         })});
    return results;
}

Mat numbersOf(const Results& results)
{
    Mat numbers = Mat::zeros(1, 1, CV_64FC1); // So that no results also compare.
    for (const Mat& result : results) {
        if (result.empty())
            continue;
        Mat values;
        result.convertTo(values, CV_64F);
        numbers.push_back(static_cast<double>(values.rows));
        numbers.push_back(values.reshape(1, values.rows * values.cols * values.channels()));
    }
    return numbers;
}

_InputOutputArray itemOf(OutputArrayOfArrays images, int index)
{
    if (images.isUMatVector())
        return images.getUMatRef(index);
    return images.getMatRef(index);
}

} // namespace catalogue
