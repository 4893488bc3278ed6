// SPDX-License-Identifier: Apache-2.0
// Shortens a kernel that is larger than its image.
#include "cpu/image.hpp"
#include "filters/linear_filter.hpp"

#include <algorithm>

namespace cv::oclfeat::filters {
namespace {

/// Maps the taps along one axis to those of the shortened kernel.
class Fold {
public:
    Fold(int taps, int givenAnchor, int length, int border)
        : size(std::min(taps, 2 * length + 1)), anchor(size < taps ? length : givenAnchor),
          places_(taps)
    {
        const int period = cpu::periodOf(length, border);
        for (int tap = 0; tap < taps; ++tap) {
            const int offset = tap - givenAnchor;
            if (size == taps)
                places_[tap] = tap;
            else if (border == BORDER_CONSTANT || border == BORDER_REPLICATE)
                places_[tap] = std::clamp(offset, -length, length) + length;
            else
                places_[tap] =
                    (offset % period + period + period / 2) % period - period / 2 + length;
        }
    }

    int placeOf(int tap) const { return places_[tap]; }

    std::vector<double> of(const std::vector<double>& weights) const
    {
        std::vector<double> sums(size);
        for (size_t tap = 0; tap < weights.size(); ++tap)
            sums[places_[tap]] += weights[tap];
        return sums;
    }

    int size;
    int anchor;

private:
    std::vector<int> places_;
};

} // namespace

LinearFilter foldedInto(Size image, LinearFilter filter)
{
    const Fold across(filter.size.width, filter.anchor.x, image.width, filter.border.type);
    const Fold down(filter.size.height, filter.anchor.y, image.height, filter.border.type);
    for (SeparableTerm& term : filter.terms)
        term = {across.of(term.across), down.of(term.down)};
    if (!filter.dense.empty()) {
        std::vector<double> sums(static_cast<size_t>(across.size) * down.size);
        auto weight = filter.dense.begin();
        for (int y = 0; y < filter.size.height; ++y)
            for (int x = 0; x < filter.size.width; ++x)
                sums[down.placeOf(y) * across.size + across.placeOf(x)] += *weight++;
        filter.dense = std::move(sums);
    }
    filter.factors.reset();
    filter.mirrored = false;
    filter.size = {across.size, down.size};
    filter.anchor = {across.anchor, down.anchor};
    return filter;
}

} // namespace cv::oclfeat::filters
