// SPDX-License-Identifier: Apache-2.0
// Times the catalogue's operations. The accuracy tests and oclfeat_benchmark check their results.
#include "perf_precomp.hpp"

#include "../test/catalogue/catalogue.hpp"

#include <cstdlib>

namespace opencv_test {
namespace {

using namespace catalogue;

struct Case : Named {
    Operation operation;
    Size size;
    bool isOnDevice;
    bool isStock;
};

//! Adds the library's case on that path, and stock OpenCV's if it has one.
void addCases(std::vector<Case>& cases, const Operation& op, Size size, bool isOnDevice)
{
    const std::string name = text(op, ", ", size.width, "x", size.height, ", ");
    const char* const path = isOnDevice ? "OpenCL" : "CPU";
    cases.push_back({{name + path}, op, size, isOnDevice, false});
    if (op.stock && (!isOnDevice || op.stockOnDevice == StockOnDevice::runs))
        cases.push_back({{name + "Stock" + path}, op, size, isOnDevice, true});
}

std::vector<Case> usualCases()
{
    std::vector<Case> cases;
    for (const Operation& op : operations())
        for (const Size size : {perf::szVGA, perf::sz1080p, perf::sz2160p})
            for (const bool isOnDevice : {true, false})
                if (op.set != "tests")
                    addCases(cases, op, size, isOnDevice);
    return cases;
}

//! Kernels, blocks and radii so large that a plain loop over them would take seconds, on the CPU.
std::vector<Case> largeCases()
{
    std::vector<Case> cases;
    for (const Size size : {perf::szQVGA, perf::sz1080p})
        for (const int type : {CV_8UC1, CV_32FC1})
            for (const int side : {31, 101, 201})
                addCases(cases, make::convolve(type, -1, positiveWeights({side, side})), size,
                         false);
    addCases(cases, make::laplacianOfGaussian(CV_8UC1, 511), {2, 1}, false);

    for (const int block : {63, 255}) {
        GridParams p;
        p.response = oclfeat::RESPONSE_MIN_EIGEN;
        p.blockSize = block;
        Operation grid = preparing(make::grid(text("gridBlock", block), p), "noise", makeNoise);
        // OpenCV has no grid, so its figure is that of the whole response.
        grid.stock = make::response(CV_8UC1, block, 3, {false, 0}).stock;
        addCases(cases, grid, {608, 342}, false);
    }

    GridParams wide;
    wide.trackRadius = 300;
    for (const int tracks : {10000, 100000, 1000000}) {
        const auto crowdATenth = [=](Inputs& in, RNG& rng) {
            makeNoise(in, rng);
            in.points.resize(tracks);
            rng.fill(in.points, RNG::UNIFORM, Scalar(),
                     Scalar(in.src.cols, in.src.rows) / std::sqrt(10));
        };
        addCases(cases,
                 preparing(make::grid(text("replenish", tracks), wide), "noise", crowdATenth),
                 perf::sz1080p, false);
    }
    return cases;
}

class Catalogue : public perf::TestBaseWithParam<Case> {
protected:
    void timeCase()
    {
        if (!GetParam().isOnDevice)
            return timeOn<Mat>(GetParam(), oclfeat::BACKEND_CPU);
        if (!cv::ocl::useOpenCL() && std::getenv("OCLFEAT_TEST_REQUIRE_DEVICE") == nullptr)
            throw SkipTestException("there is no OpenCL device");
        ASSERT_TRUE(cv::ocl::useOpenCL()) << "no OpenCL device; set OPENCV_OPENCL_DEVICE";
        timeOn<UMat>(GetParam(), oclfeat::BACKEND_OPENCL);
    }

private:
    //! On two views of one scene, a few pixels apart. It fails if the other path ran.
    template <typename Image>
    void timeOn(const Case& c, oclfeat::Backend expected)
    {
        const Operation& op = c.operation;
        const OpenClScope scope(c.isOnDevice);
        RNG rng(1);
        const Mat view = sourceImage(scene(rng, c.size), c.size, op.type);
        Frame<Image> frame(op, op.inputsFrom(view, moved(view, {3, 2}), rng));
        const auto call = [&] {
            frame.run(c.isStock ? op.stock : op.ours);
            cvtest::ocl::perf::safeFinish();
            if (op.isTracker)
                std::swap(frame.inputs[0], frame.inputs[1]);
        };
        call(); // Compiles and allocates.
        while (next() && startTimer()) {
            call();
            stopTimer();
        }
        ASSERT_TRUE(c.isStock || oclfeat::lastBackend() == expected)
            << oclfeat::lastFallbackReason();
        const Results results = frame.results();
        EXPECT_FALSE(std::all_of(results.begin(), results.end(), std::mem_fn(&Mat::empty)));
        EXPECT_TRUE(!op.isTracker || frame.state->tracks.at(0).age > 0);
        SANITY_CHECK_NOTHING();
    }
};

using LargeWindows = Catalogue;

PERF_TEST_P(Catalogue, call, testing::ValuesIn(usualCases()))
{
    timeCase();
}

PERF_TEST_P(LargeWindows, call, testing::ValuesIn(largeCases()))
{
    timeCase();
}

} // namespace
} // namespace opencv_test
