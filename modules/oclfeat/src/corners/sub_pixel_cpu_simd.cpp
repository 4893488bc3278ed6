// SPDX-License-Identifier: Apache-2.0
// cornerSubPix on the CPU, in the steps of opencl/corners/sub_pixel.cl. The loops along a row
// vectorise, since every column has sums of its own.
#include "corners/sub_pixel.hpp"
#include "cpu/dispatch.hpp"
#include "cpu/loops.hpp"

#include <cmath>

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

using shared::Moments;

constexpr int BLOCK = 16;
using Block = std::array<float, BLOCK>;

template <typename Pixel>
class Refiner {
public:
    Refiner(const SubPixelSpec& spec, const Mat& image)
        : spec_(spec), image_(image), window_(spec.window()), patch_(window_ + Size(2, 2)),
          pitch_(alignSize(patch_.width + 1, BLOCK)), pixels_(pitch_ * (patch_.height + 1) + BLOCK),
          samples_(pixels_.size()), weights_(pixels_.size())
    {
        for (int y = 0; y < window_.height; ++y)
            std::copy_n(&spec.weights[y * window_.width], window_.width, &weights_[y * pitch_]);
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
    void loadPixels(Point first)
    {
        for (int y = 0; y <= patch_.height; ++y) {
            const Pixel* const row = image_.ptr<Pixel>(std::clamp(first.y + y, 0, image_.rows - 1));
            for (int x = 0; x <= patch_.width; ++x)
                pixels_[y * pitch_ + x] = row[std::clamp(first.x + x, 0, image_.cols - 1)];
        }
        loadedAt_ = first;
    }

    void samplePatch(Point2f centre)
    {
        const Point2f origin = centre - Point2f(spec_.half + Size(1, 1));
        const Point first(cvFloor(origin.x), cvFloor(origin.y));
        Point2f fraction = origin - Point2f(first);
        if (std::is_same_v<Pixel, uchar> && Rect({}, image_.size() - patch_).contains(first))
            fraction.x = shared::liftedFraction(fraction.x);
        if (first != loadedAt_)
            loadPixels(first);
        const float* const above = pixels_.data();
        const float* const below = above + pitch_;
        float* const samples = samples_.data();
        for (size_t i = 0, end = pitch_ * patch_.height; i < end; ++i)
            samples[i] = shared::between(shared::between(above[i], below[i], fraction.y),
                                         shared::between(above[i + 1], below[i + 1], fraction.y),
                                         fraction.x);
    }

    Moments sumWindow() const
    {
        Moments total{};
        const auto pitch = static_cast<ptrdiff_t>(pitch_);
        for (int left = 0; left < window_.width; left += BLOCK) {
            Block xx{}, xy{}, yy{}, x{}, y{};
            for (int row = 0; row < window_.height; ++row) {
                const float* const at = &samples_[(row + 1) * pitch + left + 1];
                const float* const weights = &weights_[row * pitch + left];
                for (int i = 0; i < BLOCK; ++i) {
                    Moments m{};
                    shared::takeMoments(&m, at[i + 1] - at[i - 1], at[i + pitch] - at[i - pitch],
                                        weights[i], static_cast<float>(left + i - spec_.half.width),
                                        static_cast<float>(row - spec_.half.height));
                    xx[i] += m.xx;
                    xy[i] += m.xy;
                    yy[i] += m.yy;
                    x[i] += m.x;
                    y[i] += m.y;
                }
            }
            for (int i = 0; i < std::min(BLOCK, window_.width - left); ++i) {
                const Moments column{xx[i], xy[i], yy[i], x[i], y[i]};
                addMoments(&total, &column);
            }
        }
        return total;
    }

    const SubPixelSpec& spec_;
    const Mat& image_;
    Size window_;
    Size patch_; ///< The window with a pixel around it, for the differences.
    size_t pitch_;
    std::vector<float> pixels_; ///< Under the patch, from loadedAt_ on.
    std::vector<float> samples_;
    std::vector<float> weights_;
    Point loadedAt_{INT_MIN, INT_MIN};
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
