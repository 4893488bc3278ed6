// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

namespace opencv_test {
namespace {

using Image = Mat_<double>;

Point floorOf(Point2d at)
{
    return {cvFloor(at.x), cvFloor(at.y)};
}

template <typename ValueAt>
auto interpolated(const ValueAt& valueAt, Point cell, Point2d at)
{
    const Point2d f = at - Point2d(cell);
    return (1 - f.y) * ((1 - f.x) * valueAt(cell) + f.x * valueAt(cell + Point(1, 0))) +
           f.y * ((1 - f.x) * valueAt(cell + Point(0, 1)) + f.x * valueAt(cell + Point(1, 1)));
}

//! Bytes at `origin + shape * (x, y)` for each pixel of `area`, at so many parts of a pixel.
Image sampled(const Mat& image, Point2d origin, Rect area, double parts = 1,
              const Matx22d& shape = Matx22d::eye())
{
    const auto pixel = [&](Point at) -> double {
        return image.at<uchar>(borderInterpolate(at.y, image.rows, BORDER_REFLECT_101),
                               borderInterpolate(at.x, image.cols, BORDER_REFLECT_101));
    };
    Image result(area.size());
    for (int y = 0; y < area.height; ++y) {
        for (int x = 0; x < area.width; ++x) {
            const Point2d exact = origin + shape * Point2d(area.x + x, area.y + y);
            const Point2d at = Point2d(Point(exact * parts)) / parts;
            result(y, x) = std::floor(interpolated(pixel, floorOf(at), at) + 0.5);
        }
    }
    return result;
}

Image inner(const Image& bordered, Point shift = {})
{
    return bordered(Rect(Point(1, 1) + shift, bordered.size() - Size(2, 2)));
}

//! The manual's C(a, b).
double covariance(const Image& a, const Image& b)
{
    return static_cast<double>(a.total()) * a.dot(b) - cv::sum(a)[0] * cv::sum(b)[0];
}

double gainFor(const Image& wanted, const Image& given)
{
    return std::sqrt(covariance(wanted, wanted) / covariance(given, given));
}

//! What is left once `given` has the mean and the variance of `wanted`.
Image difference(const Image& wanted, const Image& given)
{
    const double gain = covariance(given, given) > 0 ? gainFor(wanted, given) : 0;
    return Mat(gain * (given - cv::mean(given)) - (wanted - cv::mean(wanted)));
}

//! 0 if either is flat.
double correlation(const Image& a, const Image& b)
{
    const double product = covariance(a, a) * covariance(b, b);
    return product > 0 ? covariance(a, b) / std::sqrt(product) : 0;
}

//! The earlier window on one level.
struct Window {
    Window(const Mat& level, Point2d corner, Size size) : area({}, size)
    {
        const Image bordered = sampled(level, corner, {{-1, -1}, size + Size(2, 2)}, 16);
        pixels = inner(bordered);
        cv::Sobel(pixels, dx, -1, 1, 0); // It reads the border.
        cv::Sobel(pixels, dy, -1, 0, 1);
        tensor = {covariance(dx, dx), covariance(dx, dy), covariance(dx, dy), covariance(dy, dy)};
    }

    double minEigenvalue() const
    {
        Vec2d values;
        eigen(tensor, values);
        return values[1] / std::pow(256.0 * area.area(), 2);
    }

    //! From the steps at the four whole positions of a cell; NaN if one of them is flat.
    Point2d stepAt(const Mat& level, Point cell, Point2d corner) const
    {
        const auto askedFor = [&](Point whole) {
            const Image other = sampled(level, whole, area);
            const double gain = gainFor(pixels, other);
            return -8 *
                   (tensor.inv() * Point2d(gain * covariance(dx, other) - covariance(dx, pixels),
                                           gain * covariance(dy, other) - covariance(dy, pixels)));
        };
        return interpolated(askedFor, cell, corner);
    }

