// SPDX-License-Identifier: Apache-2.0
// Launches opencl/filters/filter_bytes.cl.
#include "filters/byte_filter_device.hpp"

#include "device/tiling.hpp"
#include "device/tuning.hpp"
#include "filters/fixed_point.hpp"

#include <algorithm>
#include <optional>

namespace cv::oclfeat::filters {
namespace {

// The kernel keeps its whole window in registers, which limits these.
constexpr int MAX_BLUR_SIDE = 7;
constexpr int MAX_TILE = 32; ///< The elements of the family's tile.

struct PackedWeights {
    std::vector<unsigned> words;
    double unit; ///< What stands for a weight of 1.

    /// Appends rows of `length` weights. Returns false unless each is a Weight.
    template <typename Weight>
    bool append(const std::vector<double>& weights, size_t length)
    {
        const size_t start = words.size();
        words.resize(start + weights.size());
        for (size_t i = weights.size(); i-- > 0;) {
            const auto whole = saturate_cast<Weight>(weights[i] * unit);
            if (whole != weights[i] * unit)
                return false;
            const unsigned later = (i + 1) % length == 0 ? 0 : words[start + i + 1];
            words[start + i] =
                later << 8 * sizeof(Weight) | static_cast<std::make_unsigned_t<Weight>>(whole);
        }
        return true;
    }
};

std::optional<PackedWeights> packedWeights(const LinearFilter& filter)
{
    const auto [width, height] = filter.size;
    if (filter.floors && std::max(width, height) <= MAX_BLUR_SIDE) {
        const SeparableTerm& term = filter.factors ? *filter.factors : filter.terms.front();
        PackedWeights packed{{}, 1};
        if (packed.append<uchar>(term.across, width) && packed.append<uchar>(term.down, height))
            return packed;
    } else if (filter.terms.empty() && !filter.floors &&
               std::max(width, height) <= MAX_FIXED_POINT_SIDE) {
        PackedWeights packed{{}, fixedPointUnit(filter.dense)};
        if (packed.append<short>(filter.dense, width))
            return packed;
    }
    return std::nullopt;
}

} // namespace

bool filterIfPacked(Batch& batch, const View& source, const View& dst, const LinearFilter& filter)
{
    const int arch = device::currentDevice().cudaArch;
    if (source.depth() != CV_8U || filter.depth != CV_8U ||
        !device::currentTuning().budget.packsBytes || (arch > 0 && arch < 61))
        return false;
    Shape shape = device::shapeOf(device::Family::denseBytes);
    const std::optional<PackedWeights> weights = packedWeights(filter);
    if (!weights || shape.style != TILE_REGISTERS || shape.cols * shape.rows > MAX_TILE)
        return false;

    // The kernel centres its window; another anchor is the same as a shifted source.
    const Point centre(filter.size.width / 2, filter.size.height / 2);
    const View src = source.with(source.layout.border, centre - filter.anchor);
    const bool aligned = src.aligned() && dst.aligned();
    // Packed pixels leave room for twice the tile. It grows where that saves work: a blur shares
    // its rows' sums, and channels widen the halo. But a wide tile needs wide loads.
    if (src.channels() == 1 && filter.floors)
        shape.rows *= 2;
    else if (src.channels() > 1 && aligned && shape.cols < 16)
        shape.cols *= 2;
    Kernel kernel(programs::filter_bytes, "filterBytes",
                  Defines()
                      .tile(shape, aligned)
                      .source(src.type)
                      .set("TAPS_X", filter.size.width)
                      .set("TAPS_Y", filter.size.height)
                      .set("BLURS", filter.floors));
    device::runPlanes(
        batch, kernel.costing(shape.cols * shape.rows * filter.size.area()),
        dst.extent().with({dst.size().width * dst.channels(), dst.size().height}), shape, src, dst,
        device::Bytes{weights->words.data(), weights->words.size() * sizeof(unsigned)},
        static_cast<float>(filter.scale / weights->unit), static_cast<float>(filter.delta));
    return true;
}

} // namespace cv::oclfeat::filters
