// SPDX-License-Identifier: Apache-2.0
// FAST's arithmetic: the method of opencl/detectors/arc.cl, on a vector of pixels at a time.
#pragma once

#include "cpu/loops.hpp"
#include "cpu/native.hpp"

#include <algorithm>
#include <utility>

namespace cv::oclfeat::detectors {
OCLFEAT_SIMD_BEGIN

/// Where each pixel of the ring lies from the centre, in elements. A shorter ring repeats.
using Ring = std::array<ptrdiff_t, 16>;

constexpr int ringLengthFor(int arc)
{
    return std::min(2 * (arc - 1), 16);
}

/// Returns how far to the right of the centre the ring's pixel n lies. Pixel 0 is the lowest.
constexpr int ringColumn(int length, int n)
{
    const int inHalf = n % (length / 2);
    const int distance = std::min({inHalf, length / 2 - inHalf, length / 4 - 1});
    return n % length < length / 2 ? distance : -distance;
}

template <int Length, size_t... N>
Ring ringFor(ptrdiff_t step, std::index_sequence<N...>)
{
    constexpr std::array dx{ringColumn(Length, N)...};
    return {(dx[(N + Length / 4) % Length] * step + dx[N])...};
}

template <bool Lower, typename Pixels>
Pixels pick(const Pixels& a, const Pixels& b)
{
    return Lower ? v_min(a, b) : v_max(a, b);
}

/// Returns the darkest pixel of the brightest arc, or the other way round. Two arcs that start at
/// neighbouring pixels share all but one of theirs.
template <int Arc, bool Bright, typename Pixel>
auto bestArc(const Pixel* centre, const Ring& ring)
{
    constexpr int length = ringLengthFor(Arc);
    const auto at = [&](int n) { return cpu::loadOnce(centre + ring[n % length]); };
    const auto two = [&](int n) { return pick<Bright>(at(n), at(n + 1)); };
    const auto four = [&](int n) { return pick<Bright>(two(n), two(n + 2)); };
    auto best = vx_load(centre);
    OCLFEAT_UNROLL
    for (int n = 0; n < length; n += 2) {
        auto shared = Arc >= 9 ? pick<Bright>(four(n), four(n + 4)) : four(n);
        if ((Arc - 1) % 4 >= 2)
            shared = pick<Bright>(shared, two(n + (Arc - 1) / 4 * 4));
        if (Arc % 2 == 0)
            shared = pick<Bright>(shared, at(n + Arc - 2));
        const auto end = pick<!Bright>(at(n + length - 1), at(n + Arc - 1));
        best = pick<!Bright>(best, pick<Bright>(shared, end));
    }
    return best;
}

/// How bright and how dark some of the ring's pixels are.
template <typename Pixels>
struct RingExtremes {
    /// The differences saturate at 0.
    Pixels contrastTo(const Pixels& centre) const
    {
        return v_max(v_sub(bright, centre), v_sub(centre, dark));
    }

    Pixels bright;
    Pixels dark;
};

/// Returns what the better pixel reaches in each of a few pairs, which lie 8 steps apart. On the
/// ring of 16 every arc holds one of each pair, so this bounds bestArc at a small part of its cost.
template <int Pairs, typename Pixel>
auto boundOfPairs(const Pixel* centre, const Ring& ring)
{
    RingExtremes<decltype(vx_load(centre))> bound{vx_load(centre), vx_load(centre)};
    OCLFEAT_UNROLL
    for (int n = 0; n < 8; n += 8 / Pairs) {
        const auto one = cpu::loadOnce(centre + ring[n]);
        const auto other = cpu::loadOnce(centre + ring[n + 8]);
        bound.bright = n == 0 ? v_max(one, other) : v_min(bound.bright, v_max(one, other));
        bound.dark = n == 0 ? v_min(one, other) : v_max(bound.dark, v_min(one, other));
    }
    return bound;
}

/// Returns the best arc's contrast where that exceeds the threshold, and elsewhere 0.
template <int Arc, typename Pixel, typename Pixels>
Pixels cornerContrast(const Pixel* centre, const Ring& ring, const Pixels& thresholds)
{
    RingExtremes<Pixels> arcs{bestArc<Arc, true>(centre, ring), bestArc<Arc, false>(centre, ring)};
    const Pixels found = arcs.contrastTo(vx_load(centre));
    if constexpr (Arc < 9) { // OpenCV tests the pairs here too, where they reject some corners.
        const RingExtremes<Pixels> bound = boundOfPairs<8>(centre, ring);
        arcs = {v_min(arcs.bright, bound.bright), v_max(arcs.dark, bound.dark)};
    }
    return v_and(v_gt(arcs.contrastTo(vx_load(centre)), thresholds), found);
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::detectors
