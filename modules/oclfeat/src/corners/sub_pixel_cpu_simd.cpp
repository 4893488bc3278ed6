// SPDX-License-Identifier: Apache-2.0
// cornerSubPix on the CPU, in the steps of opencl/corners/sub_pixel.cl. Each lane takes a column,
// since every column has sums of its own.
#include "corners/sub_pixel.hpp"
#include "cpu/rows.hpp"

#include <cmath>
#include <numeric>

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

using shared::Moments;

template <typename Pixel>
class Refiner {
public:
    Refiner(const SubPixelSpec& spec, const Mat& image)
        : spec_(spec), image_(image), window_(spec.window()), patch_(window_ + Size(2, 2)),
          pitch_(static_cast<int>(alignSize(patch_.width, LANES<float>))),
          edge_(static_cast<size_t>(pitch_ + 1) * (patch_.height + 1)),
          samples_(static_cast<size_t>(pitch_) * patch_.height + LANES<float>),
          weights_(samples_.size()), offsets_(pitch_)
    {
        for (int y = 0; y < window_.height; ++y)
            std::copy_n(&spec.weights[y * window_.width], window_.width, &weights_[y * pitch_]);
        std::iota(offsets_.begin(), offsets_.end(), static_cast<float>(-spec.half.width));
    }

    Point2f refine(Point2f start)
    {
        Point2f at = start;
        bool continues = Rect2f({}, Size2f(image_.size())).contains(at);
        for (int step = 0; step < spec_.rules.iterations && continues; ++step) {
            samplePatch(at);
            continues =
                takeStep(&at.x, &at.y, sumWindow(), image_.cols, image_.rows, spec_.rules.lastStep);
        }
        const bool hasStrayed = std::abs(at.x - start.x) > static_cast<float>(spec_.half.width) ||
                                std::abs(at.y - start.y) > static_cast<float>(spec_.half.height);
        return hasStrayed ? start : at;
    }

private:
    /// Fills edge_ with the pixels from `first` on, repeating the image's edge.
    void copyEdge(Point first)
    {
        const int count = patch_.width + 1;
        const int begin = std::clamp(-first.x, 0, count);
        const int end = std::clamp(image_.cols - first.x, begin, count);
        for (int y = 0; y <= patch_.height; ++y) {
            const Pixel* const row = image_.ptr<Pixel>(std::clamp(first.y + y, 0, image_.rows - 1));
            Pixel* const to = &edge_[y * (pitch_ + 1)];
            std::fill(to, to + begin, row[0]);
            std::copy(row + (first.x + begin), row + (first.x + end), to + begin);
            std::fill(to + end, to + count, row[image_.cols - 1]);
        }
        edgeAt_ = first;
    }

    void samplePatch(Point2f centre)
    {
        const Point2f origin = centre - Point2f(spec_.half + Size(1, 1));
        const Point first(cvFloor(origin.x), cvFloor(origin.y));
        Point2f fraction = origin - Point2f(first);
        const bool isInside = Rect({}, image_.size() - patch_).contains(first);
        if (std::is_same_v<Pixel, uchar> && isInside)
            fraction.x = shared::liftedFraction(fraction.x);
        if (isInside && first.x + pitch_ < image_.cols)
            return interpolate(image_.ptr(first.y, first.x), image_.step[0], fraction);
        if (first != edgeAt_)
            copyEdge(first);
        interpolate(reinterpret_cast<const uchar*>(edge_.data()), (pitch_ + 1) * sizeof(Pixel),
                    fraction);
    }

    /// Fills samples_ as shared::between does. It reads pitch_ + 1 pixels of each row.
    OCLFEAT_FLATTEN void interpolate(const uchar* pixels, size_t step, Point2f fraction)
    {
        const auto betweenBy = [](float share) {
            return [first = vx_setall_f32(1 - share),
                    second = vx_setall_f32(share)](const v_float32& a, const v_float32& b) {
                return v_add(v_mul(a, first), v_mul(b, second));
            };
        };
        const auto across = betweenBy(fraction.x);
        const auto down = betweenBy(fraction.y);
        const int pitch = pitch_;
        for (int x = 0; x < pitch; x += LANES<float>) {
            const auto load = [&](int y, int shift) {
                return cpu::loadAsFloats(reinterpret_cast<const Pixel*>(pixels + y * step) + x +
                                         shift);
            };
            v_float32 left = load(0, 0);
            v_float32 right = load(0, 1);
            float* to = &samples_[x];
            for (int y = 1, last = patch_.height; y <= last; ++y, to += pitch) {
                const v_float32 belowLeft = load(y, 0);
                const v_float32 belowRight = load(y, 1);
                v_store(to, across(down(left, belowLeft), down(right, belowRight)));
                left = belowLeft;
                right = belowRight;
            }
        }
    }

