// SPDX-License-Identifier: Apache-2.0
// The gradients of a corner response on the CPU, a row at a time.
#pragma once

#include "corners/lanes_cpu.hpp"
#include "corners/response.hpp"
#include "cpu/rows.hpp"

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

/// A small aperture along one axis. `at(n)` gives the values that lie n from the centre. It takes
/// them in pairs, so that a flat image has no gradient and a mirrored one the same.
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
        Lanes<Work> sum = smooth_[0] * at(0);
        for (int n = 1; n <= Radius; ++n)
            sum = sum + smooth_[n] * (at(-n) + at(n));
        return sum;
    }

    template <typename At>
    Lanes<Work> derive(const At& at) const
    {
        Lanes<Work> sum = at(Radius) - at(-Radius); // The outermost tap is 1.
        for (int n = Radius - 1; n > 0; --n)
            sum = sum + derive_[n] * (at(n) - at(-n));
        return sum;
    }

private:
    Lanes<Work> smooth_[Radius + 1], derive_[Radius + 1];
};

/// The rows within a radius of one, which moves up or down.
class RowWindow {
public:
    /// Calls read(row) for those that it gains.
    template <typename Read>
    void moveTo(int y, int radius, const Read& read)
    {
        for (int row = y - radius; row <= y + radius; ++row)
            if (std::abs(row - centre_) > radius)
                read(row);
        centre_ = y;
    }

private:
    int centre_ = INT_MIN / 2;
};

/// Reads rows under a binomial blur. A large aperture is such a blur and then the aperture of 3,
/// which takes half the work since both gradients share the blur.
template <typename Work>
class BlurredRows {
public:
    /// Rows of `count` values are made of 2 * radius more. A radius of 0 takes no room.
    BlurredRows(int radius, double unit, size_t count)
        : radius_(radius), count_(count),
          lines_(radius > 0 ? 2 * radius + 2 : 0, count + 2 * radius)
    {
        double weight = unit;
        for (int n = 0; radius > 0 && n <= 2 * radius; ++n) {
            taps_.push_back({nullptr, static_cast<Work>(weight)});
            weight = weight * (2 * radius - n) / (n + 1);
        }
    }

    void read(const cpu::RowReader& reader, int y, Work* out)
    {
        if (radius_ == 0)
            return reader.read(y, out);
        window_.moveTo(y, radius_, [&](int row) { reader.read(row, lines_[row]); });
        Work* const down = lines_[y + radius_ + 1];
        for (int n = 0; n <= 2 * radius_; ++n)
            taps_[n].values = lines_[y - radius_ + n];
        cpu::weightedSum(taps_, count_ + 2 * radius_, down);
        for (int n = 0; n <= 2 * radius_; ++n)
            taps_[n].values = down + n;
        cpu::weightedSum(taps_, count_, out);
    }

private:
    int radius_;
    size_t count_;
    cpu::RowRing<Work> lines_;
    std::vector<cpu::Tap<Work>> taps_;
    RowWindow window_;
};

/// Computes the gradients in the same `count` columns, from x on, of any row. Both count from the
/// source's origin.
template <typename Work>
class GradientRows {
public:
    /// If the aperture has no radius, `src` and `second` are the gradients already.
    GradientRows(const cpu::HostSource& src, const cpu::HostSource& second,
                 const Aperture& aperture, int x, int count)
        : src_(src), aperture_(aperture.isLarge() ? Aperture{1, {2, 1}, {0, 1}} : aperture),
          radius_(aperture_.radius), count_(count),
          reader_(src, x - aperture.radius, count + 2 * aperture.radius),
          secondReader_(second, x, radius_ == 0 ? count : 0),
          blurred_(aperture.radius - radius_, aperture.unit, count + 2 * radius_),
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
            const int centre = row - src_.origin.y;
            window_.moveTo(centre, radius_, [&](int n) { blurred_.read(reader_, n, lines_[n]); });
            if constexpr (!std::is_same_v<Work, short>)
                if (radius_ == 3)
                    return apply<3>(centre, use);
            if (radius_ == 2)
                return apply<2>(centre, use);
            if (aperture_.smooth[1] != 0)
                return apply<1>(centre, use);
            subtract(lines_[centre] + 2, lines_[centre], dx);
            subtract(lines_[centre + 1] + 1, lines_[centre - 1] + 1, dy);
        }
        for (size_t x = 0, count = count_; x < count; x += Values::COUNT)
            use(x, Values::at(dx + x), Values::at(dy + x));
    }

private:
    using Values = Lanes<Work>;

    /// For an aperture without zeros, which would spread a NaN. Sums down and then across.
    template <int Radius, typename Use>
    OCLFEAT_FLATTEN void apply(int centre, const Use use)
    {
        const ApertureLanes<Work, Radius> aperture(aperture_);
        const size_t count = count_;
        const Work* lines[2 * Radius + 1];
        for (int n = -Radius; n <= Radius; ++n)
            lines[Radius + n] = lines_[centre + n];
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

    void subtract(const Work* after, const Work* before, Work* out) const
    {
        for (size_t x = 0, count = count_; x < count; x += Values::COUNT)
            (Values::at(after + x) - Values::at(before + x)).store(out + x);
    }

    const cpu::HostSource& src_;
    Aperture aperture_;
    int radius_;
    size_t count_;
    cpu::RowReader reader_;
    cpu::RowReader secondReader_;
    BlurredRows<Work> blurred_;
    cpu::RowRing<Work> lines_; ///< The source's rows in the window.
    cpu::RowRing<Work> sums_;  ///< Those smoothed and derived down the columns; dx and dy.
    RowWindow window_;
};

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::corners
