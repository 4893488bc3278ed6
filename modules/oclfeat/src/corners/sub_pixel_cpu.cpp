// SPDX-License-Identifier: Apache-2.0
// cornerSubPix on the CPU, in the steps of opencl/corners/sub_pixel.cl. The loops along a row
// vectorise, since every column has sums of its own.
#include "corners/sub_pixel.hpp"
#include "cpu/loops.hpp"

#include <cmath>

namespace cv::oclfeat::corners {
namespace {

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
        bool goesOn = Rect2f({}, Size2f(image_.size())).contains(at);
        for (int step = 0; step < spec_.rules.iterations && goesOn; ++step) {
            samplePatch(at);
            goesOn =
                takeStep(&at.x, &at.y, sumWindow(), image_.cols, image_.rows, spec_.rules.lastStep);
        }
        const bool hasStrayed = std::abs(at.x - start.x) > static_cast<float>(spec_.half.width) ||
                                std::abs(at.y - start.y) > static_cast<float>(spec_.half.height);
        return hasStrayed ? start : at;
    }

private:
    void hold(Point first)
    {
        for (int y = 0; y <= patch_.height; ++y) {
            const Pixel* const row = image_.ptr<Pixel>(std::clamp(first.y + y, 0, image_.rows - 1));
            for (int x = 0; x <= patch_.width; ++x)
                pixels_[y * pitch_ + x] = row[std::clamp(first.x + x, 0, image_.cols - 1)];
        }
        held_ = first;
    }

    void samplePatch(Point2f centre)
    {
        const Point2f origin = centre - Point2f(spec_.half + Size(1, 1));
        const Point first(cvFloor(origin.x), cvFloor(origin.y));
        Point2f fraction = origin - Point2f(first);
        if (std::is_same_v<Pixel, uchar> && Rect({}, image_.size() - patch_).contains(first))
            fraction.x = shared::liftedFraction(fraction.x);
        if (first != held_)
            hold(first);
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
    std::vector<float> pixels_; ///< Under the patch, from held_ on.
    std::vector<float> samples_;
    std::vector<float> weights_;
    Point held_{INT_MIN, INT_MIN};
};

template <typename Pixel>
void refineAll(const SubPixelSpec& spec, const Mat& image, std::vector<Point2f>& points)
{
    constexpr int usualSteps = 8;
    const Size work(usualSteps * spec.window().area(), static_cast<int>(points.size()));
    cpu::Bands(work, 0).run([&](int, Range part) {
        Refiner<Pixel> refiner(spec, image);
        cpu::vectorized([&] {
            for (int i = part.start; i < part.end; ++i)
                points[i] = refiner.refine(points[i]);
        });
    });
}

} // namespace

void refineOnCpu(const SubPixelSpec& spec, const Mat& image, std::vector<Point2f>& points)
{
    if (image.depth() == CV_8U)
        refineAll<uchar>(spec, image, points);
    else
        refineAll<float>(spec, image, points);
}

} // namespace cv::oclfeat::corners
