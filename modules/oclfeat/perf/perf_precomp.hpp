// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_PERF_PRECOMP_HPP
#define OPENCV_OCLFEAT_PERF_PRECOMP_HPP

#include <opencv2/oclfeat.hpp>
#include <opencv2/ts.hpp>
#include <opencv2/ts/ocl_perf.hpp>

#include <cstdlib>

namespace opencv_test {

/** A test whose parameters start with the path and the image size.

Results are not compared with stored ones: the accuracy tests and oclfeat_benchmark check them. */
template <typename... More>
class PathPerfTest : public perf::TestBaseWithParam<tuple<std::string, Size, More...>> {
protected:
    Size size() const { return get<1>(this->GetParam()); }

    /// Whether the test is to call OpenCV's function in place of the module's.
    bool isStock() const { return path().rfind("Stock", 0) == 0; }

    /// Times `call(src, dst)` on two UMats or two Mats, and fails if the other path ran.
    template <typename Call>
    void timeCalls(const Mat& source, const Call& call)
    {
        if (path() == "CPU" || path() == "StockCPU")
            return timeOn<Mat>(source, call, oclfeat::BACKEND_CPU);
        if (!cv::ocl::useOpenCL() && std::getenv("OCLFEAT_TEST_REQUIRE_DEVICE") == nullptr)
            throw SkipTestException("there is no OpenCL device");
        ASSERT_TRUE(cv::ocl::useOpenCL()) << "no OpenCL device; set OPENCV_OPENCL_DEVICE";
        timeOn<UMat>(source, call, oclfeat::BACKEND_OPENCL);
    }

private:
    std::string path() const { return get<0>(this->GetParam()); }

    template <typename Image, typename Call>
    void timeOn(const Mat& source, const Call& call, oclfeat::Backend expected)
    {
        Image src;
        Image dst;
        source.copyTo(src);
        call(src, dst); // Compiles and allocates.
        cvtest::ocl::perf::safeFinish();
        while (this->next() && this->startTimer()) {
            call(src, dst);
            cvtest::ocl::perf::safeFinish();
            this->stopTimer();
        }
        ASSERT_TRUE(isStock() || oclfeat::lastBackend() == expected)
            << oclfeat::lastFallbackReason();
        SANITY_CHECK_NOTHING();
    }
};

/// Both paths and the usual sizes, combined with a test's own parameters.
template <typename... Generators>
auto pathsAndSizes(const Generators&... generators)
{
    return testing::Combine(testing::Values(std::string("OpenCL"), std::string("CPU")),
                            testing::Values(perf::szVGA, perf::sz1080p, perf::sz2160p),
                            generators...);
}

/// The same, with OpenCV's two paths beside them.
template <typename... Generators>
auto withStock(const Generators&... generators)
{
    return testing::Combine(
        testing::ValuesIn(std::vector<std::string>{"OpenCL", "CPU", "StockOpenCL", "StockCPU"}),
        testing::Values(perf::szVGA, perf::sz1080p), generators...);
}

/// Overlapping rectangles, which have about as many corners as a detailed photograph.
inline Mat scene(Size size, int type)
{
    RNG random(1);
    Mat image(size, CV_8UC(CV_MAT_CN(type)), Scalar::all(128));
    for (int i = 0; i < size.area() / 200; ++i) {
        const Rect box{random.uniform(0, size.width), random.uniform(0, size.height),
                       random.uniform(4, 32), random.uniform(4, 32)};
        cv::rectangle(image, box, Scalar::all(random.uniform(0, 248)), FILLED);
    }
    Mat grain(size, image.type());
    random.fill(grain, RNG::UNIFORM, 0, 8);
    image += grain;
    const int depth = CV_MAT_DEPTH(type);
    image.convertTo(image, depth, depth == CV_16U ? 257 : depth == CV_32F ? 1 / 255.0 : 1);
    return image;
}

} // namespace opencv_test

#endif