    Rect area;
    Image pixels;
    Image dx;
    Image dy;
    Matx22d tensor;
};

bool touches(const Mat& level, Point2d corner, Size window)
{
    return corner.x >= -window.width && corner.y >= -window.height && corner.x < level.cols &&
           corner.y < level.rows;
}

//! The nearest whole start at which a window and its border lie in a level, or else the middle.
int placedOn(int length, int window, double start)
{
    return length < window + 2 ? (length - window) / 2
                               : std::clamp(cvRound(start), 1, length - window - 1);
}

//! Improves `motion` on one level; false if that was skipped or ended early.
bool followOnLevel(const Mat& earlier, const Mat& later, bool isBase, Point2d origin,
                   const FlowParams& p, Point2d& motion, float& error)
{
    if (!touches(earlier, origin, p.window))
        return false;
    Point2d corner = Point2d(Point(origin * 16)) / 16;
    if (!isBase)
        corner = Point(placedOn(earlier.cols, p.window.width, origin.x),
                       placedOn(earlier.rows, p.window.height, origin.y));
    const Window window(earlier, corner, p.window);
    const bool wantsEigenvalue = (p.flags & oclfeat::FLOW_MIN_EIGENVALUES) != 0;
    if (isBase && wantsEigenvalue)
        error = window.minEigenvalue();
    if (window.minEigenvalue() < p.minEig || determinant(window.tensor) <= 0)
        return false;

    const Point2d bias = isBase ? window.stepAt(earlier, floorOf(corner), corner) : Point2d();
    const double epsilon = p.criteria.epsilon * (isBase ? 1 : 5);
    const double reach = 0.5 + (isBase ? 1 / 16.0 : 1 / 2.0);
    Point cell;
    Point2d before;
    for (int n = 0; n < p.criteria.maxCount; ++n) {
        const Point2d at = corner + motion;
        if (n == 0 || std::abs(at.x - cell.x - 0.5) > reach ||
            std::abs(at.y - cell.y - 0.5) > reach) {
            if (!touches(later, at, p.window))
                return false;
            cell = floorOf(at);
            n += n > 0 ? 1 : 0;
        }
        const Point2d step = window.stepAt(later, cell, at) - bias;
        if (std::isnan(step.x))
            return false;
        const bool isShort = cv::norm(step) <= epsilon;
        if (isShort || (n > 0 && cv::norm(step + before) <= epsilon)) {
            motion += isShort ? step : step / 2;
            break;
        }
        motion += step.dot(before) > before.dot(before) / 2 ? 2 * step : step;
        before = step;
    }
    if (!touches(later, origin + motion, p.window))
        return false;
    if (isBase && !wantsEigenvalue) {
        const Image found = sampled(later, origin + motion, window.area, 16);
        error = cv::norm(difference(window.pixels, found), NORM_L1) / p.window.area();
    }
    return true;
}

const Rect patchArea(-9, -9, 20, 20);

//! Whether the warped square of this radius lies in the image, with room to interpolate.
bool hasRoom(const Mat& image, Point2d centre, const Matx22d& shape, double radius)
{
    const Rect2d room(0, 0, image.cols - 1, image.rows - 1);
    const auto holds = [&](double x, double y) {
        return room.contains(centre + shape * Point2d(x, y) * radius);
    };
    return holds(-1, -1) && holds(-1, 1) && holds(1, -1) && holds(1, 1);
}

bool isExtreme(const Matx22d& shape)
{
    return shape.dot(shape) > 8 || determinant(shape) < 0.25;
}

//! The change of position and then of shape that would turn the patch into `seen`.
Vec6d gaussNewtonStep(const Image& bordered, const Image& seen)
{
    const Image dx = Mat(inner(bordered, {1, 0}) - inner(bordered, {-1, 0})) / 2;
    const Image dy = Mat(inner(bordered, {0, 1}) - inner(bordered, {0, -1})) / 2;
    const Image residual = difference(inner(bordered), seen);
    Matx66d hessian;
    Vec6d gradient;
    Vec6d total;
    for (int row = 0; row < seen.rows; ++row) {
        for (int col = 0; col < seen.cols; ++col) {
            const Point at = patchArea.tl() + Point(col, row);
            const Point2d d(dx(row, col), dy(row, col));
            const Vec6d descent(d.x, d.y, d.x * at.x, d.x * at.y, d.y * at.x, d.y * at.y);
            hessian += descent * descent.t();
            gradient += descent * residual(row, col);
            total += descent;
        }
    }
    hessian -= total * total.t() * (1.0 / patchArea.area());
    hessian += Matx66d::eye() * ((hessian(0, 0) + hessian(1, 1)) / 1024);
    return hessian.solve(gradient, DECOMP_LU);
}

} // namespace

std::vector<Mat> flowLevels(const Mat& image, Size bound, int maxLevel)
{
    std::vector<Mat> levels{image};
    for (int level = 0; level < maxLevel; ++level) {
        Mat half;
        cv::pyrDown(levels.back(), half);
        if (half.cols <= bound.width || half.rows <= bound.height)
            break;
        levels.push_back(half);
    }
    return levels;
}

Flow definedFlow(const Mat& earlier, const Mat& later, const Points& starts, const FlowParams& p,
                 const Points& guesses)
{
    const std::vector<Mat> from = flowLevels(earlier, p.window / 2, p.maxLevel);
    const std::vector<Mat> to = flowLevels(later, p.window / 2, p.maxLevel);
    const Point2d half = Point2d(p.window - Size(1, 1)) / 2;
    Flow flow;
    for (size_t i = 0; i < starts.size(); ++i) {
        const Point2d start = starts[i];
        const Point2d guess = (p.flags & oclfeat::FLOW_USE_INITIAL) != 0 ? guesses[i] : starts[i];
        Point2d motion = (guess - start) / (1 << from.size());
        bool isFound = false;
        float error = 0;
        for (int level = static_cast<int>(from.size()) - 1; level >= 0; --level)
            isFound = followOnLevel(from[level], to[level], level == 0, start / (1 << level) - half,
                                    p, motion *= 2, error);
        flow.ends.emplace_back(start + motion);
        flow.status.push_back(isFound ? 1 : 0);
        flow.errors.push_back(error);
    }
    return flow;
}

double DefinedAnchor::align(const Mat& last, Point2d previous, const Mat& frame, Point2d& point)
{
    if (patch.empty() && hasRoom(last, previous, Matx22d::eye(), 11)) {
        patch = sampled(last, previous, {-10, -10, 22, 22}, 128);
        shape = Matx22d::eye();
        misses = 0;
    }
    if (patch.empty() || !hasRoom(frame, point, shape, 10)) {
        patch.release();
        return 1;
    }

    Point2d aligned = point;
    Matx22d warp = shape;
    double quality = 0;
    for (int n = 0; n < 2; ++n) {
        const Image seen = sampled(frame, aligned, patchArea, 128, warp);
        quality = correlation(inner(patch), seen);
        const Vec6d change = gaussNewtonStep(patch, seen);
        warp = warp * (Matx22d::eye() - Matx22d(&change[2]));
        const Point2d step = warp * Point2d(change[0], change[1]);
        aligned -= step;
        if (cv::norm(step) <= 0.1 || cv::norm(aligned - point) > 3 || isExtreme(warp) ||
            !hasRoom(frame, aligned, warp, 10))
            break;
    }

    const double distance = cv::norm(aligned - point);
    const bool isMatch = (quality >= 0.8 && distance <= 1) || (quality >= 0.9 && distance <= 2);
    if (isMatch) {
        point += (aligned - point) / std::max(distance, 1.0);
        shape = warp;
    }
    misses = isMatch ? 0 : misses + 1;
    if (misses == 3 || isExtreme(shape))
        patch.release();
    return quality;
}

double blockCorrelation(const Mat& left, Point2f inLeft, const Mat& right, Point2f inRight)
{
    const Rect block(-5, -5, 11, 11);
    return correlation(sampled(left, Point(inLeft), block), sampled(right, Point(inRight), block));
}

int bestDisparity(const Mat& left, const Mat& right, Point2f point, int most)
{
    const Point centre = point;
    std::vector<double> scores;
    for (int disparity = 0; disparity <= std::min(most, centre.x); ++disparity)
        scores.push_back(blockCorrelation(left, centre, right, centre - Point(disparity, 0)));
    return static_cast<int>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

} // namespace opencv_test
