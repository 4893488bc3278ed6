// SPDX-License-Identifier: Apache-2.0
#include "histogram/histogram.hpp"

#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "cpu/image.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/histograms.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <cmath>

namespace cv::oclfeat {
namespace {

using histogram::ClaheSettings;
using histogram::Spec;

constexpr const char* CLAHE_NAME = "CLAHE";

void checkArea(const char* function, Size2l size)
{
    OCLFEAT_REQUIRE(function, size.area() <= MAX_DETECTOR_PIXELS,
                    "the image's tiles have %lld pixels; equalise at most %d",
                    static_cast<long long>(size.area()), MAX_DETECTOR_PIXELS);
}

void checkBins(const char* function, const char* name, Size grid, int bins)
{
    OCLFEAT_REQUIRE(function, int64{grid.width} * grid.height <= MAX_CLAHE_BINS / bins,
                    "%s is %dx%d; use at most %d tiles of %d bins", name, grid.width, grid.height,
                    MAX_CLAHE_BINS / bins, bins);
}

void equalize(Call& call, const Spec& spec, InputArray src, OutputArray dst)
{
    const Input source(src);
    checkDestination(call.name, dst, source.size(), source.type());
    const auto onDevice = [&] {
        if (source.depth() != CV_8U)
            throw Declined("the device equalises only CV_8U images");
        const histogram::DeviceEqualizer equalizer(spec);
        Batch batch(dst);
        const View image = device::isolatedView(batch, source);
        device::Output output(dst, image.size(), image.type, {&image});
        equalizer.run(batch, image, output.view());
        output.commit(batch);
        batch.leave();
    };
    const auto onCpu = [&] {
        const cpu::HostSource image(source.host(), {BORDER_REFLECT_101, true});
        cpu::HostOutput output(dst, source.size(), source.type(), {&image.whole});
        histogram::equalizeOnCpu(spec, image.whole, output.mat());
        output.commit();
    };
    call.dispatch(src.isUMat() || dst.isUMat(), onDevice, onCpu);
}

struct StoredClahe {
    using Settings = ClaheSettings;
    static constexpr const char* NAME = CLAHE_NAME;

    static void check(const Settings& settings) { settings.check(NAME, "tileGridSize"); }

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("clipLimit", settings.clipLimit);
        visit("tileGridSize", settings.grid);
        visit("bitShift", settings.bitShift);
    }
};

class ClaheImpl final : public Configured<CLAHE, StoredClahe> {
public:
    using Configured::Configured;

    void apply(InputArray src, OutputArray dst) override
    {
        CV_TRACE_FUNCTION();
        Call call(CLAHE_NAME);
        checkGreyImage(call.name, "src", src, {CV_8U, CV_16U});
        equalize(call, Spec(call.name, src.size(), src.depth(), settings()), src, dst);
    }

    void setClipLimit(double limit) override { set(&Settings::clipLimit, limit); }
    double getClipLimit() const override { return settings().clipLimit; }
    void setTilesGridSize(Size grid) override { set(&Settings::grid, grid); }
    Size getTilesGridSize() const override { return settings().grid; }
    void setBitShift(int shift) { set(&Settings::bitShift, shift); }
    int getBitShift() const { return settings().bitShift; }
    void collectGarbage() override {} // It holds nothing between calls.
};

} // namespace

void ClaheSettings::check(const char* function, const char* gridName) const
{
    OCLFEAT_REQUIRE(function, !std::isnan(clipLimit),
                    "clipLimit is NaN; use a number, or 0 for no limit");
    checkSides(function, gridName, grid, 1, MAX_CLAHE_BINS / shared::BYTE_BINS);
    checkBins(function, gridName, grid, shared::BYTE_BINS);
    checkRange(function, "bitShift", bitShift, 0, 15);
}

Spec::Spec(const char* function, Size size)
    : isAdaptive(false), tiles{1, 1, size.width, size.height, 1}
{
    checkArea(function, size);
}

Spec::Spec(const char* function, Size size, int depth, const ClaheSettings& settings)
    : isAdaptive(true), bitShift(settings.bitShift)
{
    const int bits = depth == CV_8U ? 8 : 16;
    checkRange(function, "bitShift", bitShift, 0, bits - 1);
    bins = 1 << (bits - bitShift);
    const Size grid = settings.grid;
    checkBins(function, "tileGridSize", grid, bins);
    // Unless the grid divides both sides, OpenCV's tiles grow along both.
    const int growth = size.width % grid.width == 0 && size.height % grid.height == 0 ? 0 : 1;
    tiles = {grid.width, grid.height, size.width / grid.width + growth,
             size.height / grid.height + growth, 1};
    checkArea(function, {tiles.cols * grid.width, tiles.rows * grid.height});
    // Leaves out the tiles that contribute to no pixel.
    tiles.across = std::min(grid.width, (size.width - 1) / tiles.cols + 2);
    tiles.down = std::min(grid.height, (size.height - 1) / tiles.rows + 2);
    const int area = tiles.cols * tiles.rows;
    const double limit = settings.clipLimit > 0 ? settings.clipLimit * area / bins : area;
    rules = {static_cast<int>(std::clamp<double>(limit, 1, area)),
             static_cast<float>(bins - 1) / static_cast<float>(area),
             1 / static_cast<float>(tiles.cols), 1 / static_cast<float>(tiles.rows)};
}

void equalizeHist(InputArray src, OutputArray dst)
{
    CV_TRACE_FUNCTION();
    Call call("equalizeHist");
    if (src.empty()) {
        Call::skipEmptyImage();
        return;
    }
    checkGreyImage(call.name, "src", src, {CV_8U});
    equalize(call, Spec(call.name, src.size()), src, dst);
}

Ptr<CLAHE> createCLAHE(double clipLimit, Size tileGridSize)
{
    return makePtr<ClaheImpl>(ClaheSettings{clipLimit, tileGridSize});
}

} // namespace cv::oclfeat
