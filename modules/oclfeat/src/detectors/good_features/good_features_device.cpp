// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/peaks.cl, opencl/lists/sort.cl and opencl/lists/space_out.cl.
#include "detectors/good_features/good_features.hpp"
#include "detectors/nms/nms.hpp"

namespace cv::oclfeat::detectors {
namespace {

using device::Kernel;
using device::Scratch;
using device::View;

constexpr int STATE_WORDS = 4 + 2048; ///< PeakState in opencl/detectors/peak_state.cl.
constexpr int FAN_IN = 32;
constexpr int PEAK_SPAN = 8;

/// Grid in opencl/lists/space_out.cl.
struct Grid {
    int imageCols;
    int cellSide;
    Size cells;
};

/// Gives the one of the two buffers that ends up sorted.
const Scratch& sortKeys(const Scratch& keys, const Scratch& spare, const Scratch& state,
                        int capacity)
{
    const device::Defines defines = device::Defines().set("FAN_IN", FAN_IN);
    const Kernel sortRuns(programs::sort, "sortRuns", defines);
    const Kernel mergeRuns(programs::sort, "mergeRuns", defines);
    const int firstLength = sortRuns.groupSize();
    sortRuns.runGroups(divUp(capacity, firstLength), firstLength, keys.buffer(), state.buffer());
    const Scratch* from = &keys;
    const Scratch* to = &spare;
    for (int64 length = firstLength; length < capacity; length *= FAN_IN) {
        mergeRuns.runItems(capacity, from->buffer(), to->buffer(), state.buffer(),
                           static_cast<int>(length));
        std::swap(from, to);
    }
    return *from;
}

/// Selects among the strongest peaks that fit `capacity`, and waits.
device::DeviceList select(const View& response, const View& mask, const GoodFeatureRule& rule,
                          int capacity)
{
    const device::Defines defines = maximaDefines(response, TIES_KEEP, PEAK_SPAN);
    const Kernel clear(programs::peaks, "clearWords", defines);
    const Kernel mark(programs::peaks, "markPeaks", defines);
    const Kernel gather(programs::peaks, "gatherPeaks", defines);
    const Kernel spaceOut(programs::space_out, "spaceOut");

    const Grid grid{response.layout.cols, rule.cellSide, rule.cellsOf(response.size())};
    const int spans = divUp(response.layout.cols, PEAK_SPAN) * response.layout.rows;
    const int wanted = std::min(rule.wanted, capacity);
    const int stateWords = STATE_WORDS + grid.cells.area();
    const Scratch marks(spans * sizeof(ushort));
    const Scratch state(stateWords * sizeof(int)); // The grid's list heads follow it.
    const Scratch keys(capacity * sizeof(uint64));
    const Scratch spare(keys.size());
    const Scratch links(wanted * sizeof(int));
    device::DeviceList list(wanted);

    clear.runItems(stateWords, state.buffer(), stateWords);
    const int groupSize = gather.groupSize(mark.groupSize());
    const int groups = groupsFor(spans, groupSize);
    mark.runGroups(groups, groupSize, response, mask, spans, marks.buffer(), state.buffer());
    gather.runGroups(groups, groupSize, response, spans, marks.buffer(), state.buffer(),
                     rule.quality, keys.buffer(), capacity);
    spaceOut.runGroups(1, spaceOut.groupSize(), sortKeys(keys, spare, state, capacity).buffer(),
                       state.buffer(), grid, rule.nearSquared, links.buffer(), list.buffer(),
                       rule.wanted);
    constexpr int mostGuessed = 8192; // Beyond it, a second wait costs less than a wrong guess.
    list.request(mostGuessed);
    device::driver::finish();
    return list;
}

} // namespace

std::vector<Point2f> goodFeaturesOnDevice(const Input& image, const Input& mask,
                                          const GoodFeatureRule& rule)
{
    corners::requireDeviceBlock(rule.response);
    const View src = device::isolatedView(image).with(BORDER_REFLECT_101);
    const View allowed = mask.empty() ? View() : device::isolatedView(mask);
    const Scratch memory(device::imageBytes(src.size(), CV_32F));
    const View response = memory.image(src.size(), CV_32F);
    corners::respondOnDevice(src, src, response, rule.response);

    // The strongest few thousand peaks nearly always hold the answer. If not, all of them do.
    const int pixels = src.size().area();
    const int64 likely =
        std::max<int64>(8192, std::min<int64>(int64{8} * rule.wanted, pixels / 32));
    device::DeviceList list =
        select(response, allowed, rule, static_cast<int>(std::min<int64>(likely, pixels)));
    if (const int eligible = list.note(); eligible != 0) {
        list = {};
        list = select(response, allowed, rule, eligible);
    }

    const device::DeviceList::Entry* const entries = list.entries();
    std::vector<Point2f> points(list.count());
    for (size_t i = 0; i < points.size(); ++i)
        points[i] = {static_cast<float>(entries[i].low), static_cast<float>(entries[i].high)};
    return points;
}

} // namespace cv::oclfeat::detectors
