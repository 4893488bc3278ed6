// SPDX-License-Identifier: Apache-2.0
// Each way in which the CPU sums a filter, at the widths where it changes to another.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using Make = std::function<Operation(int border)>;

Variant withAnyBorder(const std::string& name, const Make& make)
{
    return {{name}, [make](RNG& random, Size, Anchors) { return make(randomBorder(random)); }};
}

std::vector<Variant> filterKinds()
{
    std::vector<Variant> kinds;
    const auto add = [&](const std::string& name, int type, int ddepth, const Make& make) {
        kinds.push_back(withAnyBorder(text(name, "_", type, "_to_", ddepth), make));
    };
    const Mat_<float> whole(Matx33f(0, -70, 3, 1, 50, 0, 0, 2, -2));
    for (const auto& types : {std::pair(CV_8UC1, CV_8U),
                              {CV_8UC1, CV_16S},
                              {CV_8UC3, CV_16S},
                              {CV_8UC1, CV_32F},
                              {CV_16SC1, CV_16S},
                              {CV_32FC1, CV_32F},
                              {CV_32FC3, CV_32F},
                              {CV_32FC(5), CV_32F},
                              {CV_64FC1, CV_64F}}) {
        const int type = types.first;
        const int ddepth = types.second;
        for (const int side : {3, 5}) {
            for (const Point order : {Point(1, 0), {0, 1}, {2, 0}, {0, 2}})
                add(text("sobel", side, "_", order.x, order.y), type, ddepth, [=](int border) {
                    return make::sobel(type, ddepth, side, order.x, order.y, 1, 0, border);
                });
            add(text("dense", side), type, ddepth, [=](int border) {
                const Mat kernel = noise(rng, {side, side}, CV_32FC1) / (100.0 * side * side);
                return make::convolve(type, ddepth, kernel, {-1, -1}, 0, border);
            });
            add(text("bell", side), type, ddepth, [=](int border) {
                return make::sepFilter2D(type, ddepth, getGaussianKernel(side, 1.1, CV_32F),
                                         getGaussianKernel(side, 2, CV_32F), {-1, -1}, 0, border);
            });
            add(text("diagonal", side), type, ddepth, [=](int border) {
                return make::convolve(type, ddepth, Mat::eye(side, side, CV_32F) / 8, {-1, -1}, 0,
                                      border);
            });
        }
        for (const int dx : {0, 1})
            add(text("scharr", dx), type, ddepth, [=](int border) {
                return make::sobel(type, ddepth, FILTER_SCHARR, dx, 1 - dx, 1, 0, border);
            });
        add("scaled", type, ddepth, [=](int border) {
            return make::sobel(type, ddepth, 3, 1, 0, pick(rng, {0.125, -0.3, 0x1p25}), 128,
                               border);
        });
        for (const int ksize : {1, 3, 5})
            add(text("laplacian", ksize), type, ddepth,
                [=](int border) { return make::laplacian(type, ddepth, ksize, 1, 0, border); });
        add("whole", type, ddepth, [=](int border) {
            return make::convolve(type, ddepth, whole, {-1, -1}, 0, border);
        });
    }
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC3, CV_32FC4, CV_64FC3})
        kinds.insert(kinds.end(), {energyVariant(type), pyrDownVariant(type)});
    for (const int type : {CV_16UC1, CV_16SC1, CV_32FC3})
        kinds.push_back(pyrDownVariant(type));
    kinds.push_back(gaussianVariant(CV_8UC3, 9));
    return kinds;
}

const int widths[] = {1,  3,  5,  6,  7,  8,  12, 17, 18,  20,  21,
                      34, 35, 36, 65, 66, 67, 68, 69, 131, 470, 579};

using FilterOnCpu = TestWithParam<Variant>;

