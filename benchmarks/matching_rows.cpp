// SPDX-License-Identifier: Apache-2.0
// The rows that describe and match.
#include "rows.hpp"

namespace bench {
namespace {

namespace ours = cv::oclfeat;

Row exactRow(const std::string& name)
{
    Row row;
    row.name = name + "/8U";
    row.exact = true;
    return row;
}

Row orb(int features, SecondInput second = SecondInput::none)
{
    Row row =
        exactRow(cv::format("ORB%d%s", features, second == SecondInput::mask ? "Masked" : ""));
    row.second = second;
    row.isOrderFree = true;
    const auto describe = [](cv::ORB& object, auto& f) {
        object.detectAndCompute(
            f.src(), f.inputs.size() > 1 ? cv::_InputArray(f.inputs[1]) : cv::_InputArray(),
            f.kept->keypoints[0], f.dst());
    };
    row.ours = operation([=](auto& f) {
        if (!f.kept->orb)
            f.kept->orb = ours::ORB::create(features);
        describe(*f.kept->orb, f);
    });
    row.stock = operation([=](auto& f) { describe(*cv::ORB::create(features), f); });
    return row;
}

Row describingGrid()
{
    Row row = exactRow("orbSlam3Described");
    row.ours = operation([params = orbSlamPreset()](auto& f) {
        detectorOf(f, params).detectAndCompute(f.src(), cv::noArray(), f.kept->keypoints[0],
                                               f.dst());
    });
    return row;
}

/// Through OpenCV's own interface. Stock appends to its result, so that is cleared for it.
Row hamming(int count, bool crossCheck)
{
    Row row = exactRow(cv::format(crossCheck ? "crossCheck%d" : "hamming%d", count));
    row.second = SecondInput::otherView;
    row.descriptors = count;
    const auto match = [=](const cv::BFMatcher& matcher, auto& f) {
        matcher.knnMatch(f.inputs[0], f.inputs[1], f.kept->matches, crossCheck ? 1 : 2);
    };
    row.ours = operation([=](auto& f) { match(ours::BFMatcher(cv::NORM_HAMMING, crossCheck), f); });
    row.stock = operation([=](auto& f) {
        f.kept->matches.clear();
        match(cv::BFMatcher(cv::NORM_HAMMING, crossCheck), f);
    });
    return row;
}

} // namespace

std::vector<Row> matchingRows()
{
    return {orb(1000),
            orb(1000, SecondInput::mask),
            orb(10000),
            describingGrid(),
            hamming(1000, false),
            hamming(1000, true),
            hamming(10000, false)};
}

} // namespace bench
