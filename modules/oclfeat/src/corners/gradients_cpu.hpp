// SPDX-License-Identifier: Apache-2.0
// The gradients of a corner response on the CPU, a row at a time.
#pragma once

#include "corners/lanes_cpu.hpp"
#include "corners/response.hpp"
#include "cpu/rows.hpp"

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

/// A small aperture along one axis. `at(n)` gives the values that lie n from the centre.
template <typename Work, int Radius>
class ApertureLanes {
public:
    explicit ApertureLanes(const Aperture& aperture)
    {
        for (int n = 0; n <= Radius; ++n) {
            smooth_[n] = Lanes<Work>::all(static_cast<Work>(aperture.smooth[n]));
            derive_[n] = Lanes<Work>::all(static_cast<Work>(aperture.derive[n]));
        }
    }

    template <typename At>
    Lanes<Work> smooth(const At& at) const
    {
        Lanes<Work> sum = smooth_[Radius] * at(Radius);
        for (int n = Radius; n > 0; --n)
            sum = sum + smooth_[n] * at(-n) + smooth_[n - 1] * at(n - 1);
        return sum;
    }

    template <typename At>
    Lanes<Work> derive(const At& at) const
    {
        Lanes<Work> sum = at(Radius) - at(-Radius); // The outermost tap is 1.
        for (int n = Radius - 1; n > 0; --n)
            sum = sum + derive_[n] * at(n) - derive_[n] * at(-n);
        return sum;
    }

private:
    Lanes<Work> smooth_[Radius + 1], derive_[Radius + 1];
};

/// Computes the gradients in the same `count` columns, from x on, of any row. Both count from the
/// source's origin.
///
/// Both methods sum down and then across, and take the taps in pairs from the outside in. So they
/// round alike, and a flat image has no gradient.
template <typename Work>
class GradientRows {
public:
    /// If the aperture has no radius, `src` and `second` are the gradients already.
    GradientRows(const cpu::HostSource& src, const cpu::HostSource& second,
                 const Aperture& aperture, int x, int count)
        : src_(src), aperture_(aperture), radius_(aperture.radius), count_(count),
          reader_(src, x - radius_, count + 2 * radius_),
          secondReader_(second, x, radius_ == 0 ? count : 0),
          lines_(2 * radius_ + 1, count + 2 * radius_), sums_(4, count + 2 * radius_)
    {
    }

    /// Calls use(column, dx, dy) for each vector; the last may pass the end. A row beyond the image
    /// repeats one inside it.
    template <typename Use>
    void take(int y, const Use use)
    {
        Work* const dx = sums_[2];
        Work* const dy = sums_[3];
        if (radius_ == 0) {
            reader_.read(y, dx);
            secondReader_.read(y, dy);
        } else if (const int row = src_.mapRow(src_.origin.y + y); row < 0) {
            std::fill_n(dx, count_, Work{});
            std::fill_n(dy, count_, Work{});
        } else {
            centreOn(row - src_.origin.y);
            if constexpr (!std::is_same_v<Work, double>) {
                if (radius_ == 1 && aperture_.smooth[1] != 0)
                    return applySmall<1>(use);
                if (radius_ == 2)
                    return applySmall<2>(use);
            }
            if constexpr (std::is_same_v<Work, float>)
                if (radius_ == 3)
                    return applySmall<3>(use);
            applyAny(dx, dy);
        }
        for (size_t x = 0, count = count_; x < count; x += Values::COUNT)
            use(x, Values::at(dx + x), Values::at(dy + x));
    }

private:
    using Values = Lanes<Work>;

    /// Reads the rows that the aperture lacks.
    void centreOn(int y)
    {
        const int first = y < centre_ ? y - radius_ : std::max(y - radius_, centre_ + radius_ + 1);
        for (int row = first; row <= y + radius_; ++row)
            reader_.read(row, lines_[row]);
        centre_ = y;
    }

    /// For an aperture without zeros, whose weights fit in registers.
    template <int Radius, typename Use>
    OCLFEAT_FLATTEN void applySmall(const Use use)
    {
        const ApertureLanes<Work, Radius> aperture(aperture_);
        const size_t count = count_;
        const Work* lines[2 * Radius + 1];
        for (int n = -Radius; n <= Radius; ++n)
            lines[Radius + n] = lines_[centre_ + n];
        Work* const smoothed = sums_[0];
        Work* const derived = sums_[1];
        for (size_t x = 0; x < count + Radius + Radius; x += Values::COUNT) {
            const auto down = [&](int n) { return Values::at(lines[Radius + n] + x); };
            const Values slope = aperture.derive(down);
            aperture.smooth(down).store(smoothed + x);
            slope.store(derived + x);
        }
        for (size_t x = 0; x < count; x += Values::COUNT)
            use(x, aperture.derive([&](int n) { return Values::at(smoothed + x + Radius + n); }),
                aperture.smooth([&](int n) { return Values::at(derived + x + Radius + n); }));
    }

    void applyAny(Work* dx, Work* dy)
    {
        const auto apply = [&](const Aperture::Taps& weights, int mirror, const auto& at,
                               size_t count, Work* out) {
            taps_.clear();
            for (int n = radius_; n >= 0; --n) {
                const double weight = weights[n] * aperture_.unit;
                if (weight != 0)
                    taps_.push_back({at(n), static_cast<Work>(weight)});
                if (weight != 0 && n > 0)
                    taps_.push_back({at(-n), static_cast<Work>(mirror * weight)});
            }
            cpu::weightedSum(taps_, count, out);
        };
        const auto down = [&](int n) { return lines_[centre_ + n]; };
        apply(aperture_.smooth, 1, down, count_ + radius_ + radius_, sums_[0]);
        apply(aperture_.derive, -1, down, count_ + radius_ + radius_, sums_[1]);
        apply(
            aperture_.derive, -1, [&](int n) { return sums_[0] + radius_ + n; }, count_, dx);
        apply(
            aperture_.smooth, 1, [&](int n) { return sums_[1] + radius_ + n; }, count_, dy);
    }

    const cpu::HostSource& src_;
    const Aperture& aperture_;
    int radius_;
    size_t count_;
    cpu::RowReader reader_;
    cpu::RowReader secondReader_;
    cpu::RowRing<Work> lines_; ///< The source's rows around centre_.
    cpu::RowRing<Work> sums_;  ///< Those smoothed and derived down the columns; dx and dy.
    std::vector<cpu::Tap<Work>> taps_;
    int centre_ = INT_MIN;
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::corners