TEST_P(FilterOnCpu, MeetsTheDefinition)
{
    for (const int width : widths) {
        Trial trial(GetParam(), Layout::random(rng, {width, rng.uniform(1, 15)}));
        if (trial.parent.depth() == CV_8U && oneIn(rng, 2)) // For the largest sums.
            trial.parent = trial.parent > 127;
        // A weight of 0 must not spread a NaN. In a single row or column, others may cancel.
        if (const Mat src = trial.parent(trial.layout.roi);
            src.depth() == CV_32F && std::min(src.rows, src.cols) > 1 && oneIn(rng, 4))
            src.row(0).col(width / 2).setTo(NAN);
        const Layout target = Layout::random(rng, trial.dstSize);
        EXPECT_TRUE(meets(trial.answer(), trial.runInto(target, Memory::Host, Memory::Host)))
            << trial;
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, FilterOnCpu, ValuesIn(filterKinds()), NameOfParam());

TEST(Oclfeat_FilterOnCpu, APartOfAnImageHasTheBitsOfTheWhole)
{
    for (const Variant& kind : filterKinds()) {
        const Operation op = kind.draw(rng, {150, 30}, Anchors::Any);
        Mat image = noise(rng, {150, 30}, op.type);
        if (image.depth() == CV_32F)
            image.row(20).col(70).setTo(INFINITY);
        const Mat whole = op.resultIn(Memory::Host, image);
        for (const Rect part : {Rect(0, 0, 3, 30), {69, 7, 3, 20}, {50, 1, 100, 29}})
            EXPECT_TRUE(!op.readsParent ||
                        within(0, whole(part), op.resultIn(Memory::Host, image(part))))
                << kind.name << " " << op;
    }
}

TEST(Oclfeat_FilterOnCpu, SmallBlursOfBytesHaveOpenCVsBits)
{
    for (const int type : {CV_8UC1, CV_8UC2, CV_8UC3, CV_8UC4})
        for (const int side : {3, 5, 7})
            for (const int width : widths) {
                const Mat image = noise(rng, {width, rng.uniform(7, 30)}, type);
                for (const Mat& src : {image, Mat(image > 30)}) {
                    const double sigma = pick(rng, {0.0, 0.0, 0.1, 0.4, 2.0});
                    const double down = pick(rng, {0.0, 0.0, 0.7});
                    const int border = pick(rng, {BORDER_CONSTANT, BORDER_DEFAULT});
                    Mat expected;
                    Mat result;
                    cv::GaussianBlur(src, expected, {side, side}, sigma, down, border);
                    oclfeat::GaussianBlur(src, result, {side, side}, sigma, down, border);
                    EXPECT_TRUE(sameBits(expected, result)) << side << ", sigma " << sigma;
                }
            }
}

TEST(Oclfeat_FilterOnCpu, ASumOfZerosIsNotNegative)
{
    const Mat zeros = Mat::zeros(9, 70, CV_32FC1);
    for (const Mat& line : {Mat(Matx13f(-1, -2, -1)), Mat(Matx13f(1, 0, -1))}) {
        Mat result;
        oclfeat::sepFilter2D(zeros, result, -1, Matx13f(1, 2, 1), line);
        EXPECT_TRUE(sameBits(zeros, result));
    }
}

TEST(Oclfeat_FilterOnCpu, IntegerResultsSaturateAndTakeANanForTheLowest)
{
    for (const int width : {1, 70})
        for (const auto& [depth, lowest, highest] : {std::tuple(CV_8U, 0, UCHAR_MAX),
                                                     {CV_16U, 0, USHRT_MAX},
                                                     {CV_16S, SHRT_MIN, SHRT_MAX}})
            for (const float value : {NAN, -INFINITY, -1e20F, -1e5F, 1e5F, 1e20F, INFINITY}) {
                Mat result;
                oclfeat::convolve(Mat_<float>(1, width, value), result, depth,
                                  Mat_<float>(1, 1, 1));
                EXPECT_TRUE(
                    sameBits(Mat(1, width, depth, Scalar(value > 0 ? highest : lowest)), result))
                    << value;
            }
}

} // namespace
} // namespace opencv_test