    /// Adds the columns from `left` on, as many as a vector holds, as shared::takeMoments has them.
    void addColumns(int left, Moments& total) const
    {
        const ptrdiff_t pitch = pitch_;
        const float* at = &samples_[pitch + left + 1];
        const float* weights = &weights_[left];
        const v_float32 x = vx_load(&offsets_[left]);
        v_float32 y = vx_setall_f32(static_cast<float>(-spec_.half.height));
        v_float32 sumXx = vx_setzero_f32(), sumXy = sumXx, sumYy = sumXx, sumX = sumXx,
                  sumY = sumXx;
        v_float32 above = vx_load(at - pitch);
        v_float32 centre = vx_load(at);
        for (int row = 0; row < window_.height; ++row, at += pitch, weights += pitch) {
            const v_float32 below = vx_load(at + pitch);
            const v_float32 dx = v_sub(vx_load(at + 1), vx_load(at - 1));
            const v_float32 dy = v_sub(below, above);
            const v_float32 weight = vx_load(weights);
            const v_float32 xx = v_mul(v_mul(dx, dx), weight);
            const v_float32 xy = v_mul(v_mul(dx, dy), weight);
            const v_float32 yy = v_mul(v_mul(dy, dy), weight);
            sumXx = v_add(sumXx, xx);
            sumXy = v_add(sumXy, xy);
            sumYy = v_add(sumYy, yy);
            sumX = v_add(sumX, v_add(v_mul(xx, x), v_mul(xy, y)));
            sumY = v_add(sumY, v_add(v_mul(xy, x), v_mul(yy, y)));
            y = v_add(y, vx_setall_f32(1));
            above = centre;
            centre = below;
        }
        float sums[5][LANES<float>];
        v_store(sums[0], sumXx);
        v_store(sums[1], sumXy);
        v_store(sums[2], sumYy);
        v_store(sums[3], sumX);
        v_store(sums[4], sumY);
        for (int i = 0; i < std::min(LANES<float>, window_.width - left); ++i) {
            const Moments column{sums[0][i], sums[1][i], sums[2][i], sums[3][i], sums[4][i]};
            addMoments(&total, &column);
        }
    }

    Moments sumWindow() const
    {
        Moments total{};
        for (int left = 0; left < window_.width; left += LANES<float>)
            addColumns(left, total);
        return total;
    }

    const SubPixelSpec& spec_;
    const Mat& image_;
    Size window_;
    Size patch_; ///< The window with a pixel around it, for the differences.
    int pitch_;
    std::vector<Pixel> edge_; ///< Under a patch that is near the image's edge, from edgeAt_ on.
    std::vector<float> samples_;
    std::vector<float> weights_;
    std::vector<float> offsets_; ///< Of each column from the window's centre.
    Point edgeAt_{INT_MIN, INT_MIN};
};

template <typename Pixel>
void refineEach(const SubPixelSpec& spec, const Mat& image, Point2f* points, Range range)
{
    Refiner<Pixel> refiner(spec, image);
    for (int i = range.start; i < range.end; ++i)
        points[i] = refiner.refine(points[i]);
}

void refineRange(const SubPixelSpec& spec, const Mat& image, Point2f* points, Range range)
{
    (image.depth() == CV_8U ? refineEach<uchar> : refineEach<float>)(spec, image, points, range);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(refineRange, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
void refineOnCpu(const SubPixelSpec& spec, const Mat& image, std::vector<Point2f>& points)
{
    constexpr int usualSteps = 8;
    const Size work(usualSteps * spec.window().area(), static_cast<int>(points.size()));
    cpu::Bands(work, 0).run([&](int, Range range) {
        OCLFEAT_SIMD_CALL(refineRange, spec, image, points.data(), range);
    });
}
#endif

} // namespace cv::oclfeat::corners
